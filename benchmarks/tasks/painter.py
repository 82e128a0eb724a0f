"""Nested loops: paint a wall of any size, row by row."""

from dataclasses import dataclass

import numpy as np

from gplang import Agent, World


@dataclass(kw_only=True)
class Painter(Agent):
    painted: np.ndarray
    width: int
    height: int
    x: int = 0
    y: int = 0
    drips: int = 0


world = World("painter", Painter, about="Paint every panel, and nothing else.", once=True)


@world.generator
def generate(options, seed) -> Painter:
    width, height = np.random.default_rng(seed).integers(2, 8, 2).tolist()
    return Painter(limit=150, painted=np.zeros((8, 8), bool), width=width, height=height)


@world.reporter("panel?")
def panel(agent: Painter) -> bool:
    """Whether the brush is over a panel of the wall."""
    return agent.x < agent.width and agent.y < agent.height


@world.command()
def paint(agent: Painter) -> None:
    """Paint this panel. Off the wall, the paint drips."""
    if panel(agent):
        agent.painted[agent.y, agent.x] = True
    else:
        agent.drips += 1


@world.command()
def right(agent: Painter) -> None:
    """Move one panel to the right."""
    agent.x += 1


@world.command()
def next_row(agent: Painter) -> None:
    """Move to the left end of the row below."""
    agent.x = 0
    agent.y += 1


@world.error
def error(agent: Painter) -> float:
    return agent.width * agent.height - agent.painted.sum() + agent.drips


@world.solved
def solved(agent: Painter) -> bool:
    return error(agent) == 0
