"""Gymnasium's Acrobot-v1, compiled: swing two hanging links up, with a motor only between them.

gplang evolve --world acrobot.py
"""

import math
from dataclasses import dataclass

import numpy as np

from gplang import Agent, Ink, Lines, Operand, Pose, Scene, World

GRAVITY, TICK = 9.8, 0.2
TOP_SPIN_1, TOP_SPIN_2 = 4 * math.pi, 9 * math.pi

State = tuple[float, float, float, float]
"""The upper link's angle from hanging, the lower's from the upper's, and their rates."""


@dataclass(kw_only=True)
class Acrobot(Agent):
    angle_1: float
    angle_2: float
    seen: np.ndarray
    """Each angle's cosine and sine, and then the two rates."""
    reward: float = 0.0


world = World(
    "acrobot",
    Acrobot,
    about="Raise the tip a link's length above the pivot. The torque is -1 for a value below "
    "-0.5, 1 from 0.5 up, and else 0. The error is minus the reward; 100 or less solves a case.",
)


@world.generator
def generate(options, seed) -> Acrobot:
    start = np.random.default_rng(seed).uniform(-0.1, 0.1, 4).astype(np.float32)
    agent = Acrobot(limit=500, angle_1=0.0, angle_2=0.0, seen=np.zeros(6))
    place(agent, tuple(start.tolist()))
    return agent


@world.reporter(lambda options: ["cos-1", "sin-1", "cos-2", "sin-2", "spin-1", "spin-2"])
def observed(agent: Acrobot, index: Operand) -> float:
    """Of the upper link's angle from hanging (1), or of the lower's from the upper's (2)."""
    return agent.seen[index]


def place(agent: Acrobot, state: State) -> None:
    agent.angle_1, agent.angle_2, spin_1, spin_2 = state
    seen = agent.seen
    seen[0], seen[1] = math.cos(agent.angle_1), math.sin(agent.angle_1)
    seen[2], seen[3] = math.cos(agent.angle_2), math.sin(agent.angle_2)
    seen[4] = min(max(spin_1, -TOP_SPIN_1), TOP_SPIN_1)
    seen[5] = min(max(spin_2, -TOP_SPIN_2), TOP_SPIN_2)


def rates(state: State, torque: float) -> State:
    """Solve mass matrix × accelerations = forces, for links of unit length, mass and inertia."""
    angle_1, angle_2, spin_1, spin_2 = state
    cos_2, sin_2 = math.cos(angle_2), math.sin(angle_2)
    upper, shared, lower = 3.5 + cos_2, 1.25 + cos_2 / 2, 1.25
    weight_2 = GRAVITY / 2 * math.sin(angle_1 + angle_2)
    weight_1 = GRAVITY * 1.5 * math.sin(angle_1) + weight_2
    force_1 = sin_2 * spin_2 * (spin_1 + spin_2 / 2) - weight_1
    force_2 = torque - sin_2 * spin_1 * spin_1 / 2 - weight_2
    determinant = upper * lower - shared * shared
    return (
        spin_1,
        spin_2,
        (lower * force_1 - shared * force_2) / determinant,
        (upper * force_2 - shared * force_1) / determinant,
    )


def plus(a: State, times: float, b: State) -> State:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2], a[3] + times * b[3]


@world.after_pass
def swing(agent: Acrobot, value: float) -> None:
    """One step of the classic Runge-Kutta method."""
    torque = -1.0 if value < -0.5 else 1.0 if value >= 0.5 else 0.0
    state, seen = (agent.angle_1, agent.angle_2, agent.seen[4], agent.seen[5]), agent.seen
    k1 = rates(state, torque)
    k2 = rates(plus(state, TICK / 2, k1), torque)
    k3 = rates(plus(state, TICK / 2, k2), torque)
    k4 = rates(plus(state, TICK, k3), torque)
    place(agent, plus(state, TICK / 6, plus(plus(k1, 1.0, k4), 2.0, plus(k2, 1.0, k3))))
    agent.done = seen[1] * seen[3] - seen[0] * (1 + seen[2]) > 1
    agent.reward -= 0 if agent.done else 1


@world.measure
def reward(agent: Acrobot) -> float:
    """-1 for each step that leaves the tip too low."""
    return agent.reward


@world.error
def error(agent: Acrobot) -> float:
    return -agent.reward


@world.solved
def solved(agent: Acrobot) -> bool:
    return agent.done and agent.reward >= -100


def joints(agent: Acrobot) -> np.ndarray:
    """Where the pivot, the elbow and the tip are in the scene."""
    angles = agent.angle_1, agent.angle_1 + agent.angle_2
    return np.cumsum([(12, 12), *((5 * math.sin(a), 5 * math.cos(a)) for a in angles)], axis=0)


@world.scene
def scene(agent: Acrobot) -> Scene:
    pivot, elbow, tip = joints(agent)
    links = Lines(np.array([(pivot, elbow), (elbow, tip)]), Ink.WALL)
    return Scene(24, 24, [Lines(np.array([[(0.0, 7.0), (24.0, 7.0)]]), Ink.GOAL), links])


@world.pose
def pose(agent: Acrobot) -> Pose:
    return Pose(*joints(agent)[2].tolist(), 2 - (agent.angle_1 + agent.angle_2) / (math.pi / 2))
