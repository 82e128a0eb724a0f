"""`Result`: how one program did on its cases."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gplang.api.program import Program
from gplang.machine.cases import Cases
from gplang.machine.stepping.episode import Episode
from gplang.runs import results
from gplang.ui import notebook
from gplang.ui.results import summary

_MOST_STEPS_SHOWN = 1000


class Result:
    """How a program did. Its arrays are by case, and iterating gives a dict for each case."""

    def __init__(self, result: results.Result, program: Program, cases: Cases) -> None:
        self._result, self._program, self._case = result, program, cases.all[0]
        self.error: float = result.error
        self.fitness: float = result.fitness
        self.names: list[str] = [case.name for case in result.cases]
        self.errors: NDArray[np.float64] = np.array([case.error for case in result.cases])
        self.solved: NDArray[np.bool_] = np.array([case.solved for case in result.cases])
        self.steps: NDArray[np.int64] = np.array([case.steps for case in result.cases])
        self.measures: dict[str, NDArray[Any]] = {
            name: np.array([case.measures[name] for case in result.cases])
            for name in result.cases[0].measures
        }
        self.unseen: NDArray[np.bool_] = np.array(result.unseen, bool)
        """Which cases are new to a champion, if others trained it; else empty."""
        self.curve: NDArray[np.float64] = np.array(result.curve)
        """The mean error at each age; empty in a world that has no ages."""

    def as_dict(self) -> dict[str, Any]:
        """What `gplang run --json` prints."""
        return self._result.as_json()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for row, case in zip(self.as_dict()["cases"], self._result.cases, strict=True):
            yield row | {"error": case.error, **case.measures}  # JSON has no infinity

    def __repr__(self) -> str:
        return summary(self._result).plain

    def _repr_html_(self) -> str:
        from gplang.ui.graphics.recording import record
        from gplang.ui.graphics.svg import svg

        bound, name, drawings = self._program._bound, self._case.name, {}
        if bound.world.is_drawn:
            recording = record(Episode(bound, self._program.tree, self._case), _MOST_STEPS_SHOWN)
            drawings[name] = svg(recording, name, moving=True)
        return notebook.cell(notebook.paragraph(repr(self)), notebook.figures(drawings))
