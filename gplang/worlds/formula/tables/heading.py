"""Finds where a table starts, below any titles, and the row that names its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from gplang.support.errors import GplangError
from gplang.worlds.formula.tables.cells import Kind, as_name, kind_of
from gplang.worlds.formula.tables.rows import BLANKS, Row, Sample

COMMENT_MARK = re.compile(r"^#+(?! of ) *(?=[^ ])")
"""As before the heading that numpy.savetxt writes; `# of rooms` is a name."""
_SYMBOL = (
    r"(?:[kcmnµμuMGhd]?(?:m|g|s|[lL]|Hz|Pa|bar|mol|Wh|[NJWVAK])|°[CF]?|deg\w*|rad|%|[$€£]|1|-"
    r"|h|hr|min|sec|days?|dy|mo|yr|in|ft|lbs?|mph|rpm|pp[mb]|dB|USD|EUR)(?:\^?-?[23²³])?"
)
_UNIT = re.compile(rf"\(.*\)|\[.*\]|(?i:units?:?)|{_SYMBOL}(?:[/*· ]{_SYMBOL}){{0,4}}")
_YEAR = re.compile(r"(?:1[89]|2[01])[0-9][0-9]")
_MISTYPED = re.compile(r"[-+.,0-9]*+.?[-+.,0-9]++|[-+.,0-9]++.")


class Heading(NamedTuple):
    """A table's header row: its line number and its columns' names."""

    line: int
    """Its own; with no heading, that of the first row."""
    names: list[str] | None
    """A column with no name has an empty one. None if there is no heading."""


def find_heading(name: str, sample: Sample) -> Heading:
    """The heading among the first rows. `name` is the file's, for error messages."""
    start = _first_with_numbers(sample)
    above = [row for row in sample.rows[:start] if re.search(r"[\w%]", "".join(row.cells))]
    for place in reversed(range(len(above))):
        row = above[place]
        if names := _names(sample, row):
            upper = _names(sample, above[place - 1]) if place else None
            if upper and (_is_units(row) or _named(sample, upper) > _named(sample, names)):
                return Heading(above[place - 1].line, upper)
            return Heading(row.line, names)
        is_part = _kinds(sample, row)[Kind.TEXT] < 2 or row.is_comment
        if not _is_units(row) and (sample.delimiter == BLANKS or not is_part):
            break
    first = sample.rows[start]
    if _is_heading_with_numbers(sample, first):
        return Heading(first.line, list(map(as_name, first.cells)))
    if above and sample.delimiter != BLANKS and 1 < len(above[-1].cells) == sample.width - 1:
        raise GplangError(
            f"{name}:{above[-1].line}: this row has {len(above[-1].cells)} names, and the rows "
            f"below have {sample.width} cells; name each column, or remove the row"
        )
    return Heading(first.line, None)


def _kinds(sample: Sample, row: Row) -> Counter[Kind]:
    """How many of a row's cells in the numeric columns are of each kind."""
    return Counter(row.kinds(sample.numeric))


def _first_with_numbers(sample: Sample) -> int:
    """The index of the top row of those that have numbers where the typical ones do."""
    usual = median(_kinds(sample, row)[Kind.NUMBER] for row in sample.typical[:21])

    def is_clean(row: Row) -> bool:
        kinds = _kinds(sample, row)
        enough = kinds[Kind.NUMBER] > usual / 2 and not kinds[Kind.TEXT] and not row.is_comment
        return enough or row is sample.typical[0]

    def belongs(row: Row) -> bool:
        kinds = _kinds(sample, row)
        is_comment = row.is_comment and (
            sample.delimiter == BLANKS or re.search(r"\d", row.cells[0])
        )
        if is_comment or len(row.cells) < sample.width or not kinds[Kind.NUMBER]:
            return False
        if sample.delimiter == BLANKS and len(row.cells) > len(sample.typical[0].cells):
            return False
        return not kinds[Kind.TEXT] or kinds.total() + (not row.cells[0]) >= usual

    start = next(index for index, row in enumerate(sample.rows) if is_clean(row))
    while start and belongs(sample.rows[start - 1]):
        start -= 1
    return start


def _names(sample: Sample, row: Row) -> list[str] | None:
    """By column, if the row has text over the columns of numbers, and is as wide as the table."""
    cells, width = list(row.cells), sample.width
    cells[0] = COMMENT_MARK.sub("", cells[0])
    if sample.delimiter == BLANKS and (cells[0] in ("#", "%") or cells[0].endswith(":")):
        del cells[0]
    if len(cells) == width - 1 and not row.is_comment and _has_row_names(sample):
        cells.insert(0, "")
    if len(cells) < width or (len(cells) > width and sample.delimiter == BLANKS):
        return None
    kinds = _kinds(sample, Row(row.line, tuple(cells)))
    if kinds[Kind.NUMBER] or not kinds[Kind.TEXT] or 2 * kinds.total() < len(sample.numeric):
        return None
    names = list(map(as_name, cells))
    return names if sum(map(bool, names)) > 1 else None


def _named(sample: Sample, names: Sequence[str]) -> int:
    """How many columns of numbers these tell apart."""
    return len({names[column] for column in sample.numeric if column < len(names)} - {""})


def _is_units(row: Row) -> bool:
    cells = [cell for each in row.cells if (cell := COMMENT_MARK.sub("", each).strip("#"))]
    return 3 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= 2 * len(cells)


def _has_row_names(sample: Sample) -> bool:
    """Whether the first column may be R's row names, over which its heading has no cell."""
    firsts = [row.cells[0] for row in sample.typical]
    if len(set(firsts)) < len(firsts):
        return False
    # Between commas, an unquoted whole number may be the first half of one with a decimal comma.
    are_numbered = all(map(str.isdecimal, firsts)) and (sample.delimiter != "," or sample.is_quoted)
    return are_numbered or 0 not in sample.numeric


def _is_heading_with_numbers(sample: Sample, row: Row) -> bool:
    """Whether the first row names its columns although it has numbers, such as years."""
    numbers = {c: row.cell(c) for c in sample.numeric if kind_of(row.cell(c)) == Kind.NUMBER}
    texts = [row.cell(c) for c in sample.numeric if kind_of(row.cell(c)) == Kind.TEXT]
    if texts or row is sample.typical[0]:
        return any(text[0].islower() or not _MISTYPED.fullmatch(text) for text in texts)
    cells, below = list(numbers.values()), [[r.cell(c) for r in sample.typical] for c in numbers]
    if len(set(cells)) < max(2, len(cells)):
        return False
    if all(map(_YEAR.fullmatch, cells)):
        return not any(all(map(_YEAR.fullmatch, column)) for column in below)
    are_counted = cells == list(map(str, range(len(cells))))  # as by pandas, for want of names
    return are_counted and (not row.cells[0] or all("." in column[0] for column in below))
