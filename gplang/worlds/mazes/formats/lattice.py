"""Detects the grid of cells in an image of a maze, from which of its pixels are walls."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.worlds.mazes.grid import Mask

Offsets = NDArray[np.intp]

_THIN = 1.4
"""Walls are thin if corridors are at least so many times as wide."""


class Lattice(NamedTuple):
    """The grid in an image: the pixels at which columns and rows begin, and where the last ends."""

    xs: Offsets
    ys: Offsets
    lines: tuple[Mask, Mask] | None = None
    """The thin walls, as `sides` takes them; None in a maze of blocks."""

    def middles(self) -> tuple[Offsets, ...]:
        """An index that picks the middle pixel of each cell."""
        return np.ix_((self.ys[:-1] + self.ys[1:]) // 2, (self.xs[:-1] + self.xs[1:]) // 2)


def runs(line: Mask) -> tuple[Offsets, Offsets]:
    """Where each run of True begins, and where it has ended."""
    changes = np.flatnonzero(np.diff(line, prepend=False, append=False))
    return changes[::2], changes[1::2]


def thickness(mask: Mask) -> int:
    """The commonest length of a run along a row."""
    starts, ends = runs(np.pad(mask[:: 1 + len(mask) // 500], ((0, 0), (0, 1))).ravel())
    return int(np.bincount(ends - starts, minlength=1).argmax())


def thin_lattice(walls: Mask, coloured: Mask) -> Lattice | None:
    """The grid, if walls are lines at even distances. A coloured pixel may hide a wall, or none."""
    sure = walls & ~_spread(_spread(coloured).T).T  # the fringe of a dark mark looks like a wall
    columns, rows = _lines(sure), _lines(sure.T)
    if columns is None or rows is None:
        return None
    across = _segments(walls, coloured, rows, columns)
    down = _segments(walls.T, coloured.T, columns, rows)
    if across is None or down is None:
        return None
    inside = sure[np.ix_(_corridors(rows, len(walls)), _corridors(columns, walls.shape[1]))]
    if not inside.size or inside.mean() > 0.01 * (thickness(~walls) > 5):
        return None
    return Lattice(columns.sum(axis=1) // 2, rows.sum(axis=1) // 2, (across, down.T))


def _spread(mask: Mask) -> Mask:
    """With the two pixels above each, and the two below."""
    spread = mask.copy()
    for shift in (1, 2):
        spread[shift:] |= mask[:-shift]
        spread[:-shift] |= mask[shift:]
    return spread


def _lines(walls: Mask) -> Offsets | None:
    """Where each upright line begins and has ended, those that hold no wall included."""
    length = 3 * thickness(walls.T) // 2 + 2
    if length >= len(walls):
        return None
    upright = walls[: 1 - length].copy()
    for shift in range(1, length):
        upright &= walls[shift : shift + len(upright)]
    starts, ends = runs(np.logical_or.reduce(upright))
    if len(starts) < 3 or starts[0] > 1 or ends[-1] < walls.shape[1] - 1:
        return None
    width = np.median((ends - starts)[1:-1])
    middles = (starts + ends) / 2
    middles[[0, -1]] = ends[0] - width / 2, starts[-1] + width / 2  # the border may be thicker
    gaps = np.diff(middles)
    pitch = gaps[gaps < 1.5 * gaps.min()].mean()
    cells = np.rint(gaps / pitch)
    if pitch - width < _THIN * width or (abs(gaps - cells * pitch) > max(1, pitch / 6)).any():
        return None
    numbers = np.concatenate([[0], cells.cumsum()])
    every = [np.interp(np.arange(numbers[-1] + 1), numbers, each) for each in (starts, ends)]
    return np.rint(np.stack(every, axis=1)).astype(np.intp)


def _corridors(lines: Offsets, size: int) -> Mask:
    """The pixels between lines, less the fringe where the ends of walls may stand out."""
    between = np.zeros(size, bool)
    for start, end in zip(lines[:-1, 1], lines[1:, 0], strict=True):
        fringe = (end - start) // 6
        between[start + fringe : end - fringe] = True
    return between


def _segments(walls: Mask, coloured: Mask, rows: Offsets, columns: Offsets) -> Mask | None:
    """Which stretches of the level lines are walls. None if one is drawn only in part."""
    between = _corridors(columns, walls.shape[1])
    starts, ends = runs(between)
    if len(starts) != len(columns) - 1:
        return None
    drawn, hidden = (np.array([m[a:b].any(axis=0) for a, b in rows]) for m in (walls, coloured))
    some = np.logical_or.reduceat(drawn & between, starts, axis=1)
    whole = np.logical_and.reduceat(drawn | hidden | ~between, starts, axis=1)
    middle = (drawn | hidden)[:, (starts + ends) // 2]
    is_faint = np.add.reduceat(drawn & between, starts, axis=1, dtype=int) * 4 < ends - starts
    is_speck = is_faint & ~middle
    return None if (some & ~whole & ~is_speck).any() else some & whole & ~is_faint


def block_lattice(walls: Mask) -> Lattice | None:
    """The largest squares, of two pixels or more, at whose sides alone the colour changes."""
    height, width = walls.shape
    changes = [np.count_nonzero(m[:, 1:] != m[:, :-1], axis=0) for m in (walls, walls.T)]
    for columns in range(3, width // 2 + 1):
        rows = round(height * columns / width)
        if not rows or abs(height / rows - width / columns) > 0.1 * width / columns:
            continue
        if _is_aligned(changes[0], width / columns) and _is_aligned(changes[1], height / rows):
            xs, ys = np.linspace(0, width, columns + 1), np.linspace(0, height, rows + 1)
            lattice = Lattice(np.rint(xs).astype(np.intp), np.rint(ys).astype(np.intp))
            if _is_plain(walls, lattice):
                return lattice
    return None


def _is_aligned(changes: Offsets, pitch: float) -> bool:
    places = np.arange(1, len(changes) + 1)
    misses = abs(places - np.rint(places / pitch) * pitch) > min(pitch / 4, 1 + pitch / 12)
    return bool(changes[misses].sum() <= 0.05 * changes.sum())


def _is_plain(walls: Mask, lattice: Lattice) -> bool:
    """Whether every block is of one colour, but for its fringe and a speck."""
    cores = []
    for offsets, size in zip((lattice.ys, lattice.xs), walls.shape, strict=True):
        fringe = int(np.diff(offsets).min() + 3) // 6
        cell = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        pixel = np.arange(size)
        cores.append((pixel >= offsets[cell] + fringe) & (pixel < offsets[cell + 1] - fringe))
    sums, areas = walls[np.ix_(*cores)], np.ones((1, 1), int)
    for axis, offsets in enumerate((lattice.ys, lattice.xs)):
        starts = np.concatenate([[0], cores[axis].cumsum()])[offsets]
        sums = np.add.reduceat(sums, starts[:-1], axis=axis, dtype=np.int32)
        areas = areas * np.expand_dims(np.diff(starts), 1 - axis)
    return bool((np.where(walls[lattice.middles()], areas - sums, sums) * 5 <= areas).all())
