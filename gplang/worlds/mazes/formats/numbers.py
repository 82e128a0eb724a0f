"""Reads and writes the numeric maze formats: micromouse binary, mms, and NetLogo patches."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gplang.contract.scene import EAST, NORTH, SOUTH, WEST
from gplang.support.errors import GplangError
from gplang.support.limits import GRID_SIDE
from gplang.worlds.mazes.grid import Maze, Sides, by_contest_rule, edges, sides
from gplang.worlds.text_grids.drawing import Drawing

BINARY_SIDE = 16
MMS_ROW = re.compile(r"\s*[0-9]{1,9}[ \t,;]+[0-9]{1,9}(?:[ \t,;]+[01]){4}")
PATCH_ROW = re.compile(r"(?:[\s\[\],;]*+-?[0-9]{1,9}(?:\.[0-9]*)?(?![0-9.-])){3,}+[\s\[\],;]*")

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]*)?")
_LARGE = re.compile(r"(?<![0-9.])[1-9][0-9]")
_PAIR, _TRIPLE = (re.compile(rf"\s*[0-9]+(?:[ \t,;]+[0-9.]+){{{more}}}") for more in (1, 2))
_BLUE, _GREEN, _RED = 105, 55, 15
_COLOURED = re.compile(rf"[0-9]\W+[0-9]+\W+(?:{_BLUE}|{_GREEN}|{_RED})\b")


def is_binary(data: bytes) -> bool:
    return len(data) == BINARY_SIDE**2 and max(data) < 16


def read_binary(path: Path, data: bytes) -> Maze:
    """A byte a cell, at 16x + y from the south-west, with the same wall bits as ours."""
    walls = np.frombuffer(data, np.uint8).reshape(BINARY_SIDE, BINARY_SIDE).T[::-1]
    return _agreed(str(path), walls)


def write_binary(maze: Maze) -> bytes:
    return maze.walls[::-1].T.tobytes()


def is_mms(drawing: Drawing) -> bool:
    """Whether it is an mms file: unlike rows of six digits, its lines each name a new cell."""
    rows = drawing.matching(MMS_ROW)
    cells = {tuple(_NUMBER.findall(drawing.lines[row])[:2]) for row in rows[:1000]}
    is_grid = len(cells) < 0.75 * len(rows[:1000]) or all("0" not in cell[:1] for cell in cells)
    return not is_grid and 2 * len(rows) > len(drawing.matching(PATCH_ROW))


def is_netlogo(drawing: Drawing) -> bool:
    """Whether it lists patches. Other lists of numbers that are no grid are refused."""
    lines = [drawing.lines[row] for row in drawing.matching(PATCH_ROW)]
    large = [line for line in lines if _LARGE.search(line)]
    if not large or (len(large) == 1 and not _COLOURED.search(large[0])):
        return False
    name, pairs = drawing.source.name, drawing.matching(_PAIR)
    if len(pairs) > 1 and len(drawing.matching(_TRIPLE)) == len(lines):
        raise GplangError(f"{name}: this is no maze: it lists a graph's nodes, then its edges")
    colours = (float(each) for line in lines for each in _NUMBER.findall(line)[2::3])
    if not any(colour in (_BLUE, _GREEN, _RED) for colour in colours):
        raise GplangError(
            f"{name}: this is no maze: its numbers are no grid of digits, and as NetLogo patches "
            f"none is a wall ({_BLUE}), a start ({_GREEN}) or a goal ({_RED})"
        )
    return True


def read_mms(drawing: Drawing) -> Maze:
    """Lines of `x y N E S W`, from the south-west."""
    drawing = _body(drawing, MMS_ROW, "expected x y N E S W, with 0 or 1 for each wall")
    table = np.array(_NUMBER.findall(" ".join(drawing.lines)), np.int64).reshape(-1, 6)
    walls = _placed(drawing, table[:, 0], table[:, 1], table[:, 2:] @ [1, 2, 4, 8], missing=None)
    return _agreed(drawing.source.name, walls.astype(np.uint8))


def write_mms(maze: Maze) -> str:
    return "".join(
        f"{x} {y} {' '.join(str(bits >> side & 1) for side in range(4))}\n"
        for x, column in enumerate(maze.walls[::-1].T.tolist())
        for y, bits in enumerate(column)
    )


def read_netlogo(drawing: Drawing) -> Maze:
    """Triples of `pxcor pycor pcolor`, y upwards: blue walls, a green start and red goals."""
    drawing = _body(drawing, PATCH_ROW, "expected pxcor pycor pcolor")
    for row, line in enumerate(drawing.lines):
        if len(_NUMBER.findall(line)) % 3:
            raise drawing.fault(row, 0, "expected pxcor pycor pcolor, or x y N E S W")
    table = np.array(_NUMBER.findall(" ".join(drawing.lines)), float).reshape(-1, 3)
    xs, ys = (axis.astype(np.int64) - int(axis.min()) for axis in table.T[:2])
    colours = _placed(drawing, xs, ys, table[:, 2], missing=0)
    starts = np.argwhere(colours == _GREEN).tolist()
    if len(starts) > 1:
        raise GplangError(f"{drawing.source.name}: {len(starts)} patches are green; keep one start")
    start = (starts[0][1], starts[0][0]) if starts else None
    return Maze.of_blocks(colours == _BLUE, colours == _RED, start)


def write_netlogo(maze: Maze) -> str:
    assert maze.blocks is not None
    colours = np.where(maze.blocks, _BLUE, np.where(maze.goals, _RED, 0))
    if maze.start:
        colours[maze.start[::-1]] = _GREEN
    return "".join(
        f"{x - maze.width // 2} {maze.height // 2 - y} {colour}\n"
        for y, row in enumerate(colours.tolist())
        for x, colour in enumerate(row)
    )


def _body(drawing: Drawing, pattern: re.Pattern[str], cause: str) -> Drawing:
    """The lines of numbers, which must all be of the pattern or blank."""
    body = drawing.rows(*drawing.extent(pattern, re.compile(r"\s*-?[0-9]+\W+[0-9].*")))
    for row, line in enumerate(body.lines):
        if line and not pattern.fullmatch(line):
            raise body.fault(row, 0, cause)
    return body


def _placed(
    drawing: Drawing,
    xs: NDArray[np.int64],
    ys: NDArray[np.int64],
    values: NDArray[np.float64],
    missing: float | None,
) -> NDArray[np.float64]:
    """A grid of values, from coordinates that count upwards."""
    name, width, height = drawing.source.name, int(xs.max()) + 1, int(ys.max()) + 1
    if max(width, height) > GRID_SIDE:
        raise GplangError(
            f"{name}: {width:,} by {height:,} is over the limit of {GRID_SIDE:,} a side"
        )
    grid = np.full((height, width), np.nan if missing is None else missing, float)
    grid[ys, xs] = values
    for wrong in np.flatnonzero(grid[ys, xs] != values)[:1]:
        raise GplangError(f"{name}: entry {wrong + 1} is given again later, with another value")
    for y, x in np.argwhere(np.isnan(grid))[:1]:
        raise GplangError(f"{name}: the cell {x} {y} is missing")
    return grid[::-1]


def _agreed(name: str, walls: Sides) -> Maze:
    """The maze with these walls. Each is stated by the cells on both sides, which must agree."""
    whole = sides(*edges(walls))
    differences = whole ^ walls
    for side, border in ((NORTH, 0), (SOUTH, -1), (WEST, np.s_[:, 0]), (EAST, np.s_[:, -1])):
        differences[border] &= 15 ^ 1 << side
    for row, x in np.argwhere(differences)[:1]:
        cell = f"{x} {len(walls) - 1 - row}"
        raise GplangError(f"{name}: the cell {cell} and its neighbour disagree about their wall")
    return by_contest_rule(whole)
