"""Reads the artificial ant's trails of food from text files."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.support.errors import GplangError
from gplang.support.files import SHIPPED, read_source
from gplang.support.limits import GRID_SIDE
from gplang.worlds.text_grids.characters import check_size, find_grid
from gplang.worlds.text_grids.drawing import Drawing, SourceGrid, among

_SIZE = re.compile(r"\s*([0-9]{1,12})[ \t,xX]+([0-9]{1,12})")
_ROW = re.compile(r"[#.Ss \t]+")
_LOOKS_LIKE_ROW = re.compile(r"\s*[#.Ss].*[#.]|.*[#.]{2}.*")


class Trail(NamedTuple):
    """A grid of food pellets, with the ant's starting cell."""

    food: NDArray[np.bool_]
    """Indexed by row, then column."""
    start: tuple[int, int]
    """Column and row."""


@cache
def santa_fe() -> Trail:
    """The trail of Koza (1992)."""
    return read_trail(SHIPPED / "mazes" / "trails" / "santa-fe.txt")


def read_trail(path: Path) -> Trail:
    """`#` is food, `.` is empty and `S` is the start, which is otherwise the top left.

    Under a line with the width and height, a space is empty too, and rows may be short or
    missing. Without one, every row is full, and a space is no cell.
    """
    drawing = Drawing.of(read_source(path))
    rows, headers = drawing.matching(_ROW), drawing.matching(_SIZE)
    if not any("#" in drawing.lines[row] for row in rows):
        return _in_other_characters(drawing)
    sized = bool(headers) and headers[0] < rows[0]
    first, last = drawing.extent(_ROW, _LOOKS_LIKE_ROW)
    first = headers[0] + 1 if sized else first
    body = replace(drawing, lines=drawing.lines[first : last + 1], first_line=first)
    text = body.characters()
    body.refuse(~among(text, "#.S "), "{} is not part of a trail; use # . or S")
    _start(body, text == "S")  # a second one is reported where it was typed
    cells = _within_size(drawing, body, text) if sized else _without_spaces(body, text)
    if not (cells == "#").any():
        raise GplangError(f"{path}: the trail has no food; mark it with #")
    return Trail(cells == "#", _start(body, cells == "S"))


def _start(grid: SourceGrid, marked: NDArray[np.bool_]) -> tuple[int, int]:
    """The column and row of the one cell that is marked, or else of the top left."""
    (row, column), *others = np.argwhere(marked)[:2].tolist() or [[0, 0]]
    if others:
        raise grid.fault(others[0][0], others[0][1], "this is a second start; keep one")
    return column, row


def _in_other_characters(drawing: Drawing) -> Trail:
    """A full grid of two characters. Food is 1 among zeros, and otherwise the one that is rarer."""
    name = drawing.source.name
    if (grid := find_grid(drawing.source)) is None:
        raise GplangError(f"{name}: this is no trail: it has no grid of characters")
    cells = grid.cells
    check_size(name, cells.shape[1], len(cells))
    kinds = [symbol for symbol, _ in grid.counts.most_common() if symbol not in " Ss"][:2]
    if not set(kinds) - set(".0"):
        raise GplangError(f"{name}: the trail has no food; mark it with #")
    food = min(reversed(kinds), key=lambda symbol: (symbol in ".0", symbol not in "#1"))
    grid.refuse(~among(cells, "".join(kinds) + " Ss"), f"{{}} is neither food ({food}) nor empty")
    start = _start(grid, among(cells, "Ss"))
    height, width = cells.shape
    if size := _SIZE.fullmatch(grid.notes[0].rstrip().rpartition("\n")[2]):
        stated = int(size[1]), int(size[2])
        if stated != (height, width):
            check_size(name, *stated)
            if stated[0] < width or stated[1] < height:
                cause = f"the trail is {width} by {height}, but the line above says {size[0]}"
                raise grid.fault(0, 0, cause)
            width, height = stated
    elif len(kinds) < 2 and food != "#" and len(cells) < 3:
        raise GplangError(f"{name}: this is no trail: it has no rows of # and .")
    pellets = np.zeros((height, width), bool)
    pellets[: len(cells), : cells.shape[1]] = among(cells, food)
    return Trail(pellets, start)


def _within_size(whole: Drawing, body: Drawing, text: NDArray[np.str_]) -> NDArray[np.str_]:
    header = body.first_line - 1
    width, height = map(int, re.findall("[0-9]+", whole.lines[header]))
    if not (0 < width <= GRID_SIDE and 0 < height <= GRID_SIDE):
        raise whole.fault(header, 0, f"the width and height must be from 1 to {GRID_SIDE:,}")
    outside = text != " "
    outside[:height, :width] = False
    body.refuse(outside, f"{{}} is outside the trail's {width} by {height} cells")
    cells = np.full((height, width), ".")
    cells[: len(text), : text.shape[1]] = text[:height, :width]
    return cells


def _without_spaces(body: Drawing, text: NDArray[np.str_]) -> NDArray[np.str_]:
    widths = (text != " ").sum(axis=1)
    usual = int(np.bincount(widths).argmax())
    for row in np.flatnonzero(widths != usual).tolist():
        cause = (
            f"this row has {widths[row]} cells, but most have {usual}; write empty cells as dots"
        )
        raise body.fault(row, 0, cause)
    return np.extract(text != " ", text).reshape(len(text), usual)
