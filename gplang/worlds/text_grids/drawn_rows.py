"""Separates the rows of a text drawing from the title, size or legend around them."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from gplang.support.errors import Source, SourceError, Span
from gplang.support.limits import GRID_SIDE

MOST_COLUMNS, MOST_ROWS = 4 * GRID_SIDE + 1, 2 * GRID_SIDE + 1
"""What the largest maze takes when its walls are drawn as lines."""

_ALWAYS_CELLS = set("#.+SGEsge")
_QUOTED = re.compile(r"""[^"']*(["'])(.{3,})\1[\s,;+\]})]*""")
_NUMBERS = re.compile(r"[0-9][0-9\s,;x×]*")
_COLUMN_NUMBERS = re.compile(r"(?:0\W*)?1\W*2\W*3\W*4[0-9\W]*")
_END = r"(?:start|in|enter|entrance|entry|end|exit|out|finish|goal)"
_LABEL = re.compile(rf"(?i)^ *+{_END} ?[-=]{{1,3}}>|(?<=.{{5}})(?<= )<?[-=]{{1,3}}>? ?{_END}$")
_PLAIN = {0xA0: " ", 0x3000: " ", 0xFE0E: None, 0xFE0F: None, 0x1A: None}
_PLAIN |= {0xFF10 + digit: str(digit) for digit in range(10)}


class GridRow(NamedTuple):
    """The text of one row of a grid, and where it stands in its file."""

    text: str
    start: int
    end: int
    """Offsets in the source."""


def lines_of(text: str) -> list[GridRow]:
    """The lines, less trailing spaces, arrowed labels, the quotes of strings, or double spacing."""
    rows, start = [], 0
    for line in text.split("\n"):
        plain = line.translate(_PLAIN).rstrip()
        if ">" in plain or "<" in plain:
            plain = _LABEL.sub(lambda label: " " * len(label[0]), plain).rstrip()
        rows.append(GridRow(plain, start, start + len(line)))
        start += len(line) + 1
    filled = [row for row in rows if row.text]
    quoted = [(row, _QUOTED.fullmatch(row.text[:MOST_COLUMNS])) for row in filled[:MOST_ROWS]]
    strings = [r._replace(text=m[2].rstrip()) for r, m in quoted if m and m[1] not in m[2]]
    if len(strings) > max(2, len(filled) / 2):
        return strings
    is_double_spaced = len(filled) > 3 and not any(a.text and b.text for a, b in pairwise(rows))
    return filled if is_double_spaced else rows


def drawn_rows(source: Source, lines: list[GridRow]) -> list[GridRow]:
    """The largest run of lines that are drawn, not written. A second such run is a mistake."""
    texts = [line.text for line in lines]
    drawn = _drawn(texts)
    groups = groupby(range(len(lines)), drawn.__getitem__)
    runs = [list(run) for is_drawn, run in groups if is_drawn]
    if not runs:
        return []
    main = max(runs, key=lambda run: (len(run) > 1, sum(len(texts[index]) for index in run)))
    usual = _TypicalRow.of([texts[index] for index in main])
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
    for edge, step in ((0, -1), (-1, 1)) if body else ():
        beyond = body[edge] + step
        if (
            0 <= beyond < len(texts)
            and not drawn[beyond]
            and usual.is_mistyped(texts[beyond], texts[body[edge]])
        ):
            body = sorted([*body, beyond])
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


class _TypicalRow(NamedTuple):
    """The symbols and length that most rows of a drawing have, to judge the others by."""

    symbols: set[str]
    length: int
    numbers: int
    """How many a row has, if the rows are of digits."""

    @classmethod
    def of(cls, texts: list[str]) -> "_TypicalRow":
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

    def is_mistyped(self, text: str, neighbour: str) -> bool:
        """Whether a line with a word in it is a row all the same, and no title."""
        cells = [symbol for symbol in text if symbol not in " \t,;"]
        known = sum(symbol in self.symbols for symbol in cells)
        is_as_wide = len(text) == len(neighbour) or any(
            text.count(separator) == neighbour.count(separator) > 2 for separator in ",;\t"
        )
        return is_as_wide and known > max(2, 0.6 * len(re.sub(r"[\s,;]", "", neighbour)))

    def _fits(self, text: str, neighbour: str) -> bool:
        text = text.strip()
        if _COLUMN_NUMBERS.fullmatch(text.lstrip(",;")) or not text.strip(",;"):
            return False
        if _NUMBERS.fullmatch(text):
            count = len(re.findall("[0-9]+", text))
            is_alike = (count > 1) == (self.numbers > 1) and count >= 0.7 * self.numbers
            return bool(self.numbers) and is_alike and len(text) >= 0.7 * self.length
        if set(text) in ({"-"}, {"="}) and "+-" in neighbour:
            return False
        symbols = set(text) - set(" \t,;")
        if symbols <= _ALWAYS_CELLS:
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
