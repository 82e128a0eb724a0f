"""Draws a grid scene, and an agent's path through it, in terminal characters."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from rich.text import Text

from gplang.contract.scene import EAST, NORTH, SOUTH, WEST, Ink, Pose, Scene, Tiles, Walls
from gplang.ui.graphics.braille import in_braille
from gplang.ui.graphics.overlay import Overlay
from gplang.ui.terminal import printable
from gplang.worlds.mazes.grid import edges

_JOINTS = np.array(list(" ╵╶└╷│┌├╴┘─┴┐┤┬┼"))
"""By which of north, east, south and west have a wall, as bits."""
_GLYPHS = {Ink.WALL: "██", Ink.START: "S", Ink.GOAL: "G", Ink.FOOD: "●", Ink.BODY: "○"}
_ARROWS = "▲▶▼◀"


class Scale(NamedTuple):
    """How many characters a grid cell takes, and whether lines lie between cells."""

    across: int
    down: int
    lines: bool

    @classmethod
    def of(cls, scene: Scene, columns: int) -> "Scale":
        """Cells are about square, unless narrow ones would let the whole scene fit."""
        if any(isinstance(shape, Walls) for shape in scene.shapes):
            return cls(2 if 2 * scene.width < columns <= 4 * scene.width else 4, 2, True)
        return cls(1 if scene.width <= columns < 2 * scene.width else 2, 1, False)


def fits(scene: Scene, columns: int, rows: int) -> bool:
    """Whether all of a scene can be shown in so many characters."""
    if not scene.is_grid:
        return True
    across, down, lines = Scale.of(scene, columns)
    return scene.width * across + lines <= columns and scene.height * down + lines <= rows


def picture(
    scene: Scene,
    path: Sequence[Pose],
    columns: int,
    rows: int,
    *,
    agent: bool = True,
    overlay: Overlay | None = None,
) -> Text:
    """A scene with a path through it; if it is too large, the part around the path's end."""
    if not scene.is_grid:
        return in_braille(scene, path, columns, rows)
    canvas = Canvas(scene, path[-1][:2] if path else (0, 0), columns, rows - bool(overlay))
    canvas.paint(path)
    legend = canvas.lay(overlay, path[-1] if path and agent else None) if overlay else ""
    if path and agent:
        canvas.mark(path[-1].x, path[-1].y, _ARROWS[round(path[-1].heading) % 4], "ink.agent")
    return canvas.text().append(f"\n{printable(legend)[:columns]}" if legend else "", "note")


class Canvas:
    """A buffer of styled characters that shows as much of a grid scene as fits around a point."""

    def __init__(self, scene: Scene, focus: tuple[float, float], columns: int, rows: int) -> None:
        self._scene = scene
        self.scale = across, down, lines = Scale.of(scene, columns)
        width = max(1, min(scene.width, (columns - lines) // across))
        height = max(1, min(scene.height, (rows - lines) // down))
        self.left = max(0, min(int(focus[0]) - width // 2, scene.width - width))
        self.top = max(0, min(int(focus[1]) - height // 2, scene.height - height))
        self._window = np.s_[self.top : self.top + height, self.left : self.left + width]
        self._glyphs = np.full((height * down + lines, width * across + lines), " ")
        self._styles = np.full(self._glyphs.shape, "", object)

    def place(self, x: float, y: float) -> tuple[int, int] | None:
        """The row and column of the character at a point, if that is in view."""
        across, down, lines = self.scale
        if not lines:
            x, y = x // 1, y // 1
        row, column = int((y - self.top) * down // 1), int((x - self.left) * across // 1)
        rows, columns = self._glyphs.shape
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None

    def paint(self, path: Sequence[Pose]) -> None:
        """Draw the scene, over a path."""
        for x, y, next_x, next_y in {(a.x, a.y, b.x, b.y) for a, b in pairwise(path)}:
            self.mark(x, y, "•", "ink.path")
            if self.scale.lines and abs(next_x - x) + abs(next_y - y) == 1:
                self.mark((x + next_x) / 2, (y + next_y) / 2, "·", "ink.path")
        for shape in self._scene.shapes:
            if isinstance(shape, Walls):
                self._walls(shape)
            elif isinstance(shape, Tiles):
                self._tiles(shape)

    def lay(self, overlay: Overlay, agent: Pose | None) -> str:
        """Write an array's numbers in the cells, but for walls and the agent's. Gives a legend."""
        across, down, lines = self.scale
        labels, legend = overlay.labels(across - 1)
        numbers = overlay.numbers[self._window]
        for y, x in np.argwhere(numbers != 0).tolist():
            row, column = y * down + lines, x * across + lines
            style = self._styles[row, x * across + lines * across // 2]
            is_agents = agent and (agent.x // 1, agent.y // 1) == (x + self.left, y + self.top)
            if not is_agents and (lines or style != f"ink.{Ink.WALL}"):
                label = labels.get(numbers[y, x], "?")  # which is for what is not finite
                cell = np.s_[row, column : column + len(label)]
                self._glyphs[cell] = list(label)
                self._styles[cell] = "ink.array" if style in ("", "ink.wall") else style
        return legend

    def mark(self, x: float, y: float, glyph: str | None, style: str) -> None:
        """With no glyph, only the style changes."""
        if place := self.place(x, y):
            self._glyphs[place], self._styles[place] = glyph or self._glyphs[place], style

    def text(self) -> Text:
        lines = []
        for glyphs, styles in zip(self._glyphs.tolist(), self._styles.tolist(), strict=True):
            runs = groupby(zip(glyphs, styles, strict=True), key=lambda cell: cell[1])
            lines.append(Text.assemble(*(("".join(g for g, _ in run), s) for s, run in runs)))
        return Text("\n", no_wrap=True, overflow="crop").join(lines)

    def _tiles(self, tiles: Tiles) -> None:
        across, down, lines = self.scale
        rows, columns = np.nonzero(tiles.mask[self._window])
        for offset, glyph in enumerate(_GLYPHS[tiles.ink][:across]):
            places = rows * down + lines, columns * across + lines * across // 2 + offset
            self._glyphs[places], self._styles[places] = glyph, f"ink.{tiles.ink}"

    def _walls(self, walls: Walls) -> None:
        step, (between_rows, between_columns) = self.scale.across, edges(walls.sides[self._window])
        across = np.pad(between_rows, ((0, 0), (1, 1))).astype(np.uint8)
        down = np.pad(between_columns, ((1, 1), (0, 0))).astype(np.uint8)
        bits = np.zeros(self._glyphs.shape, np.uint8)
        bits[::2, :-1] = np.repeat(between_rows, step, axis=1) * (1 << EAST | 1 << WEST)
        bits[1::2, ::step] = between_columns * (1 << NORTH | 1 << SOUTH)
        bits[::2, ::step] = (
            down[:-1] << NORTH | across[:, 1:] << EAST | down[1:] << SOUTH | across[:, :-1] << WEST
        )
        # A space between walls takes their style too, which makes far fewer runs to print.
        self._glyphs[bits > 0] = _JOINTS[bits[bits > 0]]
        self._styles[(bits > 0) | (self._glyphs == " ")] = "ink.wall"
