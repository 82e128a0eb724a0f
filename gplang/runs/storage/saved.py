"""Reading a run folder."""

import csv
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated, TypeVar

import numpy as np
from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from gplang.evolution.analysis.census import Census
from gplang.evolution.history import Statistics
from gplang.evolution.snapshot import Damaged
from gplang.runs.config.programs import DEFAULT_WORLD
from gplang.runs.config.provenance import Origin
from gplang.runs.config.settings import SETTINGS, read_settings, set_up
from gplang.runs.own_worlds import check_named
from gplang.runs.storage import censuses, checkpoint
from gplang.support.errors import GplangError, Source
from gplang.support.files import read_source

Row = TypeVar("Row")

CHECKPOINT, HISTORY = "checkpoint.npz", "history.csv"


class FrontRow(BaseModel, extra="allow", defer_build=True):
    """A row of front.csv. Any further columns are the other objectives of a `pareto` selection."""

    __pydantic_extra__: dict[str, float]
    size: int
    error: float
    test_error: Annotated[float | None, BeforeValidator(lambda cell: cell or None)] = None
    file: str = Field(pattern=r"^front/[0-9-]+\.lisp$")

    @property
    def others(self) -> dict[str, float]:
        """Its values beside the size and the error."""
        test = {} if self.test_error is None else {"test_error": self.test_error}
        return self.__pydantic_extra__ | test


def generation_file(number: int) -> str:
    return f"generations/{number:05}.lisp"


def front_file(size: int, earlier: int = 0) -> str:
    """For a program on the front that follows so many others of its size."""
    return f"front/{size:05}{f'-{earlier + 1}' * bool(earlier)}.lisp"


class SavedRun:
    """A run folder, open for reading.

    Each part is read when it is asked for, so what is whole opens even if the rest is not.
    """

    def __init__(self, path: Path) -> None:
        if not os.path.lexists(path / SETTINGS):
            raise GplangError(f"{path}: this is no run folder: it has no settings.toml")
        self.path, self.layer = path, read_settings(path / SETTINGS, confined=True)
        check_named(path, str(self.layer.get("world", DEFAULT_WORLD).value))
        self.setup = set_up(self.layer)

    @cached_property
    def history(self) -> list[Statistics]:
        """From history.csv, or from the checkpoint if a spreadsheet has kept that file behind, or
        has saved it in its own way."""
        saved: list[Statistics] = []
        with suppress(GplangError, OSError, Damaged):
            saved = self.checkpoint.history()
        with suppress(*(GplangError, OSError) * bool(saved)):
            written = _rows(self.path / HISTORY, Statistics)
            saved += written[len(saved) :]
        if not saved:
            raise GplangError(f"{self.path}: the run ended before its first generation did")
        return saved

    @cached_property
    def origin(self) -> Origin:
        """That of the last generation's programs."""
        return Origin.at(self.setup, self.history[-1].generation)

    @cached_property
    def front(self) -> list[FrontRow]:
        """Empty for a run that was cut off."""
        path = self.path / "front.csv"
        return _rows(path, FrontRow) if path.exists() else []

    @cached_property
    def censuses(self) -> list[Census]:
        return censuses.read(self.path)

    @cached_property
    def checkpoint(self) -> checkpoint.Checkpoint:
        return checkpoint.load(self.path / CHECKPOINT)

    @cached_property
    def ranking(self) -> list[int]:
        """The last generation's indices, best first."""
        saved = self.checkpoint
        ranking: list[int] = np.lexsort((saved.sizes(), saved.errors())).tolist()
        return ranking

    def ranked(self, place: int) -> Source:
        """A program of the last generation, by its place from 1."""
        if not 1 <= place <= len(self.ranking):
            raise GplangError(f"the places in this population are #1 to #{len(self.ranking)}")
        return Source(f"#{place}", self.checkpoint.text(self.ranking[place - 1]))

    def champion(self) -> Source:
        """For a run that was cut off, the best program of the generation that found it."""
        if (self.path / "best.lisp").exists():
            return read_source(self.path / "best.lisp")
        last = self.history[-1]
        standing = last.champion_error, last.champion_size
        found = next(s for s in self.history if (s.champion_error, s.champion_size) == standing)
        return self.best_of(found.generation)

    def best_of(self, generation: int) -> Source:
        return read_source(self.path / generation_file(generation))

    def on_front(self, row: FrontRow) -> Source:
        return read_source(self.path / row.file)


def _rows(path: Path, kind: type[Row]) -> list[Row]:
    reader, adapter = csv.DictReader(read_source(path).text.splitlines()), TypeAdapter(kind)
    try:
        return [adapter.validate_python(row) for row in reader]
    except ValidationError as error:
        column = error.errors()[0]["loc"][0]
        raise GplangError(f"{path}:{reader.line_num}: {column} is missing or wrong") from None
    except csv.Error as error:
        raise GplangError(f"{path}:{reader.line_num}: {error}") from None
