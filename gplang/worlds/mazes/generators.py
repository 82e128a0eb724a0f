"""Seeded maze generators: perfect, looped, and in the manner of micromouse contests."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

import numpy as np

from gplang.contract.scene import NORTH, SOUTH, WEST
from gplang.jit.kernel import compiled
from gplang.support.random_streams import Stream, below, derive, stream, uniform
from gplang.worlds.mazes.grid import (
    Counts,
    Mask,
    Maze,
    Sides,
    by_contest_rule,
    distances,
    shortest_way,
    sides,
    sides_of_blocks,
    stride,
)

Kind: TypeAlias = Literal["perfect", "looped", "contest", "mixed", "open"]

_CLOSED, _DRAFTS = 15, 3
_MIX: list[Kind] = ["perfect", "looped", "contest", "contest", "contest", "contest"]


def generate(kind: Kind, width: int, height: int, seed: int) -> Maze:
    """A maze with thin walls. Contest mazes need 6 cells a side; smaller ones are only looped."""
    rng = np.random.PCG64(seed)  # NumPy promises the raw stream of a bit generator never changes

    def chance() -> float:
        return int(rng.random_raw()) / 2**64

    if kind == "mixed":
        kind = _MIX[int(chance() * len(_MIX))]
    if kind == "contest" and min(width, height) >= 6:
        # Their designers want a long way round, so take the longest of a few with the same traits.
        traits = chance(), chance(), chance()
        drafts = (_contest(width, height, derive(seed, draft), *traits) for draft in range(_DRAFTS))
        return max(drafts, key=lambda maze: maze.distances[-1, 0])
    nowhere = np.zeros((height, width), bool)
    if kind == "open":
        goals = nowhere.copy()
        goals[0, -1] = True
        return Maze(sides_of_blocks(nowhere), goals, (0, height - 1))
    walls = _tree(nowhere, seed, straightness=0.0, branching=0.1)
    if kind != "perfect":
        _add_loops(walls, nowhere, nowhere.astype(np.int32), seed, share=0.03 + 0.3 * chance() ** 2)
    start = int(chance() * width), int(chance() * height)
    blank = Maze(walls, nowhere, start)
    away = distances(walls, blank.only(start))
    far = np.argwhere(away >= (away.max() + 1) // 2)
    row, column = far[int(chance() * len(far))]
    return Maze(walls, blank.only((column, row)), start)


def _contest(
    width: int, height: int, seed: int, straight: float, loops: float, luck: float
) -> Maze:
    """A start in a corner, long straights, loops, and a walled goal in the middle with one door.

    Five times in six the goal's walls stand free of the outer wall, which defeats wall followers.
    """
    ends = by_contest_rule(np.empty((height, width), np.uint8))
    goals, corner = ends.goals, ends.only((0, height - 1))
    kept = goals | corner
    walls = _tree(kept, seed, straightness=0.2 + 0.6 * straight, branching=0.04)
    _remove_wall(walls.ravel(), width, (height - 1) * width, NORTH)
    away = distances(walls, corner)
    _add_loops(walls, kept, away, seed, share=0.01 + 0.25 * loops**3)
    if luck < 5 / 6:
        _free_the_middle(walls, kept, away)

    away, doors = distances(walls, corner).ravel(), []
    for cell in np.flatnonzero(goals).tolist():
        for heading in range(4):
            beyond = cell + stride(width, heading)
            if goals.flat[beyond]:
                _remove_wall(walls.ravel(), width, cell, heading)
            else:
                doors.append((away[beyond], cell, heading))
    _, cell, heading = max(doors)
    _remove_wall(walls.ravel(), width, cell, heading)
    return by_contest_rule(walls)


def _tree(kept: Mask, seed: int, *, straightness: float, branching: float) -> Sides:
    """Passages that join all cells but those kept, without a loop."""
    walls = np.full(kept.shape, _CLOSED, np.uint8)
    growing, rng = np.empty(kept.size, np.int32), stream(derive(seed, "tree"))
    _carve(walls.ravel(), kept.shape[1], kept.flatten(), growing, rng, straightness, branching)
    return walls


def _add_loops(walls: Sides, kept: Mask, along: Counts, seed: int, *, share: float) -> None:
    count, rng = max(1, round(share * walls.size)), stream(derive(seed, "loops"))
    _open_walls(walls.ravel(), walls.shape[1], kept.ravel(), along.ravel(), count, rng)


def _free_the_middle(walls: Sides, kept: Mask, along: Counts) -> None:
    """Cut each chain of walls that leads from the middle to the outside, where that saves least."""
    width = walls.shape[1]
    while chain := list(_chain_to_the_outside(walls)):
        cuts = []
        for cell, side in chain:
            beyond = cell + stride(width, side)
            if not (kept.flat[cell] or kept.flat[beyond]):
                cuts.append((abs(along.flat[cell] - along.flat[beyond]), cell, side))
        _remove_wall(walls.ravel(), width, *min(cuts)[1:])


def _chain_to_the_outside(walls: Sides) -> Iterator[tuple[int, int]]:
    """The cell and side of each wall on the shortest way from the middle post, if there is one.

    Posts are the cells of another maze, whose passages are this one's walls.
    """
    height, width = walls.shape
    no_down, no_across = np.ones((height + 2, width + 1)), np.ones((height + 1, width + 2))
    no_down[1:-1, :-1], no_across[:-1, 1:-1] = ~walls >> WEST & 1, ~walls >> NORTH & 1
    posts, outside = sides(no_down != 0, no_across != 0), np.ones((height + 1, width + 1), bool)
    outside[1:-1, 1:-1] = False
    post = height // 2 * (width + 1) + width // 2
    for heading in shortest_way(posts, distances(posts, outside), post):
        before, post = post, post + stride(width + 1, heading)
        row, column = divmod(min(before, post), width + 1)
        yield row * width + column, WEST if heading in (NORTH, SOUTH) else NORTH


def _remove_wall(walls: Sides, width: int, cell: int, heading: int) -> None:
    walls[cell] &= _CLOSED ^ (1 << heading)
    walls[cell + stride(width, heading)] &= _CLOSED ^ (1 << (heading ^ 2))


def _is_inner(cells: int, width: int, cell: int, heading: int) -> bool:
    """Whether there is a cell on that side."""
    column = cell % width
    return (cell >= width, column < width - 1, cell + width < cells, column > 0)[heading]


@compiled
def _carve(
    walls: Sides,
    width: int,
    joined: Mask,
    growing: Counts,
    rng: Stream,
    straightness: float,
    branching: float,
) -> None:
    """Grow a tree: mostly from its newest cell, and with chance `branching` from any."""
    cell = below(rng, len(walls))
    while joined[cell]:
        cell = below(rng, len(walls))
    growing[0], joined[cell], count, heading = cell, True, 1, below(rng, 4)
    while count:
        place = below(rng, count) if uniform(rng) < branching else count - 1
        cell, options, chosen = growing[place], 0, -1
        keep_straight = uniform(rng) < straightness
        for turn in range(4):
            side = (heading + turn) & 3
            if _is_inner(len(walls), width, cell, side) and not joined[cell + stride(width, side)]:
                options += 1
                chosen = side if below(rng, options) == 0 else chosen
                if turn == 0 and keep_straight:
                    break
        if options:
            heading = chosen
            _remove_wall(walls, width, cell, heading)
            growing[count] = cell + stride(width, heading)
            joined[growing[count]], count = True, count + 1
        else:
            growing[place], count = growing[count - 1], count - 1


@compiled
def _open_walls(
    walls: Sides, width: int, kept: Mask, along: Counts, count: int, rng: Stream
) -> None:
    """Knock down up to `count` walls: none beside a kept cell, and none for a great short cut."""
    for _ in range(100 * count):
        cell, heading = below(rng, len(walls)), below(rng, 4)
        beyond = cell + stride(width, heading)
        if walls[cell] >> heading & 1 and _is_inner(len(walls), width, cell, heading):
            if not (kept[cell] or kept[beyond]) and abs(along[cell] - along[beyond]) <= 2 * width:
                _remove_wall(walls, width, cell, heading)
                count -= 1
                if count == 0:
                    return
