"""One thread's share of making a generation. Each child has its own random stream."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.grammar import at_depth
from gplang.evolution.growing import Room, grow, seal
from gplang.evolution.operators import Operator, Workshop, propose
from gplang.evolution.selection import Ballot, Selection, select
from gplang.evolution.splicing import (
    Edit,
    changes_nothing,
    is_unseen,
    is_within,
    no_edit,
    size_after,
    splice,
)
from gplang.machine.compiler import compiled
from gplang.machine.genome import Genome, Genomes, Ints, genome_at
from gplang.machine.randomness import below, branch, uniform, weighted
from gplang.machine.threads import claim

_BATCH = 32
_BATCHES_PER_SHIFT = 256


class Brood(NamedTuple):
    """A generation in the making."""

    seed: int
    parents: Genomes
    kept: Ints
    """The parents that the first children are copies of."""
    children: Genomes
    origins: Ints
    """Each child's first parent."""
    known: NDArray[np.bool_]
    """Whether the child's scores are sure to be that parent's."""
    inherit: bool
    """Whether scores may be inherited at all."""
    claimed_children: Ints
    claimed_nodes: Ints
    """If this passes the length of the children's arrays, the brood must be made again."""


class Ramp(NamedTuple):
    """How generation 0 is grown: each body to a depth in a range, some full and some not."""

    sort: int
    shallowest: int
    deepest: int
    full_trees: float
    body_start: int
    """The nodes before the body in the first parent, whose definitions every child gets."""


@compiled
def breed(brood: Brood, shop: Workshop, selection: Selection, ballot: Ballot, ramp: Ramp) -> bool:
    """Make some children, and tell whether all are made. With none to select from, grow them."""
    for _ in range(_BATCHES_PER_SHIFT):
        first = claim(brood.claimed_children, _BATCH)
        for child in range(first, min(first + _BATCH, len(brood.origins))):
            branch(shop.bench.rng, brood.seed, child)
            if child < len(brood.kept):
                origin = int(brood.kept[child])
                edit = no_edit(genome_at(brood.parents, origin))
            elif len(selection.ranks):
                origin, edit = _conceive(brood.parents, shop, selection, ballot)
            else:
                origin, edit = 0, _new_body(shop, ramp, genome_at(brood.parents, 0))
            _deliver(brood, child, origin, edit)
        if first + _BATCH >= len(brood.origins):
            return True
    return False


def _new_body(shop: Workshop, ramp: Ramp, parent: Genome) -> Edit:
    rng, nodes = shop.bench.rng, shop.variation.max_size - ramp.body_start
    deepest = ramp.shallowest + below(rng, ramp.deepest - ramp.shallowest + 1)
    bushy_until = deepest if uniform(rng) < ramp.full_trees else ramp.shallowest
    deepest = min(deepest, shop.variation.max_depth)
    while (
        at_depth(shop.grammar.least, ramp.sort, deepest) > nodes
        and deepest < shop.variation.max_depth
    ):
        deepest += 1
    shop.bench.length[0] = 0
    if not grow(shop.bench, shop.grammar, ramp.sort, Room(0, bushy_until, deepest, nodes)):
        return no_edit(parent)  # the seeds' definitions leave room for no other body
    return Edit(ramp.body_start, ramp.body_start, len(parent.nodes), seal(shop.bench), 0)


def _conceive(
    parents: Genomes, shop: Workshop, selection: Selection, ballot: Ballot
) -> tuple[int, Edit]:
    """A child's first parent, and how it is to differ."""
    rng, variation = shop.bench.rng, shop.variation
    operator = weighted(rng, variation.running_rates)
    origin = other = select(rng, selection, ballot)
    if operator == Operator.CROSSOVER:
        other = select(rng, selection, ballot)
    parent, mate = genome_at(parents, origin), genome_at(parents, other)
    for _ in range(0 if operator == Operator.CLONING else variation.attempts):
        edit = propose(shop, operator, parent, mate)
        if is_within(parent, edit, variation.max_size, variation.max_depth):
            if not changes_nothing(parent, edit):
                return origin, edit
    return origin, no_edit(parent)


def _deliver(brood: Brood, child: int, origin: int, edit: Edit) -> None:
    parent, children = genome_at(brood.parents, origin), brood.children
    size = size_after(parent, edit)
    start = claim(brood.claimed_nodes, size)
    known = brood.inherit and is_unseen(parent, edit)
    children.starts[child], children.sizes[child] = start, size
    brood.origins[child], brood.known[child] = origin, known
    if start + size <= len(children.nodes):
        splice(genome_at(children, child), parent, edit, known)
