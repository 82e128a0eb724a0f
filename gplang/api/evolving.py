"""`Evolution` and `evolve`: a run from Python, all at once or by `ask` and `tell`."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gplang.api.arguments import Paths, WorldLike, layer_of, paths_in
from gplang.api.generation import Inherited, Programs
from gplang.api.program import Program
from gplang.api.result import Result
from gplang.api.user_functions import checked_errors, functions_in
from gplang.evolution.analysis.census import Census
from gplang.evolution.history import Generation, Statistics
from gplang.evolution.population import Population
from gplang.evolution.search import Search
from gplang.language import tree
from gplang.machine.genome import joined, take
from gplang.runs.config.settings import set_up
from gplang.runs.front import front_of
from gplang.runs.run import Conclusion, Run
from gplang.runs.storage import censuses
from gplang.runs.storage.folder import RunFolder
from gplang.support.errors import GplangError, counted
from gplang.support.files import write_text
from gplang.ui import notebook
from gplang.worlds import admit


class Evolution:
    """A run, which `ask` and `tell` take on a generation at a time. So does iterating over it."""

    def __init__(
        self,
        world: WorldLike | None = None,
        *,
        on: Paths = (),
        test: Paths = (),
        start_from: Iterable[Program | str | PathLike[str]] = (),
        out: str | PathLike[str] | None = None,
        resume: str | PathLike[str] | None = None,
        threads: int | None = None,
        **settings: Any,
    ) -> None:
        """`settings` are any that `--set` takes, and `selection` and `operators` may be functions.

        Nothing is written unless `out` names a new folder, or `resume` that of a saved run.
        """
        if out is not None and resume is not None:
            raise GplangError("a resumed run goes on in its own folder, so it takes no out")
        is_one = isinstance(start_from, Program | str | PathLike)
        starts: list[Any] = [start_from] if is_one else list(start_from)
        settings, functions = functions_in(settings, lambda: self._run.bound)
        self._folder: RunFolder | None = None
        with tempfile.TemporaryDirectory() as scratch:
            seeds = [_as_file(each, Path(scratch, f"{n}.lisp")) for n, each in enumerate(starts)]
            named = {"on": paths_in(on), "test": paths_in(test), "from": seeds}
            settings |= {key: value for key, value in named.items() if value}
            layer = layer_of(settings | ({} if world is None else {"world": admit(world)}))
            if resume is not None:
                self._folder = RunFolder.resume(Path(resume), [layer], threads, functions)
                self._run: Run = self._folder.run
            else:
                origins = [each._origin for each in starts if isinstance(each, Program)]
                self._run = Run(set_up(layer), threads, origins, functions)
                self._run.check_world()
        if out is not None:
            self._folder = RunFolder.start(self._run, Path(out))
        self._default_prices = {"parsimony", "relative_parsimony"} - layer.keys()
        self._asked: Programs | None = None
        self.censuses: list[Census] = censuses.read(Path(resume)) if resume else []
        self._run.search.observers.append(self._observe)

    def ask(self) -> Programs:
        """The next generation, to be scored. Until `tell`, it gives the same again."""
        if self._asked is None:
            search = self._going_on()
            asked, everyone = search.ask(), np.arange(search.settings.population)
            genomes = joined([take(each.offspring.children, everyone) for each in asked])
            inherited = None
            if len(asked) == 1 and not search.schedule.at(search.upcoming).draw:
                if scores := (only := asked[0]).parent_scores:
                    scores = scores._replace(details=scores.details[:, :, :0])
                    inherited = Inherited(scores.take(only.offspring.origins), only.offspring.known)
            self._asked = Programs(self._run, search.upcoming, genomes, None, inherited)
        return self._asked

    def tell(self, errors: ArrayLike | None = None) -> Statistics:
        """Go on with the errors of the programs that `ask` gave: one for each, or an array of
        programs by cases. With none, the world scores them. Gives the new row of the history."""
        search = self._going_on()
        if errors is not None:
            if self._asked is None:
                raise GplangError("tell: these errors are for no programs; call ask first")
            errors = checked_errors(errors, search.width)
            if not (search.upcoming and search.is_told):
                # The world's price of size is in the unit of its own errors.
                search.amend(**dict.fromkeys(self._default_prices, 0.0))
                if self._folder:
                    self._folder.save_settings()
        self._asked = None
        (generation,) = search.tell(errors)
        if search.stopped:
            self.close()
        return generation.statistics

    def __iter__(self) -> Iterator[Statistics]:
        while not self.stopped:
            yield self.tell()

    def _going_on(self) -> Search:
        if self.stopped:
            raise GplangError(f"this run has stopped, by its rule on {self.stopped}")
        return self._run.search

    def _observe(self, generations: list[Generation]) -> None:
        vars(self).pop("_conclusion", None)
        self.censuses += filter(None, (generation.census for generation in generations))

    def close(self) -> None:
        """Save the run in its folder, if it has one, and let go of that. The end does so itself."""
        if self._folder and self._run.search.upcoming:
            self._folder.save()
            self._folder.save_champion(self._conclusion)
        if self._folder:
            self._folder.close()
        self._folder = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def stopped(self) -> str | None:
        """The rule that ended it: `solved`, `stuck`, `generations`, `evaluations` or `seconds`."""
        return self._run.search.stopped

    @property
    def seed(self) -> int:
        return self._run.settings.seed

    @property
    def history(self) -> dict[str, NDArray[Any]]:
        """The columns of `history.csv`."""
        rows = self._run.search.history
        return {
            name: np.array([row[i] for row in rows]) for i, name in enumerate(Statistics._fields)
        }

    @property
    def tried(self) -> list[dict[str, Any]]:
        """With `method = "auto"`, a row for each strategy: what it spent, and its best program."""
        return [row._asdict() for row in self._run.tried]

    @property
    def findings(self) -> list[str]:
        """What stood in the search's way, if anything did that it can tell."""
        return self._conclusion.findings

    @property
    def best(self) -> Program:
        """The champion so far, as it evolved. Unlike `champion`, it costs next to nothing."""
        return self._program(self._run.program(self._leader))

    @property
    def champion(self) -> Program:
        """The champion so far, simplified."""
        return self._program(self._conclusion.champion)

    @property
    def result(self) -> Result:
        """The champion's, on the fixed cases."""
        return Result(self._conclusion.result, self.champion, self._run.cases)

    @property
    def test(self) -> Result | None:
        """The champion's, on cases that the run never met."""
        result, cases = self._conclusion.test, self._run.test_cases
        return Result(result, self.champion, cases) if result and cases else None

    @property
    def population(self) -> Programs:
        """The latest generation, with its errors."""
        latest = self._leader and self._run.search.population
        return Programs(
            self._run, self._run.search.upcoming - 1, latest.genomes, latest.scores.errors
        )

    @property
    def front(self) -> list[tuple[Program, float]]:
        """The Pareto front's programs, each with its training error."""
        front = front_of(self._run, self._conclusion)
        return [(self._program(entry.program), entry.values["error"]) for entry in front]

    @property
    def front_table(self) -> list[dict[str, Any]]:
        """The front by rows: `size`, `error`, any other objective, `test_error` and `program`."""
        return [
            {**values, "test_error": test_error, "program": self._program(program)}
            for program, values, test_error in front_of(self._run, self._conclusion)
        ]

    def _program(self, checked: tree.Program) -> Program:
        return Program(checked, self._run.environment.bound, self._run.origin)

    @property
    def _leader(self) -> Population:
        if not self._run.search.upcoming:
            raise GplangError("there is no champion before the first generation")
        return self._run.search.champion

    @cached_property
    def _conclusion(self) -> Conclusion:
        return self._leader and self._run.conclude()

    def __repr__(self) -> str:
        search, name = self._run.search, self._run.settings.world
        error = f", error {search.champion.errors[0]:.4g}" if search.upcoming else ""
        so_far = counted(search.upcoming, "generation")
        return f"Evolution in {name}, seed {self.seed}: {so_far}{error}"

    def _repr_html_(self) -> str:
        from gplang.ui.report.charts import charts

        if not self._run.search.upcoming:
            return notebook.cell(notebook.paragraph(repr(self)))
        drawn = notebook.figures(charts(self._run.search.history, []))
        parts = [self.champion._repr_html_(), notebook.paragraph(f"In training: {self.result!r}")]
        if test := self.test:
            parts.append(notebook.paragraph("On cases that it has not seen:"))
        parts += [(test or self.result)._repr_html_(), drawn]
        return notebook.cell(notebook.paragraph(repr(self)), *parts)


def evolve(world: WorldLike | None = None, **arguments: Any) -> Evolution:
    """An `Evolution`, run to its end."""
    with Evolution(world, **arguments) as evolution:
        for _ in evolution:
            pass
    return evolution


def _as_file(seed: Program | str | PathLike[str], spare: Path) -> Path:
    if not isinstance(seed, Program):
        return Path(seed)
    admit(seed._bound.world)
    write_text(spare, str(seed))
    return spare
