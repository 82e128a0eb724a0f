"""The robot's physics: its infrared sensors, and its collisions with walls and objects.

Lengths are in centimetres. y runs down the picture, so a turn to the right is positive.
"""

import math
from dataclasses import dataclass, field
from typing import Final

import numpy as np
from numpy.typing import NDArray

from gplang.contract.agent import Agent
from gplang.language.primitives import Vector

RADIUS, AXLE = 2.75, 5.2
REACH, JAWS = 2.0, 1.2
"""The gripper takes an object up to so far from the body, and so far to either side."""
SENSORS = ("left", "half-left", "front-left", "front-right", "half-right", "right")
_ANGLES = np.radians([-85, -45, -10, 10, 45, 85])
_AHEAD, _ASIDE = np.cos(_ANGLES), np.sin(_ANGLES)
NOTHING = -1


@dataclass(kw_only=True, eq=False)
class Robot(Agent):
    """The state of one trial: the robot's pose, gripper and sensors, and the arena's objects."""

    x: float
    y: float
    dx: float
    dy: float
    """Its heading, as a vector of length 1."""
    objects: NDArray[np.float64]
    """The x and y of each."""
    held: int = NOTHING
    pick_ups: int = 0
    misses: int = 0
    infrared: Vector = field(default_factory=lambda: np.zeros(len(SENSORS)))
    luck: int
    """The state of its own random numbers."""

    arena: Final[Vector]
    object_radius: float
    sensor_range: float
    noise: float
    left_speed: float
    right_speed: float
    slip: float
    arm_steps: int


def roll_dice(agent: Robot) -> float:
    """A random number from 0 to 1, by a linear congruential generator."""
    agent.luck = (1664525 * agent.luck + 1013904223) & 0xFFFFFFFF
    return agent.luck * 2.0**-32


def beam(agent: Robot, sensor: int) -> tuple[float, float]:
    ahead, aside = _AHEAD[sensor], _ASIDE[sensor]
    return agent.dx * ahead - agent.dy * aside, agent.dy * ahead + agent.dx * aside


def sense(agent: Robot) -> None:
    """Each beam runs out from the centre. First `infrared` holds how far each gets."""
    ends, farthest = agent.infrared, RADIUS + agent.sensor_range
    x, y, width, height = agent.x, agent.y, agent.arena[0], agent.arena[1]
    is_near_wall = min(x, y, width - x, height - y) < farthest
    for sensor in range(len(SENSORS)):
        ends[sensor] = farthest
        if is_near_wall:
            u, v = beam(agent, sensor)
            across = (width - x if u > 0 else x) / max(abs(u), 1e-300)
            ends[sensor] = min(farthest, across, (height - y if v > 0 else y) / max(abs(v), 1e-300))
    for index in range(len(agent.objects)):
        east, south = agent.objects[index, 0] - x, agent.objects[index, 1] - y
        square = east * east + south * south
        if square < (farthest + agent.object_radius) ** 2 and index != agent.held:
            for sensor in range(len(SENSORS)):
                u, v = beam(agent, sensor)
                along = east * u + south * v
                chord = agent.object_radius**2 - (square - along * along)
                if along > 0 and chord > 0:
                    ends[sensor] = min(ends[sensor], along - math.sqrt(abs(chord)))
    for sensor in range(len(SENSORS)):
        reading = (farthest - ends[sensor]) * (1 / agent.sensor_range)
        reading += agent.noise * (2 * roll_dice(agent) - 1)
        ends[sensor] = min(max(reading, 0.0), 1.0)


def touched(agent: Robot, x: float, y: float, radius: float) -> int:
    """An object on the floor that a disc there would overlap."""
    for index in range(len(agent.objects)):
        square = (agent.objects[index, 0] - x) ** 2 + (agent.objects[index, 1] - y) ** 2
        if square < (radius + agent.object_radius) ** 2 and index != agent.held:
            return index
    return NOTHING


def clearance(agent: Robot, x: float, y: float) -> float:
    """How far a point is inside the arena."""
    return float(min(x, y, agent.arena[0] - x, agent.arena[1] - y))


def move_to(agent: Robot, x: float, y: float) -> None:
    """It slides along a wall or round an object, and stays where it is between two."""
    x = min(max(x, RADIUS), agent.arena[0] - RADIUS)
    y = min(max(y, RADIUS), agent.arena[1] - RADIUS)
    index = touched(agent, x, y, RADIUS)
    if index != NOTHING:
        east, south = x - agent.objects[index, 0], y - agent.objects[index, 1]
        push = (RADIUS + agent.object_radius + 1e-9) / math.sqrt(east * east + south * south) - 1
        x, y = x + push * east, y + push * south
        if clearance(agent, x, y) < RADIUS or touched(agent, x, y, RADIUS) != NOTHING:
            return
    agent.x, agent.y = x, y


def gripper(agent: Robot) -> tuple[float, float]:
    """Where the middle of a held object is."""
    distance = RADIUS + REACH + agent.object_radius
    return agent.x + distance * agent.dx, agent.y + distance * agent.dy
