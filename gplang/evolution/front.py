"""The front of size against error: each program that no smaller one matches."""

import numpy as np

from gplang.evolution.population import Population
from gplang.machine.genome import Floats, Ints


def undominated(sizes: Ints, errors: Floats) -> Ints:
    """The indices on the front, from the smallest program to the best."""
    order = np.lexsort((errors, sizes))
    before = np.minimum.accumulate(np.append(np.inf, errors[order]))[:-1]
    return order[errors[order] < before]


class Front:
    def __init__(self) -> None:
        self.members: list[Population] = []
        """One program each, from the smallest to the best."""
        self._bounds = np.full(1, np.inf)
        """By size, the error that a newcomer must beat."""

    def admit(self, population: Population) -> None:
        sizes, errors = population.genomes.sizes, population.errors
        hopeful = (errors < self._bounds.take(sizes, mode="clip")).nonzero()[0]
        if not len(hopeful):
            return
        hopeful = hopeful[undominated(sizes[hopeful], errors[hopeful])]
        members = [*self.members, *map(population.take, hopeful[:, None])]
        sizes = np.array([member.genomes.sizes[0] for member in members])
        errors = np.array([member.errors[0] for member in members])
        kept = undominated(sizes, errors)
        self.members = [members[index] for index in kept]
        spans = np.diff(sizes[kept], prepend=0, append=sizes[kept[-1]] + 1)
        self._bounds = np.repeat(np.append(np.inf, errors[kept]), spans)
