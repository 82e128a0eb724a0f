"""One thread's share of making a generation. Each child has its own random stream."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.selection import Ballot, Pairing, first_parent, select
from gplang.evolution.variation.context import Operator, Workshop
from gplang.evolution.variation.grammar import at_depth
from gplang.evolution.variation.growing import Room, grow, seal
from gplang.evolution.variation.operators import propose
from gplang.evolution.variation.splicing import (
    Edit,
    changes_nothing,
    is_unseen,
    is_within,
    no_edit,
    size_after,
    splice,
)
from gplang.jit.arrays import Ints
from gplang.jit.kernel import compiled
from gplang.machine.genome import RAN, Genome, Genomes, fetch_ahead, genome_at
from gplang.support.random_streams import below, branch, uniform, weighted
from gplang.support.threads import claim

_GROWN = -1
"""In place of an operator, for generation 0."""
_BATCH = 32
_BATCHES_PER_SHIFT = 256
_PLOT = 4096
"""Nodes of the arena that a thread claims at once, so that threads seldom meet."""


class Brood(NamedTuple):
    """A generation in the making."""

    seed: int
    parents: Genomes
    kept: Ints
    """The parents that the first children are copies of."""
    children: Genomes
    operators: Ints
    origins: Ints
    """Each child's first parent."""
    mates: Ints
    known: NDArray[np.bool_]
    """Whether the child's scores are sure to be its first parent's."""
    inherit: bool
    """Whether scores may be inherited at all."""
    claimed_children: Ints
    claimed_nodes: Ints
    """If this passes the length of the children's arrays, the brood must be made again."""


class Ramp(NamedTuple):
    """How generation 0 is grown: each tree to a depth in a range, some full and some not."""

    sorts: Ints
    """Of the functions that evolve, and the body."""
    spare: int
    """The nodes left once each of them has its fewest."""
    shallowest: int
    deepest: int
    full_trees: float
    start: int
    """The nodes before them in the first parent, whose own definitions every child gets."""


@compiled
def breed(brood: Brood, shop: Workshop, pairing: Pairing, ballot: Ballot, ramp: Ramp) -> bool:
    """Make some children, and tell whether all are made. With none to select from, grow them."""
    plot = 0, 0
    for _ in range(_BATCHES_PER_SHIFT):
        first = claim(brood.claimed_children, _BATCH)
        end = min(first + _BATCH, len(brood.origins))
        # Parents are chosen first, so that each child's are fetched while the last is made.
        for child in range(first, end):
            branch(shop.bench.rng, brood.seed, 2 * child)
            _choose_parents(brood, shop, pairing, ballot, child)
        for child in range(first, end):
            branch(shop.bench.rng, brood.seed, 2 * child + 1)
            fetch_ahead(brood.parents, brood.origins[min(child + 1, end - 1)])
            fetch_ahead(brood.parents, brood.mates[min(child + 1, end - 1)])
            parent = genome_at(brood.parents, brood.origins[child])
            if brood.operators[child] == _GROWN:
                edit = _new_trees(shop, ramp, parent)
            else:
                mate = genome_at(brood.parents, brood.mates[child])
                edit = _vary(shop, brood.operators[child], parent, mate)
            plot = deliver(brood, child, parent, edit, plot)
        if end == len(brood.origins):
            return True
    return False


def _choose_parents(
    brood: Brood, shop: Workshop, pairing: Pairing, ballot: Ballot, child: int
) -> None:
    operator, origin = _GROWN, 0
    if child < len(brood.kept):
        operator, origin = Operator.CLONING.value, brood.kept[child]
    elif len(pairing.mates.ranks):
        operator = weighted(shop.bench.rng, shop.variation.running_rates)
        origin = first_parent(shop.bench.rng, pairing, ballot, child - len(brood.kept))
    brood.operators[child], brood.origins[child], brood.mates[child] = operator, origin, origin
    if operator == Operator.CROSSOVER:
        brood.mates[child] = select(shop.bench.rng, pairing.mates, ballot, child + 1)


def _new_trees(shop: Workshop, ramp: Ramp, parent: Genome) -> Edit:
    if ramp.spare < 0:
        return no_edit(parent)  # the seeds' definitions leave room for no other body
    bench, least, max_depth, spare = (
        shop.bench,
        shop.grammar.least,
        shop.variation.max_depth,
        ramp.spare,
    )
    bench.length[0] = 0
    for tree, sort in enumerate(ramp.sorts):
        fewest, before = at_depth(least, sort, max_depth), bench.length[0]
        nodes = fewest + spare // (len(ramp.sorts) - tree)
        deepest = ramp.shallowest + below(bench.rng, ramp.deepest - ramp.shallowest + 1)
        bushy_until = deepest if uniform(bench.rng) < ramp.full_trees else ramp.shallowest
        deepest = min(deepest, max_depth)
        while at_depth(least, sort, deepest) > nodes:
            deepest += 1
        grow(bench, shop.grammar, sort, Room(0, bushy_until, deepest, nodes))
        spare -= bench.length[0] - before - fewest
    return Edit(ramp.start, ramp.start, len(parent.nodes), seal(bench), 0)


def _vary(shop: Workshop, operator: int, parent: Genome, mate: Genome) -> Edit:
    variation = shop.variation
    for _ in range(0 if operator == Operator.CLONING else variation.attempts):
        edit = propose(shop, operator, parent, mate)
        if is_within(parent, edit, variation.max_size, variation.max_depth):
            if not changes_nothing(parent, edit):
                return edit
    return no_edit(parent)


def deliver(
    brood: Brood, child: int, parent: Genome, edit: Edit, plot: tuple[int, int]
) -> tuple[int, int]:
    """Write a child into a thread's stretch of the arena, and give what is left of that."""
    children, size, (start, end) = brood.children, size_after(parent, edit), plot
    if start + size > end:
        wanted = size if 8 * size > _PLOT else _PLOT
        start = claim(brood.claimed_nodes, wanted)
        end = start + wanted
    children.starts[child], children.sizes[child] = start, size
    brood.known[child] = brood.inherit and is_unseen(parent, edit)
    if start + size <= len(children.nodes):
        splice(genome_at(children, child), parent, edit, brood.known[child])
    return start + size, end


@compiled
def disown(brood: Brood, child: int) -> None:
    """A child that is changed after its birth has neither its parent's scores nor its marks."""
    nodes, brood.known[child] = genome_at(brood.children, child).nodes, False
    for node in range(len(nodes)):
        nodes[node] &= ~RAN
