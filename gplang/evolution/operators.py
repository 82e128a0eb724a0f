"""The ways to vary a program. Each proposes an edit that keeps it well typed."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.grammar import Grammar, sort_of
from gplang.evolution.growing import Bench, Room, grow, put, put_copy, put_new, rounded, seal
from gplang.evolution.points import ANYWHERE, INNER, LEAF, NONE, Wish, pick, root_of, tree_of
from gplang.evolution.settings import SearchSettings
from gplang.evolution.splicing import Edit, no_edit, replacing
from gplang.language.tree import Kind
from gplang.machine.codec import Codec
from gplang.machine.genome import Floats, Genome, after, depth_of, symbol_of
from gplang.machine.randomness import below, normal, uniform


class Operator(IntEnum):
    """Named as in `settings.Operators`."""

    CLONING = 0
    CROSSOVER = 1
    SUBTREE_MUTATION = 2
    POINT_MUTATION = 3
    CONSTANT_MUTATION = 4


class Variation(NamedTuple):
    """The settings of the operators, as compiled code reads them."""

    running_rates: Floats
    targets: NDArray[np.bool_]
    """By operator and symbol, whether the one can act at the other."""
    of_type: NDArray[np.bool_]
    """By type and symbol, whether the symbol has the type."""
    inner_points: float
    attempts: int
    mutation_depth: int
    max_depth: int
    max_size: int


def variation_of(settings: SearchSettings, codec: Codec) -> Variation:
    rates = [getattr(settings.operators, operator.name.lower()) for operator in Operator]
    targets = np.ones((len(Operator), len(codec.symbols)), bool)
    targets[Operator.CROSSOVER] = [s.result.name in settings.crossover_types for s in codec.symbols]
    targets[Operator.CONSTANT_MUTATION] = [s.kind is Kind.LITERAL for s in codec.symbols]
    return Variation(
        np.cumsum(rates, dtype=float),
        targets,
        codec.rules.symbols["type"] == np.arange(len(codec.types))[:, None],
        float(settings.inner_points),
        settings.attempts,
        settings.mutation_depth,
        settings.max_depth,
        settings.max_size,
    )


class Workshop(NamedTuple):
    """All that an operator works with."""

    grammar: Grammar
    variation: Variation
    bench: Bench


def propose(shop: Workshop, operator: int, parent: Genome, mate: Genome) -> Edit:
    """An edit by this operator, or none if it finds nothing to do."""
    level = _crossover_level(shop) if operator == Operator.CROSSOVER else ANYWHERE
    wish = Wish(shop.variation.targets[operator], level, False)
    point = pick(shop.bench.rng, parent.nodes, 0, len(parent.nodes), wish)
    if point == NONE:
        return no_edit(parent)
    if operator == Operator.CROSSOVER:
        return _cross(shop, parent, point, mate)
    shop.bench.length[0] = 0
    if operator == Operator.SUBTREE_MUTATION:
        written = _regrow(shop, parent, point)
    elif operator == Operator.POINT_MUTATION:
        written = _rename(shop, parent, point)
    else:
        written = _nudge(shop, parent, point)
    return replacing(parent, point, seal(shop.bench), 0) if written else no_edit(parent)


def _symbol(shop: Workshop, genome: Genome, node: int) -> Any:
    return shop.grammar.symbols[symbol_of(genome.nodes[node])]


def _crossover_level(shop: Workshop) -> int:
    return INNER if uniform(shop.bench.rng) < shop.variation.inner_points else LEAF


def _cross(shop: Workshop, parent: Genome, point: int, mate: Genome) -> Edit:
    """The subtree comes from the same tree of the mate, where the same names are in scope."""
    root = root_of(mate.nodes, tree_of(parent.nodes, point))
    same_type = shop.variation.of_type[_symbol(shop, parent, point).type]
    wish = Wish(same_type, _crossover_level(shop), False)
    donor = pick(shop.bench.rng, mate.nodes, root, after(mate.nodes, root), wish)
    if donor == NONE:
        return no_edit(parent)
    end = after(mate.nodes, donor)
    deeper = depth_of(parent.nodes[point]) - depth_of(mate.nodes[donor])
    return replacing(parent, point, Genome(mate.nodes[donor:end], mate.values[donor:end]), deeper)


def _regrow(shop: Workshop, parent: Genome, point: int) -> bool:
    variation, depth = shop.variation, depth_of(int(parent.nodes[point]))
    sort = sort_of(
        shop.grammar, tree_of(parent.nodes, point), int(_symbol(shop, parent, point).type)
    )
    spare = variation.max_size - len(parent.nodes) + after(parent.nodes, point) - point
    deepest = min(variation.max_depth, depth + variation.mutation_depth)
    return grow(shop.bench, shop.grammar, sort, Room(depth, 0, deepest, spare))


def _rename(shop: Workshop, parent: Genome, point: int) -> bool:
    """Pick, by weight, another symbol that takes the same arguments."""
    grammar, old = shop.grammar, symbol_of(parent.nodes[point])
    sort = tree_of(parent.nodes, point) * grammar.sorts_per_tree + grammar.symbols[old].type
    total, chosen = 0.0, NONE
    for index in range(grammar.first_production[sort], grammar.first_production[sort + 1]):
        production = grammar.productions[index]
        is_new = production.symbol != old or grammar.symbols[old].kind == Kind.LITERAL
        if is_new and _takes_children(shop, production, parent, point):
            total += production.weight
            if uniform(shop.bench.rng) * total < production.weight:
                chosen = production.symbol
    if chosen != NONE:
        put_new(shop.bench, grammar, chosen, depth_of(parent.nodes[point]))
        put_copy(shop.bench, parent, point + 1, after(parent.nodes, point), 0)
    return chosen != NONE


def _takes_children(shop: Workshop, production: Any, parent: Genome, point: int) -> bool:
    grammar, child, end = shop.grammar, point + 1, after(parent.nodes, point)
    for argument in range(production.first_argument, production.first_argument + production.arity):
        wanted = grammar.arguments[argument] % grammar.sorts_per_tree
        wanted = 0 if wanted == grammar.command_sort else wanted
        if child == end or _symbol(shop, parent, child).type != wanted:
            return False
        child = after(parent.nodes, child)
    return child == end


def _nudge(shop: Workshop, parent: Genome, point: int) -> bool:
    """Steps range over three powers of ten, so that a number is both moved and tuned."""
    grammar, rng, old = shop.grammar, shop.bench.rng, parent.values[point]
    reach = max(grammar.highest - grammar.lowest, abs(old)) * 10 ** (-3 * uniform(rng))
    value = rounded(grammar, old + reach * normal(rng) / 2)
    if value == old:
        value = rounded(grammar, old + (2 * below(rng, 2) - 1) / grammar.scale)
    put(shop.bench, symbol_of(parent.nodes[point]), depth_of(parent.nodes[point]), value)
    return bool(np.isfinite(value))
