"""A scene in terminal cells."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from rich.text import Text

from gplang.machine.scene import EAST, NORTH, SOUTH, WEST, Ink, Pose, Scene, Tiles, Walls

_JOINTS = np.array(list(" ╵╶└╷│┌├╴┘─┴┐┤┬┼"))
"""By which of north, east, south and west have a wall, as bits."""
_GLYPHS = {Ink.WALL: "██", Ink.START: "S", Ink.GOAL: "G", Ink.FOOD: "●"}
_ARROWS = "▲▶▼◀"


class _Scale(NamedTuple):
    """The characters that a cell takes, and whether lines lie between cells."""

    across: int
    down: int
    lines: bool


def fits(scene: Scene, columns: int, rows: int) -> bool:
    """Whether all of a scene can be shown in so many characters."""
    across, down, lines = _scale(scene, columns)
    return scene.width * across + lines <= columns and scene.height * down + lines <= rows


def picture(scene: Scene, path: Sequence[Pose], columns: int, rows: int) -> Text:
    """A scene with a path through it; if it is too large, the part around the path's end."""
    canvas = _Canvas(scene, path[-1] if path else Pose(0, 0, 0), columns, rows)
    canvas.trace(path)
    for shape in scene.shapes:
        canvas.draw(shape)
    if path:
        canvas.mark(path[-1].x, path[-1].y, _ARROWS[round(path[-1].heading) % 4], "ink.agent")
    return canvas.text()


def _scale(scene: Scene, columns: int) -> _Scale:
    if not any(isinstance(shape, Walls) for shape in scene.shapes):
        return _Scale(2 if 2 * scene.width <= columns or scene.width > columns else 1, 1, False)
    return _Scale(4 if 4 * scene.width < columns else 2, 2, True)


class _Canvas:
    def __init__(self, scene: Scene, focus: Pose, columns: int, rows: int) -> None:
        self._scale = across, down, lines = _scale(scene, columns)
        width = max(1, min(scene.width, (columns - lines) // across))
        height = max(1, min(scene.height, (rows - lines) // down))
        self._left = max(0, min(int(focus.x) - width // 2, scene.width - width))
        self._top = max(0, min(int(focus.y) - height // 2, scene.height - height))
        self._window = np.s_[self._top : self._top + height, self._left : self._left + width]
        self._glyphs = np.full((height * down + lines, width * across + lines), " ")
        self._styles = np.full(self._glyphs.shape, "", object)

    def draw(self, shape: Tiles | Walls) -> None:
        if isinstance(shape, Walls):
            self._walls(shape)
            return
        across, down, lines = self._scale
        for offset, glyph in enumerate(_GLYPHS[shape.ink][:across]):
            rows, columns = np.nonzero(shape.mask[self._window])
            places = rows * down + lines, columns * across + lines * across // 2 + offset
            self._glyphs[places], self._styles[places] = glyph, f"ink.{shape.ink}"

    def trace(self, path: Sequence[Pose]) -> None:
        moves = {(a.x, a.y, b.x, b.y) for a, b in pairwise(path)}
        for x, y, next_x, next_y in moves:
            self.mark(x, y, "•", "ink.path")
            if self._scale.lines and abs(next_x - x) + abs(next_y - y) == 1:
                self.mark((x + next_x) / 2, (y + next_y) / 2, "·", "ink.path")

    def mark(self, x: float, y: float, glyph: str, style: str) -> None:
        across, down, lines = self._scale
        if not lines:
            x, y = x // 1, y // 1
        row, column = int((y - self._top) * down // 1), int((x - self._left) * across // 1)
        if 0 <= row < self._glyphs.shape[0] and 0 <= column < self._glyphs.shape[1]:
            self._glyphs[row, column], self._styles[row, column] = glyph, style

    def text(self) -> Text:
        lines = []
        for glyphs, styles in zip(self._glyphs.tolist(), self._styles.tolist(), strict=True):
            runs = groupby(zip(glyphs, styles, strict=True), key=lambda cell: cell[1])
            lines.append(Text.assemble(*(("".join(g for g, _ in run), s) for s, run in runs)))
        return Text("\n", no_wrap=True, overflow="crop").join(lines)

    def _walls(self, walls: Walls) -> None:
        sides, step = walls.sides[self._window], self._scale.across
        across = np.pad(np.vstack([sides >> NORTH, sides[-1:] >> SOUTH]) & 1, ((0, 0), (1, 1)))
        down = np.pad(np.hstack([sides >> WEST, sides[:, -1:] >> EAST]) & 1, ((1, 1), (0, 0)))
        bits = np.zeros(self._glyphs.shape, np.uint8)
        bits[::2] = np.repeat(across[:, 1:], step, axis=1)[:, : bits.shape[1]] * (
            1 << EAST | 1 << WEST
        )
        bits[1::2, ::step] = down[1:-1] * (1 << NORTH | 1 << SOUTH)
        bits[::2, ::step] = (
            down[:-1] << NORTH | across[:, 1:] << EAST | down[1:] << SOUTH | across[:, :-1] << WEST
        )
        self._glyphs[bits > 0], self._styles[bits > 0] = _JOINTS[bits[bits > 0]], "ink.wall"
