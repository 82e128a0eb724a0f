"""How a world looks, in shapes that know nothing of terminals or pages.

Coordinates are in cells, from the top left corner: the middle of the first cell is (0.5, 0.5).
"""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

NORTH, EAST, SOUTH, WEST = range(4)
"""Headings, clockwise. In `Walls`, a side's bit is `1 << heading`."""


class Ink(StrEnum):
    """What a shape stands for. The display chooses its colour and glyph."""

    WALL = auto()
    START = auto()
    GOAL = auto()
    FOOD = auto()


class Tiles(NamedTuple):
    """The cells where `mask[row, column]` is true."""

    mask: NDArray[np.bool_]
    ink: Ink


class Walls(NamedTuple):
    """Thin walls around cells."""

    sides: NDArray[np.uint8]


Shape: TypeAlias = Tiles | Walls


class Scene(NamedTuple):
    """Shapes, from the back to the front."""

    width: int
    height: int
    shapes: Sequence[Shape]


class Pose(NamedTuple):
    """Where the agent is. Its heading is in quarter turns, clockwise from north."""

    x: float
    y: float
    heading: float
