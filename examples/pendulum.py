"""Gymnasium's Pendulum-v1, compiled: swing a rod up with a weak motor, and hold it there.

gplang evolve --world pendulum.py
"""

import math
from dataclasses import dataclass

import numpy as np

from gplang import Agent, Ink, Lines, Pose, Scene, World

GRAVITY, TICK, TOP_SPIN, TOP_TORQUE = 10.0, 0.05, 8.0, 2.0


@dataclass(kw_only=True)
class Rod(Agent):
    angle: float
    """From upright, between -π and π."""
    x: float
    y: float
    spin: float
    cost: float = 0.0


world = World(
    "pendulum",
    Rod,
    about="Stand the rod up. The value is the torque, from -2 to 2. The error is minus the "
    "reward. There is no threshold, so no case counts as solved.",
)


@world.generator
def generate(options, seed) -> Rod:
    angle, spin = np.random.default_rng(seed).uniform([-math.pi, -1], [math.pi, 1]).tolist()
    return Rod(limit=200, angle=angle, x=math.cos(angle), y=math.sin(angle), spin=spin)


@world.reporter()
def x(agent: Rod) -> float:
    """The cosine of the angle from upright."""
    return agent.x


@world.reporter()
def y(agent: Rod) -> float:
    """The sine of the angle from upright."""
    return agent.y


@world.reporter()
def spin(agent: Rod) -> float:
    """In radians a second, from -8 to 8."""
    return agent.spin


@world.after_pass
def twist(agent: Rod, value: float) -> None:
    """The rod has unit mass and length, so its moment of inertia about its end is a third."""
    torque = 0.0 if math.isnan(value) else min(max(value, -TOP_TORQUE), TOP_TORQUE)
    agent.cost += agent.angle**2 + 0.1 * agent.spin**2 + 0.001 * torque**2
    faster = agent.spin + TICK * 3 * (GRAVITY / 2 * agent.y + torque)
    agent.spin = min(max(faster, -TOP_SPIN), TOP_SPIN)
    agent.angle += TICK * agent.spin
    if abs(agent.angle) > math.pi:
        agent.angle -= math.copysign(math.tau, agent.angle)
    agent.x, agent.y = math.cos(agent.angle), math.sin(agent.angle)


@world.measure
def reward(agent: Rod) -> float:
    """Minus the sum over the steps of angle² + 0.1 spin² + 0.001 torque²."""
    return -agent.cost


@world.error
def error(agent: Rod) -> float:
    return agent.cost


@world.solved
def solved(agent: Rod) -> bool:
    return False


@world.pose
def pose(agent: Rod) -> Pose:
    return Pose(12 - 10 * agent.y, 12 - 10 * agent.x, -agent.angle / (math.pi / 2))


@world.scene
def scene(agent: Rod) -> Scene:
    return Scene(24, 24, [Lines(np.array([[(12, 12), pose(agent)[:2]]]), Ink.WALL)])
