"""`Programs`: a generation, as a sequence of programs over its flat arrays."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from gplang.api.program import Program
from gplang.jit.arrays import Floats, Ints
from gplang.machine.genome import Genomes, genome_at, take
from gplang.machine.scoring import Scores
from gplang.runs.config.provenance import Origin
from gplang.runs.run import Run


class Inherited(NamedTuple):
    """What children's parents scored on the fixed cases, and which children must score the same."""

    scores: Scores
    known: NDArray[np.bool_]


class Programs(Sequence[Program]):
    """A generation's programs. None is decoded until it is looked at.

    An index gives a `Program`; a slice, a list of indices or a mask gives `Programs`.
    """

    def __init__(
        self,
        run: Run,
        generation: int,
        genomes: Genomes,
        case_errors: Floats | None = None,
        inherited: Inherited | None = None,
    ) -> None:
        self._run, self._generation, self._genomes = run, generation, genomes
        self._origin = Origin(run.lineage, run.search.schedule.environment(generation))
        self._inherited, self.case_errors = inherited, case_errors
        """By program and case; None before `tell`."""

    @property
    def sizes(self) -> Ints:
        return self._genomes.sizes.copy()

    @property
    def errors(self) -> Floats | None:
        """Each program's mean error; None before `tell`."""
        with np.errstate(over="ignore"):
            return None if self.case_errors is None else self.case_errors.mean(axis=1)

    @property
    def table(self) -> dict[str, Any]:
        """The columns `program`, `size` and `error`."""
        return {"program": list(self), "size": self.sizes, "error": self.errors}

    def __len__(self) -> int:
        return len(self._genomes.sizes)

    def __iter__(self) -> Iterator[Program]:
        return map(self.__getitem__, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Program: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> "Programs": ...
    def __getitem__(self, index: Any) -> "Program | Programs":
        if isinstance(index, slice) or np.ndim(index):
            chosen = np.arange(len(self))[index]
            errors = None if self.case_errors is None else self.case_errors[chosen]
            return Programs(self._run, self._generation, take(self._genomes, chosen), errors)
        genome = genome_at(self._genomes, operator.index(index))
        checked = self._run.search.codec.decode(genome).without_unused()
        checked = replace(checked, header=self._run.header(self._generation))
        return Program(checked, self._origin.environment.bound, self._origin)

    def __reduce__(self) -> tuple[type[list[Program]], tuple[list[Program]]]:
        """As a plain list, which needs no run."""
        return list, (list(self),)

    def __repr__(self) -> str:
        return f"{len(self):,} programs of generation {self._generation:,}"
