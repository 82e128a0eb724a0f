"""Finds a drawn maze's start and goal: at its marks, or else at the openings in its border."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gplang.support.errors import counted
from gplang.worlds.mazes.grid import Mask, Maze, by_contest_rule, sides
from gplang.worlds.text_grids.characters import CharacterGrid
from gplang.worlds.text_grids.drawing import among

Places: TypeAlias = NDArray[np.intp]
"""Cells, numbered row by row."""

_STARTS, _GOALS = "SAP@MRI2🟩🟢🐭🐁🚶🏃🙂😀", "BE3GFTDZXC$*9🟥🔴🧀🚪🏁🚩"
"""Of two marks, the one that comes first here is the start: A to B, B to E, E to X."""
_MOST_OPEN = 0.4
"""A border with more gaps than this share is no outer wall."""


class Mark(NamedTuple):
    """The cells that a drawing marks as the start or goal, and in words how they are marked."""

    name: str
    places: Places


class ParsedMaze(NamedTuple):
    """A maze read from a drawing, with its format and how its walls and ends were recognised."""

    maze: Maze
    format: str
    walls: str
    ends: str


def find_marks(
    grid: CharacterGrid, ignored: str, cells_of: Callable[[Places], Places]
) -> dict[str, Places]:
    """The cells of each other character, by its upper case. `cells_of` maps characters to cells."""
    found: dict[str, Places] = {}
    for symbol in sorted(grid.symbols - set(ignored)):
        places, key = cells_of(np.flatnonzero(among(grid.cells, symbol))), symbol.upper()[0]
        found[key] = np.union1d(found.get(key, places[:0]), places)
    return found


def choose_marks(found: Mapping[str, Places]) -> tuple[str, str]:
    """Of the rare characters in a drawing, the start and those that are goals. Either may be ''."""
    order = _STARTS + _GOALS
    goals = "".join(symbol for symbol in "GE" if symbol in found)
    rare = [s for s, places in found.items() if len(places) == 1 or s in ("S", *goals)]
    rare.sort(key=lambda s: (order.index(s) if s in order else len(_STARTS) - 0.5, found[s][0]))
    if goals and "S" in found:
        return "S", goals
    if len(rare) < 2 or set(rare) == set(goals):
        only = "".join(rare)
        return (only, "") if only and only in _STARTS else ("", only)
    if rare[0] in goals and (rare[0] == "G" or len(found["E"]) > 1):
        return next(symbol for symbol in rare if symbol not in goals), goals
    return rare[0], goals.replace(rare[0], "") or rare[1]


def mark(found: Mapping[str, Places], symbols: str) -> Mark | None:
    name = " or ".join(map(repr, symbols))
    return Mark(name, np.concatenate([found[each] for each in symbols])) if symbols else None


def border(grid: NDArray[np.generic]) -> NDArray[np.generic]:
    """The four sides of an array, clockwise from the top left. Each corner comes twice."""
    return np.concatenate([grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]])


def maze_of_blocks(blocks: Mask, start: Mark | None, goal: Mark | None) -> tuple[Maze, str]:
    maze, openings = Maze.of_blocks(blocks), []
    if not (start and goal) and min(blocks.shape) > 2:
        leads_in = np.zeros_like(blocks)
        leads_in[[0, -1], 1:-1] = ~blocks[[1, -2], 1:-1]
        leads_in[1:-1, [0, -1]] = ~blocks[1:-1, [1, -2]]
        runs = _runs(border(blocks) == 0, blocks.shape)
        openings = [run for run in runs if leads_in.flat[run].any()]
    return _with_ends(maze, start, goal, openings, contest=False)


def maze_of_lines(
    across: Mask, down: Mask, start: Mark | None, goal: Mark | None, *, contest: bool
) -> tuple[Maze, str]:
    """From the arguments of `sides`. With `contest`, a closed maze falls back on that rule."""
    walls = sides(across, down)
    outer = np.concatenate([across[0], down[:, -1], across[-1, ::-1], down[::-1, 0]])
    maze = Maze(walls, np.zeros(walls.shape, bool), None)
    return _with_ends(maze, start, goal, _runs(~outer, walls.shape), contest=contest)


def _runs(gaps: Mask, shape: tuple[int, ...]) -> list[Places]:
    """The cells of each stretch of gaps along the `border`, those at the top or left first."""
    if gaps.mean() > _MOST_OPEN:
        return []
    height, width = shape
    top, left = np.arange(width), np.arange(height) * width
    cells = np.concatenate([top, left + width - 1, left[-1] + top[::-1], left[::-1]])
    steps = np.roll(np.arange(len(gaps)), -int(gaps.argmin()))
    pieces = np.split(steps, np.flatnonzero(np.diff(gaps[steps])) + 1)
    runs = [piece for piece in pieces if gaps[piece[0]]]
    runs.sort(key=lambda run: (width <= run[0] < 2 * width + height, cells[run].min()))
    return [np.unique(cells[run]) for run in runs]


def _with_ends(
    maze: Maze, start: Mark | None, goal: Mark | None, openings: Sequence[Places], *, contest: bool
) -> tuple[Maze, str]:
    def cell(place: int) -> tuple[int, int]:
        return int(place) % maze.width, int(place) // maze.width

    def is_beside(opening: Places, end: Mark | None) -> bool:
        if end is None:
            return False
        (rows, columns), (column, row) = np.divmod(opening, maze.width), cell(end.places[0])
        reach = 0 if maze.blocks is None else 1
        return bool((abs(rows - row) + abs(columns - column) <= reach).any())

    spare = [
        Mark("an opening", each)
        for each in openings
        if not is_beside(each, start) and not is_beside(each, goal)
    ]
    if len(spare) == (not start) + (not goal):
        start = start or spare.pop(0)
        goal = goal or spare.pop(0)
    elif contest:
        rule = by_contest_rule(maze.walls)
        corner = Mark("the south-west, as in a contest", np.array([maze.walls.size - maze.width]))
        if all(not start and is_beside(each.places, corner) for each in spare):
            start = start or corner
            goal = goal or Mark("the middle, as in a contest", np.flatnonzero(rule.goals))

    words, goals = [], np.zeros_like(maze.goals)
    if start:
        maze = replace(maze, start=cell(start.places[len(start.places) // 2]))
        words.append("the start is {},{} ({})".format(*maze.start or (), start.name))
    if goal:
        goals.flat[goal.places] = True
        count = int(goals.sum())
        where = "{},{}".format(*cell(goal.places[0])) if count == 1 else f"any of {count:,} cells"
        words.append(f"the goal is {where} ({goal.name})")
    if not (start and goal):
        lacking = "goal" if start else "start" if goal else "start or goal"
        words.append(f"no {lacking} is marked, and the border has {counted(len(spare), 'opening')}")
    return replace(maze, goals=goals), "; ".join(words)
