"""Programs with their scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.settings import SearchSettings
from gplang.jit.arrays import Floats, Ints
from gplang.jit.kernel import compiled
from gplang.machine.genome import Genomes, joined, take
from gplang.machine.scoring import Scores


class Population(NamedTuple):
    """Programs, as genomes, with their scores on one set of cases."""

    genomes: Genomes
    scores: Scores
    errors: Floats
    """Each program's mean error; infinite if any of its errors is not finite."""
    penalized_errors: Floats
    """What programs are compared by: the error plus the parsimony penalty for their size."""

    @classmethod
    def of(cls, genomes: Genomes, scores: Scores, settings: SearchSettings) -> "Population":
        errors = priced = scores.mean_errors()
        if settings.relative_parsimony:
            with np.errstate(over="ignore"):
                priced = errors * (1 + settings.relative_parsimony * genomes.sizes)
        return cls(genomes, scores, errors, priced + settings.parsimony * genomes.sizes)

    @classmethod
    def joined(cls, groups: Sequence["Population"]) -> "Population":
        """Populations that `take` gave, as one."""
        genomes, scores, errors, penalized = zip(*groups, strict=True)
        return cls(
            joined(genomes), Scores.joined(scores), *map(np.concatenate, (errors, penalized))
        )

    def plain(self) -> "Population":
        """Without the details of its scores."""
        return self._replace(scores=self.scores._replace(details=self.scores.details[:, :, :0]))

    def averaged(self) -> "Population":
        """With each program's mean scores as its only case."""
        _, solved, details = self.scores
        solved, details = np.all(solved, axis=1)[:, None], details.mean(axis=1, keepdims=True)
        return self._replace(scores=Scores(self.errors[:, None], solved, details))

    def best(self, count: int) -> Ints:
        """The indices of the best, best first. Of equals, the smaller and then the earlier wins."""
        if count == 0:
            return np.zeros(0, np.int64)
        last = min(count, len(self.penalized_errors)) - 1
        contenders = np.flatnonzero(
            self.penalized_errors <= np.partition(self.penalized_errors, last)[last]
        )
        order = np.lexsort((self.genomes.sizes[contenders], self.penalized_errors[contenders]))
        return contenders[order[:count]]

    def leader(self) -> "Population":
        """The first program with the best `standing`, alone."""
        solved, sizes = self.scores.solved, self.genomes.sizes
        return self.take(np.array([_leader(solved, self.penalized_errors, sizes)]))

    def standing(self) -> tuple[bool, float, int]:
        """Of a lone program, for choosing a champion; lower is better. One that solves every case
        beats any that does not, however much smaller that is."""
        return not self.scores.solved.all(), self.penalized_errors[0], self.genomes.sizes[0]

    def take(self, indices: Ints) -> "Population":
        """A copy of some of the programs."""
        genomes, scores = take(self.genomes, indices), self.scores.take(indices)
        return Population(genomes, scores, self.errors[indices], self.penalized_errors[indices])


@compiled
def _leader(solved: NDArray[np.bool_], errors: Floats, sizes: Ints) -> int:
    leader, best = 0, (True, np.inf, sizes[0])
    for index in range(len(errors)):
        fails = False
        for case in range(solved.shape[1]):
            fails |= not solved[index, case]
        if (fails, errors[index], sizes[index]) < best:
            leader, best = index, (fails, errors[index], sizes[index])
    return leader
