"""Evolution, all at once or a generation at a time."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gplang.api.programs import Paths, Program, Result, WorldLike, layer_of, paths_in
from gplang.evolution.analysis.census import Census
from gplang.evolution.population import Population
from gplang.evolution.progress import Statistics
from gplang.language import tree
from gplang.runs.config.settings import set_up
from gplang.runs.run import Conclusion, Run
from gplang.runs.storage.folder import RunFolder
from gplang.support.errors import GplangError, counted
from gplang.support.files import write_text
from gplang.support.interrupts import patience
from gplang.ui import notebook
from gplang.worlds import admit


class Evolution:
    """A run. Iterating makes its generations, and may be broken off and taken up again."""

    def __init__(
        self,
        world: WorldLike | None = None,
        *,
        on: Paths = (),
        test: Paths = (),
        start_from: Iterable[Program | str | PathLike[str]] = (),
        out: str | PathLike[str] | None = None,
        threads: int | None = None,
        **settings: Any,
    ) -> None:
        """`settings` are any that `--set` takes. Nothing is written unless `out` names a folder."""
        starts = [start_from] if isinstance(start_from, Program | str | PathLike) else start_from
        starts = list(starts)
        origins = [each._origin for each in starts if isinstance(each, Program)]
        with tempfile.TemporaryDirectory() as scratch:
            seeds = [_as_file(each, Path(scratch, f"{n}.lisp")) for n, each in enumerate(starts)]
            named = {"on": paths_in(on), "test": paths_in(test), "from": seeds}
            given = {key: value for key, value in named.items() if value}
            settings |= given | ({} if world is None else {"world": admit(world)})
            self._run = Run(set_up(layer_of(settings)), threads, origins)
        self._run.check_world()
        self._folder = None if out is None else RunFolder.start(self._run, Path(out))
        self.censuses: list[Census] = []

    def __iter__(self) -> Iterator[Statistics]:
        search = self._run.search
        while not search.stopped:
            commit = search.prepare()
            with patience():
                vars(self).pop("_conclusion", None)
                generations = commit()
                self.censuses += (taken := search.censuses(generations))
                if self._folder:
                    self._folder.record(generations, taken)
            if search.stopped:
                self.close()
            yield from (generation.statistics for generation in generations)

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
        """The rule that ended it: `solved`, `generations`, `evaluations` or `seconds`."""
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
    def front(self) -> list[tuple[Program, float]]:
        """Each program that no smaller one matches, with its training error."""
        return [(self._program(e.program), e.error) for e in self._run.front(self._conclusion)]

    @property
    def front_table(self) -> dict[str, list[Any]]:
        """The front by columns: `size`, `error`, `test_error` and `program`."""
        front = self._run.front(self._conclusion)
        return {
            "size": [entry.program.size for entry in front],
            "error": [entry.error for entry in front],
            "test_error": [entry.test_error for entry in front],
            "program": [self._program(entry.program) for entry in front],
        }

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
