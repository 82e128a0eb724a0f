"""A counter: walk to a bell, ring it, and come back to a start that nothing marks."""

from dataclasses import dataclass

import numpy as np

from gplang import Agent, World


@dataclass(kw_only=True)
class Walker(Agent):
    bell: int
    x: int = 0
    farthest: int = 0
    rung: bool = False


world = World("bell", Walker, about="Ring the bell, and end where you began.", once=True)


@world.generator
def generate(options, seed) -> Walker:
    return Walker(limit=100, bell=int(np.random.default_rng(seed).integers(1, 25)))


@world.reporter("at-bell?")
def at_bell(agent: Walker) -> bool:
    """Whether the bell is here, at the end of the path."""
    return agent.x == agent.bell


@world.command()
def forward(agent: Walker) -> None:
    """Step towards the bell, unless it is here."""
    agent.x = min(agent.x + 1, agent.bell)
    agent.farthest = max(agent.farthest, agent.x)


@world.command()
def back(agent: Walker) -> None:
    """Step away from the bell."""
    agent.x -= 1


@world.command()
def ring(agent: Walker) -> None:
    """Ring the bell, if it is here."""
    agent.rung = agent.rung or at_bell(agent)


@world.error
def error(agent: Walker) -> float:
    """The steps that are left to do."""
    return abs(agent.x) if agent.rung else 2 * agent.bell - agent.farthest + 1


@world.solved
def solved(agent: Walker) -> bool:
    return agent.rung and agent.x == 0
