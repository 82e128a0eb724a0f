"""The tables and scratch space that the variation operators share, for compiled code."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.settings import Operators, SearchSettings
from gplang.evolution.variation.frame import FramedCodec, Layout, region_of
from gplang.evolution.variation.grammar import Grammar, sort_of
from gplang.evolution.variation.growing import GrowthLimits, Patch, grow
from gplang.evolution.variation.points import NONE
from gplang.jit.arrays import Floats
from gplang.language.tree import BINDERS, BLOCK, Kind, if_symbol, makes_array
from gplang.language.types import BOOL, COMMAND
from gplang.machine.genome import Genome, symbol_of


class Operator(IntEnum):
    """A variation operator, numbered for compiled code and named as in `settings.Operators`."""

    CLONING = 0
    CROSSOVER = 1
    SUBTREE_MUTATION = 2
    POINT_MUTATION = 3
    CONSTANT_MUTATION = 4
    INSERTION = 5
    GUARDED_INSERTION = 6
    WRAPPING = 7
    HOISTING = 8
    DELETION = 9
    DUPLICATION = 10


class Variation(NamedTuple):
    """The settings of the operators, as compiled code reads them."""

    running_rates: Floats
    targets: NDArray[np.bool_]
    """By operator and symbol, whether the one can act at the other."""
    of_type: NDArray[np.bool_]
    """By type and symbol, whether the symbol has the type."""
    block: int
    guard: int
    """The symbols of a block and of an `if` of commands; NONE if the run has none."""
    bool_type: int
    aim: float
    at_end: float
    inner_points: float
    attempts: int
    mutation_depth: int
    max_depth: int
    """Below the root of a region."""
    max_size: int
    """Of a whole genome."""
    has_locals: bool
    layout: Layout


def running_rates(operators: Operators) -> Floats:
    return np.cumsum([getattr(operators, each.name.lower()) for each in Operator], dtype=float)


def variation_of(settings: SearchSettings, codec: FramedCodec) -> Variation:
    targets = np.ones((len(Operator), len(codec.symbols)), bool)
    targets[Operator.CROSSOVER] = [s.result.name in settings.crossover_types for s in codec.symbols]
    targets[Operator.CONSTANT_MUTATION] = [s.kind is Kind.LITERAL for s in codec.symbols]
    targets[Operator.DUPLICATION] = [s.kind is Kind.CALL for s in codec.symbols]
    commands = [symbol.result == COMMAND for symbol in codec.symbols]
    targets[[Operator.INSERTION, Operator.GUARDED_INSERTION, Operator.DELETION]] = commands
    is_movable = np.array([not makes_array(symbol) for symbol in codec.symbols])
    of_type = codec.symbol_table.symbols["type"] == np.arange(len(codec.types))[:, None]
    return Variation(
        running_rates(settings.operators),
        targets & is_movable,
        of_type & is_movable,
        codec.numbers.get(BLOCK, NONE),
        codec.numbers.get(if_symbol(COMMAND), NONE),
        codec.types.index(BOOL) if BOOL in codec.types else NONE,
        float(settings.aim),
        float(settings.at_end * codec.symbol_table.once),
        float(settings.inner_points),
        settings.attempts,
        settings.mutation_depth,
        settings.max_depth,
        codec.widened(settings).max_size,
        any(symbol.kind in BINDERS for symbol in codec.symbols),
        codec.layout,
    )


class VariationContext(NamedTuple):
    """Grammar tables, operator settings and scratch space shared by the variation operators."""

    grammar: Grammar
    variation: Variation
    patch: Patch


def symbol_at(context: VariationContext, genome: Genome, node: int) -> Any:
    return context.grammar.symbols[symbol_of(genome.nodes[node])]


def region_at(context: VariationContext, genome: Genome, node: int) -> int:
    return region_of(context.variation.layout, genome.nodes, node)


def depth_limit(variation: Variation, genome: Genome, node: int) -> int:
    """The greatest depth for new code at a node, if there is a node."""
    layout = variation.layout
    if not layout.has_holes or node == NONE:
        return variation.max_depth
    return variation.max_depth + int(layout.depths[region_of(layout, genome.nodes, node)])


def sort_at(context: VariationContext, genome: Genome, node: int, type_: int) -> int:
    """The sort of new code of this type, in the region that a node is in."""
    return sort_of(context.grammar, region_at(context, genome, node), type_)


def grow_subtree(context: VariationContext, sort: int, depth: int, nodes: int) -> bool:
    """Add new code to the patch, if it can be done with a patch of so many nodes in all."""
    variation = context.variation
    top = variation.layout.depths[sort // context.grammar.sorts_per_region]
    deepest = min(top + variation.max_depth, depth + variation.mutation_depth)
    return grow(
        context.patch,
        context.grammar,
        sort,
        GrowthLimits(depth, 0, deepest, nodes - context.patch.length[0]),
    )
