"""One bit of memory: greet each visitor once, however long they stand in the door."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from gplang import Agent, World

TICKS = 40


@dataclass(kw_only=True)
class Doorway(Agent):
    beam: Final[np.ndarray]
    arrivals: Final[np.ndarray]
    greetings: np.ndarray
    now: int = 0


world = World("doorway", Doorway, about="Chime just when the beam is newly broken.")


@world.generator
def generate(options, seed) -> Doorway:
    changes = np.random.default_rng(seed).random(TICKS + 1) < 0.35
    beam = changes.cumsum() % 2 == 1
    arrivals = (beam & changes)[:TICKS]
    return Doorway(limit=TICKS, beam=beam, arrivals=arrivals, greetings=np.zeros(TICKS, bool))


@world.reporter("someone?")
def someone(agent: Doorway) -> bool:
    """Whether someone is breaking the beam."""
    return agent.beam[agent.now]


@world.command()
def chime(agent: Doorway) -> None:
    """Sound the chime for a second."""
    agent.greetings[agent.now] = True
    agent.now += 1


@world.command()
def wait(agent: Doorway) -> None:
    """Stay silent for a second."""
    agent.now += 1


@world.error
def error(agent: Doorway) -> float:
    mistakes = 0
    for tick in range(TICKS):
        mistakes += agent.greetings[tick] != agent.arrivals[tick]
    return mistakes


@world.solved
def solved(agent: Doorway) -> bool:
    return error(agent) == 0
