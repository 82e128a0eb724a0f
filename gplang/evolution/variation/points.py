"""Choosing the node at which an operator acts."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from gplang.evolution.variation.frame import Layout, start_of
from gplang.jit.arrays import Ints
from gplang.machine.genome import after, has_run, size_of, symbol_of
from gplang.support.random_streams import Stream, below

NONE = -1
ANYWHERE, INNER, LEAF = range(3)

_GUESSES = 12


class PointFilter(NamedTuple):
    """The conditions that a node must meet to be a crossover or mutation point."""

    symbols: NDArray[Any]
    """Whether each symbol will do."""
    level: int
    """ANYWHERE, INNER or LEAF."""
    ran: bool
    """Whether it must have run."""


def _suits(node: int, wanted: PointFilter) -> bool:
    wrong_level = wanted.level == (INNER if size_of(node) == 1 else LEAF)
    return bool(
        wanted.symbols[symbol_of(node)] & (not wrong_level) & (has_run(node) | (not wanted.ran))
    )


def pick(rng: Stream, nodes: Ints, start: int, end: int, wanted: PointFilter) -> int:
    """Any one of these nodes that suits, or NONE. The level is waived if nothing has it."""
    for _ in range(_GUESSES if start < end else 0):
        node = start + below(rng, end - start)
        if _suits(nodes[node], wanted):
            return node
    for level in (wanted.level, ANYWHERE):
        wanted, count = PointFilter(wanted.symbols, level, wanted.ran), 0
        for node in range(start, end):
            count += _suits(nodes[node], wanted)
        count = below(rng, count) + 1 if count else 0
        for node in range(start, end if count else start):
            count -= _suits(nodes[node], wanted)
            if count == 0:
                return node
    return NONE


def pick_evolvable(rng: Stream, layout: Layout, nodes: Ints, last: int, wanted: PointFilter) -> int:
    """As `pick`, outside the frame and among the last so many nodes: of a hole, if there are any.

    Holes are alike in their chances, so that a large one does not starve the rest.
    """
    count = len(layout.gaps) if layout.has_holes else 1
    first = below(rng, count) if count > 1 else 0
    for turn in range(first, first + count):
        start = start_of(layout, nodes, turn - count * (turn >= count))
        end = after(nodes, start) if layout.has_holes else len(nodes)
        point = pick(rng, nodes, max(start, end - last), end, wanted)
        if point != NONE:
            return point
    return NONE


def root_of(nodes: Ints, tree: int) -> int:
    root = 0
    for _ in range(tree):
        root = after(nodes, root)
    return root


def parent_of(nodes: Ints, node: int) -> int:
    """The node's parent, or NONE for a root."""
    parent, visited = NONE, 0
    while visited != node:
        if after(nodes, visited) > node:
            parent, visited = visited, visited + 1
        else:
            visited = after(nodes, visited)
    return parent
