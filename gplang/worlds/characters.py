"""Finding the grid of characters in a text file, whatever stands around it or between its cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.language.errors import GplangError, Source, SourceError, Span
from gplang.language.limits import GRID_SIDE

_MOST_COLUMNS, _MOST_ROWS = 4 * GRID_SIDE + 1, 2 * GRID_SIDE + 1
"""What the largest maze takes when its walls are drawn as lines."""
_MOST_SYMBOLS = 64
_ALWAYS_CELLS = set("#.+SGEsge")

_LIST = re.compile(r"[\[{(]([^\[\]{}()]{3,}+)[\]})]")
_QUOTED = re.compile(r"""[^"']*(["'])(.{3,})\1[\s,;+\]})]*""")
_NUMBERS = re.compile(r"[0-9][0-9\s,;x×]*")
_ZERO_FRACTION = re.compile(r"(?<=[0-9])\.0*+(?:e\+00)?(?![0-9])")
_BLANKS = {0xA0: " ", 0x3000: " ", 0xFE0E: None, 0xFE0F: None, 0x1A: None}
_HALVES = str.maketrans("▀▄", "█ "), str.maketrans("▀▄", " █")


class Row(NamedTuple):
    text: str
    start: int
    end: int
    """Offsets in the source."""


@dataclass(frozen=True)
class CharacterGrid:
    """Rows with one character for each cell."""

    source: Source
    rows: list[Row]
    is_verbatim: bool
    """Whether the file has the cells side by side, with no separators."""

    @cached_property
    def cells(self) -> NDArray[np.str_]:
        """Indexed by row, then column. Short rows are filled with spaces."""
        width = max(len(row.text) for row in self.rows)
        check_size(self.source.name, width, len(self.rows), _MOST_COLUMNS, _MOST_ROWS)
        lines = np.array([row.text.ljust(width) for row in self.rows])
        return lines.view("U1").reshape(len(self.rows), width)

    @cached_property
    def symbols(self) -> set[str]:
        return set().union(*(row.text for row in self.rows)) | {" "}

    @property
    def notes(self) -> tuple[str, str]:
        """The lines above the grid, and those below it."""
        above, below = self.source.text[: self.rows[0].start], self.source.text[self.rows[-1].end :]
        return above[: above.rfind("\n") + 1], below.partition("\n")[2]

    def fault(self, row: int, column: int, cause: str) -> SourceError:
        """`{}` in the cause is the character in that cell."""
        text, start, end = self.rows[row]
        symbol = text[column : column + 1] or " "
        same = re.compile(re.escape(symbol)).finditer(self.source.text, start, end)
        found = next(islice(same, text.count(symbol, 0, column), None), None)
        start = found.start() if found else start
        return SourceError(Span(self.source, start, start + 1), cause.replace("{}", repr(symbol)))

    def refuse(self, wrong: NDArray[np.bool_], cause: str) -> None:
        """Raise for the first cell that is wrong."""
        if wrong.any():
            row, column = divmod(int(wrong.argmax()), wrong.shape[1])
            raise self.fault(row, column, cause)


def check_size(
    name: str, width: int, height: int, columns: int = GRID_SIDE, rows: int = GRID_SIDE
) -> None:
    if width > columns or height > rows:
        limit = f"{columns:,} by {rows:,}"
        raise GplangError(f"{name}: {width:,} by {height:,} is over the limit of {limit}")


def find_grid(source: Source) -> CharacterGrid | None:
    """The grid in a file, if there is one: lines of characters, a table, or a list of lists."""
    if source.text.count("\n") > 100 * _MOST_ROWS:
        raise GplangError(f"{source.name}: its lines are over the limit of {100 * _MOST_ROWS:,}")
    rows = _listed(source.text) or _body(source, _lines(source.text))
    if not rows:
        return None
    texts = _separated([row.text for row in rows]) or _without_tabs(source, rows)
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


def _listed(text: str) -> list[Row]:
    """The innermost lists of a list of lists, as Python, JSON, C or NumPy write them."""
    rows = []
    for found in islice(_LIST.finditer(text), 2 * _MOST_ROWS):
        items = _ZERO_FRACTION.sub("", found[1]).strip().removesuffix(",")
        cells = _cells(items, "," if "," in items else None)
        if cells and len(cells) > 2:
            rows.append(Row(cells, *found.span(1)))
    is_most_of_file = 3 * sum(row.end - row.start for row in rows) > len(text)
    return rows if len(rows) > 1 and is_most_of_file else []


def _lines(text: str) -> list[Row]:
    """Without trailing spaces, the quotes of a list of strings, or double spacing."""
    rows, start = [], 0
    for line in text.split("\n"):
        rows.append(Row(line.translate(_BLANKS).rstrip(), start, start + len(line)))
        start += len(line) + 1
    filled = [row for row in rows if row.text]
    quoted = [(row, _QUOTED.fullmatch(row.text[:_MOST_COLUMNS])) for row in filled[:_MOST_ROWS]]
    strings = [r._replace(text=m[2].rstrip()) for r, m in quoted if m and m[1] not in m[2]]
    if len(strings) > max(2, len(filled) / 2):
        return strings
    is_double_spaced = len(filled) > 3 and not any(a.text and b.text for a, b in pairwise(rows))
    return filled if is_double_spaced else rows


def _body(source: Source, lines: list[Row]) -> list[Row]:
    """The largest run of lines that are drawn, not written. A second such run is a mistake."""
    texts = [line.text for line in lines]
    drawn = _drawn(texts)
    groups = groupby(range(len(lines)), drawn.__getitem__)
    runs = [list(run) for is_drawn, run in groups if is_drawn]
    if not runs:
        return []
    main = max(runs, key=lambda run: (len(run) > 1, sum(len(texts[index]) for index in run)))
    usual = _Usual.of([texts[index] for index in main])
    body = usual.trimmed(main, texts)
    for run in runs if body else []:
        other = [] if run is main else usual.trimmed(run, texts)
        if not other or (len(other) < 3 and len(set(texts[other[0]])) == 1 < len(body) - 1):
            continue
        above, below = sorted([body, other])
        is_blank = not any(texts[index] for index in range(above[-1] + 1, below[0]))
        if is_blank or len(other) > 2:
            start = lines[above[-1] + 1].start
            cause = f"{'a blank line' if is_blank else 'this text'} splits the drawing"
            advice = "keep one drawing in a file, and write a row of open cells with dots"
            raise SourceError(Span(source, start, start + 1), f"{cause}; {advice}")
    return [lines[index] for index in body]


def _drawn(texts: list[str]) -> list[bool]:
    """Which lines have no words. A letter that stands three times in a row draws, and is none."""
    sample = "\n".join(text[:200] for text in texts[:200])
    letters = "".join(set(re.findall(r"([^\W\d_])\1\1", sample)))
    word = re.compile(rf"[^\W\d_{letters}]{{3,}}")

    def is_drawn(text: str) -> bool:
        return bool(text) and all(len(set(each.upper()) - {*"SGE"}) < 2 for each in words(text))

    def words(text: str) -> Iterable[str]:
        return word.findall(text) if sum(map(str.isalpha, set(text))) > 1 else ()

    drawn = [is_drawn(text) for text in texts]
    for index in range(1, len(texts) - 1):
        above, text, below = texts[index - 1 : index + 2]
        if len(above) == len(text) == len(below) and above != below:
            drawn[index] |= drawn[index - 1] and drawn[index + 1]
    return drawn


class _Usual(NamedTuple):
    """What most rows of a drawing are like."""

    symbols: set[str]
    length: int
    numbers: int
    """How many a row has, if the rows are of digits."""

    @classmethod
    def of(cls, texts: list[str]) -> "_Usual":
        length = sorted(len(text.strip()) for text in texts)[len(texts) * 3 // 4]
        full = [text.strip() for text in texts if 2 * len(text.strip()) > length][:200]
        seen = Counter(symbol for text in full for symbol in set(text))
        symbols = {symbol for symbol, rows in seen.items() if rows > 1 or len(full) < 3}
        middle = sorted(full, key=len)[len(full) // 2]
        numbers = len(re.findall("[0-9]+", middle)) if _NUMBERS.fullmatch(middle) else 0
        return cls(symbols, length, numbers)

    def trimmed(self, run: list[int], texts: list[str]) -> list[int]:
        """Without the size, rule or comment that touches the drawing."""
        first, last = 0, len(run) - 1
        while first <= last and not self._fits(texts[run[first]], texts[run[min(first + 1, last)]]):
            first += 1
        while first < last and not self._fits(texts[run[last]], texts[run[last - 1]]):
            last -= 1
        return run[first : last + 1]

    def _fits(self, text: str, neighbour: str) -> bool:
        text = text.strip()
        if _NUMBERS.fullmatch(text):
            count = len(re.findall("[0-9]+", text))
            is_alike = (count > 1) == (self.numbers > 1) and count >= 0.7 * self.numbers
            return bool(self.numbers) and is_alike and len(text) >= 0.7 * self.length
        if set(text) in ({"-"}, {"="}) and "+-" in neighbour:
            return False
        symbols = set(text) - set(" \t,;")
        if not symbols or symbols <= _ALWAYS_CELLS:
            is_usual = "#" in self.symbols or self.symbols <= _ALWAYS_CELLS | {" "}
            return is_usual or "#" not in symbols or len(text) >= self.length
        if len(text) != self.length and re.search(
            r"^\W+ [^\W_].*[^\W_]|[0-9][x×][0-9]|\S = \S", text
        ):
            return False
        known = sum(text.count(each) for each in symbols if each in self.symbols or _is_line(each))
        if len(text) >= self.length and len(symbols) == 1:
            return bool(known) or text[0] == "_" or text[0] == neighbour.strip()[0]
        if all(map(_is_line, symbols)) and any(map(_is_line, neighbour)):
            return True
        return 2 * known >= sum(map(text.count, symbols)) or len(text) == self.length > known > 0


def _is_line(symbol: str) -> bool:
    return "─" <= symbol <= "▟" or symbol in "|_"


def _cells(text: str, separator: str | None) -> str | None:
    """A character for each item of a row, unless some item is longer."""
    items = [item.strip().strip("\"'") or " " for item in text.split(separator)]
    cells = "".join(items)
    return cells if len(cells) == len(items) else None


def _separated(texts: list[str]) -> list[str] | None:
    """The cells of a table, without the commas, semicolons, tabs or spaces that part them."""
    for separator in (",", ";", "\t", None):
        if separator and 2 * sum(separator in text.strip() for text in texts) <= len(texts):
            continue
        if not separator and not all(text.lstrip()[:1].isdigit() for text in texts):
            break
        rows = [_cells(_ZERO_FRACTION.sub("", text), separator) for text in texts]
        if None not in rows and (separator or len({len(row or "") for row in rows}) == 1):
            return [(row or "").rstrip() for row in rows]
    return None


def _without_tabs(source: Source, rows: list[Row]) -> list[str]:
    """Tabs stand for spaces, at the stops that make their rows no longer than the others."""
    texts = [row.text for row in rows]
    tabbed = [row for row in rows if "\t" in row.text.lstrip()]
    check_size(source.name, max(map(len, texts)), len(texts), _MOST_COLUMNS, _MOST_ROWS)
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
    for step in (
        (4, 3, 2) if len(texts) > 2 and max(len(text.split()) for text in texts) > 2 else ()
    ):
        if not any(text[gap::step].strip() for text in texts for gap in range(1, step)):
            return [text[::step] for text in texts]
    if texts[0].strip() and unicodedata.east_asian_width(texts[0].strip()[0]) in "WF":
        if not any(" " in text.replace("  ", "") for text in texts):
            return [text.replace("  ", " ") for text in texts]  # an emoji is two spaces wide
    return texts
