"""The loop of generations. The caller drives it."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from gplang.evolution.breeder import Breeder
from gplang.evolution.breeding import Brood
from gplang.evolution.front import Front, undominated
from gplang.evolution.methods import Parents, new_method
from gplang.evolution.population import Population
from gplang.evolution.seeds import aligned
from gplang.evolution.settings import SearchSettings
from gplang.evolution.twins import first_twins
from gplang.language.tree import Program
from gplang.machine.agent import Cases
from gplang.machine.compiler import working_time
from gplang.machine.genome import Ints, genome_at, take
from gplang.machine.machine import Machine
from gplang.machine.randomness import derive

_FRONT_EVERY = 20
"""With a sample, how often its own front is tried on the fixed cases, which is costly."""


class Curriculum(NamedTuple):
    """The cases that a search may learn from."""

    fixed: Cases
    """Champions are chosen on these, and without `draw` they are the training cases too."""
    draw: Callable[[int], Cases] | None = None
    """From a seed, the training cases of one generation."""


class Statistics(NamedTuple):
    """One generation's line in the history."""

    generation: int
    evaluations: int
    """Programs scored so far, whether simulated or known."""
    simulated: int
    """Programs of this generation that had to be run."""
    best_error: float
    median_error: float
    """These two are on this generation's training cases."""
    champion_error: float
    """On the fixed cases."""
    best_size: int
    mean_size: float
    champion_size: int
    distinct_errors: int
    non_finite: int


class Generation(NamedTuple):
    statistics: Statistics
    best: Population
    """Its best program alone, scored on the fixed cases."""


class Scored(NamedTuple):
    """A generation that is ready to become the current one."""

    population: Population
    origins: Ints
    simulated: int
    finalists: Population
    restarts: bool
    seconds: float


