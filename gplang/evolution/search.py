"""One population's loop of generations. The caller drives it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.breeding.breeder import Breeder
from gplang.evolution.breeding.offspring import Offspring, invalidate
from gplang.evolution.constant_optimization import tune
from gplang.evolution.deduplication import distinct
from gplang.evolution.front import Front, undominated
from gplang.evolution.population import Population
from gplang.evolution.progress import (
    Commit,
    Generation,
    GenerationSummary,
    Progress,
    TrainingSet,
    standing,
)
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import Snapshot, SnapshotReader, snapshot_of
from gplang.evolution.strategies import Parents, new_strategy
from gplang.jit.arrays import Floats, Ints
from gplang.jit.kernel import compiled, working_time
from gplang.language.tree import Program
from gplang.machine.cases import Cases
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import Genomes, joined, take, unmarked
from gplang.machine.scoring import Details
from gplang.support.random_streams import derive

_FRONT_EVERY = 20
"""With a sample, how often its own front is tried on the fixed cases, which is costly."""
_CENSUS_FEWEST, _CENSUS_MOST, _CENSUS_NODES = 20, 500, 40_000
"""A census takes evenly spaced programs: about so many nodes of them, within these bounds."""


class Survivors(NamedTuple):
    """What a search has kept, scored again after a change of environment."""

    champions: Population
    archive: Population | None


class Scored(NamedTuple):
    """A generation that is ready to become the current one."""

    population: Population
    origins: Ints
    simulated: int
    finalists: Population
    restarts: bool
    survivors: Survivors | None
    seconds: float


class Search(Progress):
    population: Population

    def __init__(
        self,
        evaluator: Evaluator,
        settings: SearchSettings,
        training_sets: Sequence[TrainingSet],
        seeds: Sequence[Program] = (),
    ) -> None:
        self._breeder = Breeder(evaluator.bound, settings, seeds, evaluator.pool)
        super().__init__(settings, self._breeder.codec, training_sets)
        self.evaluator, self.method = evaluator, new_strategy(settings, evaluator.bound)
        self._samples: dict[int, Cases] = {}
        self._record, self._last_progress = np.inf, 0

    def step(self, migrants: Genomes | None = None) -> Generation:
        return self.prepare(migrants)()[0]

    def prepare(self, migrants: Genomes | None = None) -> Commit:
        """The next generation. Migrants take the places of its last children."""
        started, number, settings = working_time(), self.upcoming, self.settings
        training_set = self.training_set(number)
        is_change = number == training_set.start > 0
        stagnates = number - self._last_progress > (settings.restart_after or np.inf)
        restarts = stagnates and not is_change
        parents = None if restarts else self.method.parents()
        offspring = self._breed(parents, number)
        offspring = _with_migrants(offspring, migrants) if migrants else offspring
        if settings.tune and self.codec.has_numbers:
            self._tune(offspring, number)
        population, simulated = self._score(offspring, parents, number)
        finalists = self._finalists(population, number) if training_set.draw else population
        survivors = self._survivors(number) if is_change else None
        outcome = population, offspring.origins, simulated, finalists, restarts, survivors
        return partial(self._commit, Scored(*outcome, working_time() - started))

    def snapshots(self) -> list[Snapshot]:
        migrants = self.population.best(self.settings.migrants_sent)
        memory = {
            "population": self.population,
            "migrants": self.population.take(migrants),
            "champion": self.champion,
            "front": self._champions().take(np.arange(1, 1 + len(self.front.members))),
            "record": np.array(self._record),
            "last_progress": np.array(self._last_progress),
        }
        return [snapshot_of(memory | self.method.memory(), self.codec)]

    def restore(self, snapshots: Sequence[Snapshot], upcoming: int) -> None:
        fixed, draw, _ = self.training_set(upcoming - 1)
        reader, settings = SnapshotReader(snapshots[0], self.codec, self.settings), self.settings
        cases = settings.sample if draw else len(fixed)
        columns = self.evaluator.columns(settings.details)
        self.population = reader.population("population", settings.population, cases, columns)
        self._record = float(reader.array("record", np.float64))
        self._last_progress = int(reader.array("last_progress", np.int64))
        self.method.recall(self.population, reader)
        self.upcoming = upcoming
        self._recall_champions(snapshots)

    def scores_differently(self) -> bool:
        training = self._training(self.upcoming - 1)
        return not all(
            np.allclose(self._rescored(each, cases).scores.errors, each.scores.errors, 1e-6, 1e-12)
            for each, cases in (
                (self.population, training),
                (self.champion, self.training_set().fixed),
            )
        )

    def _commit(self, scored: Scored) -> list[Generation]:
        started, number = working_time(), self.upcoming
        population, origins, simulated, finalists, restarts, survivors, seconds = scored
        self._breeder.accept()
        self.population, best = population, _best_of(finalists)
        if restarts or survivors:
            self.method, self._record = new_strategy(self.settings, self.evaluator.bound), np.inf
            self._last_progress, origins = number, origins[:0]
        if survivors:
            self.champion, self.front = _best_of(survivors.champions), Front()
            self.front.admit(survivors.champions)
            if survivors.archive:
                self.method.learn(survivors.archive, origins)
        self.front.admit(finalists)
        if self.method.learn(population, origins) or best.errors[0] < self._record:
            self._last_progress, self._record = number, min(self._record, best.errors[0])
        champion = min(self.champion, best, key=standing) if number else best
        nodes = int(population.genomes.sizes.sum())
        sample = self._census_sample(population, nodes) if self.settings.is_census(number) else None
        generation = self._enter(
            GenerationSummary(population.errors, nodes, simulated, best, champion, sample)
        )
        self.seconds += max(0, seconds + working_time() - started)  # another thread may be loading
        return [generation]

    def _census_sample(self, population: Population, nodes: int) -> Genomes:
        count, islands = len(population.errors), self.settings.islands
        wanted = max(_CENSUS_FEWEST, min(_CENSUS_MOST, count * _CENSUS_NODES // nodes))
        size = min(count, -(-wanted // islands))
        return take(population.genomes, (2 * np.arange(size) + 1) * count // (2 * size))

    def _training(self, generation: int) -> Cases:
        """A generation's sample, with its share of the steps. The latest two are kept."""
        first = self.drawn_at(generation)
        if first not in self._samples:
            cases, is_drawn = self.sample(first), self.training_set(first).draw
            self._samples = {n: each for n, each in self._samples.items() if n >= generation - 1}
            self._samples[first] = (
                cases.shortened(self.settings.sample_steps) if is_drawn else cases
            )
        return self._samples[first]

    def _breed(self, parents: Parents | None, number: int) -> Offspring:
        seed = derive(self.settings.seed, "generation", number)
        if parents is None:
            return self._breeder.found(seed, with_seeds=not number)
        if self.settings.schedule:
            self._breeder.set_rates(self.settings.operators_at(number))
        population, pairing, kept = parents
        inherit = self.settings.short_cuts and self.drawn_at(number) < number
        return self._breeder.breed(seed, population.genomes, pairing, kept, inherit=inherit)

    def _tune(self, offspring: Offspring, number: int) -> None:
        """The first children are the elite, and the rest are in no order."""
        children, count = offspring.children, min(self.settings.tune, len(offspring.known))
        tune(
            self.evaluator,
            children,
            np.arange(count),
            self.codec.symbol_table,
            self._training(number),
            2,
        )
        for child in np.flatnonzero(offspring.known[:count]):
            invalidate(offspring, int(child))

    def _score(
        self, offspring: Offspring, parents: Parents | None, number: int
    ) -> tuple[Population, int]:
        """The scored generation, and how many of it had to be run."""
        children, cases = offspring.children, self._training(number)
        if parents and offspring.inherit:
            scores = parents.population.scores.take(offspring.origins)
        else:
            details = self.settings.details
            scores = self.evaluator.blank_scores(len(children.sizes), cases, details=details)
        if self.settings.short_cuts:
            todo, copies, originals = distinct(children, offspring.known)
        else:
            todo = np.arange(len(offspring.known))
            copies = originals = np.zeros(0, np.int64)
        # Making cases is Python, for one thread only, so the next are made while others score.
        meanwhile = partial(self._training, number + 1)
        self.evaluator.fill(scores, todo, children, self.codec.symbol_table, cases, meanwhile)
        # A copy shares its twin's very nodes, and so their marks of what ran.
        for array in (*scores, children.starts):
            if array.size:
                array[copies] = array[originals]
        return Population.of(children, scores, self.settings), len(todo)

    def _finalists(self, population: Population, number: int) -> Population:
        """The most promising of a sampled generation, scored on the fixed cases."""
        chosen = population.best(self.settings.finalists)
        if number % _FRONT_EVERY == 0:
            chosen = np.union1d(chosen, undominated(population.genomes.sizes, population.errors))
        return self._rescored(population.take(chosen), self.training_set(number).fixed)

    def _champions(self) -> Population:
        """The champion, and then the front."""
        return Population.joined([each.plain() for each in (self.champion, *self.front.members)])

    def _survivors(self, number: int) -> Survivors:
        archive = self.method.elites
        archive = archive and self._rescored(archive, self._training(number), self.settings.details)
        return Survivors(
            self._rescored(self._champions(), self.training_set(number).fixed), archive
        )

    def _rescored(self, programs: Population, cases: Cases, details: Details = False) -> Population:
        genomes = unmarked(programs.genomes)
        scores = self.evaluator.score(genomes, self.codec.symbol_table, cases, details=details)
        return Population.of(genomes, scores, self.settings)


def _with_migrants(offspring: Offspring, migrants: Genomes) -> Offspring:
    natives = len(offspring.known) - len(migrants.sizes)
    offspring.known[natives:] = False
    children = joined([take(offspring.children, np.arange(natives)), unmarked(migrants)])
    return offspring._replace(children=children)


def _best_of(finalists: Population) -> Population:
    leader = _leader(finalists.scores.solved, finalists.ranks, finalists.genomes.sizes)
    return finalists.take(np.array([leader]))


@compiled
def _leader(solved: NDArray[np.bool_], ranks: Floats, sizes: Ints) -> int:
    """The first with the best `standing`."""
    leader, best = 0, (True, np.inf, sizes[0])
    for index in range(len(ranks)):
        fails = False
        for case in range(solved.shape[1]):
            fails |= not solved[index, case]
        if (fails, ranks[index], sizes[index]) < best:
            leader, best = index, (fails, ranks[index], sizes[index])
    return leader
