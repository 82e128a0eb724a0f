"""Splits a table's file into rows of cells: unpacks it, and detects its delimiter."""

import codecs
import csv
import gzip
import io
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from gplang.support import limits
from gplang.support.errors import GplangError
from gplang.support.files import decoded
from gplang.worlds.formula.tables.cells import Kind, kind_of

BLANKS = " "
"""As a delimiter: any run of spaces and tabs."""
_DELIMITERS = ("\t", ";", "|", ",", BLANKS)
"""Those that are least likely to stand within a cell come first."""
_MOST_COLUMNS = 100_000
_ROWS_SAMPLED = 1_000
_ROWS_TYPICAL = 200
_CELLS_SAMPLED = 30_000


class TableText(NamedTuple):
    """The decoded lines of a table's file, with its name."""

    name: str
    lines: list[str]


class Row(NamedTuple):
    """A row of a table's file: its line number and its cells, as text."""

    line: int
    """Its last, if a quoted cell spans several."""
    cells: tuple[str, ...]

    @property
    def is_comment(self) -> bool:
        return self.cells[0][:2] in ("#", "# ", "##")

    def cell(self, column: int) -> str:
        """The cell in a column, which is empty beyond the end of a short row."""
        return self.cells[column] if column < len(self.cells) else ""

    def kinds(self, columns: Sequence[int]) -> list[Kind]:
        """The kinds of its cells in these columns, but for the empty ones."""
        return list(map(kind_of, filter(None, map(self.cell, columns[: len(self.cells)]))))


class Sample(NamedTuple):
    """A table's first rows as one candidate delimiter splits them, with what they show."""

    delimiter: str
    rows: list[Row]
    typical: list[Row]
    """Rows with numbers, of the commonest length, from well below any titles."""
    numeric: list[int]
    """The columns in which those have more numbers than text."""
    width: int
    """Up to the last column that most of them fill."""
    plain: int
    """How many rows of their length have no text, if most have none; or else 0."""
    is_quoted: bool
    """Whether the file starts with a quote."""


def text_of(path: Path, data: bytes) -> TableText:
    """The text in a file's content, which may be packed by gzip."""
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise GplangError(f"{path}: this gzip file is damaged: {error}") from None
        if len(data) > limits.FILE_BYTES:
            limit = f"the limit of {limits.FILE_BYTES >> 20} MiB"
            raise GplangError(f"{path}: unpacked, the file is over {limit}")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if (b"\0" in data and not is_utf16) or "\0" in (source := decoded(path, data)).text:
        raise GplangError(
            f"{path}: this is a binary file, such as a workbook or an archive; "
            "save the table in it as CSV"
        )
    return TableText(source.name, io.StringIO(source.text).readlines() or [""])


def rows_of(text: TableText, delimiter: str) -> Iterator[Row]:
    """The rows that are not blank."""
    for line, cells in _split(text, delimiter):
        if len(cells) > _MOST_COLUMNS:
            limit = f"the limit of {_MOST_COLUMNS:,}"
            raise GplangError(f"{text.name}:{line}: this row has more cells than {limit}")
        if any(stripped := tuple(map(str.strip, cells))):
            yield Row(line, stripped)


def _split(text: TableText, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    lines, done = text.lines, 0
    try:
        if delimiter == BLANKS:
            for done, line in enumerate(lines):
                cells = line.split()
                yield done + 1, next(read([" ".join(cells)])) if '"' in line else cells
            return
        for cells in (reader := read(lines)):
            if reader.line_num > done + 1:  # a stray quote would swallow the rows below it
                list(read(lines[done : reader.line_num], strict=True))
            yield (done := reader.line_num), cells
    except csv.Error:
        cause = "a quote that opens in this row is not closed, or a cell is far too long"
        raise GplangError(f"{text.name}:{done + 1}: {cause}") from None


def sample_of(text: TableText) -> Sample:
    """The sample for the delimiter that best splits the text into columns of numbers."""
    start = "".join(text.lines[: 10 * _ROWS_SAMPLED])
    found = (each for each in _DELIMITERS if each == BLANKS or each in start)
    samples = [_sample(text, delimiter) for delimiter in found]
    most = max(len(sample.typical) for sample in samples)
    if not most:
        for sample in samples:  # a fault in the first rows is the likelier cause
            list(islice(rows_of(text, sample.delimiter), 2))
        raise GplangError(
            f"{text.name}: a table needs two or more columns, parted by commas, semicolons, "
            "tabs or spaces, and this has no rows of numbers"
        )

    def merit(sample: Sample) -> tuple[bool, bool, int]:
        return 2 * len(sample.typical) >= most, len(sample.numeric) > 1, sample.plain

    return max(samples, key=merit)


def _sample(text: TableText, delimiter: str) -> Sample:
    rows, with_numbers, cells, plains = [], [], 0, Counter[int]()
    with suppress(GplangError):  # it comes again when the table is read, if by this delimiter
        for row in islice(rows_of(text, delimiter), _ROWS_SAMPLED):
            rows.append(row)
            count = (kinds := list(map(kind_of, row.cells))).count(Kind.NUMBER)
            is_prose = delimiter == BLANKS and 4 * count <= len(row.cells)
            if count and len(row.cells) > 1 and not (row.is_comment or is_prose):
                with_numbers.append((row, count))
                cells += len(row.cells)
                plains[len(row.cells)] += Kind.TEXT not in kinds
            if cells > _CELLS_SAMPLED and len(with_numbers) > 5:
                break
    lower, lengths = with_numbers[len(with_numbers) // 2 :][-_ROWS_TYPICAL:], Counter[int]()
    for row, count in lower:
        lengths[len(row.cells)] += count
    length = max(lengths, key=lengths.__getitem__, default=0)
    typical = [row for row, _ in lower if len(row.cells) == length]
    columns = (
        Counter(map(kind_of, each)) for each in zip(*(r.cells for r in typical), strict=True)
    )
    numeric = [
        index for index, kinds in enumerate(columns) if kinds[Kind.NUMBER] > kinds[Kind.TEXT]
    ]
    ends = [max(end for end, cell in enumerate(row.cells, 1) if cell) for row in typical]
    width = median_low(ends or [0])
    plain = plains[length] if 2 * plains[length] > len(with_numbers) else 0
    return Sample(delimiter, rows, typical, numeric, width, plain, text.lines[0].startswith('"'))
