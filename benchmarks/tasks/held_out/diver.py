"""Loops in a program that runs once: fetch a pearl from the sea bed."""

from dataclasses import dataclass

import numpy as np

from gplang import Agent, World


@dataclass(kw_only=True)
class Diver(Agent):
    bed: int
    pearl: int
    depth: int = 0
    x: int = 0
    holding: bool = False


world = World("diver", Diver, about="Bring the pearl up before the air runs out.", once=True)


@world.generator
def generate(options, seed) -> Diver:
    bed, pearl = np.random.default_rng(seed).integers(2, 13, 2).tolist()
    return Diver(limit=2 * bed + pearl + 6, bed=bed, pearl=pearl)


@world.reporter("bottom?")
def bottom(agent: Diver) -> bool:
    """Whether the diver is on the sea bed."""
    return agent.depth == agent.bed


@world.reporter("surface?")
def surface(agent: Diver) -> bool:
    """Whether the diver is at the surface."""
    return agent.depth == 0


@world.reporter("oyster?")
def oyster(agent: Diver) -> bool:
    """Whether the oyster is within reach."""
    return bottom(agent) and agent.x == agent.pearl


@world.command()
def sink(agent: Diver) -> None:
    """Go a metre down."""
    agent.depth = min(agent.depth + 1, agent.bed)


@world.command()
def rise(agent: Diver) -> None:
    """Go a metre up."""
    agent.depth = max(agent.depth - 1, 0)


@world.command()
def swim(agent: Diver) -> None:
    """Go a metre out to sea."""
    agent.x += 1


@world.command()
def grab(agent: Diver) -> None:
    """Take the pearl, if the oyster is within reach."""
    agent.holding = agent.holding or oyster(agent)


@world.error
def error(agent: Diver) -> float:
    """The moves that are left to make."""
    if agent.holding:
        return agent.depth
    return 2 * agent.bed - agent.depth + abs(agent.pearl - agent.x) + 1


@world.solved
def solved(agent: Diver) -> bool:
    return agent.holding and surface(agent)
