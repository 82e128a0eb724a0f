"""What a search remembers of its generations, and offers as parents of the next."""

from typing import NamedTuple

import numpy as np

from gplang.evolution.population import Population
from gplang.evolution.selection import Pairing, by_weight, pairing_of, tournament_of
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import Memory, SnapshotReader
from gplang.jit.arrays import Floats, Ints
from gplang.machine.bound_world import BoundWorld
from gplang.machine.genome import Genomes, take
from gplang.machine.scoring import DESCRIPTION, Scores
from gplang.support.errors import GplangError


class Parents(NamedTuple):
    population: Population
    pairing: Pairing
    kept: Ints


class Strategy:
    """By itself this is random search: it remembers nothing, so every generation is grown anew."""

    elites: Population | None = None
    """An archive of programs, which is scored again if the environment changes."""

    def __init__(self, settings: SearchSettings, bound: BoundWorld) -> None:
        self._settings, self._behaviour_size = settings, bound.behaviour_size
        self._ages = bound.ages

    def parents(self) -> Parents | None:
        return None

    def learn(self, population: Population, origins: Ints) -> bool:
        """Take in a generation. Tells whether it broke new ground, even with no lower error."""
        return False

    def memory(self) -> Memory:
        """What it knows beyond the latest generation."""
        return {}

    def recall(self, population: Population, reader: SnapshotReader) -> None:
        """Become as it was when it had this generation, and that memory."""

    def _behaviours(self, population: Population) -> Floats:
        """By program, case and trait."""
        traits = population.scores.details[:, :, DESCRIPTION : DESCRIPTION + self._behaviour_size]
        return np.clip(np.nan_to_num(traits), -1e15, 1e15)


class Generational(Strategy):
    """Plain genetic programming: each generation breeds the next."""

    _population: Population | None = None

    def parents(self) -> Parents | None:
        if self._population is None:
            return None
        elite = self._population.best(min(self._settings.elite, self._settings.population // 2))
        return Parents(self._population, self._pairing(self._population), elite)

    def learn(self, population: Population, origins: Ints) -> bool:
        self._population = population
        return False

    def recall(self, population: Population, reader: SnapshotReader) -> None:
        self._population = population

    def _pairing(self, population: Population) -> Pairing:
        return pairing_of(population, self._settings, self._ages)


class Novelty(Generational):
    """Parents win tournaments by how far their behaviour is from its nearest neighbours."""

    NEIGHBOURS, PEERS, ARCHIVED, ARCHIVED_A_GENERATION = 15, 256, 512, 8
    """Distances are to the archive and a sample of peers, so their cost grows only in line."""

    def __init__(self, settings: SearchSettings, bound: BoundWorld) -> None:
        super().__init__(settings, bound)
        self.archive: list[Floats] = []
        self._novelty = np.zeros(0)

    def learn(self, population: Population, origins: Ints) -> bool:
        points = self._behaviours(population).reshape(len(population.errors), -1)
        known = np.vstack([points[-self.PEERS :], *self.archive])
        blocks = np.array_split(points, 1 + len(points) // 256)
        self._novelty = np.concatenate([self._remoteness(block, known) for block in blocks])
        newcomers = points[np.argsort(-self._novelty, kind="stable")[: self.ARCHIVED_A_GENERATION]]
        self.archive = [*self.archive, *newcomers][-self.ARCHIVED :]
        return super().learn(population, origins)

    def memory(self) -> Memory:
        return {"archive": np.array(self.archive), "novelty": self._novelty}

    def recall(self, population: Population, reader: SnapshotReader) -> None:
        super().recall(population, reader)
        programs, cases = population.scores.errors.shape
        self.archive = list(reader.array("archive", float, None, cases * self._behaviour_size))
        self._novelty = reader.array("novelty", float, programs)

    def _remoteness(self, points: Floats, known: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        distances: Floats = np.sort(cdist(points, known))[:, : self.NEIGHBOURS + 1].mean(axis=1)
        return distances

    def _pairing(self, population: Population) -> Pairing:
        ranks = self._settings.parsimony * population.genomes.sizes - self._novelty
        ranks[~np.isfinite(population.errors)] = np.inf
        return Pairing.of(tournament_of(ranks, population.genomes.sizes, self._settings))


class MapElites(Strategy):
    """Parents come from an archive of the best, and then smallest, program for each niche.

    A niche is the mean behaviour over the cases, rounded down.
    """

    def __init__(self, settings: SearchSettings, bound: BoundWorld) -> None:
        super().__init__(settings, bound)
        self.niches = np.zeros((0, bound.behaviour_size), np.int64)
        self.tries = np.zeros(0, np.int64)
        """How many children each niche has had."""
        self._used = 0

    def parents(self) -> Parents | None:
        if self.elites is None:
            return None
        if self._settings.selection == "curiosity":
            pairing = Pairing.of(
                by_weight(np.isfinite(self.elites.errors) / (1.0 + self.tries) ** 2)
            )
        else:
            pairing = pairing_of(self.elites, self._settings, self._ages)
        return Parents(self.elites, pairing, np.zeros(0, np.int64))

    def learn(self, population: Population, origins: Ints) -> bool:
        found = np.floor(self._behaviours(population).mean(axis=1)).astype(np.int64)
        count, old = len(self.tries), self.elites or population.take(np.zeros(0, np.int64))
        tries = self.tries + np.bincount(origins, minlength=count)[:count]
        niches, tries = np.vstack([self.niches, found]), np.append(tries, np.zeros(len(found), int))
        sizes = np.append(old.genomes.sizes, population.genomes.sizes)
        ranks = np.append(old.ranks, population.ranks)

        # Of equals the newest wins, so that a niche's program can drift.
        order = np.lexsort((-np.arange(len(sizes)), sizes, ranks, *niches.T))
        firsts = np.flatnonzero(np.append(True, np.diff(niches[order], axis=0).any(axis=1)))
        winners = order[firsts]
        self.niches, self.tries = niches[winners], np.maximum.reduceat(tries[order], firsts)
        self.elites = self._merged(old, population, winners)
        return len(winners) > count

    def memory(self) -> Memory:
        return {"elites": self.elites, "niches": self.niches, "tries": self.tries}

    def recall(self, population: Population, reader: SnapshotReader) -> None:
        self.tries = reader.array("tries", np.int64, None)
        count = max(1, len(self.tries))
        self.niches = reader.array("niches", np.int64, count, self._behaviour_size)
        self.elites = reader.population("elites", count, *population.scores.details.shape[1:])
        self._used = len(self.elites.genomes.nodes)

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
        return Population.of(genomes, scores.take(rows), self._settings)


_METHODS = {"gp": Generational, "map-elites": MapElites, "novelty": Novelty, "random": Strategy}


def new_strategy(settings: SearchSettings, bound: BoundWorld) -> Strategy:
    if settings.uses_behaviour and not bound.behaviour_size:
        raise GplangError(f"method: {settings.method} needs a world that reports a behaviour")
    if settings.selection == "age" and not bound.ages:
        raise GplangError("selection: age needs a world that reports an error at each age")
    return _METHODS[settings.method](settings, bound)
