"""Several short, greedy climbs side by side, each from one program."""

import numpy as np

from gplang.evolution.population import Population
from gplang.evolution.selection.schemes import by_turns
from gplang.evolution.selection.selector import Parents
from gplang.evolution.snapshot import SnapshotReader, State
from gplang.evolution.strategy import Strategy
from gplang.jit.arrays import Ints

_CHILDREN = 50
"""Of each climb in a generation, while all go on."""
_PATIENCE = 1000
"""A climb ends after so many children in a row with no lower error."""
_FREE_SIZE = 20
"""Up to this size, a child of equal error may replace its parent, so that a climb can drift."""


class Climbs(Strategy):
    """(1 + λ) hill climbers. One that stalls leaves its share of the generation to the others."""

    heads: Population | None = None
    """Where each climb has got to."""
    _failures: Ints

    def ask(self, seed: int) -> Parents | None:
        if self.heads is None:
            return None
        every = np.arange(len(self._failures))
        kept = every[: self.settings.population // 2]
        return Parents(self.heads, by_turns(every, len(every)), kept)

    def tell(self, population: Population, origins: Ints) -> bool:
        errors = population.penalized_errors
        sizes = np.maximum(population.genomes.sizes, _FREE_SIZE)
        order = np.lexsort((-np.arange(len(errors)), sizes, errors))
        if self.heads is None:
            firsts = order[np.unique(errors[order], return_index=True)[1]]
            starts = np.append(firsts, order)[: max(1, len(errors) // _CHILDREN)]
            self.heads, self._failures = population.take(starts), np.zeros(len(starts), np.int64)
            return True
        # The first children are copies of the heads, so both were scored on the same cases.
        climbs, firsts = np.unique(origins[order], return_index=True)
        winners = order[firsts]
        gains = errors[winners] < errors[climbs]
        failures = np.where(gains, 0, self._failures[climbs] + len(errors) // len(climbs))
        goes_on = (failures < _PATIENCE) | (winners == order[0])
        self.heads, self._failures = population.take(winners[goes_on]), failures[goes_on]
        return len(self._failures) > 1

    def state(self) -> State:
        return {"heads": self.heads, "failures": self._failures}

    def restore(self, population: Population, reader: SnapshotReader) -> None:
        most = max(1, self.settings.population // _CHILDREN)
        self.heads = reader.population("heads", None, *population.scores.details.shape[1:])
        self._failures = reader.array(
            "failures", np.int64, max(1, min(most, len(self.heads.errors)))
        )
