"""A maze is a grid of cells with four wall bits each, whether its walls are thin or blocks."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gplang.machine.compiler import compiled
from gplang.machine.scene import EAST, NORTH, SOUTH, WEST, Ink, Scene, Shape, Tiles, Walls

Mask: TypeAlias = NDArray[np.bool_]
Sides: TypeAlias = NDArray[np.uint8]
Counts: TypeAlias = NDArray[np.int32]
Cell: TypeAlias = tuple[int, int]
"""Column and row, from 0 at the top left."""

UNREACHED = -1


@dataclass(frozen=True, eq=False)
class Maze:
    """Arrays are indexed by row, then column."""

    walls: Sides
    goals: Mask
    start: Cell | None
    blocks: Mask | None = None
    """The solid cells of a block maze; None if its walls are thin."""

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

    def only(self, *cells: Cell) -> Mask:
        """A mask of this maze's size."""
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


def middle(width: int, height: int) -> Mask:
    """The one, two or four cells where a contest puts the goal."""
    mask = np.zeros((height, width), bool)
    mask[(height - 1) // 2 : height // 2 + 1, (width - 1) // 2 : width // 2 + 1] = True
    return mask


def stride(width: int, heading: int) -> int:
    """How far along the flattened grid the next cell is."""
    return (-width, 1, width, -1)[heading]


def distances(walls: Sides, targets: Mask) -> Counts:
    """The moves from each cell to the nearest target, or UNREACHED."""
    moves = np.where(targets, np.int32(0), np.int32(UNREACHED))
    _flood(walls.ravel(), walls.shape[1], moves.ravel(), np.empty(walls.size, np.int32))
    return moves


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
