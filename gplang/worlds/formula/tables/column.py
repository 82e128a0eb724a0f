"""One column of a table: its cells, their kinds, and their values as numbers."""

from collections.abc import Sequence
from functools import cache
from itertools import compress, filterfalse

import numpy as np
from numpy.typing import NDArray

from gplang.worlds.formula.tables.cells import NUMERALS, Kind, kind_of, plain_values, values_of


class Column:
    """A table's column: a name, and a classified cell for each row of data."""

    def __init__(self, name: str, cells: Sequence[str], *, is_named: bool) -> None:
        self.name, self.is_named = name, is_named
        self._text = "\0".join(cells)  # far smaller than a list of strings
        self._plain = plain_values(cells)
        self.kinds = np.full(len(cells), Kind.NUMBER, np.int8)
        if self._plain is None:
            self.kinds[:] = list(map(cache(kind_of), cells))
        self.missing, self.numbers, texts = np.bincount(self.kinds, minlength=len(Kind)).tolist()
        # Codes, such as tickets', are often numbers. A few texts among many are mistakes.
        are_codes = 10 * texts > self.numbers and len(set(self.cells(self.kinds == Kind.TEXT))) > 4
        self.is_text = texts > self.numbers or are_codes

    def cells(self, wanted: NDArray[np.bool_] | None = None) -> list[str]:
        cells = self._text.split("\0")
        return cells if wanted is None else list(compress(cells, wanted.tolist()))

    def values(self, wanted: NDArray[np.bool_], mark: str) -> NDArray[np.float64]:
        """The values of the wanted cells, which must be numbers with this decimal mark."""
        if self._plain is not None and mark == ".":
            return self._plain[wanted]
        return values_of(self.cells(wanted), mark)

    def misfit(self, mark: str) -> str:
        """Its first number that cannot have this decimal mark, or an empty text."""
        if self._plain is not None and (mark == "." or "." not in self._text):
            return ""
        return next(
            filterfalse(NUMERALS[mark].fullmatch, self.cells(self.kinds == Kind.NUMBER)), ""
        )
