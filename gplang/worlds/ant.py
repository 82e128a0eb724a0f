"""The artificial ant, on the Santa Fe trail or one from a file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gplang.language import limits
from gplang.machine import world
from gplang.machine.agent import Agent, Case
from gplang.machine.scene import EAST, Ink, Pose, Scene, Tiles
from gplang.worlds.trails import Trail, read_trail, santa_fe

DX = np.array([0, 1, 0, -1])
DY = np.array([-1, 0, 1, 0])


class Options(world.Options):
    steps: int = Field(600, ge=1, le=limits.STEPS, description="The limit.")


@dataclass(kw_only=True, eq=False)
class Ant(Agent):
    x: int
    y: int
    heading: int = EAST
    food: NDArray[np.bool_]
    left: int
    eaten: int


ant = world.World(
    "ant",
    Ant,
    Options,
    about="The Santa Fe trail: 89 pellets on a 32 by 32 grid that wraps. The program runs again "
    "and again, and its error is the number of pellets left.",
    settings=Path(__file__).with_suffix(".toml"),
    bounds_checks=False,
)


def enter(options: Options, trail: Trail) -> Ant:
    (x, y), food = trail.start, trail.food.copy()
    eaten, food[y, x] = int(food[y, x]), False
    left = int(food.sum())
    return Ant(limit=options.steps, done=not left, x=x, y=y, food=food, left=left, eaten=eaten)


@ant.generator
def generate(options: Options) -> Ant:
    return enter(options, santa_fe())


@ant.reader
def read(options: Options, path: Path) -> list[Case]:
    return [Case(path.name, enter(options, read_trail(path)))]


def wrap(place: int, size: int) -> int:
    """The same as `place % size` for a place at most one cell outside, but much quicker."""
    return size - 1 if place < 0 else 0 if place == size else place


def ahead(agent: Ant) -> tuple[int, int]:
    height, width = agent.food.shape
    return wrap(agent.y + DY[agent.heading], height), wrap(agent.x + DX[agent.heading], width)


@ant.command()
def forward(agent: Ant) -> None:
    """Step into the cell ahead, and eat what is there."""
    agent.y, agent.x = ahead(agent)
    if agent.food[agent.y, agent.x]:
        agent.food[agent.y, agent.x] = False
        agent.eaten += 1
        agent.left -= 1
        agent.done = agent.left == 0


@ant.command()
def turn_left(agent: Ant) -> None:
    """Turn a quarter turn to the left."""
    agent.heading = (agent.heading + 3) & 3


@ant.command()
def turn_right(agent: Ant) -> None:
    """Turn a quarter turn to the right."""
    agent.heading = (agent.heading + 1) & 3


@ant.reporter("food-ahead?")
def food_ahead(agent: Ant) -> bool:
    """Whether there is a pellet in the cell ahead."""
    return bool(agent.food[ahead(agent)])


@ant.error
def error(agent: Ant) -> float:
    return agent.left


@ant.measure
def food(agent: Ant) -> int:
    """The pellets eaten."""
    return agent.eaten


@ant.behaviour
def behaviour(agent: Ant) -> tuple[int, int]:
    return agent.x, agent.y


@ant.situation
def situation(agent: Ant) -> tuple[int, int, int, int]:
    return agent.left, agent.x, agent.y, agent.heading


@ant.scene
def scene(agent: Ant) -> Scene:
    height, width = agent.food.shape
    return Scene(width, height, [Tiles(agent.food, Ink.FOOD)])


@ant.pose
def pose(agent: Ant) -> Pose:
    return Pose(agent.x + 0.5, agent.y + 0.5, agent.heading)
