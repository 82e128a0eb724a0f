"""Overlays: a program's arrays, laid row by row over the cells of a grid scene."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gplang.contract.scene import Scene
from gplang.jit.arrays import Floats
from gplang.language.printer import show_number

_SHADES = "▁▂▃▄▅▆▇█"


class Overlay(NamedTuple):
    """An array that has a number for each cell of a scene. A cell with 0 is left blank."""

    name: str
    numbers: Floats
    """By row and column."""

    def labels(self, width: int) -> tuple[dict[float, str], str]:
        """The text of each number but 0, and a legend. If any is too wide, all are shades."""
        distinct = np.unique(self.numbers[np.isfinite(self.numbers) & (self.numbers != 0)])
        if not len(distinct):
            return {}, f"{self.name}: 0 is blank"
        numbers, low, high = distinct.tolist(), distinct[0], distinct[-1]
        if all(len(show_number(number)) <= width for number in numbers):
            return {n: show_number(n).center(width) for n in numbers}, f"{self.name}: 0 is blank"
        shares = (distinct / 2 - low / 2) / (high / 2 - low / 2 or 1)  # halves cannot overflow
        shades = [_SHADES[round(share * (len(_SHADES) - 1))] * max(1, width) for share in shares]
        legend = f"{self.name}: {_SHADES[0]} {low:.4g} to {_SHADES[-1]} {high:.4g}; 0 is blank"
        return dict(zip(numbers, shades, strict=True)), legend


def overlays(scene: Scene, arrays: Mapping[str, Floats]) -> dict[str, Overlay]:
    """Those of the arrays that are as long as the scene has cells."""
    return {
        name: Overlay(name, numbers.reshape(scene.height, scene.width))
        for name, numbers in arrays.items()
        if scene.is_grid and len(numbers) == scene.width * scene.height
    }
