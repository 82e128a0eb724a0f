"""Writes a maze as text: blocks, or micromouse posts and walls."""

import numpy as np

from gplang.worlds.mazes.grid import Maze


def micromouse_bytes(side: int) -> int:
    """The length of a square maze as `write_micromouse` gives it."""
    return (4 * side + 2) * (2 * side + 1)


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
