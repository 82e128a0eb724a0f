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
        self._sizes, self._errors = np.zeros(0, np.int64), np.zeros(0)
        self._bounds = np.full(1, np.inf)
        """By size, the error that a newcomer must beat."""

    def admit(self, population: Population) -> None:
        sizes, errors = population.genomes.sizes, population.errors
        hopeful = (errors < self._bounds.take(sizes, mode="clip")).nonzero()[0]
        if not len(hopeful):
            return
        hopeful = hopeful[undominated(sizes[hopeful], errors[hopeful])]
        sizes, errors = (
            np.append(self._sizes, sizes[hopeful]),
            np.append(self._errors, errors[hopeful]),
        )
        kept, members = (
            undominated(sizes, errors),
            [*self.members, *map(population.take, hopeful[:, None])],
        )
        self.members = [members[index] for index in kept.tolist()]
        self._sizes, self._errors = sizes[kept], errors[kept]
        places = self._sizes.searchsorted(np.arange(self._sizes[-1] + 1), "right")
        self._bounds = np.append(np.inf, self._errors)[places]
