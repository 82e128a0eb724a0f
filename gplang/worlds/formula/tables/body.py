"""Separates a table's rows of data from the notes and totals among them."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from gplang.worlds.formula.tables.cells import NUMERALS, Kind, kind_of, values_of
from gplang.worlds.formula.tables.rows import Row

_RULE = re.compile(r"[-=_+:| ]{3,}")
_SUMMARY = re.compile(
    r"(?:(?:grand|sub|\w+ )[- ]?)?(?:totals?|totale|totaal|sum|summe|summa|somme|gesamt|insgesamt"
    r"|mean|average|avg|median|mittelwert|moyenne|итого|合計|合计)(?::| \(.*\))?|total .*",
    re.IGNORECASE,
)


class Body(NamedTuple):
    """The rows below a table's heading, sorted into data, notes and totals."""

    data: list[Row]
    notes: list[Row]
    """Comments, units, the titles of sections, repeated headings and footers."""
    totals: list[Row]


def sort_rows(rows: Sequence[Row], numeric: Sequence[int], heading: Sequence[str]) -> Body:
    """Classify the rows below the heading, dropping ruled lines. `numeric` indexes the columns."""
    data: list[Row] = []
    notes: list[Row] = []
    for row in rows:
        first = row.cells[0]
        if first.lstrip("-")[:1].isdecimal() or kind_of(first) == Kind.NUMBER:
            data.append(row)
        elif not all(map(_RULE.fullmatch, filter(None, row.cells))):
            is_note = row.cells == heading or _is_note(row, numeric, is_first=not data)
            (notes if is_note else data).append(row)
    while data and _is_footer(data[-1], numeric):
        notes.append(data.pop())
    totals = _totals(data, numeric)
    kept = [row for index, row in enumerate(data) if index not in totals] if totals else data
    return Body(kept, sorted(notes), [data[index] for index in sorted(totals)])


def _is_note(row: Row, numeric: Sequence[int], *, is_first: bool) -> bool:
    if row.cells[0].startswith("#") and kind_of(row.cells[0]) == Kind.TEXT and 0 in numeric[:1]:
        return True
    if Kind.NUMBER in row.kinds(numeric):
        return row.is_comment and len(row.cells) <= numeric[-1]
    filled = list(filter(None, row.cells))
    is_title = len(filled) == 1 and kind_of(filled[0]) == Kind.TEXT
    return is_title or row.is_comment or (is_first and Kind.TEXT in row.kinds(numeric))


def _is_footer(row: Row, numeric: Sequence[int]) -> bool:
    """Whether the last row is prose. One with a single mistyped cell among numbers is not."""
    kinds = row.kinds(numeric)
    has_word = any(re.search(r"[^\W\d]{3}", cell) for cell in row.cells)
    return has_word and kinds.count(Kind.TEXT) > kinds.count(Kind.NUMBER)


def _totals(rows: Sequence[Row], numeric: Sequence[int]) -> set[int]:
    """The indices of the rows that sum up others. A firm named Total, amid the rest, does not."""
    labels = (row.cells[0] or next(filter(None, row.cells)) for row in rows)
    named = [i for i, label in enumerate(labels) if label[0] > "9" and _SUMMARY.fullmatch(label)]
    if not named:
        is_unlabelled = (
            len(rows) > 3 and not rows[-1].cells[0] and all(r.cells[0] for r in rows[:-1])
        )
        is_total = is_unlabelled and _is_sum(rows[-1], rows[:-1], numeric)
        return {len(rows) - 1} if is_total else set()
    return {
        index
        for place, (before, index) in enumerate(zip([-1, *named], named, strict=False))
        if (len(rows) - index == len(named) - place and len(named) < len(rows))  # at the foot
        or (0 in numeric[:1] and rows[index].cells[0])
        or _is_sum(rows[index], rows[before + 1 : index] if index else rows[1:], numeric)
    }


def _is_sum(total: Row, rows: Sequence[Row], numeric: Sequence[int]) -> bool:
    """Whether at least half of its numbers are the sums of their columns in these rows."""
    columns = [c for c in numeric[: len(total.cells)] if kind_of(total.cell(c)) == Kind.NUMBER]

    def adds_up(column: int, mark: str) -> bool:
        cells = [row.cell(column) for row in (total, *rows)]
        if not NUMERALS[mark].fullmatch(cells[0]):
            return False
        first, *rest = values_of(list(filter(NUMERALS[mark].fullmatch, cells)), mark).tolist()
        return len(rest) > 1 and first != 0 and math.isclose(first, sum(rest), rel_tol=1e-4)

    sums = sum(any(adds_up(column, mark) for mark in NUMERALS) for column in columns)
    return 2 * sums >= len(columns) > 0
