"""An error with a large offset: aim a dish, whose loss is nearly all due to distance."""

import math
from dataclasses import dataclass

import numpy as np

from gplang import Agent, World

PATH_LOSS = 196_000


@dataclass(kw_only=True)
class Dish(Agent):
    across: int
    """How many notches to the right of the satellite it points."""
    above: int


world = World("antenna", Dish, about="End within a notch of the satellite, on both axes.")


@world.generator
def generate(options, seed) -> Dish:
    across, above = np.random.default_rng(seed).integers(-12, 13, 2).tolist()
    return Dish(limit=60, across=across, above=above)


def strength(across: int, above: int) -> float:
    return 100 / (1 + math.hypot(across, above))


@world.reporter()
def left_horn(agent: Dish) -> float:
    """The signal a notch to the left."""
    return strength(agent.across - 1, agent.above)


@world.reporter()
def right_horn(agent: Dish) -> float:
    """The signal a notch to the right."""
    return strength(agent.across + 1, agent.above)


@world.reporter()
def upper_horn(agent: Dish) -> float:
    """The signal a notch higher."""
    return strength(agent.across, agent.above + 1)


@world.reporter()
def lower_horn(agent: Dish) -> float:
    """The signal a notch lower."""
    return strength(agent.across, agent.above - 1)


@world.command()
def left(agent: Dish) -> None:
    """Turn a notch to the left."""
    agent.across -= 1


@world.command()
def right(agent: Dish) -> None:
    """Turn a notch to the right."""
    agent.across += 1


@world.command()
def up(agent: Dish) -> None:
    """Tilt a notch up."""
    agent.above += 1


@world.command()
def down(agent: Dish) -> None:
    """Tilt a notch down."""
    agent.above -= 1


@world.error
def loss(agent: Dish) -> float:
    """In thousandths of a decibel."""
    return PATH_LOSS + math.hypot(agent.across, agent.above)


@world.solved
def solved(agent: Dish) -> bool:
    return abs(agent.across) <= 1 and abs(agent.above) <= 1
