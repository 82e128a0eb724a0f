"""MAP-Elites: an archive keeps the best program for each niche of behaviour."""

from collections.abc import Set

import numpy as np

from gplang.evolution.population import Population
from gplang.evolution.selection.schemes import Pairing, by_weight
from gplang.evolution.selection.selector import SETTINGS, Parents, Selector
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import SnapshotReader, State
from gplang.evolution.strategy import VARIATION, Strategy
from gplang.evolution.variation.frame import FramedCodec
from gplang.jit.arrays import Ints
from gplang.machine.genome import Genomes, take
from gplang.machine.scoring import Scores


class MapElites(Strategy):
    """Parents come from an archive of the best, and then smallest, program for each niche.

    A niche is the mean behaviour over the cases, rounded down.
    """

    selections = (*(name for name in SETTINGS if name != "pareto"), "curiosity")
    uses_behaviour = True

    def __init__(self, settings: SearchSettings, codec: FramedCodec, selector: Selector) -> None:
        super().__init__(settings, codec, selector)
        self.niches = np.zeros((0, self.traits), np.int64)
        self.tries = np.zeros(0, np.int64)
        """How many children each niche has had."""
        self._used = 0

    @classmethod
    def uses(cls, selection: str) -> Set[str]:
        return VARIATION | SETTINGS.get(selection, set()) - {"elite"}

    def ask(self, seed: int) -> Parents | None:
        if self.archive is None or self.settings.selection != "curiosity":
            return self.archive and self.selector.parents(self.archive, 0, seed)
        curiosity = by_weight(np.isfinite(self.archive.errors) / (1.0 + self.tries) ** 2)
        return Parents(self.archive, Pairing.of(curiosity), np.zeros(0, np.int64))

    def tell(self, population: Population, origins: Ints) -> bool:
        found = np.floor(self.behaviours(population).mean(axis=1)).astype(np.int64)
        count, old = len(self.tries), self.archive or population.take(np.zeros(0, np.int64))
        tries = self.tries + np.bincount(origins, minlength=count)[:count]
        niches, tries = np.vstack([self.niches, found]), np.append(tries, np.zeros(len(found), int))
        sizes = np.append(old.genomes.sizes, population.genomes.sizes)
        errors = np.append(old.penalized_errors, population.penalized_errors)

        # Of equals the newest wins, so that a niche's program can drift.
        order = np.lexsort((-np.arange(len(sizes)), sizes, errors, *niches.T))
        firsts = np.flatnonzero(np.append(True, np.diff(niches[order], axis=0).any(axis=1)))
        winners = order[firsts]
        self.niches, self.tries = niches[winners], np.maximum.reduceat(tries[order], firsts)
        self.archive = self._merged(old, population, winners)
        return len(winners) > count

    def state(self) -> State:
        return {"elites": self.archive, "niches": self.niches, "tries": self.tries}

    def restore(self, population: Population, reader: SnapshotReader) -> None:
        self.tries = reader.array("tries", np.int64, None)
        count = max(1, len(self.tries))
        self.niches = reader.array("niches", np.int64, count, self.traits)
        self.archive = reader.population("elites", count, *population.scores.details.shape[1:])
        self._used = len(self.archive.genomes.nodes)

    def _merged(self, old: Population, population: Population, winners: Ints) -> Population:
        """New elites are added to the old ones' arrays, which are copied only when full."""
        is_new = winners >= len(old.errors)
        new = population.take(winners[is_new] - len(old.errors))
        pool, used, needed = old.genomes, self._used, len(new.genomes.nodes)
        if used + needed > len(pool.nodes):
            pool = take(pool, np.arange(len(pool.sizes)))
            used, room = len(pool.nodes), 3 * (len(pool.nodes) + needed)
            nodes = np.append(pool.nodes, np.empty(room, np.int64))
            values = np.append(pool.values, np.empty(room if len(new.genomes.values) else 0))
            pool = pool._replace(nodes=nodes, values=values)
        self._used = used + needed
        pool.nodes[used : self._used] = new.genomes.nodes
        pool.values[used : self._used] = new.genomes.values

        rows = np.where(is_new, len(old.errors) + np.cumsum(is_new) - 1, winners)
        starts = np.append(pool.starts, new.genomes.starts + used)[rows]
        sizes = np.append(pool.sizes, new.genomes.sizes)[rows]
        scores = Scores.joined([old.scores, new.scores])
        genomes = Genomes(pool.nodes, pool.values, starts, sizes)
        return Population.of(genomes, scores.take(rows), self.settings)


STRATEGY = MapElites
