"""Tables of numbers, as spreadsheets save them. No cell is ever guessed at."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.language import limits
from gplang.language.errors import GplangError, counted
from gplang.language.files import read_source

log = logging.getLogger(__name__)

_ROWS_INSPECTED = 200


def _numeral(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}'’\u00a0\u202f][0-9]{{3}})+)"
    return re.compile(rf"[-+−]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?")


_NUMERALS = {".": _numeral(".", ","), ",": _numeral(",", ".")}
"""By their decimal mark."""
_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(".,'’\u00a0\u202f"), mark: ".", "−": "-"})
    for mark in _NUMERALS
}


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def is_numbers(self) -> bool:
        return all(any(n.fullmatch(c) for n in _NUMERALS.values()) for c in self.cells if c)


class Table:
    """Its heading is read at once, and its cells when they are asked for."""

    def __init__(self, path: Path) -> None:
        self.path, self._text = path, read_source(path).text
        starts = {each: list(islice(self._rows(each), _ROWS_INSPECTED)) for each in "\t;,"}
        self._delimiter = next((each for each, rows in starts.items() if _width(rows) > 1), "")
        if not self._delimiter:
            raise GplangError(
                f"{path}: a table needs a row of names over two or more columns of numbers, "
                "parted by commas, semicolons or tabs"
            )
        self._heading = self._find_heading(starts[self._delimiter])
        self.names = [_as_name(cell) for cell in self._heading.cells]
        """A column with no name has an empty one."""
        if sum(map(bool, self.names)) < 2:
            raise GplangError(f"{path}:{self._heading.line}: a table needs two columns with names")

    def numbers(self, columns: Sequence[int]) -> tuple[list[int], NDArray[np.float64]]:
        """The line of each row, and its numbers in these columns."""
        rows = (row for row in self._rows(self._delimiter) if row.line > self._heading.line)
        lines, cells, width = [], [], len(self.names)
        for line, row in islice(rows, limits.CASES + 1):
            if any(row[width:]):
                raise GplangError(
                    f"{self.path}:{line}: this row has more cells than the heading has names"
                )
            row += [""] * (width - len(row))
            lines.append(line)
            cells += [row[column] for column in columns]
        if not 0 < len(lines) <= limits.CASES:
            amount = f"more than the limit of {limits.CASES:,}" if lines else "no"
            raise GplangError(f"{self.path}: the table has {amount} rows of numbers")

        def fault(index: int, cause: str) -> GplangError:
            row, column = divmod(index, len(columns))
            name = self.names[columns[column]]
            return GplangError(f"{self.path}:{lines[row]}: in the column {name}, {cause}")

        misfits = {mark: _misfit(cells, mark) for mark in _NUMERALS}
        mark = max(misfits, key=misfits.__getitem__)
        if (index := misfits[mark]) < len(cells):
            raise fault(index, _not_a_number(cells[index]))
        commas = (index for index, cell in enumerate(cells) if "," in cell)
        if misfits["."] == misfits[","] and (index := next(commas, -1)) >= 0:
            if self._delimiter != ";":
                cause = "may have a decimal comma or a thousands separator; save it without either"
                raise fault(index, f"{cells[index]} {cause}")
            mark = ","
        values = np.array("\n".join(cells).translate(_PLAIN[mark]).split(), float)
        if not np.isfinite(values).all():
            raise fault(int(np.isfinite(values).argmin()), "this number is too large")
        return lines, values.reshape(len(lines), len(columns))

    def _rows(self, delimiter: str) -> Iterator[Row]:
        """Those that are not blank."""
        reader = csv.reader(io.StringIO(self._text), delimiter=delimiter, skipinitialspace=True)
        try:
            for cells in reader:
                if any(cells := [cell.strip() for cell in cells]):
                    yield Row(reader.line_num, cells)
        except csv.Error as error:
            raise GplangError(f"{self.path}:{reader.line_num}: {error}") from None

    def _find_heading(self, rows: Sequence[Row]) -> Row:
        """The first row that is about as full as most. Titles and notes may stand above it."""
        width = _width(rows)
        for number, row in enumerate(rows):
            if row.is_numbers and (row.filled > 1 or number + 1 == len(rows)):
                break
            is_corner = not row.cells[0] and row.filled > 1  # row numbers have no name
            if row.filled + is_corner >= width:
                if row.cells[0] == "" and any(below.cells[0] for below in rows[number + 1 :]):
                    log.info(f"{self.path}: the first column has no name, so it is left out.")
                return row
        raise GplangError(
            f"{self.path}:{row.line}: above its numbers, a table needs a row with "
            f"a name for each of its {counted(width, 'column')}"
        )


def _width(rows: Sequence[Row]) -> int:
    """How many cells most rows fill; of equally common counts, the greatest."""
    counts = Counter(row.filled for row in rows[-max(2, len(rows) // 2) :])
    return max(counts, key=lambda filled: (counts[filled], filled), default=0)


def _misfit(cells: Sequence[str], mark: str) -> int:
    """The index of the first cell that is no number with this decimal mark, or past the last."""
    matches = enumerate(map(_NUMERALS[mark].fullmatch, cells))
    return next((index for index, match in matches if not match), len(cells))


def _not_a_number(cell: str) -> str:
    if not cell:
        return "this cell is empty; fill it in, or remove the row"
    if Row(0, [cell]).is_numbers:
        return f"{cell} has another decimal mark than the cells before it"
    return f"{cell[:40]!r} is not a number; mend it, or choose other columns with --set columns=A,B"


def _as_name(cell: str) -> str:
    """On one line, and with no comma, so that names can be listed."""
    return " ".join(re.sub(r"[,\x00-\x1f\x7f-\x9f]", " ", cell).split())
