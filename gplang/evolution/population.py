"""Programs with their scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gplang.evolution.settings import SearchSettings
from gplang.jit.arrays import Floats, Ints
from gplang.machine.genome import Genomes, joined, take
from gplang.machine.scoring import Scores


class Population(NamedTuple):
    genomes: Genomes
    scores: Scores
    errors: Floats
    """Each program's mean error; infinite if any of its errors is not finite."""
    ranks: Floats
    """What programs are compared by: the error, and the price of their size."""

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
        genomes, scores, errors, ranks = zip(*groups, strict=True)
        return cls(joined(genomes), Scores.joined(scores), *map(np.concatenate, (errors, ranks)))

    def plain(self) -> "Population":
        """Without the details of its scores."""
        return self._replace(scores=self.scores._replace(details=self.scores.details[:, :, :0]))

    def best(self, count: int) -> Ints:
        """The indices of the best, best first. Of equals, the smaller and then the earlier wins."""
        if count == 0:
            return np.zeros(0, np.int64)
        last = min(count, len(self.ranks)) - 1
        contenders = np.flatnonzero(self.ranks <= np.partition(self.ranks, last)[last])
        order = np.lexsort((self.genomes.sizes[contenders], self.ranks[contenders]))
        return contenders[order[:count]]

    def take(self, indices: Ints) -> "Population":
        """A copy of some of the programs."""
        genomes, scores = take(self.genomes, indices), self.scores.take(indices)
        return Population(genomes, scores, self.errors[indices], self.ranks[indices])
