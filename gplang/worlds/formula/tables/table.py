"""Parses a table's file into named columns of numbers, and logs what is left out."""

import logging
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gplang.language.scope import spellings
from gplang.support import limits
from gplang.support.errors import GplangError, choices, counted
from gplang.support.files import read_bytes
from gplang.worlds.formula.tables.body import sort_rows
from gplang.worlds.formula.tables.cells import NUMERALS, Kind, as_name, kind_of
from gplang.worlds.formula.tables.column import Column
from gplang.worlds.formula.tables.heading import COMMENT_MARK, Heading, find_heading
from gplang.worlds.formula.tables.rows import BLANKS, Row, rows_of, sample_of, text_of

log = logging.getLogger(__name__)

_MOST_LISTED = 8


def read_table(path: Path, target: str | None = None) -> "Table":
    """Parse a file. A first row that looks like data is the heading if `target` is a name in it."""
    table = _parsed(path, data := read_bytes(path))
    if target in table.possible_names and not table.named(target):
        return _parsed(path, data, has_heading=True)
    return table


class Table:
    """A parsed table: a file's columns. Which rows can be used depends on which columns are."""

    def __init__(self, path: Path, data: bytes, *, has_heading: bool = False) -> None:
        self.path, text = path, text_of(path, data)
        sample = sample_of(text)
        self.delimiter, heading = sample.delimiter, find_heading(text.name, sample)
        top = next(row for row in sample.rows if row.line == heading.line)
        is_doubtful = not heading.names and {*map(kind_of, top.cells)} != {Kind.NUMBER}
        self.possible_names = list(map(as_name, top.cells)) if is_doubtful else []
        if has_heading:
            heading = Heading(top.line, self.possible_names)
        names = heading.names or [""] * len(sample.typical[0].cells)
        above = [row for row in sample.rows if row.line < heading.line]
        rows = self._rows(rows_of(text, self.delimiter), len(above) + bool(heading.names), names)
        body = sort_rows(rows, sample.numeric, top.cells if heading.names else ())
        if not body.data:
            raise GplangError(f"{path}: the table has no rows of numbers")
        self.lines = np.array([row.line for row in body.data])
        self.has_heading = bool(heading.names)
        self.columns = self._columns(body.data, names)
        self._by_name: dict[str, list[Column]] = {}
        for column in self.columns:
            self._by_name.setdefault(column.name.casefold(), []).append(column)

        notes = [row for row in above + body.notes if not row.cells[0].startswith("sep=")]
        self._notes = [
            _left_out([row.line for row in notes], "line", "with a title, units or a note"),
            _left_out([row.line for row in body.totals], "row", "with totals or averages"),
        ]
        if not heading.names:
            names_given = f"{self.columns[0].name} to {self.columns[-1].name}"
            self._notes.append(f"there is no heading, so the columns are named {names_given}")
        elif has_heading or Kind.NUMBER in map(kind_of, names):
            self._notes.append(f"line {top.line} is taken for the heading, though it has numbers")

    def _rows(self, rows: Iterable[Row], start: int, names: Sequence[str]) -> list[Row]:
        most = min(limits.CASES, limits.FILE_BYTES // len(names))
        found = list(islice(rows, start, start + most + 1))
        if len(found) > most:
            raise GplangError(f"{self.path}: the table has more than the limit of {most:,} rows")
        return found

    def _columns(self, rows: Sequence[Row], names: Sequence[str]) -> list[Column]:
        """The rows as columns, but for those with neither a name nor a cell."""
        width, flat = len(names), list[str]()
        for line, cells in rows:
            if len(cells) != width:
                if any(cells[width:]):
                    cause = f"this row has more cells than the table's {width} columns"
                    raise GplangError(f"{self.path}:{line}: {cause}")
                # Between blanks, nothing shows which cell of a short row is the missing one.
                known = () if self.delimiter == BLANKS else cells[:width]
                cells = known + ("",) * (width - len(known))
            flat += cells
        taken, columns = {name.casefold() for name in names}, []
        for index, name in enumerate(names):
            if any(own := flat[index::width]) or name:
                numbered = f"x{index + 1}" + "_" * (f"x{index + 1}" in taken)
                columns.append(Column(name or numbered, own, is_named=bool(name)))
        return columns

    def named(self, name: str) -> list[Column]:
        """The columns that a name could mean."""
        alike = self._by_name.get(name.casefold()) or self._by_name.get(
            (name := COMMENT_MARK.sub("", name)).casefold(), []
        )
        found = spellings(name, [column.name for column in alike])
        return [column for column in alike if column.name in found]

    def column(self, name: str) -> Column:
        found = self.named(name)
        if len(found) > 1:
            raise GplangError(f"{self.path}: more than one column is named {name}; rename one")
        if not found:
            hint = choices(name, [column.name for column in self.columns])
            cause = "" if self.has_heading else "the table has no heading, so "
            raise GplangError(f"{self.path}: {cause}there is no column {name}{hint}")
        return found[0]

    def numbers(
        self, columns: Sequence[Column], mark: str | None
    ) -> tuple[list[int], NDArray[np.float64]]:
        """The line of each row that has all of these columns, and its numbers in them.

        `mark` is the decimal mark, if it is known. What is left out is logged.
        """
        for column in columns:
            if (is_text := column.kinds == Kind.TEXT).any():
                cell = column.cells(is_text)[0]
                cause = "is not a number; mend it, or choose other columns with --set columns=A,B"
                raise self._fault(column, cell, f"{cell[:40]!r} {cause}")
        is_whole = np.all([column.kinds == Kind.NUMBER for column in columns], axis=0)
        if not is_whole.any():
            emptiest = max(columns, key=lambda column: column.missing).name
            raise GplangError(
                f"{self.path}: every row has a missing cell, most often in {emptiest}"
            )
        mark = self._decimal_mark(columns, mark)
        values = np.empty((is_whole.sum(), len(columns)))
        for column, numbers in zip(columns, values.T, strict=True):
            numbers[:] = column.values(is_whole, mark)
            if not (is_finite := np.isfinite(numbers)).all():
                cell = column.cells(is_whole)[is_finite.argmin()]
                raise self._fault(column, cell, "this number is too large")
        gaps = _left_out(self.lines[~is_whole].tolist(), "row", "with a missing cell")
        for note in filter(None, (*self._notes, gaps)):
            self.tell(note)
        return self.lines[is_whole].tolist(), values

    def _decimal_mark(self, columns: Sequence[Column], given: str | None) -> str:
        """The one with which all the numbers in these columns can be read."""
        marks = [given] if given else list(NUMERALS)
        for column in columns:
            misfits = {mark: column.misfit(mark) for mark in marks}
            if not (marks := [mark for mark in marks if not misfits[mark]]):
                cell = max(misfits.values(), key=column.cells().index)
                other = "`decimal` says" if given else "the cells before it"
                raise self._fault(column, cell, f"{cell} has another decimal mark than {other}")
        if len(marks) == 1:
            return marks[0]
        for column in columns:
            if cell := self._doubtful(column):
                others = [column for column in self.columns if not column.is_text]
                marks = [mark for mark in marks if not any(c.misfit(mark) for c in others)]
                if len(marks) == 1:
                    return marks[0]
                sign = "comma" if "," in cell else "point"
                cause = f"{cell} may have a decimal {sign} or a thousands separator"
                raise self._fault(
                    column, cell, f"{cause}; give --set decimal=point or decimal=comma"
                )
        return "," if self.delimiter == ";" else "."

    def _doubtful(self, column: Column) -> str:
        """A number with the mark that this delimiter does not usually go with, or an empty text."""
        cells, unusual = column.cells(column.kinds == Kind.NUMBER), ","
        if self.delimiter == ";":
            unusual = r"\."
        elif self.delimiter != "," and any(map(str.isdecimal, cells)):
            unusual = r",|\..*0$"  # what writes 1.2 as 1.200 would write 900 as 900.000
        return next(filter(re.compile(unusual).search, cells), "")

    def _fault(self, column: Column, cell: str, cause: str) -> GplangError:
        line = self.lines[column.cells().index(cell)]
        return GplangError(f"{self.path}:{line}: in the column {column.name}, {cause}")

    def tell(self, note: str) -> None:
        """Log it once, however often the file or a run's copy of it is read."""
        _warn_once(f"{self.path.name}: {note}.")


_parsed = lru_cache(maxsize=4)(Table)
"""A command asks for a table several times."""


@cache
def _warn_once(message: str) -> None:
    log.warning(message)


def _left_out(lines: Sequence[int], noun: str, reason: str) -> str:
    if not lines:
        return ""
    verb, where = ("is", "line") if len(lines) == 1 else ("are", "lines")
    return f"{counted(len(lines), noun)} {reason} {verb} left out: {where} {listed(lines)}"


def listed(items: Sequence[object]) -> str:
    """The first few items, joined by commas."""
    return ", ".join(map(str, items[:_MOST_LISTED])) + " and more" * (len(items) > _MOST_LISTED)
