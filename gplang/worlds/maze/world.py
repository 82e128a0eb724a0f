"""Rules that walk any maze."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Final

import numpy as np
from pydantic import Field

from gplang.contract.world import World
from gplang.support import limits
from gplang.worlds.mazes import walker
from gplang.worlds.mazes.generators import Kind
from gplang.worlds.mazes.grid import Counts, Maze, Sides, distances, one_hot, sides_of_blocks
from gplang.worlds.mazes.walker import MazeOptions, Walker, is_blocked, neighbour

AHEAD, RIGHT, BEHIND, LEFT = range(4)
BEHIND_A_WALL = 1_000_000
STEPS_PER_CELL = 20
_NO_CELLS = np.zeros(0, np.int32)
_SEARCHED = 16
"""A spare bit of `ways`, set only during `_search_from_goal`."""


class Options(MazeOptions):
    """The maze world's options."""

    kind: Kind = Field("mixed", description="Which mazes are generated.")
    cases: int = Field(100, ge=1, le=limits.CASES, description="How many mazes are generated.")
    steps: int | None = Field(
        None, ge=1, le=limits.STEPS, description="The limit; by default 20 for each open cell."
    )


@dataclass(kw_only=True, eq=False)
class Mouse(Walker):
    """The agent's state in the maze world, with its visit counts and distances."""

    visits: np.typing.NDArray[np.int64]
    ways: Sides
    """For each cell, a bit for each side that has no wall and leads to no known dead end."""
    as_the_crow_flies: Final[Counts]
    """Manhattan distances to the nearest goal."""
    through_the_maze: Final[Counts]
    """True distances, for the error alone."""
    closest: int
    only_goal: int = -1
    """On a map that many cases share, the goal's cell. Tables of distances for each case would
    fill the memory, so the two above are empty, and distances are worked out when asked for."""
    queue: Counts
    """Room for that work."""
    moves: int = 0
    counts_visits: bool = field(default=False, compare=False)
    """Whether the program has asked about visits. Until it does, they cannot steer it."""


maze = World(
    "maze",
    Mouse,
    Options,
    about="Rules that walk any maze. The program runs again and again until the agent enters a "
    "goal. The error is the share of the steps used; if the goal is not reached, 1 + the closest "
    "distance reached / the distance at the start.",
    settings=Path(__file__).with_suffix(".toml"),
    bounds_checks=False,
)


def enter(options: Options, grid: Maze) -> Mouse:
    fields = walker.walker_fields(grid)
    visits = np.zeros(grid.walls.size, np.int64)
    visits[fields["cell"]] = 1
    distance = int(grid.distances.flat[fields["cell"]])
    open_field = sides_of_blocks(np.zeros(grid.walls.shape, bool))
    return Mouse(
        **fields,
        limit=options.steps or STEPS_PER_CELL * grid.open_cells,
        done=distance == 0,
        visits=visits,
        ways=grid.walls.ravel() ^ np.uint8(15),
        as_the_crow_flies=distances(open_field, grid.goals).ravel(),
        through_the_maze=grid.distances.ravel(),
        closest=distance,
        queue=_NO_CELLS,
    )


@lru_cache(maxsize=1)
def _queue(size: int) -> Counts:
    return np.zeros(size, np.int32)


def on_shared_map(agent: Mouse, goal: int) -> Mouse:
    size = len(agent.walls)
    return replace(
        agent,
        done=agent.start == goal,
        visits=one_hot(size, agent.start, np.int64),
        as_the_crow_flies=_NO_CELLS,
        through_the_maze=_NO_CELLS,
        closest=0,
        only_goal=goal,
        queue=_queue(size),
    )


walker.furnish(maze, enter, on_shared_map)


@maze.command()
def forward(agent: Mouse) -> None:
    """Step into the cell ahead, unless a wall is there."""
    is_only_way = agent.ways[agent.cell] == 1 << agent.heading
    if walker.move(agent):
        if is_only_way:
            agent.ways[agent.cell] &= 15 ^ 1 << (agent.heading ^ BEHIND)
        agent.visits[agent.cell] += 1
        agent.moves += 1
        if agent.only_goal < 0:
            agent.closest = min(agent.closest, int(agent.through_the_maze[agent.cell]))
            agent.done = agent.closest == 0
        else:
            agent.done = agent.cell == agent.only_goal


maze.command()(walker.turn_left)
maze.command()(walker.turn_right)


@maze.reporter("wall-ahead?")
def wall_ahead(agent: Mouse) -> bool:
    """Whether a wall blocks the way."""
    return is_blocked(agent, AHEAD)


@maze.reporter("wall-left?")
def wall_left(agent: Mouse) -> bool:
    """Whether there is a wall on the left."""
    return is_blocked(agent, LEFT)


@maze.reporter("wall-right?")
def wall_right(agent: Mouse) -> bool:
    """Whether there is a wall on the right."""
    return is_blocked(agent, RIGHT)


def _visits(agent: Mouse, side: int) -> int:
    agent.counts_visits = True
    return BEHIND_A_WALL if is_blocked(agent, side) else int(agent.visits[neighbour(agent, side)])


@maze.reporter()
def visits_here(agent: Mouse) -> int:
    """How often the agent has entered this cell; the start counts once."""
    agent.counts_visits = True
    return int(agent.visits[agent.cell])


@maze.reporter()
def visits_ahead(agent: Mouse) -> int:
    """How often the agent has entered the cell ahead; 1,000,000 behind a wall."""
    return _visits(agent, AHEAD)


@maze.reporter()
def visits_left(agent: Mouse) -> int:
    """How often the agent has entered the cell on its left; 1,000,000 behind a wall."""
    return _visits(agent, LEFT)


