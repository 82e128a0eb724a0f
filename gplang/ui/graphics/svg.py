"""Draws a recorded episode as SVG, still or animated. It needs no script to move."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import NDArray

from gplang.contract.scene import Discs, Ink, Lines, Tiles
from gplang.support.errors import GplangError
from gplang.support.files import check_free
from gplang.ui.graphics.recording import Recording, path_data
from gplang.ui.terminal import printable
from gplang.worlds.mazes.grid import edges

_COLOURS = {
    Ink.WALL: "#334155",
    Ink.START: "#86efac",
    Ink.GOAL: "#fca5a5",
    Ink.FOOD: "#16a34a",
    Ink.BODY: "#e9d5ff",
}
_PAPER, _PATH, _AGENT = "#f8fafc", "#f59e0b", "#a21caf"
_PIXELS, _MARGIN = 560, 0.2


def check_svg(path: Path, *, force: bool) -> None:
    if path.suffix.lower() != ".svg":
        raise GplangError(f"{path}: pictures are SVG, so give it the ending .svg")
    check_free(path, force=force)


def svg(recording: Recording, title: str, *, moving: bool) -> Markup:
    scene = recording.scene
    width, height = scene.width + 2 * _MARGIN, scene.height + 2 * _MARGIN
    zoom = max(2, _PIXELS / max(width, height))
    box = f'x="{-_MARGIN}" y="{-_MARGIN}" width="{width:g}" height="{height:g}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width * zoom:.0f}" '
        f'height="{height * zoom:.0f}" viewBox="{-_MARGIN} {-_MARGIN} {width:g} {height:g}">',
        f'<title>{escape(printable(title))}</title><rect {box} fill="{_PAPER}"/>',
        *_shapes(recording, moving),
        *(_path_and_agent(recording, moving) if recording.poses else ()),
        "</svg>\n",
    ]
    return Markup("\n".join(parts))


def _shapes(recording: Recording, moving: bool) -> Iterator[str]:
    """The scene's elements. Thin walls go last, as they lie on the edges of the tiles."""
    shapes = sorted(
        enumerate(recording.scene.shapes), key=lambda each: not isinstance(each[1], Tiles)
    )
    for index, shape in shapes:
        if isinstance(shape, Discs | Lines):
            outlines = recording.outlines.get(index) or {0: path_data(shape)}
            steps, paths = list(outlines), list(outlines.values())
            pen = f'stroke-width="{recording.scene.unit * 0.14:.3g}" stroke-linecap="round" stroke'
            paint = f'{"fill" if isinstance(shape, Discs) else pen}="{_COLOURS[shape.ink]}"'
            change = _animate(recording, "d", steps, paths) if moving and len(steps) > 1 else ""
            yield f'<path {paint} d="{paths[-1]}">{change}</path>'
            continue
        if not isinstance(shape, Tiles):
            across, down = edges(shape.sides)
            lines = [f"M{x} {y}h{n}" for y, x, n in _runs(across)]
            lines += [f"M{x} {y}v{n}" for x, y, n in _runs(down.T)]
            style = f'stroke="{_COLOURS[Ink.WALL]}" stroke-width=".14" stroke-linecap="square"'
            yield f'<path {style} d="{"".join(lines)}"/>'
            continue
        steady = shape.mask.copy()
        for (owner, y, x), steps in recording.flips.items():
            if owner == index:
                steady[y, x] = False
                shown = [
                    ".15" if (shape.mask[y, x] + i) % 2 == 0 else "1" for i in range(len(steps) + 1)
                ]
                change = _animate(recording, "opacity", [0, *steps], shown) if moving else ""
                yield _tiles(shape.ink, [(y, x, 1)], f' opacity="{shown[-1]}"', change)
        yield _tiles(shape.ink, _runs(steady))


def _tiles(ink: Ink, runs: Sequence[Sequence[int]], attributes: str = "", inner: str = "") -> str:
    if ink is Ink.FOOD:
        dot = "a.3 .3 0 1 0 .6 0a.3 .3 0 1 0-.6 0"
        outline = "".join(f"M{x + i}.2 {y}.5{dot}" for y, x, n in runs for i in range(n))
    else:
        outline = "".join(f"M{x} {y}h{n}v1h-{n}z" for y, x, n in runs)
    return f'<path fill="{_COLOURS[ink]}"{attributes} d="{outline}">{inner}</path>'


def _runs(mask: NDArray[np.bool_]) -> list[list[int]]:
    """The row, first column and length of each stretch that is true."""
    steps = np.diff(mask.astype(np.int8), prepend=0, append=0)
    starts, ends = np.argwhere(steps == 1), np.argwhere(steps == -1)
    runs: list[list[int]] = np.column_stack([starts, ends[:, 1] - starts[:, 1]]).tolist()
    return runs


def _path_and_agent(recording: Recording, moving: bool) -> Iterator[str]:
    """The elements of the path walked, and of the agent's arrow."""
    poses, unit, pieces = recording.poses, recording.scene.unit, []
    lengths = [float(np.hypot(b.x - a.x, b.y - a.y)) for a, b in pairwise(poses)]
    strokes: list[list[int]] = [[0]]
    for step, length in enumerate(lengths, 1):
        if recording.scene.is_jump(poses[step - 1], poses[step]):
            strokes.append([step])
        elif length:
            strokes[-1].append(step)
    for steps in (stroke for stroke in strokes if len(stroke) > 1):
        points = " ".join(f"{poses[step].x:g},{poses[step].y:g}" for step in steps)
        walked = [0.0, *accumulate(lengths[step - 1] for step in steps[1:])]
        dashes = [f"{length:g} {walked[-1] + 1:g}" for length in (0, *walked[1:])]
        growth = _animate(recording, "stroke-dasharray", [0, *steps[1:]], dashes) if moving else ""
        pieces.append(f'<polyline points="{points}">{growth}</polyline>')
    width = 0.2 if recording.scene.is_grid else 0.08 * unit
    style = f'fill="none" stroke="{_PATH}" stroke-width="{width:.3g}" stroke-linejoin="round"'
    style += ' opacity=".85"'
    yield f"<g {style}>{''.join(pieces)}</g>"

    places = [f"{pose.x:g} {pose.y:g}" for pose in poses]
    angles = [f"{90 * pose.heading:g}" for pose in poses]
    every = range(len(poses))
    slide = _animate(recording, "translate", every, places) if moving else ""
    arrow = " ".join(f"{n * unit:.3g}" for n in (0, -0.4, 0.34, 0.34, 0, 0.16, -0.34, 0.34))
    turn = _animate(recording, "rotate", every, angles) if moving else ""
    yield (
        f'<g transform="translate({places[-1]})">{slide}<path transform="rotate({angles[-1]})" '
        f'fill="{_AGENT}" d="M{arrow}z">{turn}</path></g>'
    )


def _animate(recording: Recording, what: str, steps: Sequence[int], values: Sequence[str]) -> str:
    """Give an attribute each value from its step on."""
    is_motion = what in ("translate", "rotate")
    tag = f'animateTransform attributeName="transform" type="{what}"'
    tag = tag if is_motion else f'animate attributeName="{what}"'
    times = ";".join(
        f"{step / recording.frames:.7f}".rstrip("0").rstrip(".") or "0" for step in steps
    )
    timing = f'dur="{recording.seconds:g}s" calcMode="discrete" repeatCount="indefinite"'
    return f'<{tag} {timing} keyTimes="{times}" values="{";".join(values)}"/>'
