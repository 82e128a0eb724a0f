"""Draws a continuous scene in Braille characters, each two dots across and four down."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from rich.text import Text

from gplang.contract.scene import Discs, Ink, Lines, Pose, Scene

_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_MOST_COLUMNS = 100


def in_braille(scene: Scene, path: Sequence[Pose], columns: int, rows: int) -> Text:
    """All of the scene, as large as fits."""
    zoom = min(2 * min(columns, _MOST_COLUMNS) / scene.width, 4 * rows / scene.height)
    shape = (
        max(1, math.ceil(scene.height * zoom / 4 - 1e-9)),
        max(1, math.ceil(scene.width * zoom / 2 - 1e-9)),
    )
    dots, styles = np.zeros(shape, np.int64), np.full(shape, "", object)

    def put(points: ArrayLike, style: str) -> None:
        places = np.reshape(points, (-1, 2)) * zoom
        is_inside = ((places >= 0) & (places < (2 * shape[1], 4 * shape[0]))).all(axis=1)
        x, y = places[is_inside].astype(int).T
        np.bitwise_or.at(dots, (y // 4, x // 2), _BITS[y % 4, x % 2])
        styles[y // 4, x // 2] = style

    def line(start: ArrayLike, end: ArrayLike, style: str) -> None:
        length = np.nan_to_num(np.hypot(*np.subtract(end, start)) * zoom)
        put(np.linspace(start, end, 2 + int(min(length, 4 * _MOST_COLUMNS))), style)  # type: ignore[arg-type]

    for before, after in pairwise(path):
        if not scene.is_jump(before, after):
            line(before[:2], after[:2], "ink.path")
    for each in scene.shapes:
        if isinstance(each, Lines):
            for start, end in each.ends:
                line(start, end, f"ink.{each.ink}")
        elif isinstance(each, Discs):
            turns = np.linspace(0, math.tau, 8 + int(min(8 * each.radius * zoom, 1000)))
            rim = each.radius * np.column_stack([np.cos(turns), np.sin(turns)])
            rings = [1] if each.ink is Ink.BODY else np.linspace(0, 1, 2 + int(each.radius * zoom))
            put([each.centres[:, None] + ring * rim for ring in rings], f"ink.{each.ink}")
    for x, y, heading in path[-1:]:
        angle, length = heading * math.pi / 2, max(scene.unit, 3 / zoom)
        line((x, y), (x + length * math.sin(angle), y - length * math.cos(angle)), "ink.agent")

    lines = (
        Text.assemble(*((chr(0x2800 + n) if n else " ", s) for n, s in zip(*row, strict=True)))
        for row in zip(dots.tolist(), styles.tolist(), strict=True)
    )
    return Text("\n", no_wrap=True, overflow="crop").join(lines)
