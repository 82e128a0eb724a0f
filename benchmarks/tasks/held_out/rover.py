"""Two outputs: set a rover's two wheels so that it parks on a beacon."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from gplang import Agent, Vector, World

TICK = 0.2


@dataclass(kw_only=True)
class Rover(Agent):
    x: float
    """From the beacon."""
    y: float
    angle: float


world = World("rover", Rover, about="Give the left and right wheels' speeds. End on the beacon.")


@world.generator
def generate(options, seed) -> Rover:
    rng = np.random.default_rng(seed)
    x, y = rng.uniform(-6, 6, 2).tolist()
    return Rover(limit=100, x=x, y=y, angle=rng.uniform(-math.pi, math.pi))


@world.reporter()
def ahead(agent: Rover) -> float:
    """How far ahead the beacon is; negative if it is behind."""
    return -agent.x * math.cos(agent.angle) - agent.y * math.sin(agent.angle)


@world.reporter()
def aside(agent: Rover) -> float:
    """How far to the left the beacon is; negative if it is to the right."""
    return agent.x * math.sin(agent.angle) - agent.y * math.cos(agent.angle)


def limited(speed: float) -> float:
    return 0.0 if math.isnan(speed) else min(max(speed, -1.0), 1.0)


@world.after_pass
def roll(agent: Rover, wheels: Annotated[Vector, 2]) -> None:
    left, right = limited(wheels[0]), limited(wheels[1])
    agent.angle += TICK * (right - left)
    agent.x += TICK * (left + right) / 2 * math.cos(agent.angle)
    agent.y += TICK * (left + right) / 2 * math.sin(agent.angle)


@world.error
def error(agent: Rover) -> float:
    return math.hypot(agent.x, agent.y)


@world.solved
def solved(agent: Rover) -> bool:
    return error(agent) < 0.3
