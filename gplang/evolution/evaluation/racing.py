"""Racing: the best of a sampled generation meet ever more cases, and the beaten drop out."""

from collections.abc import Callable

import numpy as np

from gplang.evolution.population import Population
from gplang.jit.arrays import Ints
from gplang.machine.genome import Genomes

_ROUNDS = (2, 1)
"""How many go on from each round. A round has four times the cases of the one before."""
_FIRST_ROUND = 32


def race(
    challengers: Population,
    sample: Ints,
    leader: Population,
    order: Ints,
    score: Callable[[Genomes, Ints], Population],
) -> Genomes | None:
    """The challenger that may well beat the leader on all the fixed cases, if any.

    The challengers have been scored on the `sample` of those, and the leader on all. Each round
    takes the next cases in `order`. Only differences on the same cases count.
    """
    known, size = leader.scores.errors[0], leader.genomes.sizes[0]
    with np.errstate(all="ignore"):
        on_sample = (challengers.scores.errors - known[sample]).sum(axis=1)
    is_hopeful = (on_sample < 0) | ((on_sample == 0) & (challengers.genomes.sizes < size))
    left = np.flatnonzero(is_hopeful)
    deficits, start = np.zeros(len(on_sample)), 0
    for number, places in enumerate(_ROUNDS):
        cases = order[start : start + _FIRST_ROUND * 4**number]
        if len(left) and len(cases):
            errors = score(challengers.take(left).genomes, cases).scores.errors
            with np.errstate(all="ignore"):
                deficits[left] += (errors - known[cases]).sum(axis=1)
        left, start = left[deficits[left] <= 0], start + len(cases)
        left = left[np.argsort(deficits[left], kind="stable")[:places]]
    return challengers.take(left).genomes if len(left) else None
