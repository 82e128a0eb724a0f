"""Gymnasium's MountainCarContinuous-v0, compiled: rock a weak car out of a valley.

gplang evolve --world mountain_car_continuous.py
"""

import math
from dataclasses import dataclass

import numpy as np

from gplang import Agent, Discs, Ink, Lines, Pose, Scene, World

LEFT, RIGHT, GOAL, TOP_SPEED = -1.2, 0.6, 0.45, 0.07
ENGINE, GRAVITY = 0.0015, 0.0025


@dataclass(kw_only=True)
class Car(Agent):
    position: float
    velocity: float = 0.0
    reward: float = 0.0


world = World(
    "mountain-car-continuous",
    Car,
    about="Reach the flag on little fuel. The value is the push, from -1 to 1. "
    "The error is 100 less the reward, and a reward of 90 solves a case.",
)


@world.generator
def generate(options, seed) -> Car:
    return Car(limit=999, position=np.random.default_rng(seed).uniform(-0.6, -0.4))


@world.reporter()
def position(agent: Car) -> float:
    """From -1.2 to 0.6. The valley's floor is near -0.5, and the flag is at 0.45."""
    return agent.position


@world.reporter()
def velocity(agent: Car) -> float:
    """From -0.07 to 0.07."""
    return agent.velocity


@world.after_pass
def drive(agent: Car, value: float) -> None:
    push = 0.0 if math.isnan(value) else min(max(value, -1.0), 1.0)
    speed = agent.velocity + (ENGINE * push - GRAVITY * math.cos(3 * agent.position))
    speed = min(max(speed, -TOP_SPEED), TOP_SPEED)
    agent.position = min(max(agent.position + speed, LEFT), RIGHT)
    agent.velocity = max(speed, 0.0) if agent.position == LEFT else speed
    agent.done = agent.position >= GOAL and agent.velocity >= 0
    agent.reward += 100 * agent.done - 0.1 * push * push


@world.measure
def reward(agent: Car) -> float:
    """100 for reaching the flag, less a tenth of the square of each push."""
    return agent.reward


@world.error
def error(agent: Car) -> float:
    return 100 - agent.reward


@world.solved
def solved(agent: Car) -> bool:
    return agent.done and agent.reward >= 90


def drawn(position: float) -> tuple[float, float]:
    """Where that point of the road is in the scene."""
    return 20 * (position - LEFT), 11 - 9 * math.sin(3 * position)


@world.scene
def scene(agent: Car) -> Scene:
    points = np.array([drawn(each) for each in np.linspace(LEFT, RIGHT, 37)])
    road = Lines(np.stack([points[:-1], points[1:]], axis=1), Ink.WALL)
    return Scene(36, 22, [road, Discs(np.array([drawn(GOAL)]), 0.6, Ink.GOAL)])


@world.pose
def pose(agent: Car) -> Pose:
    return Pose(*drawn(agent.position), heading=3 if agent.velocity < 0 else 1)
