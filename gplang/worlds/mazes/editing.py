"""Edits of a maze's walls, start and goals, with undo: the model behind the maze editor."""

from dataclasses import replace

import numpy as np

from gplang.contract.scene import NORTH, WEST
from gplang.worlds.mazes.grid import Cell, Maze, edges, sides, sides_of_blocks

_BYTES_OF_UNDO = 2**28


class EditableMaze:
    """A maze that can be edited, with its history for undo and redo.

    Edits are at *spots*: the cells of a block maze; or the cells, walls and posts of a thin one.

    There, the cell in column c and row r is the spot (2c + 1, 2r + 1).
    """

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self._past: list[Maze] = []
        self._future: list[Maze] = []

    @property
    def spots(self) -> tuple[int, int]:
        """How many spots there are, across and down."""
        maze = self.maze
        if maze.blocks is None:
            return 2 * maze.width + 1, 2 * maze.height + 1
        return maze.width, maze.height

    def cell_at(self, spot: Cell) -> Cell | None:
        x, y = spot
        if self.maze.blocks is not None:
            return spot
        return (x // 2, y // 2) if x % 2 and y % 2 else None

    def is_wall(self, spot: Cell) -> bool | None:
        """None where no wall can be built or removed."""
        (x, y), (width, height) = spot, self.spots
        if self.maze.blocks is not None:
            is_end = spot == self.maze.start or self.maze.goals[y, x]
            return None if is_end else bool(self.maze.blocks[y, x])
        if x % 2 == y % 2 or not (0 < x < width - 1 and 0 < y < height - 1):
            return None
        return bool(self.maze.walls[y // 2, x // 2] & (1 << NORTH if x % 2 else 1 << WEST))

    def set_wall(self, spot: Cell, wall: bool, *, same_stroke: bool = False) -> None:
        """The walls of one stroke are undone together."""
        if self.is_wall(spot) in (None, wall):
            return
        x, y = spot
        if self.maze.blocks is None:
            across, down = edges(self.maze.walls)
            (across if x % 2 else down)[y // 2, x // 2] = wall
            self._become(replace(self.maze, walls=sides(across, down)), same_stroke)
        else:
            self._become(self._with_block(spot, wall), same_stroke)

    def set_start(self, cell: Cell) -> None:
        goals = self.maze.goals & ~self.maze.only(cell)
        self._become(replace(self._with_block(cell, False), start=cell, goals=goals))

    def toggle_goal(self, cell: Cell) -> None:
        if cell != self.maze.start:
            goals = self.maze.goals ^ self.maze.only(cell)
            self._become(replace(self._with_block(cell, False), goals=goals))

    def undo(self) -> bool:
        return self._shift(self._past, self._future)

    def redo(self) -> bool:
        return self._shift(self._future, self._past)

    def _shift(self, source: list[Maze], target: list[Maze]) -> bool:
        if not source:
            return False
        target.append(replace(self.maze))
        self.maze = source.pop()
        return True

    def _with_block(self, cell: Cell, solid: bool) -> Maze:
        if self.maze.blocks is None:
            return self.maze
        blocks = self.maze.blocks.copy()
        blocks[cell[::-1]] = solid
        return replace(self.maze, blocks=blocks, walls=sides_of_blocks(blocks))

    def _become(self, maze: Maze, same_stroke: bool = False) -> None:
        if not same_stroke:
            self._past.append(replace(self.maze))  # a copy without its cached distances
            del self._past[: -max(10, _BYTES_OF_UNDO // (3 * maze.walls.size))]
        self.maze, self._future = maze, []


def same_maze(first: Maze, second: Maze) -> bool:
    arrays = ((maze.walls, maze.goals, maze.blocks) for maze in (first, second))
    return first.start == second.start and all(map(np.array_equal, *arrays))


def solvability(maze: Maze) -> str:
    """Whether a maze can be solved, in a few words."""
    if maze.start is None or not maze.goals.any():
        return "no start" if maze.start is None else "no goal"
    return "not solvable" if maze.moves is None else f"solvable, shortest path {maze.moves:,}"
