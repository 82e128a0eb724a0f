"""A counter: work the barrier of a car park whose spaces cannot be seen from it."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from gplang import Agent, World

EVENTS = 40


@dataclass(kw_only=True)
class Barrier(Agent):
    urges: Final[np.ndarray]
    """For each moment, whether a parked car, if there is one, wants to leave."""
    size: int
    parked: int = 0
    now: int = 0
    right: int = 0


world = World("car-park", Barrier, about="Let every car out, and let cars in while there is room.")


@world.generator
def generate(options, seed) -> Barrier:
    rng = np.random.default_rng(seed)
    return Barrier(limit=EVENTS, urges=rng.random(EVENTS + 1) < 0.35, size=int(rng.integers(2, 8)))


@world.reporter()
def spaces(agent: Barrier) -> float:
    """How many cars it holds when it is full."""
    return agent.size


@world.reporter("leaving?")
def leaving(agent: Barrier) -> bool:
    """Whether the car at the barrier is on its way out."""
    return agent.parked > 0 and agent.urges[agent.now]


@world.command()
def lift(agent: Barrier) -> None:
    """Let this car through."""
    agent.right += leaving(agent) or agent.parked < agent.size
    agent.parked += -1 if leaving(agent) else 1
    agent.now += 1


@world.command()
def refuse(agent: Barrier) -> None:
    """Turn this car back."""
    agent.right += not leaving(agent) and agent.parked >= agent.size
    agent.now += 1


@world.error
def error(agent: Barrier) -> float:
    return EVENTS - agent.right


@world.solved
def solved(agent: Barrier) -> bool:
    return agent.right == EVENTS
