"""Breeding by crossovers that each give two children, of which one past the limits is dropped."""

from gplang.evolution.breeding.offspring import Offspring, write_child
from gplang.evolution.selection.schemes import LexicaseScratch, Pairing, first_parent, select
from gplang.evolution.variation.context import Operator, VariationContext, depth_limit
from gplang.evolution.variation.operators import donor_in, graft
from gplang.evolution.variation.points import ANYWHERE, NONE, PointFilter, pick_evolvable
from gplang.evolution.variation.splicing import is_within, no_edit
from gplang.jit.kernel import compiled
from gplang.machine.genome import genome_at
from gplang.support.random_streams import branch

_MOST_FAILURES = 1000
"""In a row. Parents that can have no children are then copied."""


@compiled
def breed_siblings(
    offspring: Offspring, context: VariationContext, pairing: Pairing, scratch: LexicaseScratch
) -> None:
    """On one thread, as a child's place depends on how many before it were dropped."""
    rng, variation, parents = context.patch.rng, context.variation, offspring.parents
    chunk = 0, 0
    for child, origin in enumerate(offspring.kept):
        offspring.origins[child] = offspring.mates[child] = origin
        parent = genome_at(parents, origin)
        chunk = write_child(offspring, child, parent, no_edit(parent), chunk)
    branch(rng, offspring.seed, 0)
    child, failures = len(offspring.kept), 0
    while child < len(offspring.origins):
        origin = first_parent(rng, pairing, scratch, child - len(offspring.kept))
        mate = select(rng, pairing.mates, scratch, child + 1)
        parent, other = genome_at(parents, origin), genome_at(parents, mate)
        wanted = PointFilter(variation.targets[Operator.CROSSOVER.value], ANYWHERE, False)
        point = pick_evolvable(rng, variation.layout, parent.nodes, len(parent.nodes), wanted)
        donor = NONE if point == NONE else donor_in(context, parent, point, other, ANYWHERE, False)
        failures += 1
        if failures > _MOST_FAILURES:
            donor = NONE
        elif donor == NONE and point != NONE:
            continue
        for _ in range(min(2, len(offspring.origins) - child)):
            edit = (
                no_edit(parent) if min(point, donor) == NONE else graft(parent, point, other, donor)
            )
            if is_within(
                parent, edit, variation.max_size, depth_limit(variation, parent, edit.point)
            ):
                offspring.origins[child], offspring.mates[child] = origin, mate
                chunk = write_child(offspring, child, parent, edit, chunk)
                child, failures = child + 1, 0
            origin, parent, point, mate, other, donor = mate, other, donor, origin, parent, point
