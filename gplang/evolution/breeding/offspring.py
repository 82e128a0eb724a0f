"""The compiled breeding loop, which threads share. Each child has its own random stream."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.selection.schemes import LexicaseScratch, Pairing, first_parent, select
from gplang.evolution.variation.context import Operator, VariationContext, depth_limit
from gplang.evolution.variation.grammar import at_depth
from gplang.evolution.variation.growing import GrowthLimits, grow, put_copy, seal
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
from gplang.machine.genome import RAN, Genome, Genomes, after, fetch_ahead, genome_at
from gplang.support.random_streams import below, branch, uniform, weighted
from gplang.support.threads import claim

BUILT_IN_OPERATORS = len(Operator)
"""A user's own operators are numbered from here. Their children start as clones."""
_GROWN = -1
"""In place of an operator, for generation 0."""
_BATCH = 32
_BATCHES_PER_SLICE = 256
_CHUNK = 4096
"""Nodes of the arena that a thread claims at once, so that threads seldom meet."""


class Offspring(NamedTuple):
    """A generation of children while it is bred, with the parents that each came from."""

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
    """If this passes the length of the children's arrays, the generation must be made again."""


class Initialization(NamedTuple):
    """How generation 0 is grown: each region to a depth in a range, some full and some not."""

    sorts: Ints
    """Of the functions that evolve, and the body or the holes."""
    spare: int
    """The nodes left once each of them has its fewest."""
    shallowest: int
    deepest: int
    full_trees: float
    start: int
    """The nodes before them in the first parent, whose own definitions every child gets."""


@compiled
def breed(
    offspring: Offspring,
    context: VariationContext,
    pairing: Pairing,
    scratch: LexicaseScratch,
    initial: Initialization,
) -> bool:
    """Make some children, and tell whether all are made. With none to select from, grow them."""
    chunk = 0, 0
    for _ in range(_BATCHES_PER_SLICE):
        first = claim(offspring.claimed_children, _BATCH)
        end = min(first + _BATCH, len(offspring.origins))
        # Parents are chosen first, so that each child's are fetched while the last is made.
        for child in range(first, end):
            branch(context.patch.rng, offspring.seed, 2 * child)
            _choose_parents(offspring, context, pairing, scratch, child)
        for child in range(first, end):
            branch(context.patch.rng, offspring.seed, 2 * child + 1)
            fetch_ahead(offspring.parents, offspring.origins[min(child + 1, end - 1)])
            fetch_ahead(offspring.parents, offspring.mates[min(child + 1, end - 1)])
            parent = genome_at(offspring.parents, offspring.origins[child])
            if offspring.operators[child] == _GROWN:
                edit = _new_trees(context, initial, parent)
            else:
                mate = genome_at(offspring.parents, offspring.mates[child])
                edit = _vary(context, offspring.operators[child], parent, mate)
            chunk = write_child(offspring, child, parent, edit, chunk)
        if end == len(offspring.origins):
            return True
    return False


def _choose_parents(
    offspring: Offspring,
    context: VariationContext,
    pairing: Pairing,
    scratch: LexicaseScratch,
    child: int,
) -> None:
    operator, origin = _GROWN, 0
    if child < len(offspring.kept):
        operator, origin = Operator.CLONING.value, offspring.kept[child]
    elif len(pairing.mates.keys):
        operator = weighted(context.patch.rng, context.variation.running_rates)
        origin = first_parent(context.patch.rng, pairing, scratch, child - len(offspring.kept))
    offspring.operators[child], offspring.origins[child], offspring.mates[child] = (
        operator,
        origin,
        origin,
    )
    if operator == Operator.CROSSOVER:
        offspring.mates[child] = select(context.patch.rng, pairing.mates, scratch, child + 1)


def _new_trees(context: VariationContext, initial: Initialization, parent: Genome) -> Edit:
    if initial.spare < 0:
        return no_edit(parent)  # the seeds' definitions leave room for no other body
    patch, least, max_depth, spare = (
        context.patch,
        context.grammar.least,
        context.variation.max_depth,
        initial.spare,
    )
    layout, copied, patch.length[0] = context.variation.layout, 0, 0
    for region, sort in enumerate(initial.sorts):
        top = 0
        if layout.has_holes:
            root, top = copied + layout.gaps[region], layout.depths[region]
            put_copy(patch, parent, copied, root, 0)
            copied = after(parent.nodes, root)
        fewest, before = at_depth(least, sort, max_depth), patch.length[0]
        nodes = fewest + spare // (len(initial.sorts) - region)
        deepest = initial.shallowest + below(patch.rng, initial.deepest - initial.shallowest + 1)
        bushy_until = deepest if uniform(patch.rng) < initial.full_trees else initial.shallowest
        deepest = min(deepest, max_depth)
        while at_depth(least, sort, deepest) > nodes:
            deepest += 1
        grow(
            patch, context.grammar, sort, GrowthLimits(top, top + bushy_until, top + deepest, nodes)
        )
        spare -= patch.length[0] - before - fewest
    if layout.has_holes:
        put_copy(patch, parent, copied, len(parent.nodes), 0)
    return Edit(initial.start, initial.start, len(parent.nodes), seal(patch), 0)


def _vary(context: VariationContext, operator: int, parent: Genome, mate: Genome) -> Edit:
    variation = context.variation
    for _ in range(
        variation.attempts if Operator.CLONING.value < operator < BUILT_IN_OPERATORS else 0
    ):
        edit = propose(context, operator, parent, mate)
        if is_within(parent, edit, variation.max_size, depth_limit(variation, parent, edit.point)):
            if not changes_nothing(parent, edit):
                return edit
    return no_edit(parent)


def write_child(
    offspring: Offspring, child: int, parent: Genome, edit: Edit, chunk: tuple[int, int]
) -> tuple[int, int]:
    """Write a child into a thread's stretch of the arena, and give what is left of that."""
    children, size, (start, end) = offspring.children, size_after(parent, edit), chunk
    if start + size > end:
        wanted = size if 8 * size > _CHUNK else _CHUNK
        start = claim(offspring.claimed_nodes, wanted)
        end = start + wanted
    children.starts[child], children.sizes[child] = start, size
    offspring.known[child] = offspring.inherit and is_unseen(parent, edit)
    if start + size <= len(children.nodes):
        splice(genome_at(children, child), parent, edit, offspring.known[child])
    return start + size, end


@compiled
def invalidate(offspring: Offspring, child: int) -> None:
    """A child that is changed after its birth has neither its parent's scores nor its marks."""
    nodes, offspring.known[child] = genome_at(offspring.children, child).nodes, False
    for node in range(len(nodes)):
        nodes[node] &= ~RAN