@maze.reporter()
def visits_right(agent: Mouse) -> int:
    """How often the agent has entered the cell on its right; 1,000,000 behind a wall."""
    return _visits(agent, RIGHT)


@maze.reporter()
def visits_behind(agent: Mouse) -> int:
    """How often the agent has entered the cell behind it; 1,000,000 behind a wall."""
    return _visits(agent, BEHIND)


def _wear(agent: Mouse, side: int) -> int:
    agent.counts_visits = True
    is_way = agent.ways[agent.cell] >> ((agent.heading + side) & 3) & 1
    return int(agent.visits[neighbour(agent, side)]) if is_way else BEHIND_A_WALL


@maze.reporter()
def wear_ahead(agent: Mouse) -> int:
    """As visits-ahead, but 1,000,000 too for a known dead end."""
    return _wear(agent, AHEAD)


@maze.reporter()
def wear_left(agent: Mouse) -> int:
    """As visits-left, but 1,000,000 too for a known dead end."""
    return _wear(agent, LEFT)


@maze.reporter()
def wear_right(agent: Mouse) -> int:
    """As visits-right, but 1,000,000 too for a known dead end."""
    return _wear(agent, RIGHT)


@maze.reporter()
def wear_behind(agent: Mouse) -> int:
    """As visits-behind, but 1,000,000 too for a known dead end."""
    return _wear(agent, BEHIND)


def _manhattan(agent: Mouse, cell: int) -> int:
    goal, width = agent.only_goal, agent.width
    if goal < 0:
        return int(agent.as_the_crow_flies[cell])
    return abs(cell // width - goal // width) + abs(cell % width - goal % width)


def _goal(agent: Mouse, side: int) -> int:
    if is_blocked(agent, side):
        return BEHIND_A_WALL
    return _manhattan(agent, neighbour(agent, side))


@maze.reporter()
def goal_here(agent: Mouse) -> int:
    """The Manhattan distance from this cell to the nearest goal, ignoring walls."""
    return _manhattan(agent, agent.cell)


@maze.reporter()
def goal_ahead(agent: Mouse) -> int:
    """As goal-here, from the cell ahead; 1,000,000 behind a wall."""
    return _goal(agent, AHEAD)


@maze.reporter()
def goal_left(agent: Mouse) -> int:
    """As goal-here, from the cell on the left; 1,000,000 behind a wall."""
    return _goal(agent, LEFT)


@maze.reporter()
def goal_right(agent: Mouse) -> int:
    """As goal-here, from the cell on the right; 1,000,000 behind a wall."""
    return _goal(agent, RIGHT)


@maze.reporter(optional=True)
def column(agent: Mouse) -> int:
    """The agent's column, from 0 at the left."""
    return agent.cell % agent.width


@maze.reporter(optional=True)
def row(agent: Mouse) -> int:
    """The agent's row, from 0 at the top."""
    return agent.cell // agent.width


@maze.reporter(optional=True)
def heading(agent: Mouse) -> int:
    """Where the agent faces: 0 north, 1 east, 2 south, 3 west."""
    return agent.heading


@maze.reporter(optional=True)
def width(agent: Mouse) -> int:
    """How many columns the maze has."""
    return agent.width


@maze.reporter(optional=True)
def height(agent: Mouse) -> int:
    """How many rows the maze has."""
    return len(agent.walls) // agent.width


@maze.reporter("goal-at?", optional=True)
def goal_at(agent: Mouse, across: float, down: float) -> bool:
    """Whether the cell at this column and row, rounded down, is a goal. None is outside."""
    if not (0 <= across < width(agent) and 0 <= down < height(agent)):
        return False
    return bool(agent.goals[int(down) * agent.width + int(across)])


def _progress(agent: Mouse) -> tuple[int, int]:
    """The fewest moves to a goal from any cell that the agent has entered, and from its start."""
    if agent.only_goal < 0:
        return agent.closest, int(agent.through_the_maze[agent.start])
    return _search_from_goal(agent)


def _search_from_goal(agent: Mouse) -> tuple[int, int]:
    """Breadth first, as far as the start."""
    agent.queue[0] = agent.only_goal
    agent.ways[agent.only_goal] |= _SEARCHED
    head, tail, level_end, moves, closest = 0, 1, 1, 0, -1
    while True:
        cell = int(agent.queue[head])
        if closest < 0 and agent.visits[cell]:
            closest = moves
        if cell == agent.start:
            break
        for heading in range(4):
            beyond = cell + int(agent.strides[heading])
            if not agent.walls[cell] >> heading & 1 and not agent.ways[beyond] & _SEARCHED:
                agent.ways[beyond] |= _SEARCHED
                agent.queue[tail], tail = beyond, tail + 1
        head += 1
        if head == level_end:
            level_end, moves = tail, moves + 1
    for index in range(tail):
        agent.ways[agent.queue[index]] ^= _SEARCHED
    return closest, moves


@maze.error
def error(agent: Mouse) -> float:
    if agent.done:
        return agent.steps / agent.limit
    closest, at_start = _progress(agent)
    return 1 + closest / at_start


@maze.solved
def solved(agent: Mouse) -> bool:
    return agent.done


@maze.measure
def distance(agent: Mouse) -> int:
    """The fewest moves from the goal that the agent has been."""
    return 0 if agent.done else _progress(agent)[0]


@maze.behaviour
def behaviour(agent: Mouse) -> tuple[int, int]:
    return agent.cell % agent.width, agent.cell // agent.width


@maze.situation
def situation(agent: Mouse) -> tuple[int, int, int]:
    return agent.cell, agent.heading, agent.moves if agent.counts_visits else 0
