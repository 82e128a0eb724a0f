"""Scene descriptions: how a world looks, in shapes that know nothing of terminals or pages.

Coordinates are in cells, from the top left corner: the middle of the first cell is (0.5, 0.5).
"""

import math
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

NORTH, EAST, SOUTH, WEST = range(4)
"""Headings, clockwise. In `Walls`, a side's bit is `1 << heading`."""


class Ink(StrEnum):
    """The role of a shape, from which the display chooses its colour and glyph."""

    WALL = auto()
    START = auto()
    GOAL = auto()
    FOOD = auto()
    BODY = auto()


class Tiles(NamedTuple):
    """Filled grid cells: those where `mask[row, column]` is true."""

    mask: NDArray[np.bool_]
    ink: Ink


class Walls(NamedTuple):
    """Thin walls around cells."""

    sides: NDArray[np.uint8]


class Discs(NamedTuple):
    """Filled circles of one radius."""

    centres: NDArray[np.float64]
    """A row of x and y for each."""
    radius: float
    ink: Ink


class Lines(NamedTuple):
    """Line segments."""

    ends: NDArray[np.float64]
    """By line, end, and x or y."""
    ink: Ink


Shape: TypeAlias = Tiles | Walls | Discs | Lines


class Pose(NamedTuple):
    """The agent's position and heading, which is in quarter turns, clockwise from north."""

    x: float
    y: float
    heading: float

    @classmethod
    def in_cell(cls, column: int, row: int, heading: float = NORTH) -> "Pose":
        return cls(column + 0.5, row + 0.5, heading)


class Scene(NamedTuple):
    """A picture as shapes, back to front: tiles and walls on a grid, or else discs and lines."""

    width: int
    height: int
    shapes: Sequence[Shape]

    @property
    def is_grid(self) -> bool:
        return any(isinstance(shape, Tiles | Walls) for shape in self.shapes)

    @property
    def unit(self) -> float:
        """About how large the agent is drawn."""
        return 1 if self.is_grid else max(self.width, self.height) / 24

    def is_jump(self, before: Pose, after: Pose) -> bool:
        """As round the edge of a world that wraps. It is not drawn."""
        return math.dist(before[:2], after[:2]) > (1.5 if self.is_grid else 12 * self.unit)
