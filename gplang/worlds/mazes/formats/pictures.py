"""Reads a maze from an image: which colour is the wall, and where the coloured marks are."""

import io
import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from gplang.support.errors import GplangError
from gplang.support.limits import GRID_SIDE
from gplang.worlds.mazes.formats.ends import Mark, ParsedMaze, border, maze_of_blocks, maze_of_lines
from gplang.worlds.mazes.formats.lattice import (
    Lattice,
    block_lattice,
    runs,
    thickness,
    thin_lattice,
)
from gplang.worlds.mazes.grid import Mask, regions
from gplang.worlds.text_grids.characters import check_size

_FORMATS = "PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF", "PPM"
"""Only those that Pillow decodes itself: for some others it would start a program."""
_MOST_PIXELS = (2 * GRID_SIDE) ** 2
_HUES = "green", "blue", "yellow", "red"
"""Of two marks, the one that comes first here is the start."""
_LEVELS = 32
"""To a channel, when colours are counted."""

Box = tuple[slice, slice]


class Colours(NamedTuple):
    """An image's pixels, each classified by its lightness and hue."""

    lightness: NDArray[np.float16]
    """0 at the darker of the two main colours, and 1 at the lighter."""
    hue: NDArray[np.uint8]
    """0 for a blend of those two, and otherwise a place in `_HUES`, from 1."""


def read_picture(name: str, data: bytes, wall: str | None) -> ParsedMaze | None:
    """The maze in an image, or None if the data is no image."""
    if (pixels := _decode(name, data)) is None:
        return None
    if wall not in (None, "dark", "light"):
        raise GplangError(f"{name}: wall is {wall!r}, but in a picture it is dark or light")
    lightness, hue = _colours(name, pixels)
    masks = {"dark": (lightness < 0.5) & (hue == 0), "light": (lightness >= 0.5) & (hue == 0)}
    boxes = {tone: _enclosure(mask) for tone, mask in masks.items()}
    tone, why = (wall, "as given") if wall else _wall(masks, boxes)
    box = boxes[tone] or (slice(0, len(hue)), slice(0, hue.shape[1]))
    walls = masks[tone][box]
    is_grey = (abs(lightness[box] - 0.5) < 0.1) & (hue[box] == 0)
    # A thin line that falls between two pixels gives each half its colour, and must stay whole.
    lattice = thin_lattice(walls | is_grey, hue[box] > 0) or block_lattice(walls)
    is_by_pixel = lattice is None
    lattice = lattice or Lattice(np.arange(walls.shape[1] + 1), np.arange(len(walls) + 1))
    check_size(name, len(lattice.xs) - 1, len(lattice.ys) - 1)
    if not wall and not lattice.lines:
        if is_grey[lattice.middles()].any() or (is_by_pixel and thickness(~walls) > 3):
            raise GplangError(
                f"{name}: the picture shows no grid of square cells in two colours; "
                "--set wall=dark or wall=light reads it as it is, if need be a pixel to a cell"
            )
    start, goal, scattered = _marks(hue, box, lattice)
    if scattered and not wall and not lattice.lines:
        raise GplangError(
            f"{name}: nothing shows whether the {scattered} patches are walls; "
            f"--set wall={tone} makes them open"
        )
    if lattice.lines:
        maze, ends = maze_of_lines(*lattice.lines, start, goal, contest=False)
    else:
        maze, ends = maze_of_blocks(walls[lattice.middles()], start, goal)
    pitch = (lattice.xs[-1] - lattice.xs[0]) / maze.width
    cell = "a pixel" if pitch == 1 else f"{pitch:.3g} pixels"
    kind = "lines" if lattice.lines else "blocks"
    return ParsedMaze(maze, "picture", f"{tone} {kind}, {why}, {cell} to a cell", ends)


def _decode(name: str, data: bytes) -> NDArray[np.uint8] | None:
    """Red, green and blue, by row and column."""
    too_large = GplangError(f"{name}: the picture is over the limit of {_MOST_PIXELS:,} pixels")
    with warnings.catch_warnings(action="ignore"):
        # Pillow's decoders raise exceptions of many kinds for damaged data.
        try:
            opened = Image.open(io.BytesIO(data), formats=_FORMATS)
        except Image.DecompressionBombError:
            raise too_large from None
        except Exception:
            return None
        if opened.width * opened.height > _MOST_PIXELS or max(opened.size) > 8 * GRID_SIDE:
            raise too_large
        try:
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith(("I", "F")):  # converting would cut these off at 255
                values = np.nan_to_num(np.asarray(image, np.float32))
                image = Image.fromarray((values * (255 / (values.max() or 1))).astype(np.uint8))
            if image.has_transparency_data:
                image = _on_paper(image.convert("RGBA"))
            return np.asarray(ImageOps.autocontrast(image.convert("RGB"), preserve_tone=True))
        except Exception as error:
            raise GplangError(f"{name}: the picture is damaged: {error}") from None


def _on_paper(image: Image.Image) -> Image.Image:
    """White shows through, unless all that is drawn is light too."""
    ink = np.asarray(image.convert("L"))[np.asarray(image.getchannel("A")) > 127]
    paper = "black" if ink.size and (ink > 200).mean() > 0.9 else "white"
    return Image.alpha_composite(Image.new("RGBA", image.size, paper), image)


