"""The front of size against error: each program that no smaller one matches."""

from bisect import bisect_left

import numpy as np

from gplang.evolution.population import Population
from gplang.jit.arrays import Floats, Ints


def undominated(sizes: Ints, errors: Floats) -> Ints:
    """The indices on the front, from the smallest program to the best."""
    order = np.lexsort((errors, sizes))
    before = np.minimum.accumulate(np.append(np.inf, errors[order]))[:-1]
    return order[errors[order] < before]


class Front:
    """An archive of the best program that has been seen at each size."""

    def __init__(self) -> None:
        self.members: list[Population] = []
        """One program each, from the smallest to the best."""
        self._bounds = np.full(1, np.inf)
        """By size, the error that a newcomer must beat; larger is as the last."""

    def admit(self, population: Population) -> None:
        sizes, errors = population.genomes.sizes, population.errors
        hopeful = (errors < self._bounds.take(sizes, mode="clip")).nonzero()[0]
        if len(hopeful) > 1:
            hopeful = hopeful[undominated(sizes[hopeful], errors[hopeful])]
        for index in hopeful[:, None]:
            self._add(population.take(index))

    def _add(self, newcomer: Population) -> None:
        size, error = _size(newcomer), newcomer.errors[0]
        place = bisect_left(self.members, size, key=_size)
        better = (member for member in self.members[place:] if member.errors[0] < error)
        self.members = [*self.members[:place], newcomer, *better]
        if size >= len(self._bounds):
            self._bounds = self._bounds.take(np.arange(2 * size), mode="clip")
        np.minimum(self._bounds[size:], error, out=self._bounds[size:])


def _size(member: Population) -> int:
    return len(member.genomes.nodes)
