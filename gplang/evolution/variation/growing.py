"""Writing new subtrees into a patch: grown at random, or copied from a parent."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.variation.grammar import Grammar, at_depth
from gplang.jit.arrays import Ints, records
from gplang.language.tree import Kind
from gplang.machine.genome import Genome, depth_of, pack, part_of, size_up, symbol_of
from gplang.support.random_streams import Stream, uniform
from gplang.support.threads import private

_COUNTS, _COUNTS_UP = 0.85, 0.7

OPEN_ARGUMENT = records(sort=np.int64, depth=np.int64)


class Patch(NamedTuple):
    """One thread's random stream, and the patch that it is writing."""

    rng: Stream
    genome: Genome
    length: Ints
    unfilled: NDArray[Any]


class GrowthLimits(NamedTuple):
    """Where a subtree may grow. Depths count from the root of its whole tree."""

    depth: int
    bushy_until: int
    """Above this depth, leaves are chosen only where nothing else fits."""
    deepest: int
    nodes: int


def new_patch(max_size: int, has_numbers: bool) -> Patch:
    size = max_size + 4  # an operator may write a node or two before it knows that they fit
    subtree = Genome(private(size, np.int64), private(size * has_numbers, np.float64))
    return Patch(private(1, np.uint64), subtree, private(1, np.int64), private(size, OPEN_ARGUMENT))


def put(patch: Patch, symbol: int, depth: int, value: float) -> None:
    """Add a node to the patch. `seal` gives it its size."""
    patch.genome.nodes[patch.length[0]] = pack(symbol, 1, depth)
    if len(patch.genome.values):
        patch.genome.values[patch.length[0]] = value
    patch.length[0] += 1


def put_copy(patch: Patch, source: Genome, start: int, end: int, deeper: int) -> None:
    """Add some of a genome's nodes to the patch, so many levels deeper."""
    for node in range(start, end):
        value = source.values[node] if len(source.values) else 0.0
        put(patch, symbol_of(source.nodes[node]), depth_of(source.nodes[node]) + deeper, value)


def put_new(patch: Patch, grammar: Grammar, symbol: int, depth: int) -> None:
    """Add a node, with a random value if it is a number."""
    is_number = grammar.symbols[symbol].kind == Kind.LITERAL
    put(patch, symbol, depth, new_number(patch.rng, grammar) if is_number else 0.0)


def new_number(rng: Stream, grammar: Grammar) -> float:
    steps = np.floor((grammar.highest - grammar.lowest) * grammar.scale + 1.5)
    return rounded(grammar, grammar.lowest + np.floor(uniform(rng) * steps) / grammar.scale)


def rounded(grammar: Grammar, value: float) -> float:
    return float(np.floor(value * grammar.scale + 0.5) / grammar.scale)


def seal(patch: Patch) -> Genome:
    """The finished patch, its sizes worked out from its depths."""
    subtree = part_of(patch.genome, 0, int(patch.length[0]))
    size_up(subtree.nodes)
    return subtree


def grow(patch: Patch, grammar: Grammar, sort: int, limits: GrowthLimits) -> bool:
    """Add a random subtree to the patch, unless none fits the room."""
    if limits.depth > limits.deepest:
        return False
    # Each open place has the nodes of its smallest filling set aside; the rest are spare.
    spare = limits.nodes - at_depth(grammar.least, sort, limits.deepest - limits.depth)
    if spare < 0:
        return False
    unfilled, count = patch.unfilled, 1
    unfilled[0].sort, unfilled[0].depth = sort, limits.depth
    while count:
        count -= 1
        sort, depth = unfilled[count].sort, unfilled[count].depth
        levels = limits.deepest - depth
        budget = spare + at_depth(grammar.least, sort, levels)
        chosen = choose(patch.rng, grammar, sort, levels, budget, depth < limits.bushy_until)
        spare = budget - at_depth(grammar.costs, chosen, levels)
        production = grammar.productions[chosen]
        put_new(patch, grammar, production.symbol, depth)
        if spare > 1 and _put_count(patch, grammar, production.symbol, depth + 1):
            spare -= 2
            continue
        for argument in range(production.arity - 1, -1, -1):
            unfilled[count].sort = grammar.arguments[production.first_argument + argument]
            unfilled[count].depth = depth + 1
            count += 1
    return True


def _put_count(patch: Patch, grammar: Grammar, symbol: int, depth: int) -> bool:
    """Perhaps give a `set` its variable plus or minus 1, which chance alone would seldom grow."""
    draw = uniform(patch.rng) if grammar.counters[symbol, 0] >= 0 else 1.0
    if draw > _COUNTS:
        return False
    put(patch, grammar.counters[symbol, 0], depth, 0.0)
    put(patch, grammar.counters[symbol, 1], depth + 1, 0.0)
    put(patch, grammar.counters[symbol, 2], depth + 1, 1.0 if draw < _COUNTS_UP else -1.0)
    return True


def choose(rng: Stream, grammar: Grammar, sort: int, levels: int, budget: int, bushy: bool) -> int:
    """By weight, a production that fits. If `bushy`, it is no leaf unless only leaves fit."""
    first, end = grammar.first_production[sort], grammar.first_production[sort + 1]
    leaves = others = 0.0
    for index in range(first, end):
        weight = grammar.productions[index].weight * (
            at_depth(grammar.costs, index, levels) <= budget
        )
        leaves += weight * (grammar.productions[index].arity == 0)
        others += weight * (grammar.productions[index].arity > 0)
    fewest = int(bushy and others > 0)
    target, chosen = uniform(rng) * (others if fewest else leaves + others), first
    for index in range(first, end):
        production = grammar.productions[index]
        fits = (production.arity >= fewest) & (at_depth(grammar.costs, index, levels) <= budget)
        chosen = index if fits & (target >= 0) else chosen
        target -= production.weight * fits
    return int(chosen)
