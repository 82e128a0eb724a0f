"""Finds the grid of characters in a text file, whatever stands around it or between its cells."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gplang.support.errors import GplangError, Source, SourceError, Span
from gplang.support.limits import GRID_SIDE
from gplang.worlds.text_grids.drawing import SourceGrid, among
from gplang.worlds.text_grids.drawn_rows import (
    MOST_COLUMNS,
    MOST_ROWS,
    GridRow,
    drawn_rows,
    lines_of,
)

_MOST_SYMBOLS = 64

_LIST = re.compile(r"[\[{(]([^\[\]{}()]{3,}+)[\]})]")
_ZERO_FRACTION = re.compile(r"(?<=[0-9])(?:\.0*+(?:[eE]\+?0++)?|[eE]\+0++)(?![0-9])")
_HALVES = str.maketrans("▀▄", "█ "), str.maketrans("▀▄", " █")


@dataclass(frozen=True)
class CharacterGrid(SourceGrid):
    """A grid found in a text file, normalised to one character for each cell."""

    source: Source
    rows: list[GridRow]
    is_verbatim: bool
    """Whether the file has the cells side by side, with no separators."""

    @cached_property
    def cells(self) -> NDArray[np.str_]:
        """Indexed by row, then column. Short rows are filled with spaces."""
        width = max(len(row.text) for row in self.rows)
        check_size(self.source.name, width, len(self.rows), MOST_COLUMNS, MOST_ROWS)
        lines = np.array([row.text.ljust(width) for row in self.rows])
        return lines.view("U1").reshape(len(self.rows), width)

    @cached_property
    def symbols(self) -> set[str]:
        return set().union(*(row.text for row in self.rows)) | {" "}

    @cached_property
    def counts(self) -> Counter[str]:
        """How many cells have each symbol."""
        return Counter({s: int(among(self.cells, s).sum()) for s in sorted(self.symbols)})

    @property
    def notes(self) -> tuple[str, str]:
        """The lines above the grid, and those below it."""
        above, below = self.source.text[: self.rows[0].start], self.source.text[self.rows[-1].end :]
        return above[: above.rfind("\n") + 1], below.partition("\n")[2]

    def locate(self, row: int, column: int) -> tuple[Source, int, str]:
        text, start, end = self.rows[row]
        symbol = text[column : column + 1] or " "
        same = re.compile(re.escape(symbol)).finditer(self.source.text, start, end)
        found = next(islice(same, text.count(symbol, 0, column), None), None)
        return self.source, found.start() if found else start, symbol


def check_size(
    name: str, width: int, height: int, columns: int = GRID_SIDE, rows: int = GRID_SIDE
) -> None:
    if width > columns or height > rows:
        limit = f"{columns:,} by {rows:,}"
        raise GplangError(f"{name}: {width:,} by {height:,} is over the limit of {limit}")


def find_grid(source: Source) -> CharacterGrid | None:
    """The grid in a file, if there is one: lines of characters, a table, or a list of lists."""
    if source.text.count("\n") > 100 * MOST_ROWS:
        raise GplangError(f"{source.name}: its lines are over the limit of {100 * MOST_ROWS:,}")
    rows = _listed(source.text) or drawn_rows(source, lines_of(source.text))
    if not rows:
        return None
    texts = _separated(source, rows) or _without_tabs(source, rows)
    margin = min((len(text) - len(text.lstrip()) for text in texts if text), default=0)
    texts = _unspaced([text[margin:] for text in texts])
    is_verbatim = all(
        source.text[row.start : row.end].strip() == text.strip()
        for row, text in zip(rows, texts, strict=True)
    )
    rows = [row._replace(text=text) for row, text in zip(rows, texts, strict=True)]
    if any("▀" in text or "▄" in text for text in texts):
        rows = [row._replace(text=row.text.translate(half)) for row in rows for half in _HALVES]
        rows = rows[not rows[0].text.strip() : len(rows) - (not rows[-1].text.strip())]
    grid = CharacterGrid(source, rows, is_verbatim)
    return grid if 1 < len(grid.symbols) <= _MOST_SYMBOLS else None


def _listed(text: str) -> list[GridRow]:
    """The innermost lists of a list of lists, as Python, JSON, C or NumPy write them."""
    rows = []
    for found in islice(_LIST.finditer(text), 2 * MOST_ROWS):
        items = _items(found[1].strip().removesuffix(","), "," if "," in found[1] else None)
        if 2 < len(items) == len(cells := "".join(items)):
            rows.append(GridRow(cells, *found.span(1)))
    is_most_of_file = 3 * sum(row.end - row.start for row in rows) > len(text)
    return rows if len(rows) > 1 and is_most_of_file else []


def _items(text: str, separator: str | None) -> list[str]:
    items = _ZERO_FRACTION.sub("", text).split(separator)
    return [item.strip().strip("\"'") or " " for item in items]


def _separated(source: Source, rows: list[GridRow]) -> list[str] | None:
    """The cells of a table, without its row numbers or what parts them."""
    for separator in (",", ";", "\t", None):
        if separator and 2 * sum(separator in row.text.strip() for row in rows) <= len(rows):
            continue
        if not separator and not all(re.match(r"\s*-?[0-9]\S*\s", row.text) for row in rows):
            break
        table = [_items(row.text, separator) for row in rows]
        ((width, alike),) = Counter(map(len, table)).most_common(1)
        if len(rows) > 2 and all(
            items[0] == str(number + (table[0][0] == "1")) for number, items in enumerate(table)
        ):
            table = [items[1:] for items in table]
        texts = ["".join(items) for items in table]
        wrong = [index for index, items in enumerate(table) if len(texts[index]) > len(items)]
        if not wrong and (separator in ("\t", ";") or 2 * alike > len(rows)):
            return [text.rstrip() for text in texts]
        if wrong and width > 2 and alike == len(rows):
            item, (_, start, end) = max(table[wrong[0]], key=len), rows[wrong[0]]
            start = max(start, source.text.find(item, start, end))
            cause = f"a cell of a grid is one character, but this is {item[:20]!r}"
            raise SourceError(Span(source, start, start + len(item)), cause)
    return None


def _without_tabs(source: Source, rows: list[GridRow]) -> list[str]:
    """Tabs stand for spaces, at the stops that make their rows no longer than the others."""
    texts = [row.text for row in rows]
    tabbed = [row for row in rows if "\t" in row.text.lstrip()]
    check_size(source.name, max(map(len, texts)), len(texts), MOST_COLUMNS, MOST_ROWS)
    for stop in (8, 4):
        lengths = {len(text.expandtabs(stop)) for text in texts if "\t" not in text.lstrip()}
        if all(len(row.text.expandtabs(stop)) in lengths for row in tabbed):
            return [text.expandtabs(stop) for text in texts]
    text = tabbed[0].text
    start = tabbed[0].start + text.index("\t", len(text) - len(text.lstrip()))
    cause = "nothing shows how many cells this tab stands for; write spaces"
    raise SourceError(Span(source, start, start + 1), cause)


def _unspaced(texts: list[str]) -> list[str]:
    """Without the columns of spaces that only keep cells apart."""
    is_large = len(texts) > 2 and max(len(text.split()) for text in texts) > 2
    for step in (4, 3, 2) if is_large else ():
        if not any(text[gap::step].strip() for text in texts for gap in range(1, step)):
            return [text[::step] for text in texts]
    if texts[0].strip() and unicodedata.east_asian_width(texts[0].strip()[0]) in "WF":
        if not any(" " in text.replace("  ", "") for text in texts):
            return [text.replace("  ", " ") for text in texts]  # an emoji is two spaces wide
    return texts
