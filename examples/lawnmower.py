"""Koza's lawnmower. The program runs once, so it gains from functions that it can call again.

gplang evolve --world lawnmower.py --set functions=2
"""

from dataclasses import dataclass

import numpy as np

import gplang


class Options(gplang.Options):
    width: int = 8
    height: int = 8


@dataclass(kw_only=True)
class Mower(gplang.Agent):
    grass: np.ndarray
    x: int = 0
    y: int = 0
    heading: int = 0


lawn = gplang.World(
    "lawnmower",
    Mower,
    Options,
    about="Mow a lawn that wraps. The error is the squares left.",
    once=True,
    settings={
        "stop_when_solved": True,
        "primitives": ["left", "mow", "frog", "block", "constant"],
        "constants": [0, 7],
        "decimals": 0,
        "arguments": 0,
        "at_end": 0,
        "max_size": 300,
    },
)


@lawn.generator
def generate(options: Options) -> Mower:
    return Mower(limit=200, grass=np.ones((options.height, options.width), bool))


@lawn.command()
def left(agent: Mower) -> None:
    """Turn a quarter turn to the left."""
    agent.heading = (agent.heading + 3) % 4


@lawn.command()
def frog(agent: Mower, ahead: float, aside: float) -> None:
    """Jump so many squares ahead and to the right, and mow there."""
    if abs(ahead) + abs(aside) < 1e9:
        dx, dy = ((0, -1), (1, 0), (0, 1), (-1, 0))[agent.heading]
        agent.x = (agent.x + int(ahead) * dx - int(aside) * dy) % agent.grass.shape[1]
        agent.y = (agent.y + int(ahead) * dy + int(aside) * dx) % agent.grass.shape[0]
        agent.grass[agent.y, agent.x] = False


@lawn.command()
def mow(agent: Mower) -> None:
    """Go one square ahead, and mow it."""
    frog(agent, 1.0, 0.0)


@lawn.error
def error(agent: Mower) -> float:
    return agent.grass.sum()


@lawn.scene
def scene(agent: Mower) -> gplang.Scene:
    height, width = agent.grass.shape
    return gplang.Scene(width, height, [gplang.Tiles(agent.grass, gplang.Ink.FOOD)])


@lawn.pose
def pose(agent: Mower) -> gplang.Pose:
    return gplang.Pose(agent.x + 0.5, agent.y + 0.5, agent.heading)
