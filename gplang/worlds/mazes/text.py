"""The two formats that draw a maze in text: blocks, and micromouse posts and walls.

A title above the drawing, or notes below it, are passed over.
"""

import re

import numpy as np

from gplang.language.limits import GRID_SIDE
from gplang.worlds.drawing import Drawing, among
from gplang.worlds.mazes.grid import Maze, by_contest_rule, sides, sides_of_blocks

_POST_ROW = re.compile(r"\s*[oO+.](?:(?:---|   )[oO+.])*---[oO+.](?:(?:---|   )[oO+.])*")
_BLOCK_ROW = re.compile(r"[#.+SGEsge \t]+")

_LOOKS_LIKE_POSTS = re.compile(r"\s*(?:[oO+.][- oO+.]{3}[oO+.].*|\|.*)")
_LOOKS_LIKE_BLOCKS = re.compile(r"\s*\S*##\S*|\s*#.*#")


def blocks_in(drawing: Drawing) -> Drawing | None:
    """The part of a file that is a block maze, if any is."""
    if not drawing.matching(_BLOCK_ROW):
        return None
    return drawing.rows(*drawing.extent(_BLOCK_ROW, _LOOKS_LIKE_BLOCKS))


def micromouse_in(drawing: Drawing) -> Drawing | None:
    if not drawing.matching(_POST_ROW):
        return None
    return drawing.rows(*drawing.extent(_POST_ROW, _LOOKS_LIKE_POSTS))


def read_blocks(drawing: Drawing) -> Maze:
    """`#` is a wall; a space, `.` or `+` is open; `S` is the start; `G` or `E` is a goal."""
    if "" in drawing.lines:
        cause = "a blank line splits the maze; write a row of open cells with dots"
        raise drawing.fault(drawing.lines.index(""), 0, cause)
    cells = drawing.characters(GRID_SIDE, GRID_SIDE)
    drawing.refuse(~among(cells, "#.+SGE "), "{} is not part of a block maze; use # . S G or space")
    blocks = cells == "#"
    start = drawing.single(cells == "S", "start")
    return Maze(sides_of_blocks(blocks), among(cells, "GE"), start, blocks)


def read_micromouse(drawing: Drawing) -> Maze:
    """Posts `o` or `+`, walls `---` and `|`, `S` and `G` in cells or else the contest's rule."""
    text = drawing.characters(4 * GRID_SIDE + 1, 2 * GRID_SIDE + 1)
    rows, columns = text.shape
    if rows % 2 == 0 or rows < 3:
        raise drawing.fault(rows - 1, 0, "the maze must start and end with a row of posts")
    if columns % 4 != 1:
        row = max(range(rows), key=lambda row: len(drawing.lines[row]))
        raise drawing.fault(row, columns - 1, "this line is too long: posts are 4 columns apart")

    right = among(text, " SG")
    right[::2] = among(text[::2], " -")
    right[1::2, ::4] = among(text[1::2, ::4], " |")
    right[::2, ::4] = among(text[::2, ::4], "O+.")
    drawing.refuse(~right, "{} does not belong here; posts are 4 columns and 2 lines apart")
    across = text[::2, 2::4] == "-"
    broken = np.zeros(text.shape, bool)
    for offset in (1, 3):
        broken[::2, offset::4] = (text[::2, offset::4] == "-") != across
    drawing.refuse(broken, "a wall between two posts is --- or three spaces")

    walls = sides(across, text[1::2, ::4] == "|")
    height, width = walls.shape
    start = drawing.single(text == "S", "start")
    goals = (text[1::2, :-1] == "G").reshape(height, width, 4).any(axis=2)
    rule = by_contest_rule(walls)
    cell = (start[0] // 4, start[1] // 2) if start else rule.start
    return Maze(walls, goals if goals.any() else rule.goals, cell)


def write_blocks(maze: Maze) -> str:
    """A maze that has blocks, as text."""
    assert maze.blocks is not None
    cells = np.where(maze.blocks, "#", np.where(maze.goals, "G", "."))
    if maze.start:
        cells[maze.start[::-1]] = "S"
    return "".join("".join(row) + "\n" for row in cells)


def write_micromouse(maze: Maze) -> str:
    """A maze with thin walls, as text."""
    marks = np.where(maze.goals, " G ", "   ")
    if maze.start:
        marks[maze.start[::-1]] = " S "
    lines = []
    for walls, row in zip(maze.walls, marks, strict=True):
        lines.append("".join(np.where(walls & 1, "o---", "o   ")) + "o")
        lines.append("".join(np.char.add(np.where(walls & 8, "|", " "), row)) + "|")
    return "\n".join([*lines, "o---" * maze.width + "o", ""])
