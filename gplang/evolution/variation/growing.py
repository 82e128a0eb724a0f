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

HOLE = records(sort=np.int64, depth=np.int64)


class Bench(NamedTuple):
    """One thread's random stream, and the patch that it is writing."""

    rng: Stream
    patch: Genome
    length: Ints
    holes: NDArray[Any]


class Room(NamedTuple):
    """Where a subtree may grow. Depths count from the root of its whole tree."""

    depth: int
    bushy_until: int
    """Above this depth, leaves are chosen only where nothing else fits."""
    deepest: int
    nodes: int


def new_bench(max_size: int, has_numbers: bool) -> Bench:
    size = max_size + 4  # an operator may write a node or two before it knows that they fit
    patch = Genome(private(size, np.int64), private(size * has_numbers, np.float64))
    return Bench(private(1, np.uint64), patch, private(1, np.int64), private(size, HOLE))


def put(bench: Bench, symbol: int, depth: int, value: float) -> None:
    """Add a node to the patch. `seal` gives it its size."""
    bench.patch.nodes[bench.length[0]] = pack(symbol, 1, depth)
    if len(bench.patch.values):
        bench.patch.values[bench.length[0]] = value
    bench.length[0] += 1


def put_copy(bench: Bench, source: Genome, start: int, end: int, deeper: int) -> None:
    """Add some of a genome's nodes to the patch, so many levels deeper."""
    for node in range(start, end):
        value = source.values[node] if len(source.values) else 0.0
        put(bench, symbol_of(source.nodes[node]), depth_of(source.nodes[node]) + deeper, value)


def put_new(bench: Bench, grammar: Grammar, symbol: int, depth: int) -> None:
    """Add a node, with a random value if it is a number."""
    is_number = grammar.symbols[symbol].kind == Kind.LITERAL
    put(bench, symbol, depth, new_number(bench.rng, grammar) if is_number else 0.0)


def new_number(rng: Stream, grammar: Grammar) -> float:
    steps = np.floor((grammar.highest - grammar.lowest) * grammar.scale + 1.5)
    return rounded(grammar, grammar.lowest + np.floor(uniform(rng) * steps) / grammar.scale)


def rounded(grammar: Grammar, value: float) -> float:
    return float(np.floor(value * grammar.scale + 0.5) / grammar.scale)


def seal(bench: Bench) -> Genome:
    """The finished patch, its sizes worked out from its depths."""
    patch = part_of(bench.patch, 0, int(bench.length[0]))
    size_up(patch.nodes)
    return patch


def grow(bench: Bench, grammar: Grammar, sort: int, room: Room) -> bool:
    """Add a random subtree to the patch, unless none fits the room."""
    if room.depth > room.deepest:
        return False
    # Each open hole has the nodes of its smallest filling set aside; the rest are spare.
    spare = room.nodes - at_depth(grammar.least, sort, room.deepest - room.depth)
    if spare < 0:
        return False
    holes, count = bench.holes, 1
    holes[0].sort, holes[0].depth = sort, room.depth
    while count:
        count -= 1
        sort, depth = holes[count].sort, holes[count].depth
        levels = room.deepest - depth
        budget = spare + at_depth(grammar.least, sort, levels)
        chosen = choose(bench.rng, grammar, sort, levels, budget, depth < room.bushy_until)
        spare = budget - at_depth(grammar.costs, chosen, levels)
        production = grammar.productions[chosen]
        put_new(bench, grammar, production.symbol, depth)
        for argument in range(production.arity - 1, -1, -1):
            holes[count].sort = grammar.arguments[production.first_argument + argument]
            holes[count].depth = depth + 1
            count += 1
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
