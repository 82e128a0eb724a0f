"""The route world: a program runs once, with no sensors, and must end at a maze's goal."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gplang.contract.world import World
from gplang.support import limits
from gplang.worlds.mazes import walker
from gplang.worlds.mazes.generators import Kind
from gplang.worlds.mazes.grid import Maze
from gplang.worlds.mazes.walker import MazeOptions, Walker


class Options(MazeOptions):
    """The route world's options; by default, one perfect maze of blocks."""

    cases: int = Field(1, ge=1, le=limits.CASES, description="How many mazes are generated.")
    kind: Kind = Field("perfect", description="Which mazes are generated.")
    size: int = Field(35, ge=2, le=limits.GRID_SIDE, description="Cells along each side of them.")
    blocks: bool = Field(
        True, description="Whether their walls are blocks, which count as cells, or thin."
    )
    steps: int = Field(limits.NODES, ge=1, le=limits.STEPS, description="The limit.")


@dataclass(kw_only=True, eq=False)
class RouteWalker(Walker):
    """The walker's state in the route world, with the goals' coordinates for its error."""

    goal_places: Final[NDArray[np.int64]]
    """The row and column of each goal."""


route = World(
    "route",
    RouteWalker,
    Options,
    about="Directions through one maze. The program runs once, and its error is the straight "
    "distance from where it ends to the nearest goal.",
    once=True,
    settings=Path(__file__).with_suffix(".toml"),
    bounds_checks=False,
)


def enter(options: Options, maze: Maze) -> RouteWalker:
    places = np.argwhere(maze.goals).astype(np.int64)
    return RouteWalker(**walker.walker_fields(maze), limit=options.steps, goal_places=places)


def on_shared_map(agent: RouteWalker, goal: int) -> RouteWalker:
    return replace(agent, goal_places=np.array([divmod(goal, agent.width)], np.int64))


walker.furnish(route, enter, on_shared_map)


@route.command(weight=30)
def forward(agent: RouteWalker) -> None:
    """Step into the cell ahead, unless a wall is there."""
    walker.move(agent)


route.command(weight=10)(walker.turn_left)
route.command(weight=10)(walker.turn_right)


@route.error
def error(agent: RouteWalker) -> float:
    row, column = divmod(agent.cell, agent.width)
    nearest = math.inf
    for goal in agent.goal_places:
        nearest = min(nearest, (goal[0] - row) ** 2 + (goal[1] - column) ** 2)
    return math.sqrt(nearest)


@route.behaviour
def behaviour(agent: RouteWalker) -> tuple[int, int, int]:
    return agent.cell % agent.width, agent.cell // agent.width, agent.heading
