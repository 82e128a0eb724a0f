"""A run: a search, with the cases that it learns from and those that it is tested on."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, cast

from gplang.evolution.epochs import Epoch, run_epoch
from gplang.evolution.island import UserFunctions
from gplang.evolution.population import Population
from gplang.evolution.search import NO_FUNCTIONS, Search
from gplang.evolution.simplify.stages import Simplified, simplify, with_constants_optimized
from gplang.language.checker import check
from gplang.language.tree import Header, Program
from gplang.machine.cases import Cases
from gplang.machine.evaluator import Evaluator
from gplang.runs.config.programs import header_for, read_document
from gplang.runs.config.provenance import Lineage, Origin, known_origin, names_of
from gplang.runs.config.schedule import Environment
from gplang.runs.config.settings import Settings, Setup
from gplang.runs.config.splits import TRAINING_CASES_CHECKED
from gplang.runs.conformance import check_own_world
from gplang.runs.explanation import Tried, findings, tried
from gplang.runs.results import Result, assess
from gplang.support.errors import GplangError
from gplang.support.threads import ThreadPool


class Conclusion(NamedTuple):
    """A run's champion, simplified, with its results."""

    simplified: Simplified
    result: Result
    """On the fixed cases."""
    test: Result | None
    findings: list[str]
    """What stood in the search's way."""

    @property
    def champion(self) -> Program:
        return self.simplified.pruned


class Run:
    """A search with its world, cases and seed programs.

    It reads and checks everything at once, so that no mistake comes to light at the end.
    """

    def __init__(
        self,
        setup: Setup,
        threads: int | None = 1,
        origins: Iterable[Origin | None] = (),
        functions: UserFunctions = NO_FUNCTIONS,
    ) -> None:
        """`origins` are those of any seed programs that do not lie in their run's folder."""
        settings, bound, environments = setup
        self.bound, self._environments = bound, environments
        _check_functions(settings, functions)
        self.evaluator = Evaluator(bound, ThreadPool(threads), skip_cycles=settings.short_cuts)
        self.seeds = [read_document(path) for path in settings.seeds]
        self._seeds = [check(document, bound.vocabulary) for document in self.seeds]
        self._headers = [
            replace(header_for(own, generated=not on), evolved_on=names_of(on))
            for _, own, on in environments
        ]
        self.lineage = Lineage(setup, [*origins, *map(known_origin, settings.seeds, self.seeds)])
        self._splits = self.lineage.splits
        training_sets = [split.training_set for split in self._splits]
        self.search = Search(self.evaluator, settings, training_sets, self._seeds, functions)

    @property
    def settings(self) -> Settings:
        return cast(Settings, self.search.settings)

    @property
    def environment(self) -> Environment:
        """That of the latest generation, as are the cases."""
        return self._environments[self.search.environment]

    @property
    def cases(self) -> Cases:
        return self.search.schedule.sets[self.search.environment].fixed

    @property
    def origin(self) -> Origin:
        """That of its programs."""
        return Origin(self.lineage, self.search.environment)

    @property
    def test_cases(self) -> Cases | None:
        return self._splits[self.search.environment].test

    @property
    def tried(self) -> list[Tried]:
        """What each strategy of `auto` has done so far."""
        return tried(self.settings.strategies, self.search.tallies)

    def header(self, generation: int | None = None) -> Header:
        schedule, latest = self.search.schedule, self.search.environment
        return self._headers[latest if generation is None else schedule.environment(generation)]

    def check_world(self) -> None:
        """A world that is not built in is checked before anything is evolved for it."""
        check_own_world(self.evaluator, self.cases)

    def warm_up(self) -> None:
        """Compile here, once, what other processes on this machine will load."""
        island = self.search.new_island(0, population=1 + len(self._seeds))
        island.restore(run_epoch(island, Epoch(0, 0, 1, {}, {})).snapshot, 1)

    def program(
        self, population: Population, index: int = 0, generation: int | None = None
    ) -> Program:
        """One of the search's programs, with the `world` form that scores it the same way."""
        return replace(self.search.program(population, index), header=self.header(generation))

    def conclude(self) -> Conclusion:
        """The champion so far, simplified, and how it does.

        One that errors from outside chose stays as it is, as the world cannot tell what they prize.
        """
        champion = self.program(self.search.champion)
        simplified = Simplified(champion, champion, champion, 0)
        if self.settings.simplify and not self.search.is_told:
            simplified = simplify(self.evaluator, champion, [self.cases, *self._cases_trained_on()])
            if self.settings.tune:
                simplified = with_constants_optimized(self.evaluator, simplified, self.cases)
        champion = simplified.pruned
        test = assess(self.evaluator, champion, self.test_cases) if self.test_cases else None
        result = assess(self.evaluator, champion, self.cases)
        found = findings(self.search.history, result, None if self.search.is_told else test)
        return Conclusion(simplified, result, test, found)

    def _cases_trained_on(self) -> list[Cases]:
        """The latest generated samples, as one set. Samples of files are among the fixed cases."""
        schedule, (start, _, on) = self.search.schedule, self.environment
        is_fresh = schedule.at(start).draw and not on and self.settings.method != "auto"
        if not is_fresh or not self.bound.world.compiled:
            return []
        generations = range(start, schedule.drawn_at(self.search.upcoming - 1) + 1)
        latest = generations[-max(1, TRAINING_CASES_CHECKED // self.settings.sample) :]
        return [Cases(case for number in latest for case in schedule.sample(number).all)]


def _check_functions(settings: Settings, functions: UserFunctions) -> None:
    """Settings hold only the name of a user's function."""
    missing = [name for name in settings.operator_functions if name not in functions.operators]
    if settings.selection == "function" and not functions.selection:
        missing.append(settings.selection_function or "for its selection")
    if missing:
        raise GplangError(
            f"this run needs the Python function {missing[0]}; give it to gplang.Evolution, "
            "as selection or in operators, with resume=FOLDER to go on with a saved run"
        )
