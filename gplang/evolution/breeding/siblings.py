"""Breeding by crossovers that each give two children, of which one past the limits is dropped."""

from gplang.evolution.breeding.offspring import Brood, deliver
from gplang.evolution.selection import Ballot, Pairing, first_parent, select
from gplang.evolution.variation.context import Operator, Workshop
from gplang.evolution.variation.operators import donor_in, graft
from gplang.evolution.variation.points import ANYWHERE, NONE, Wish, pick
from gplang.evolution.variation.splicing import is_within, no_edit
from gplang.jit.kernel import compiled
from gplang.machine.genome import genome_at
from gplang.support.random_streams import branch

_MOST_FAILURES = 1000
"""In a row. Parents that can have no children are then copied."""


@compiled
def breed_siblings(brood: Brood, shop: Workshop, pairing: Pairing, ballot: Ballot) -> None:
    """On one thread, as a child's place depends on how many before it were dropped."""
    rng, variation, parents = shop.bench.rng, shop.variation, brood.parents
    plot = 0, 0
    for child, origin in enumerate(brood.kept):
        brood.origins[child] = brood.mates[child] = origin
        parent = genome_at(parents, origin)
        plot = deliver(brood, child, parent, no_edit(parent), plot)
    branch(rng, brood.seed, 0)
    child, failures = len(brood.kept), 0
    while child < len(brood.origins):
        origin = first_parent(rng, pairing, ballot, child - len(brood.kept))
        mate = select(rng, pairing.mates, ballot, child + 1)
        parent, other = genome_at(parents, origin), genome_at(parents, mate)
        wish = Wish(variation.targets[Operator.CROSSOVER.value], ANYWHERE, False)
        point = pick(rng, parent.nodes, 0, len(parent.nodes), wish)
        donor = NONE if point == NONE else donor_in(shop, parent, point, other, ANYWHERE, False)
        failures += 1
        if failures > _MOST_FAILURES:
            donor = NONE
        elif donor == NONE and point != NONE:
            continue
        for _ in range(min(2, len(brood.origins) - child)):
            edit = (
                no_edit(parent) if min(point, donor) == NONE else graft(parent, point, other, donor)
            )
            if is_within(parent, edit, variation.max_size, variation.max_depth):
                brood.origins[child], brood.mates[child] = origin, mate
                plot = deliver(brood, child, parent, edit, plot)
                child, failures = child + 1, 0
            origin, parent, point, mate, other, donor = mate, other, donor, origin, parent, point
