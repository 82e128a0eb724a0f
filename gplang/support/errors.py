"""Exceptions for the user's mistakes, with source locations. Any other is a fault in gplang."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

EXCERPT_WIDTH = 100
_MOST_LISTED = 50


class GplangError(Exception):
    """A mistake in what the user gave, with a message that can be shown as it is."""


MISTAKES = GplangError, OSError, MemoryError
"""What the user can mend, and so is told without a traceback."""


class Source(NamedTuple):
    """A source text, with the name by which error messages refer to it."""

    name: str
    text: str
    first_line: int = 1

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = self.first_line + self.text.count("\n", 0, offset)
        return line, offset - self.text.rfind("\n", 0, offset)


class Span(NamedTuple):
    """A range of characters in a source text."""

    source: Source
    start: int
    end: int


class SourceError(GplangError):
    """A mistake at a known place in a file."""

    def __init__(self, span: Span, cause: str) -> None:
        self.span, self.cause = span, cause
        self.line, self.column = span.source.locate(span.start)
        super().__init__(
            f"{span.source.name}:{self.line}:{self.column}: {cause}\n{self._excerpt()}"
        )

    def __reduce__(self) -> tuple[type[GplangError], tuple[str]]:
        """From a worker, it comes as its message."""
        return GplangError, (str(self),)

    def _excerpt(self) -> str:
        """The offending line, or the nearby part of a long one, underlined."""
        source, start, end = self.span
        left = start - min(self.column - 1, EXCERPT_WIDTH * 2 // 3)
        line = source.text[left : left + EXCERPT_WIDTH].partition("\n")[0].replace("\t", " ")
        marks = "^" * max(1, min(end, left + len(line)) - start)
        number = f"{self.line:>4}"
        return f"{number} | {line}\n{' ' * len(number)} | {' ' * (start - left)}{marks}"


class UnfinishedInput(SourceError):
    """A syntax error that more text could mend: a bracket is still open where the text ends."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """'; did you mean …?' for the nearest known word, or nothing if none is near."""
    spellings = {name.casefold(): name for name in known}
    near = get_close_matches(word[:EXCERPT_WIDTH].casefold(), spellings, n=1, cutoff=0.7)
    if not near:
        return ""
    return f"; did you mean {spellings[near[0]].removesuffix('?')}?"


def choices(word: str, known: Collection[str]) -> str:
    """A suggestion, or else a list of what there is."""
    more = " …" * (len(known) > _MOST_LISTED)
    return suggestion(word, known) or f"; there are {', '.join(islice(known, _MOST_LISTED))}{more}"


def counted(count: int, noun: str) -> str:
    """'1 node', '2,000 nodes'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