class Search:
    """Iterating over a search gives its generations, until a stopping rule holds."""

    population: Population
    champion: Population
    """The best program so far, alone, scored on the fixed cases."""

    def __init__(
        self,
        machine: Machine,
        settings: SearchSettings,
        curriculum: Curriculum,
        seeds: Sequence[Program] = (),
    ) -> None:
        self.machine, self.settings, self.curriculum = machine, settings, curriculum
        self._breeder = Breeder(machine.switch, settings, aligned(seeds, settings), machine.crew)
        self.codec = self._breeder.codec
        self.method, self.front = new_method(settings, machine.switch), Front()
        self.has_fresh_cases = bool(curriculum.draw) and not self.method.uses_behaviour
        """Behaviours can be compared only on the same cases, so those methods keep one sample."""
        self._training = lru_cache(2)(self._shortened_sample)
        self._record, self._last_progress = np.inf, 0
        self.history: list[Statistics] = []
        self.seconds = 0.0
        """Spent growing, scoring and breeding."""

    def __iter__(self) -> Iterator[Generation]:
        while not self.stopped:
            yield self.step()

    @property
    def evaluations(self) -> int:
        return self.history[-1].evaluations if self.history else 0

    @property
    def stopped(self) -> str | None:
        """The rule that ends the search here, if one does."""
        settings = self.settings
        if not self.history:
            return None
        if settings.stop_when_solved and self.champion.scores.solved.all():
            return "solved"
        if len(self.history) > settings.generations:
            return "generations"
        if self.evaluations + settings.population > (settings.max_evaluations or np.inf):
            return "evaluations"
        return "seconds" if self.seconds >= (settings.max_seconds or np.inf) else None

    def program(self, population: Population, index: int = 0) -> Program:
        return self.codec.decode(genome_at(population.genomes, index)).without_unused()

    def step(self) -> Generation:
        return self.commit(self.prepare())

    def prepare(self) -> Scored:
        """Make and score the next generation. This is the long part, and it changes nothing."""
        started, number, settings = working_time(), len(self.history), self.settings
        restarts = number - self._last_progress > (settings.restart_after or np.inf)
        parents = None if restarts else self.method.parents()
        brood = self._breed(parents, number)
        population, simulated = self._score(brood, parents, number)
        finalists = self._finalists(population, number) if self.curriculum.draw else population
        seconds = working_time() - started
        return Scored(population, brood.origins, simulated, finalists, restarts, seconds)

    def commit(self, scored: Scored) -> Generation:
        """Make a prepared generation the current one."""
        started, number = working_time(), len(self.history)
        population, origins, simulated, finalists, restarts, seconds = scored
        self._breeder.accept()
        self.front.admit(finalists)
        self.population, best = population, _best_of(finalists)
        self.champion = min(self.champion, best, key=_standing) if number else best
        if restarts:
            self.method, self._record = new_method(self.settings, self.machine.switch), np.inf
        if self.method.learn(population, origins) or restarts or best.errors[0] < self._record:
            self._last_progress, self._record = number, min(self._record, best.errors[0])
        self.history.append(self._statistics(population, simulated, best, self.champion))
        self.seconds += seconds + working_time() - started
        return Generation(self.history[-1], best)

    def sample(self, generation: int) -> Cases:
        """The cases that a generation is trained on, with all their steps."""
        fixed, draw = self.curriculum
        number = generation if self.has_fresh_cases else 0
        return draw(derive(self.settings.seed, "cases", number)) if draw else fixed

    def _shortened_sample(self, generation: int) -> Cases:
        cases = self.sample(generation)
        return cases.shortened(self.settings.sample_steps) if self.curriculum.draw else cases

    def _breed(self, parents: Parents | None, number: int) -> Brood:
        seed = derive(self.settings.seed, "generation", number)
        if parents is None:
            return self._breeder.found(seed, with_seeds=not number)
        if self.settings.schedule:
            self._breeder.set_rates(self.settings.operators_at(number))
        population, selection, kept = parents
        inherit = self.settings.short_cuts and not self.has_fresh_cases
        return self._breeder.breed(seed, population.genomes, selection, kept, inherit=inherit)

    def _score(self, brood: Brood, parents: Parents | None, number: int) -> tuple[Population, int]:
        """The scored generation, and how many of it had to be run."""
        children, cases = brood.children, self._training(number * self.has_fresh_cases)
        if parents and brood.inherit:
            scores = parents.population.scores.take(brood.origins)
        else:
            details = self.method.uses_behaviour
            scores = self.machine.blank_scores(len(children.sizes), cases, details=details)
        unknown = np.flatnonzero(~brood.known)
        twins = first_twins(children, unknown) if self.settings.short_cuts else unknown
        todo = unknown[twins == unknown]
        # Making cases is Python, for one thread only, so the next are made while others score.
        meanwhile = partial(self._training, (number + 1) * self.has_fresh_cases)
        self.machine.fill(scores, todo, children, self.codec.rules, cases, meanwhile)
        if len(todo) < len(unknown):
            # A copy shares its twin's very nodes, and so their marks of what ran.
            copies, originals = unknown[twins != unknown], twins[twins != unknown]
            for array in (*scores, children.starts):
                array[copies] = array[originals]
        return Population.of(children, scores, self.settings.parsimony), len(todo)

    def _finalists(self, population: Population, number: int) -> Population:
        """The most promising of a sampled generation, scored on the fixed cases."""
        chosen = population.best(self.settings.finalists)
        if number % _FRONT_EVERY == 0:
            chosen = np.union1d(chosen, undominated(population.genomes.sizes, population.errors))
        genomes = take(population.genomes, chosen)
        scores = self.machine.score(genomes, self.codec.rules, self.curriculum.fixed)
        return Population.of(genomes, scores, self.settings.parsimony)

    def _statistics(
        self, population: Population, simulated: int, best: Population, champion: Population
    ) -> Statistics:
        errors = np.sort(population.errors)
        count = len(errors)
        return Statistics(
            generation=len(self.history),
            evaluations=self.evaluations + count,
            simulated=simulated,
            best_error=float(errors[0]),
            median_error=float(errors[(count - 1) // 2] / 2 + errors[count // 2] / 2),
            champion_error=float(champion.errors[0]),
            best_size=int(best.genomes.sizes[0]),
            mean_size=int(population.genomes.sizes.sum()) / count,
            champion_size=int(champion.genomes.sizes[0]),
            distinct_errors=1 + int(np.count_nonzero(errors[1:] != errors[:-1])),
            non_finite=count - int(errors.searchsorted(np.inf)),
        )


def _best_of(finalists: Population) -> Population:
    """One that solves every case beats any that does not, however much smaller that is."""
    solves_all = finalists.scores.solved.all(axis=1)
    if solves_all.any():
        finalists = finalists._replace(ranks=np.where(solves_all, finalists.ranks, np.inf))
    return finalists.take(finalists.best(1))


def _standing(program: Population) -> tuple[bool, float, int]:
    return not program.scores.solved.all(), program.ranks[0], program.genomes.sizes[0]
