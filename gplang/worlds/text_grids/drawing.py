"""A text file as rows and columns of characters, with errors that point at a cell."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gplang.support.errors import Source, SourceError, Span
from gplang.support.limits import GRID_SIDE


class SourceGrid(ABC):
    """Rows of characters from a file, which can point an error at any of their cells."""

    @abstractmethod
    def locate(self, row: int, column: int) -> tuple[Source, int, str]:
        """A cell's file, its offset there, and its character; that is empty beyond the row."""

    def fault(self, row: int, column: int, cause: str) -> SourceError:
        """An error at a cell. `{}` in the cause is the character there."""
        source, start, symbol = self.locate(row, column)
        return SourceError(Span(source, start, start + 1), cause.replace("{}", repr(symbol or " ")))

    def refuse(self, wrong: NDArray[np.bool_], cause: str) -> None:
        """Raise for the first cell that is wrong."""
        if wrong.any():
            row, column = divmod(int(wrong.argmax()), wrong.shape[1])
            raise self.fault(row, column, cause)


@dataclass(frozen=True)
class Drawing(SourceGrid):
    """A range of a file's lines, without trailing spaces, addressed by row and column."""

    source: Source
    lines: list[str]
    first_line: int = 0
    indent: int = 0

    @classmethod
    def of(cls, source: Source) -> "Drawing":
        return cls(source, [line.rstrip() for line in source.text.split("\n")])

    def rows(self, first: int, last: int) -> "Drawing":
        """The lines from `first` to `last`, less the margin that they share."""
        lines = self.lines[first : last + 1]
        margin = min((len(line) - len(line.lstrip()) for line in lines if line), default=0)
        cut = [line[margin:] for line in lines]
        return Drawing(self.source, cut, self.first_line + first, self.indent + margin)

    def matching(self, pattern: re.Pattern[str]) -> list[int]:
        """The rows that are wholly of this pattern."""
        return [row for row, line in enumerate(self.lines) if pattern.fullmatch(line)]

    def extent(self, exact: re.Pattern[str], alike: re.Pattern[str]) -> tuple[int, int]:
        """The picture's first and last rows. A mistyped row at an edge is no title or note."""
        rows = self.matching(exact)
        first, last = rows[0], rows[-1]
        width = max(len(self.lines[row]) for row in rows)

        def belongs(row: int) -> bool:
            line = self.lines[row] if 0 <= row < len(self.lines) else ""
            has_words = len(line) != width and re.search(r"\w\w", line)
            return bool(alike.fullmatch(line)) and not has_words

        while belongs(first - 1):
            first -= 1
        while belongs(last + 1):
            last += 1
        return first, last

    def locate(self, row: int, column: int) -> tuple[Source, int, str]:
        before = self.source.text.split("\n")[: self.first_line + row + 1]
        start = sum(len(line) + 1 for line in before[:-1])
        start += min(self.indent + column, len(before[-1]))
        return self.source, start, self.lines[row][column : column + 1]

    def characters(self) -> NDArray[np.str_]:
        """A grid of characters in upper case, short lines padded with spaces."""
        width = max(map(len, self.lines))
        if max(width, len(self.lines)) > GRID_SIDE:
            size, limit = f"{width:,} by {len(self.lines):,}", f"{GRID_SIDE:,} by {GRID_SIDE:,}"
            raise self.fault(0, 0, f"this is {size} characters, over the limit of {limit}")
        codes = np.array([line.ljust(width) for line in self.lines]).view(np.uint32)
        codes[(codes >= ord("a")) & (codes <= ord("z"))] -= ord("a") - ord("A")
        return codes.view("U1").reshape(len(self.lines), width)


def among(characters: NDArray[np.str_], allowed: str) -> NDArray[np.bool_]:
    """Where the characters are any of those allowed."""
    codes = characters.view(np.uint32)
    found = np.zeros(codes.shape, bool)
    for character in allowed:
        found |= codes == ord(character)
    return found
