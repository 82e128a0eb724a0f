"""The loop of generations. The caller drives it."""

from collections.abc import Callable, Iterator, Sequence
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
from gplang.machine.genome import genome_at
from gplang.machine.machine import Machine
from gplang.machine.randomness import derive

_FRONT_EVERY = 10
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
        """Make and score one generation. If it is interrupted, the search stays as it was."""
        started, number, settings = working_time(), len(self.history), self.settings
        stale = number - self._last_progress > (settings.restart_after or np.inf)
        method = new_method(settings, self.machine.switch) if stale else self.method
        parents = method.parents()
        brood, cases = self._breed(parents, number), self.sample(number)
        if self.curriculum.draw:
            cases = cases.shortened(settings.sample_steps)
        population, simulated = self._score(brood, parents, cases)
        finalists = self._finalists(population, number)
        best = finalists.take(finalists.best(1))
        champion = best if not number or _beats(best, self.champion) else self.champion
        statistics = self._statistics(population, simulated, best, champion)

        self._breeder.accept()
        self.front.admit(finalists)
        self.method, self.population, self.champion = method, population, champion
        if method.learn(population, brood.origins) or stale or best.errors[0] < self._record:
            self._last_progress = number
        self._record = best.errors[0] if stale else min(self._record, best.errors[0])
        self.history.append(statistics)
        self.seconds += working_time() - started
        return Generation(statistics, best)

    def sample(self, generation: int) -> Cases:
        """The cases that a generation is trained on, with all their steps."""
        fixed, draw = self.curriculum
        number = generation if self.has_fresh_cases else 0
        return draw(derive(self.settings.seed, "cases", number)) if draw else fixed

    def _breed(self, parents: Parents | None, number: int) -> Brood:
        seed = derive(self.settings.seed, "generation", number)
        if parents is None:
            return self._breeder.found(seed, with_seeds=not number)
        population, selection, kept = parents
        inherit = self.settings.short_cuts and not self.has_fresh_cases
        return self._breeder.breed(seed, population.genomes, selection, kept, inherit=inherit)

    def _score(self, brood: Brood, parents: Parents | None, cases: Cases) -> tuple[Population, int]:
        """The scored generation, and how many of it had to be run."""
        children = brood.children
        if parents and brood.inherit:
            scores = parents.population.scores.take(brood.origins)
        else:
            details = self.method.uses_behaviour
            scores = self.machine.blank_scores(len(children.sizes), cases, details=details)
        unknown = np.flatnonzero(~brood.known)
        twins = first_twins(children, unknown) if self.settings.short_cuts else unknown
        todo = unknown[twins == unknown]
        self.machine.fill(scores, todo, children, self.codec.rules, cases)
        if len(todo) < len(unknown):
            # A copy shares its twin's very nodes, and so their marks of what ran.
            copies, originals = unknown[twins != unknown], twins[twins != unknown]
            for array in (*scores, children.starts):
                array[copies] = array[originals]
        return Population.of(children, scores, self.settings.parsimony), len(todo)

    def _finalists(self, population: Population, number: int) -> Population:
        """Those of a generation that are known on the fixed cases."""
        if not self.curriculum.draw:
            return population
        chosen = population.best(self.settings.finalists)
        if number % _FRONT_EVERY == 0:
            chosen = np.union1d(chosen, undominated(population.genomes.sizes, population.errors))
        genomes = population.take(chosen).genomes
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


def _beats(rival: Population, champion: Population) -> bool:
    standings = [(p.ranks[0], p.genomes.sizes[0]) for p in (rival, champion)]
    return bool(standings[0] < standings[1])
