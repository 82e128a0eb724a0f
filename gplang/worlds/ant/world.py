"""The artificial ant world, on the Santa Fe trail or one from a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gplang.contract import world
from gplang.contract.agent import Agent, Case
from gplang.contract.scene import EAST, Ink, Pose, Scene, Tiles
from gplang.support import limits
from gplang.worlds.ant.trails import Trail, read_trail, santa_fe


class Options(world.Options):
    """The ant world's options."""

    cases: int = Field(1, ge=1, le=limits.CASES, description="Unused: there is one trail.")
    steps: int = Field(600, ge=1, le=limits.STEPS, description="The limit.")


@dataclass(kw_only=True, eq=False)
class Ant(Agent):
    """The ant's state in one case, with the food that is left. Cells are numbered row by row."""

    cell: int
    heading: int = EAST
    width: int
    neighbours: Final[NDArray[np.uint32]]
    """At 4 × cell + heading, the next cell that way."""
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
    cells = np.arange(trail.food.size, dtype=np.uint32).reshape(trail.food.shape)
    around = [np.roll(cells, shift, axis) for shift, axis in ((1, 0), (-1, 1), (-1, 0), (1, 1))]
    food, start = trail.food.flatten(), trail.start[1] * trail.food.shape[1] + trail.start[0]
    eaten, food[start] = int(food[start]), False
    return Ant(
        limit=options.steps,
        done=not food.any(),
        cell=start,
        width=trail.food.shape[1],
        neighbours=np.stack(around, axis=-1).ravel(),
        food=food,
        left=int(food.sum()),
        eaten=eaten,
    )


@ant.generator
def generate(options: Options) -> Ant:
    return enter(options, santa_fe())


@ant.reader
def read(options: Options, path: Path) -> list[Case]:
    return [Case(path.name, enter(options, read_trail(path)))]


def ahead(agent: Ant) -> int:
    return int(agent.neighbours[4 * agent.cell + agent.heading])


@ant.command()
def forward(agent: Ant) -> None:
    """Step into the cell ahead, and eat what is there."""
    agent.cell = ahead(agent)
    if agent.food[agent.cell]:
        agent.food[agent.cell] = False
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
    return agent.cell % agent.width, agent.cell // agent.width


@ant.situation
def situation(agent: Ant) -> tuple[int, int, int]:
    return agent.cell, agent.heading, agent.left


@ant.scene
def scene(agent: Ant) -> Scene:
    food = agent.food.reshape(-1, agent.width)
    return Scene(agent.width, len(food), [Tiles(food, Ink.FOOD)])


@ant.pose
def pose(agent: Ant) -> Pose:
    return Pose.in_cell(agent.cell % agent.width, agent.cell // agent.width, agent.heading)
