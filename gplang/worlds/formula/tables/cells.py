"""Classifies and parses a table's cells: numbers, text, and marks for a missing value."""

import re
from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class Kind(IntEnum):
    """What a cell holds: a missing value, a number or text."""

    MISSING = 0
    NUMBER = 1
    TEXT = 2


_MISSING = {"", *"? na n/a n.a. #n/a <na> nan null none - -- – — . .. ...".split()}
_GROUPING = "'’ \u00a0\u202f"
_CURRENCY = "$€£¥"


def _numeral(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]++|[1-9][0-9]{{0,2}}(?:[{grouping}{_GROUPING}][0-9]{{3}})++)"
    digits = rf"(?:{whole}(?:[{mark}][0-9]*+)?|[{mark}][0-9]++)(?:[eE][-+]?[0-9]++)?"
    return re.compile(rf"[-+−]?[{_CURRENCY}]?{digits}(?:[ \u00a0]?[{_CURRENCY}])?")


NUMERALS = {".": _numeral(".", ","), ",": _numeral(",", ".")}
"""By their decimal mark."""
_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(f".,{_GROUPING}{_CURRENCY}"), mark: ".", "−": "-"})
    for mark in NUMERALS
}


def plain_values(cells: Sequence[str]) -> NDArray[np.float64] | None:
    """A fast path: a column's values if all are numbers as programs write them, or else None."""
    with suppress(ValueError):
        if not "".join(cells).encode().translate(None, b"-+.eE0123456789"):
            return np.fromiter(map(float, cells), float, len(cells))
    return None


def kind_of(cell: str) -> Kind:
    if NUMERALS["."].fullmatch(cell) or NUMERALS[","].fullmatch(cell):
        return Kind.NUMBER
    return Kind.MISSING if cell.casefold() in _MISSING else Kind.TEXT


def values_of(numerals: Sequence[str], mark: str) -> NDArray[np.float64]:
    """The numbers that these stand for, if this is their decimal mark."""
    return np.array("\n".join(numerals).translate(_PLAIN[mark]).split(), float)


def as_name(cell: str) -> str:
    """A cell as a column's name: on one line, and with no comma, so that names can be listed."""
    return " ".join(re.sub(r"[,\x00-\x1f\x7f-\x9f]", " ", cell).split())
