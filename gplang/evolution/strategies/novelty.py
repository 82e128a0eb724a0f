"""Novelty search: programs are selected for behaving unlike the others, not for their error."""

from collections.abc import Set

import numpy as np

from gplang.evolution.population import Population
from gplang.evolution.selection.schemes import Pairing, tournament_of
from gplang.evolution.selection.selector import SETTINGS, Parents
from gplang.evolution.snapshot import SnapshotReader, State
from gplang.evolution.strategies.gp import Generational
from gplang.evolution.strategy import VARIATION
from gplang.jit.arrays import Floats, Ints

_NEIGHBOURS, _PEERS, _ARCHIVED, _ARCHIVED_A_GENERATION = 15, 256, 512, 8
"""Distances are to the archive and a sample of peers, so their cost grows only in line."""


class Novelty(Generational):
    """Parents win tournaments by how far their behaviour is from its nearest neighbours."""

    selections, uses_behaviour = ("tournament",), True
    _archived: tuple[Floats, ...] = ()
    _novelty: Floats

    @classmethod
    def uses(cls, selection: str) -> Set[str]:
        return VARIATION | SETTINGS[selection] - {"top"}

    def ask(self, seed: int) -> Parents | None:
        if (population := self.population) is None:
            return None
        settings, sizes = self.settings, population.genomes.sizes
        keys = settings.parsimony * sizes - self._novelty
        keys[~np.isfinite(population.errors)] = np.inf
        elite = population.best(min(settings.elite, settings.population // 2))
        return Parents(population, Pairing.of(tournament_of(keys, sizes, settings)), elite)

    def tell(self, population: Population, origins: Ints) -> bool:
        points = self.behaviours(population).reshape(len(population.errors), -1)
        known = np.vstack([points[-_PEERS:], *self._archived])
        chunks = np.array_split(points, 1 + len(points) // 256)
        self._novelty = np.concatenate([_sparseness(chunk, known) for chunk in chunks])
        newcomers = points[np.argsort(-self._novelty, kind="stable")[:_ARCHIVED_A_GENERATION]]
        self._archived = (*self._archived, *newcomers)[-_ARCHIVED:]
        return super().tell(population, origins)

    def state(self) -> State:
        return {"archive": np.array(self._archived), "novelty": self._novelty}

    def restore(self, population: Population, reader: SnapshotReader) -> None:
        super().restore(population, reader)
        programs, cases = population.scores.errors.shape
        self._archived = tuple(reader.array("archive", float, None, cases * self.traits))
        self._novelty = reader.array("novelty", float, programs)


def _sparseness(points: Floats, known: Floats) -> Floats:
    """Each point's mean distance to its nearest neighbours."""
    from scipy.spatial.distance import cdist

    distances: Floats = np.sort(cdist(points, known))[:, : _NEIGHBOURS + 1].mean(axis=1)
    return distances


STRATEGY = Novelty
