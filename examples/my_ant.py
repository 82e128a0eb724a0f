"""The Santa Fe ant, written as the guide says. A benchmark times it beside the built-in one.

gplang evolve --world my_ant.py --on trails/santa-fe.txt --preset koza
"""

from dataclasses import dataclass

import numpy as np

from gplang import Agent, Case, World

SIDE = 32
DX, DY = np.array([0, 1, 0, -1]), np.array([-1, 0, 1, 0])


@dataclass(kw_only=True)
class Ant(Agent):
    food: np.ndarray
    left: int
    x: int = 0
    y: int = 0
    heading: int = 1


world = World("my-ant", Ant)


@world.reader
def read(options, path) -> list[Case]:
    rows = [line for line in path.read_text().splitlines() if len(line) == SIDE][-SIDE:]
    food = np.array([[cell == "#" for cell in row] for row in rows])
    return [Case(path.name, Ant(limit=600, food=food, left=int(food.sum())))]


def ahead(agent: Ant) -> tuple[int, int]:
    return (agent.x + DX[agent.heading]) % SIDE, (agent.y + DY[agent.heading]) % SIDE


@world.command()
def forward(agent: Ant) -> None:
    """Step ahead, and eat what is there."""
    agent.x, agent.y = ahead(agent)
    if agent.food[agent.y, agent.x]:
        agent.food[agent.y, agent.x] = False
        agent.left -= 1
        agent.done = agent.left == 0


@world.command()
def turn_left(agent: Ant) -> None:
    """Turn left."""
    agent.heading = (agent.heading + 3) % 4


@world.command()
def turn_right(agent: Ant) -> None:
    """Turn right."""
    agent.heading = (agent.heading + 1) % 4


@world.reporter("food-ahead?")
def food_ahead(agent: Ant) -> bool:
    """Whether there is food ahead."""
    x, y = ahead(agent)
    return agent.food[y, x]


@world.error
def error(agent: Ant) -> float:
    return agent.left


@world.situation
def situation(agent: Ant) -> tuple[int, int, int, int]:
    return agent.x, agent.y, agent.heading, agent.left
