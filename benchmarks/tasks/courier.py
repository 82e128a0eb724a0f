"""Loops in a program that runs once: carry a parcel round the bend of a corridor."""

from dataclasses import dataclass

import numpy as np

from gplang import Agent, World


@dataclass(kw_only=True)
class Courier(Agent):
    bend: int
    """The corridor runs east from (0, 0) to (bend, 0), and then south to (bend, end)."""
    end: int
    x: int = 0
    y: int = 0
    heading: int = 1
    delivered: bool = False


world = World("courier", Courier, about="Drop the parcel at the corridor's far end.", once=True)


@world.generator
def generate(options, seed) -> Courier:
    bend, end = np.random.default_rng(seed).integers(2, 16, 2).tolist()
    return Courier(limit=50, bend=bend, end=end)


def ahead(agent: Courier) -> tuple[int, int]:
    dx, dy = ((0, -1), (1, 0), (0, 1), (-1, 0))[agent.heading]
    return agent.x + dx, agent.y + dy


@world.reporter("clear?")
def clear(agent: Courier) -> bool:
    """Whether the corridor goes on ahead."""
    x, y = ahead(agent)
    return (y == 0 and 0 <= x <= agent.bend) or (x == agent.bend and 0 <= y <= agent.end)


@world.command()
def forward(agent: Courier) -> None:
    """Step ahead. Walking into a wall breaks the parcel, which ends the case."""
    if clear(agent):
        agent.x, agent.y = ahead(agent)
    else:
        agent.done = True


@world.command()
def turn_left(agent: Courier) -> None:
    """Turn left."""
    agent.heading = (agent.heading + 3) % 4


@world.command()
def turn_right(agent: Courier) -> None:
    """Turn right."""
    agent.heading = (agent.heading + 1) % 4


@world.command()
def drop(agent: Courier) -> None:
    """Leave the parcel here, which ends the case."""
    agent.delivered = agent.y == agent.end
    agent.done = True


@world.error
def error(agent: Courier) -> float:
    return agent.bend - agent.x + agent.end - agent.y + (0 if agent.delivered else 1)


@world.solved
def solved(agent: Courier) -> bool:
    return agent.delivered
