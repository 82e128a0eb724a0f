"""The maze data structure, with conversions between kinds of wall, and shortest paths."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gplang.contract.scene import EAST, NORTH, SOUTH, WEST, Ink, Scene, Shape, Tiles, Walls
from gplang.jit.kernel import compiled

Mask: TypeAlias = NDArray[np.bool_]
Sides: TypeAlias = NDArray[np.uint8]
Counts: TypeAlias = NDArray[np.int32]
Cell: TypeAlias = tuple[int, int]
"""Column and row, from 0 at the top left."""

UNREACHED = -1


@dataclass(frozen=True, eq=False)
class Maze:
    """A grid of cells with four wall bits each, a start and goals; indexed by row, then column."""

    walls: Sides
    goals: Mask
    start: Cell | None
    blocks: Mask | None = None
    """The solid cells of a block maze; None if its walls are thin."""

    @classmethod
    def of_blocks(cls, blocks: Mask, goals: Mask | None = None, start: Cell | None = None) -> Self:
        """A maze whose walls are these solid cells; by default, with no goal or start."""
        goals = np.zeros_like(blocks) if goals is None else goals
        return cls(sides_of_blocks(blocks), goals, start, blocks)

    @property
    def width(self) -> int:
        return int(self.walls.shape[1])

    @property
    def height(self) -> int:
        return int(self.walls.shape[0])

    @property
    def open_cells(self) -> int:
        return self.walls.size if self.blocks is None else int((~self.blocks).sum())

    @cached_property
    def distances(self) -> Counts:
        """The moves from each cell to the nearest goal, or UNREACHED."""
        return distances(self.walls, self.goals)

    @property
    def moves(self) -> int | None:
        """The fewest moves from the start to a goal, if there is a way."""
        moves = int(self.distances[self.start[::-1]]) if self.start else UNREACHED
        return None if moves == UNREACHED else moves

    def shortest_path(self, most: int | None = None) -> list[Cell]:
        """From the start to a goal, or its first so many cells; empty if there is no way."""
        if self.start is None or self.moves is None:
            return []
        path = [self.start[1] * self.width + self.start[0]]
        for heading in islice(shortest_way(self.walls, self.distances, path[0]), most and most - 1):
            path.append(path[-1] + stride(self.width, heading))
        return [(cell % self.width, cell // self.width) for cell in path]

    def only(self, *cells: Cell) -> Mask:
        """A mask of this maze's size that is true only at these cells."""
        mask = np.zeros(self.walls.shape, bool)
        for column, row in cells:
            mask[row, column] = True
        return mask

    def scene(self) -> Scene:
        walls = Walls(self.walls) if self.blocks is None else Tiles(self.blocks, Ink.WALL)
        shapes: list[Shape] = [walls, Tiles(self.goals, Ink.GOAL)]
        if self.start:
            shapes.append(Tiles(self.only(self.start), Ink.START))
        return Scene(self.width, self.height, shapes)


def sides(across: Mask, down: Mask) -> Sides:
    """Wall bits from the walls between rows (h + 1 by w) and between columns (h by w + 1).

    The outside is a wall, whatever these say.
    """
    across, down = across.astype(np.uint8), down.astype(np.uint8)
    across[0] = across[-1] = down[:, 0] = down[:, -1] = 1
    bits = across[:-1] << NORTH | down[:, 1:] << EAST | across[1:] << SOUTH | down[:, :-1] << WEST
    return np.ascontiguousarray(bits, np.uint8)


def sides_of_blocks(blocks: Mask) -> Sides:
    padded = np.ones((blocks.shape[0] + 2, blocks.shape[1] + 2), bool)
    padded[1:-1, 1:-1] = blocks
    return sides(padded[:-1, 1:-1] | padded[1:, 1:-1], padded[1:-1, :-1] | padded[1:-1, 1:])


def edges(walls: Sides) -> tuple[Mask, Mask]:
    """The inverse of `sides`."""
    across = np.vstack([walls >> NORTH, walls[-1:] >> SOUTH]) & 1
    down = np.hstack([walls >> WEST, walls[:, -1:] >> EAST]) & 1
    return across == 1, down == 1


