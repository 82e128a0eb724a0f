"""Reads a text maze whose walls are thin lines: `+--+`, `|_|`, or box-drawing characters."""

import unicodedata

import numpy as np

from gplang.contract.scene import EAST, NORTH, SOUTH, WEST
from gplang.worlds.mazes.formats.blocks import SOLID
from gplang.worlds.mazes.formats.ends import (
    ParsedMaze,
    Places,
    choose_marks,
    find_marks,
    mark,
    maze_of_lines,
)
from gplang.worlds.mazes.formats.lattice import Offsets
from gplang.worlds.mazes.grid import Mask
from gplang.worlds.text_grids.characters import CharacterGrid, check_size
from gplang.worlds.text_grids.drawing import among

_UPRIGHT, _LEVEL = {NORTH, SOUTH}, {EAST, WEST}
_ARMS = {"UP": {NORTH}, "RIGHT": {EAST}, "DOWN": {SOUTH}, "LEFT": {WEST}}
_ARMS |= {"VERTICAL": _UPRIGHT, "HORIZONTAL": _LEVEL}
_MOST_MARKS = 4
"""With more kinds of character than this in its cells, a maze is annotated, not marked."""


def _arms(symbol: str) -> set[int]:
    """The directions in which a character's lines leave its middle."""
    if symbol in "-_=|":
        return _UPRIGHT if symbol == "|" else _LEVEL
    words = unicodedata.name(symbol, "").split()
    is_box = words[:2] == ["BOX", "DRAWINGS"] and "DIAGONAL" not in words
    return {arm for word in words for arm in _ARMS.get(word, ())} if is_box else set()


def line_characters(grid: CharacterGrid) -> str:
    """The grid's characters that draw lines, or none unless the lines run both ways."""
    lines = "".join(symbol for symbol in sorted(grid.symbols) if _arms(symbol))
    is_both = len({arm for symbol in lines for arm in _arms(symbol)}) == 4
    return lines + "+" * ("+" in grid.symbols) if is_both else ""


def _having(grid: CharacterGrid, *arms: int) -> str:
    return "".join(symbol for symbol in sorted(grid.symbols) if _arms(symbol) & set(arms))


def _lattice(grid: CharacterGrid, level: Mask, upright: Mask) -> tuple[Offsets, Offsets, str]:
    """The columns and the rows that are known to hold walls, and the characters that are posts."""
    cells, lines = grid.cells, _having(grid, *_UPRIGHT, *_LEVEL)
    tips = among(cells, "".join(symbol for symbol in lines if len(_arms(symbol)) == 1))
    bars = np.count_nonzero(upright | tips, axis=0)
    xs, ys = np.flatnonzero(bars), np.flatnonzero((level | tips).any(axis=1))
    if _having(grid, *_LEVEL) == "_":
        parted = np.flatnonzero((level[:, :-2] & ~level[:, 1:-1] & level[:, 2:]).any(axis=0)) + 1
        xs = finer if _pitch(finer := np.union1d(xs, parted)) > 1 else xs
        return xs, np.arange(ys[0], ys[-1] + 1) if _pitch(xs) <= 3 else ys, ""
    corner = str(cells[ys[0], xs[0]])
    if corner in lines + " ":
        return xs, ys, ""
    posts = corner + "+oO" * (corner in "+oO.")
    xs = np.flatnonzero(among(cells[ys[[0, -1]]], posts).any(axis=0) | (bars > 1))
    return xs, np.union1d(ys, np.flatnonzero(among(cells[:, xs[:1]], posts))), posts


def _pitch(offsets: Offsets) -> int:
    return int(np.gcd.reduce(np.diff(offsets)))


