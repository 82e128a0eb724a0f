"""A Logo turtle that steers to a target.

gplang evolve --world turtle.py
gplang run nested-blocks.lisp --world turtle.py
"""

import math
import random
from dataclasses import dataclass

import numpy as np

from gplang import Agent, Discs, Ink, Lines, Pose, Scene, World

SIDE, LONGEST_STRIDE, NEAR = 40, 2.0, 1.0


@dataclass(kw_only=True)
class Turtle(Agent):
    target_x: float
    target_y: float
    heading: float
    """In degrees, clockwise from north."""
    x: float = SIDE / 2
    y: float = SIDE / 2
    pen: bool = False
    strokes: np.ndarray
    drawn: int = 0


turtle = World(
    "turtle",
    Turtle,
    about="Reach the target. The error is the share of the steps used, or 1 + the distance left.",
    settings={"constants": [-3, 3], "decimals": 0, "generations": 40, "max_size": 30},
)
turtle.constant("blue", 105)


@turtle.generator
def generate(options, seed) -> Turtle:
    chance = random.Random(seed)
    x, y, heading = (
        chance.uniform(2, SIDE - 2),
        chance.uniform(2, SIDE - 2),
        90 * chance.randrange(4),
    )
    return Turtle(limit=60, target_x=x, target_y=y, heading=heading, strokes=np.zeros((60, 2, 2)))


@turtle.reporter()
def distance(agent: Turtle) -> float:
    """To the target."""
    return math.hypot(agent.target_x - agent.x, agent.target_y - agent.y)


@turtle.reporter()
def bearing(agent: Turtle) -> float:
    """How many degrees to the right the target lies, from -180 to 180."""
    towards = math.degrees(math.atan2(agent.target_x - agent.x, agent.y - agent.target_y))
    return (towards - agent.heading + 180) % 360 - 180


@turtle.command()
def fd(agent: Turtle, length: float) -> None:
    """Go forward, by 2 at most."""
    length = min(max(length, -LONGEST_STRIDE), LONGEST_STRIDE) if length == length else 0.0
    stroke = agent.strokes[agent.drawn]
    stroke[0, 0], stroke[0, 1] = agent.x, agent.y
    agent.x += length * math.sin(math.radians(agent.heading))
    agent.y -= length * math.cos(math.radians(agent.heading))
    stroke[1, 0], stroke[1, 1] = agent.x, agent.y
    agent.drawn += agent.pen
    agent.done = distance(agent) < NEAR


@turtle.command()
def rt(agent: Turtle, degrees: float) -> None:
    """Turn right."""
    if math.isfinite(degrees):
        agent.heading = (agent.heading + degrees) % 360


@turtle.command()
def lt(agent: Turtle, degrees: float) -> None:
    """Turn left."""
    rt(agent, -degrees)


@turtle.command(weight=0.2)
def pd(agent: Turtle) -> None:
    """Put the pen down."""
    agent.pen = True


@turtle.error
def error(agent: Turtle) -> float:
    return agent.steps / agent.limit if agent.done else 1 + distance(agent)


@turtle.solved
def solved(agent: Turtle) -> bool:
    return agent.done


@turtle.scene
def scene(agent: Turtle) -> Scene:
    target = Discs(np.array([[agent.target_x, agent.target_y]]), NEAR, Ink.GOAL)
    return Scene(SIDE, SIDE, [target, Lines(agent.strokes[: agent.drawn], Ink.WALL)])


@turtle.pose
def pose(agent: Turtle) -> Pose:
    return Pose(agent.x, agent.y, agent.heading / 90)
