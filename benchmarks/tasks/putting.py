"""Tuned numbers: how hard to strike a golf ball on a sloping green."""

from dataclasses import dataclass

import numpy as np

from gplang import Agent, World

FRICTION, GRAVITY, NEAR = 0.65, 7.0, 0.15


@dataclass(kw_only=True)
class Putt(Agent):
    length: float
    rise: float
    rolled: float = 0.0


world = World("putting", Putt, about="Give the speed that stops the ball at the hole.", once=True)


@world.generator
def generate(options, seed) -> Putt:
    rng = np.random.default_rng(seed)
    return Putt(limit=1, length=rng.uniform(1, 10), rise=rng.uniform(-0.04, 0.04))


@world.reporter()
def distance(agent: Putt) -> float:
    """To the hole, in metres."""
    return agent.length


@world.reporter()
def slope(agent: Putt) -> float:
    """How far the green rises in a metre."""
    return agent.rise


@world.after_pass
def strike(agent: Putt, speed: float) -> None:
    if speed > 0:
        agent.rolled = min(speed, 10.0) ** 2 / (2 * (FRICTION + GRAVITY * agent.rise))


@world.error
def error(agent: Putt) -> float:
    return abs(agent.rolled - agent.length)


@world.solved
def solved(agent: Putt) -> bool:
    return error(agent) < NEAR