def read_lines(grid: CharacterGrid) -> ParsedMaze | None:
    """The maze, or None if the lines are on no lattice, and so take up cells of their own."""
    cells, lines = grid.cells, _having(grid, *_UPRIGHT, *_LEVEL)
    level, upright = (among(cells, _having(grid, *arms)) for arms in (_LEVEL, _UPRIGHT))
    is_underscored = _having(grid, *_LEVEL) == "_"
    xs, ys, posts = _lattice(grid, level, upright)
    dx, dy = _pitch(xs), _pitch(ys)
    if not (dx and dy) or (len(xs) == len(ys) == 2 and dy > 2):  # the last is only a frame
        return None
    xs, ys = np.arange(xs[0], xs[-1] + 1, dx), np.arange(ys[0], ys[-1] + 1, dy)
    if min(dx, dy + is_underscored) == 1:
        if lines.isascii() or among(cells[np.ix_(ys, xs)], lines).mean() < 0.6:
            return None
    check_size(grid.source.name, len(xs) - 1, len(ys) - 1)

    for row in np.flatnonzero(upright.any(axis=1))[[0, -1]].tolist():
        if not ys[0] <= row <= ys[-1]:
            raise grid.fault(row, 0, "the maze must start and end with a row of posts or walls")
    stray = upright.copy()
    stray[:, xs] = False
    if solid := "".join(grid.symbols & set(SOLID) - set(posts)):
        stray |= among(cells, solid)
    grid.refuse(stray, f"{{}} does not belong here; walls are lines, {dx} columns apart")

    if dx == 1:
        across = among(cells, _having(grid, EAST))[ys][:, xs[:-1]]
        across &= among(cells, _having(grid, WEST))[ys][:, xs[1:]]
    else:
        across, broken = _between(level[ys], among(cells[ys], " "), xs)
        for row, column in np.argwhere(broken)[:1].tolist():
            cause = "a wall between two posts is drawn whole, or not at all"
            raise grid.fault(ys[row], xs[column] + 1, cause)
    if is_underscored:
        down = upright[ys[1:]][:, xs]
    elif dy == 1:
        down = among(cells, _having(grid, SOUTH))[ys[:-1]][:, xs]
        down &= among(cells, _having(grid, NORTH))[ys[1:]][:, xs]
    else:
        down = upright[ys[:-1] + dy // 2][:, xs]

    def cells_of(places: Places) -> Places:
        rows, columns = np.divmod(places, cells.shape[1])
        rows = np.clip((rows - ys[0] - is_underscored) // dy, 0, len(ys) - 2)
        return np.asarray(rows * (len(xs) - 1) + np.clip((columns - xs[0]) // dx, 0, len(xs) - 2))

    found = find_marks(grid, lines + posts + " .+", cells_of)
    if len(found.get("S", ())) > 1:
        row, column = np.argwhere(among(cells, "Ss"))[-1].tolist()
        raise grid.fault(row, column, "this is a second start; keep one")
    if len(found) > _MOST_MARKS:
        found = {symbol: found[symbol] for symbol in "SG" if symbol in found}
    start, goal = (mark(found, symbols) for symbols in choose_marks(found))
    is_ours = grid.is_verbatim and (dx, dy) == (4, 2) and grid.symbols <= set("oO+.-| SGsg")
    maze, ends = maze_of_lines(across, down, start, goal, contest=is_ours)
    said = f"lines, {dx} by {dy} characters to a cell"
    return ParsedMaze(maze, "micromouse" if is_ours else "lines", said, ends)


def _between(level: Mask, blank: Mask, xs: Offsets) -> tuple[Mask, Mask]:
    """Where a line joins one post to the next, and where it is drawn only in part."""
    shape = len(level), len(xs) - 1, -1
    level, blank = (each[:, xs[0] : xs[-1]].reshape(shape)[:, :, 1:] for each in (level, blank))
    walls = np.logical_or.reduce(np.moveaxis(level, 2, 0))
    lopsided = np.logical_or.reduce(np.moveaxis(level & blank[:, :, ::-1], 2, 0))
    return walls, lopsided
