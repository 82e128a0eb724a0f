"""Tuned numbers: hold a lorry's speed over hills, with no speedometer."""

import math
from dataclasses import dataclass
from typing import Final

import numpy as np

from gplang import Agent, World


@dataclass(kw_only=True)
class Lorry(Agent):
    hills: Final[np.ndarray]
    target: float
    speed: float
    worst: float = 0.0
    now: int = 0


world = World("cruise", Lorry, about="Give the engine's pull that keeps the set speed.")


@world.generator
def generate(options, seed) -> Lorry:
    rng = np.random.default_rng(seed)
    target, hills = rng.uniform(10, 30), rng.uniform(-5, 5, 7).repeat(5)
    return Lorry(limit=30, hills=hills, target=target, speed=target)


@world.reporter()
def set_speed(agent: Lorry) -> float:
    """In metres a second."""
    return agent.target


@world.reporter()
def grade(agent: Lorry) -> float:
    """Of the road here, in per cent."""
    return agent.hills[agent.now]


@world.after_pass
def drive(agent: Lorry, pull: float) -> None:
    pull = 0.0 if math.isnan(pull) else min(max(pull, -20.0), 20.0)
    resistance = 1.35 + 0.17 * agent.speed + 0.74 * grade(agent)
    agent.speed += 0.5 * (pull - resistance)
    agent.now += 1
    agent.worst = max(agent.worst, abs(agent.speed - agent.target))


@world.error
def error(agent: Lorry) -> float:
    return agent.worst


@world.solved
def solved(agent: Lorry) -> bool:
    return agent.worst < 0.5