def _colours(name: str, pixels: NDArray[np.uint8]) -> Colours:
    """Classify the pixels. It works on a palette, so that a large image takes few bytes a pixel."""
    step, index = 256 // _LEVELS, np.zeros(pixels.shape[:2], np.uint16)
    for channel in range(3):
        index *= _LEVELS
        index += pixels[:, :, channel] // step
    palette = np.indices((_LEVELS,) * 3).reshape(3, -1).T * step
    counts = sum(np.bincount(rows.ravel(), minlength=len(palette)) for rows in _strips(index))
    first = palette[np.argmax(counts)]
    distances = np.linalg.norm(palette - first, axis=1)
    far = counts * (distances > 100) * distances**2
    if not far.any():
        raise GplangError(f"{name}: this is no maze, for the picture is all of one colour")
    grey = far * (np.ptp(palette, axis=1) < 50)
    second = palette[np.argmax(grey if 5 * grey.sum() > far.sum() else far)]
    dark, light = sorted([first, second], key=lambda colour: colour @ [3, 6, 1])
    lightness = (palette - dark) @ (light - dark) / ((light - dark) @ (light - dark))
    tint = palette - dark - np.outer(lightness, light - dark)
    red, green, blue = tint.T
    nearest = np.argmax([green, blue, -blue, red], axis=0) + 1
    hue = np.where(np.linalg.norm(tint, axis=1) > 60, nearest, 0)
    return Colours(lightness.astype(np.float16)[index], hue.astype(np.uint8)[index])


def _strips(index: NDArray[np.uint16]) -> list[NDArray[np.uint16]]:
    return np.array_split(index, 1 + index.size // 2**20)


def _enclosure(mask: Mask) -> Box | None:
    """The rectangle of an outer wall, without the margin or caption around it."""
    spans = []
    for axis in (1, 0):
        counts = np.count_nonzero(mask, axis=axis)
        long = np.flatnonzero(counts >= 0.55 * counts.max())
        spans.append(slice(int(long[0]), int(long[-1]) + 1))
    inside = mask[spans[0], spans[1]]
    least = min(side.mean() for side in (inside[0], inside[-1], inside[:, 0], inside[:, -1]))
    is_wall = min(inside.shape) > 2 and least >= 0.55 and border(inside).mean() >= 0.75
    return (spans[0], spans[1]) if is_wall and inside.sum() >= 0.8 * mask.sum() else None


def _gaps(mask: Mask) -> int:
    """The number of gaps in the border, a pixel in from its edge if that may be ragged."""
    is_thick = min(mask.shape) > 4 and thickness(mask) > 2
    return len(runs(border(mask[1:-1, 1:-1] if is_thick else mask) == 0)[0])


def _wall(masks: dict[str, Mask], boxes: dict[str, Box | None]) -> tuple[str, str]:
    """The tone that is the wall, and what shows it."""
    dark, light = boxes["dark"], boxes["light"]
    if not light:
        return "dark", "as in the border" if dark else "by convention"
    paper = masks["light"][light]
    if not dark:
        is_thin = paper.mean() < 0.62 and thickness(paper) <= thickness(~paper) + 1
        is_open = _gaps(paper) > 4
        return (
            ("light", "as in the border") if is_thin and not is_open else ("dark", "by convention")
        )
    # One border lies within the other: a wall in a margin, or the corridor along a wall. A wall
    # has few gaps, while that corridor is crossed by every wall that joins the outer one.
    inner, outer = ("dark", "light") if masks["dark"][dark].size < paper.size else ("light", "dark")
    mask = masks[inner][dark if inner == "dark" else light]
    gaps, share = _gaps(mask), mask.mean()
    if inner == "dark":
        is_wall = share < 0.45 or (gaps <= 4 and share < 0.8 and border(paper).all())
    else:
        is_wall = share < 0.45 or (gaps == 2 and share < 0.58 and border(masks["dark"]).all())
    return inner if is_wall else outer, "as in the border"


def _marks(
    hue: NDArray[np.uint8], box: Box, lattice: Lattice
) -> tuple[Mark | None, Mark | None, str]:
    """The start, the goal, and a colour that is neither one spot nor part of one drawn path."""
    width, height = len(lattice.xs) - 1, len(lattice.ys) - 1
    xs, ys = lattice.xs + box[1].start, lattice.ys + box[0].start
    pitch = (xs[-1] - xs[0]) / width
    spots, others, painted = [], [], np.zeros((height, width), bool)
    for number, colour in enumerate(_HUES, 1):
        rows, columns = np.nonzero(hue == number)
        outside = np.maximum.reduce(
            [xs[0] - columns, columns - xs[-1], ys[0] - rows, rows - ys[-1]]
        )
        rows, columns = rows[outside < 2 * pitch], columns[outside < 2 * pitch]
        if not len(rows):
            continue
        places = np.searchsorted(ys[1:-1], rows, "right") * width
        places += np.searchsorted(xs[1:-1], columns, "right")
        cells, pixels = np.unique(places, return_counts=True)
        if pixels.max() < 0.02 * pitch**2:
            continue  # the fringe of another colour
        cells = cells[2 * pixels > pixels.max()]
        painted.flat[cells] = True
        if max(np.ptp(cells // width), np.ptp(cells % width)) < 2:
            spots.append(Mark(colour, cells))
        else:
            others.append(colour)
    scattered = others[0] if others and regions(painted).max() > 1 + len(spots) else ""
    if len(spots) == 1 and spots[0].name != "green":
        return None, spots[0], scattered
    return spots[0] if spots else None, spots[-1] if len(spots) > 1 else None, scattered