def by_contest_rule(walls: Sides) -> Maze:
    """The start in the south-west, and the goal in the middle one, two or four cells."""
    height, width = walls.shape
    goals = np.zeros(walls.shape, bool)
    goals[(height - 1) // 2 : height // 2 + 1, (width - 1) // 2 : width // 2 + 1] = True
    return Maze(walls, goals, (0, height - 1))


def as_blocks(maze: Maze) -> Maze:
    """A thin-walled maze of n cells a side, as 2n + 1 blocks a side."""
    blocks = np.ones((2 * maze.height + 1, 2 * maze.width + 1), bool)
    blocks[1::2, 1::2] = False
    blocks[:-1:2, 1::2] = maze.walls >> NORTH & 1
    blocks[1::2, :-1:2] = maze.walls >> WEST & 1
    goals = np.zeros(blocks.shape, bool)
    goals[1::2, 1::2] = maze.goals
    start = (2 * maze.start[0] + 1, 2 * maze.start[1] + 1) if maze.start else None
    return Maze.of_blocks(blocks, goals, start)


def as_thin(maze: Maze) -> Maze:
    """The inverse of `as_blocks` where there is one. Otherwise each block becomes a closed cell."""
    assert maze.blocks is not None
    if maze.width % 2 and maze.height % 2 and min(maze.width, maze.height) > 1:
        walls = sides(maze.blocks[::2, 1::2], maze.blocks[1::2, ::2])
        start = (maze.start[0] // 2, maze.start[1] // 2) if maze.start else None
        thin = Maze(walls, maze.goals[1::2, 1::2].copy(), start)
        again = as_blocks(thin)
        same_ends = again.start == maze.start and np.array_equal(again.goals, maze.goals)
        if same_ends and np.array_equal(again.walls, maze.walls):
            return thin
    return Maze(maze.walls, maze.goals, maze.start)


def regions(mask: Mask) -> Counts:
    """A number from 1 for each group of cells that share sides, and 0 outside the mask."""
    from scipy import ndimage  # slow to import, and most mazes do without

    labels: Counts = ndimage.label(mask)[0]
    return labels


def one_hot(size: int, index: int, dtype: type) -> NDArray[Any]:
    """A read-only array of zeros with a 1 at the index. All of one size share their memory."""
    return _one_amid_zeros(size, dtype)[size - index :][:size]


@lru_cache(maxsize=4)
def _one_amid_zeros(size: int, dtype: type) -> NDArray[Any]:
    array: NDArray[Any] = np.zeros(2 * size, dtype)
    array[size] = 1
    array.flags.writeable = False
    return array


def stride(width: int, heading: int) -> int:
    """How far along the flattened grid the next cell is."""
    return (-width, 1, width, -1)[heading]


def distances(walls: Sides, targets: Mask) -> Counts:
    """The moves from each cell to the nearest target, or UNREACHED."""
    moves = np.where(targets, np.int32(0), np.int32(UNREACHED))
    _flood(walls.ravel(), walls.shape[1], moves.ravel(), np.empty(walls.size, np.int32))
    return moves


def shortest_way(walls: Sides, moves: Counts, cell: int) -> Iterator[int]:
    """The headings that lead from a cell to where its `distances` are counted from."""
    width, sides, away = walls.shape[1], walls.ravel().data, moves.ravel().data
    while away[cell] > 0:
        ways = (side for side in range(4) if not sides[cell] >> side & 1)
        heading = next(side for side in ways if away[cell + stride(width, side)] < away[cell])
        yield heading
        cell += stride(width, heading)


@compiled
def _flood(walls: Sides, width: int, moves: Counts, queue: Counts) -> None:
    head = tail = 0
    for cell in range(len(moves)):
        if moves[cell] == 0:
            queue[tail], tail = cell, tail + 1
    while head < tail:
        cell, head = queue[head], head + 1
        for heading in range(4):
            beyond = cell + stride(width, heading)
            if not walls[cell] >> heading & 1 and moves[beyond] == UNREACHED:
                moves[beyond] = moves[cell] + 1
                queue[tail], tail = beyond, tail + 1
