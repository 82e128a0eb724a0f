"""Two outputs: fire two thrusters to bring a drifting craft to rest at the origin."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from gplang import Agent, Vector, World

TICK = 0.2


@dataclass(kw_only=True)
class Craft(Agent):
    x: float
    y: float
    vx: float
    vy: float


world = World("docking", Craft, about="Give the thrust along x and y. End at rest at the origin.")


@world.generator
def generate(options, seed) -> Craft:
    rng = np.random.default_rng(seed)
    (x, y), (vx, vy) = rng.uniform(-5, 5, 2).tolist(), rng.uniform(-1, 1, 2).tolist()
    return Craft(limit=100, x=x, y=y, vx=vx, vy=vy)


@world.reporter()
def x(agent: Craft) -> float:
    """How far east of the dock it is."""
    return agent.x


@world.reporter()
def y(agent: Craft) -> float:
    """How far north of the dock it is."""
    return agent.y


@world.reporter()
def vx(agent: Craft) -> float:
    """Its speed to the east."""
    return agent.vx


@world.reporter()
def vy(agent: Craft) -> float:
    """Its speed to the north."""
    return agent.vy


def limited(thrust: float) -> float:
    return 0.0 if math.isnan(thrust) else min(max(thrust, -1.0), 1.0)


@world.after_pass
def fire(agent: Craft, thrust: Annotated[Vector, 2]) -> None:
    agent.vx += TICK * limited(thrust[0])
    agent.vy += TICK * limited(thrust[1])
    agent.x += TICK * agent.vx
    agent.y += TICK * agent.vy


@world.error
def error(agent: Craft) -> float:
    return math.hypot(agent.x, agent.y) + math.hypot(agent.vx, agent.vy)


@world.solved
def solved(agent: Craft) -> bool:
    return error(agent) < 0.2
