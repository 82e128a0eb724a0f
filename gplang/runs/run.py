"""A run: a search, with the cases that it learns from and those that it is tested on."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gplang.evolution.front import undominated
from gplang.evolution.islands import Islands
from gplang.evolution.population import Population
from gplang.evolution.progress import Progress
from gplang.evolution.search import Search
from gplang.evolution.simplify.rewriting import rewritten
from gplang.evolution.simplify.stages import Simplified, simplify, with_constants_optimized
from gplang.language.checker import check
from gplang.language.tree import Header, Program
from gplang.machine.cases import Cases
from gplang.machine.evaluator import Evaluator
from gplang.runs.config.programs import header_for, read_document
from gplang.runs.config.provenance import Lineage, Origin, known_origin, names_of
from gplang.runs.config.schedule import Environment
from gplang.runs.config.settings import Setup
from gplang.runs.config.splits import TRAINING_CASES_CHECKED
from gplang.runs.conformance import check_own_world
from gplang.runs.results import Result, assess, error_of
from gplang.support.random_streams import derive
from gplang.support.threads import ThreadPool


class FrontEntry(NamedTuple):
    """A program that no smaller one matches on the training cases."""

    program: Program
    error: float
    test_error: float | None
    """None if there are no test cases, or they would take long."""


class Conclusion(NamedTuple):
    simplified: Simplified
    result: Result
    """On the fixed cases."""
    test: Result | None

    @property
    def champion(self) -> Program:
        return self.simplified.pruned


class Run:
    """Reads and checks everything at once, so that no mistake comes to light at the end."""

    def __init__(
        self, setup: Setup, threads: int | None = 1, origins: Iterable[Origin | None] = ()
    ) -> None:
        """`origins` are those of any seed programs that do not lie in their run's folder."""
        self.settings, self.bound, self._environments = settings, bound, environments = setup
        self.evaluator = Evaluator(bound, ThreadPool(threads), skip_cycles=settings.short_cuts)
        self.seeds = [read_document(path) for path in settings.seeds]
        self._seeds = [check(document, bound.vocabulary) for document in self.seeds]
        self._headers = [
            replace(header_for(own, generated=not on), evolved_on=names_of(on))
            for _, own, on in environments
        ]
        self.lineage = Lineage(setup, [*origins, *map(known_origin, settings.seeds, self.seeds)])
        self._splits = self.lineage.splits
        self.search: Progress
        self.search = Islands(self.island) if settings.islands > 1 else self.island(0)

    @property
    def environment(self) -> Environment:
        """That of the latest generation, as are the cases."""
        return self._environments[self.search.environment()]

    @property
    def cases(self) -> Cases:
        return self.search.training_set().fixed

    @property
    def origin(self) -> Origin:
        """That of its programs."""
        return Origin(self.lineage, self.search.environment())

    @property
    def test_cases(self) -> Cases | None:
        return self._splits[self.search.environment()].test

    def header(self, generation: int | None = None) -> Header:
        return self._headers[self.search.environment(generation)]

    def island(self, number: int, evaluator: Evaluator | None = None, **changes: object) -> Search:
        """A new search. Until migrants come, island 0 goes as a run without islands does."""
        seed = derive(self.settings.seed, "island", number) if number else self.settings.seed
        settings = self.settings.model_copy(update={"seed": seed, **changes})
        training_sets = [split.training_set for split in self._splits]
        return Search(evaluator or self.evaluator, settings, training_sets, self._seeds)

    def check_world(self) -> None:
        """A world that is not built in is checked before anything is evolved for it."""
        check_own_world(self.evaluator, self.cases)

    def warm_up(self) -> None:
        """Compile here, once, what other processes on this machine will load."""
        search = self.island(0, population=1 + len(self._seeds))
        search.step()
        search.restore(search.snapshots(), search.upcoming)

    def amend(self, **changes: object) -> None:
        """Change when the run stops, or the rates in generations still to come."""
        self.settings = self.search.settings = self.settings.model_copy(update=changes)

    def program(
        self, population: Population, index: int = 0, generation: int | None = None
    ) -> Program:
        """One of the search's programs, with the `world` form that scores it the same way."""
        return replace(self.search.program(population, index), header=self.header(generation))

    def conclude(self) -> Conclusion:
        """The champion so far, simplified, and how it does."""
        champion = self.program(self.search.champion)
        simplified = Simplified(champion, champion, champion, 0)
        if self.settings.simplify:
            simplified = simplify(self.evaluator, champion, [self.cases, *self._cases_trained_on()])
            if self.settings.tune:
                simplified = with_constants_optimized(self.evaluator, simplified, self.cases)
        champion = simplified.pruned
        test = assess(self.evaluator, champion, self.test_cases) if self.test_cases else None
        return Conclusion(simplified, assess(self.evaluator, champion, self.cases), test)

    def front(self, conclusion: Conclusion) -> list[FrontEntry]:
        """From the smallest program to the best."""
        members = self.search.front.members
        entries = [(rewritten(self.program(each)), float(each.errors[0])) for each in members]
        entries.append((conclusion.champion, conclusion.result.error))
        sizes, errors = np.array([(program.size, error) for program, error in entries]).T
        test = self.test_cases if self.bound.world.compiled or self.environment.on else None
        return [
            FrontEntry(program, error, error_of(self.evaluator, program, test) if test else None)
            for program, error in (entries[index] for index in undominated(sizes, errors))
        ]

    def _cases_trained_on(self) -> list[Cases]:
        """The latest generated samples, as one set. Samples of files are among the fixed cases."""
        search = self.search
        if self.environment.on or not search.training_set().draw or not self.bound.world.compiled:
            return []
        generations = range(self.environment.start, search.drawn_at(search.upcoming - 1) + 1)
        latest = generations[-max(1, TRAINING_CASES_CHECKED // self.settings.sample) :]
        return [Cases(case for number in latest for case in search.sample(number).all)]
