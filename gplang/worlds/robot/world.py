"""The robot world: a two-wheeled robot finds objects and drops them over the arena's wall."""

import math
import random
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from gplang.contract import world
from gplang.contract.scene import Discs, Ink, Lines, Pose, Scene
from gplang.language.primitives import Operand, Vector
from gplang.support import limits
from gplang.support.errors import GplangError
from gplang.worlds.robot.arena import (
    AXLE,
    JAWS,
    NOTHING,
    RADIUS,
    REACH,
    SENSORS,
    Robot,
    beam,
    clearance,
    gripper,
    move_to,
    roll_dice,
    sense,
    touched,
)


class Options(world.Options):
    """The robot world's options: the arena, the objects and the robot's body."""

    cases: int = Field(
        15, ge=1, le=limits.CASES, alias="trials", description="How many are generated."
    )
    steps: int = Field(200, ge=1, le=limits.STEPS, description="The limit.")
    width: int = Field(60, ge=10, le=limits.GRID_SIDE, description="Of the arena.")
    height: int = Field(35, ge=10, le=limits.GRID_SIDE, description="Of the arena.")
    objects: int = Field(5, ge=1, le=1000, description="How many cylinders stand in it.")
    object_size: float = Field(2.3, gt=0, le=20, description="Their diameter.")
    sensor_range: float = Field(4, gt=0, le=1000, description="From the robot's rim.")
    noise: float = Field(0.05, ge=0, le=1, description="The most by which a reading is off.")
    speed: float = Field(1.5, gt=0, le=2.5, description="The farthest a wheel rolls in a step.")
    left_power: float = Field(1, ge=0, le=1, description="The share of that which the left has.")
    right_power: float = Field(1, ge=0, le=1, description="The same for the right.")
    slip: float = Field(0.1, ge=0, le=1, description="The chance that a well-aimed grip fails.")
    arm_steps: int = Field(5, ge=1, le=1000, description="The steps that using the gripper takes.")


robot = world.World(
    "robot",
    Robot,
    Options,
    about="A robot that collects garbage. The program runs again and again until the robot has "
    "dropped an object outside the arena. The error is then a tenth of the share of the steps "
    "used; otherwise it is 1, or 0.8 if the robot has ever picked one up.",
    settings=Path(__file__).with_suffix(".toml"),
    bounds_checks=False,
)
robot.constant("bias", 1)


@robot.generator
def generate(options: Options, seed: int) -> Robot:
    chance, radius = random.Random(seed).random, options.object_size / 2
    discs: list[tuple[float, float, float]] = []
    for size, margin in [(RADIUS, RADIUS), *[(radius, radius + RADIUS)] * options.objects]:
        for _ in range(1000 * (2 * margin <= min(options.width, options.height))):
            x, y = (
                margin + chance() * (side - 2 * margin) for side in (options.width, options.height)
            )
            if all(math.hypot(x - u, y - v) > size + other for u, v, other in discs):
                discs.append((x, y, size))
                break
        else:
            raise GplangError("the objects do not fit in the arena; lower objects or object_size")
    heading = math.tau * chance()
    agent = Robot(
        limit=options.steps,
        x=discs[0][0],
        y=discs[0][1],
        dx=math.cos(heading),
        dy=math.sin(heading),
        objects=np.array([disc[:2] for disc in discs[1:]]),
        luck=int(chance() * 2**32),
        arena=np.array([options.width, options.height], float),
        object_radius=radius,
        left_speed=options.speed * options.left_power,
        right_speed=options.speed * options.right_power,
        **options.model_dump(include={"sensor_range", "noise", "slip", "arm_steps"}),
    )
    sense(agent)
    return agent


def throttle(level: float) -> float:
    return min(max(level, -1.0), 1.0) if level == level else 0.0


@robot.command()
def drive(agent: Robot, left: float, right: float) -> None:
    """Roll each wheel, from −1 for full speed backwards to 1 for full speed ahead."""
    left, right = agent.left_speed * throttle(left), agent.right_speed * throttle(right)
    half_turn = (left - right) * (0.5 / AXLE)
    cos, sin = math.cos(half_turn), math.sin(half_turn)
    chord = (left + right) / 2 * (sin / half_turn if half_turn != 0 else 1.0)
    dx, dy = agent.dx * cos - agent.dy * sin, agent.dy * cos + agent.dx * sin
    agent.dx, agent.dy = dx * cos - dy * sin, dy * cos + dx * sin
    move_to(agent, agent.x + chord * dx, agent.y + chord * dy)
    sense(agent)


@robot.command()
def forward(agent: Robot) -> None:
    """(drive 1 1)"""
    drive(agent, 1.0, 1.0)


@robot.command()
def turn_left(agent: Robot) -> None:
    """(drive -0.5 0.5)"""
    drive(agent, -0.5, 0.5)


@robot.command()
def turn_right(agent: Robot) -> None:
    """(drive 0.5 -0.5)"""
    drive(agent, 0.5, -0.5)


def swing_arm(agent: Robot) -> bool:
    """Stand still for the rest of the time that the arm takes; tells whether there was enough."""
    steps = agent.steps + agent.arm_steps - 1
    agent.steps = min(steps, agent.limit)
    return steps <= agent.limit


@robot.command()
def pick_up(agent: Robot) -> None:
    """Close an empty gripper on whatever is just ahead. It may miss."""
    if agent.held == NOTHING and swing_arm(agent):
        holds = roll_dice(agent) >= agent.slip
        for index in range(len(agent.objects)):
            east, south = agent.objects[index, 0] - agent.x, agent.objects[index, 1] - agent.y
            ahead, aside = east * agent.dx + south * agent.dy, south * agent.dx - east * agent.dy
            if holds and abs(aside) <= JAWS and 0 < ahead <= RADIUS + REACH + agent.object_radius:
                agent.held = index
        agent.pick_ups += int(agent.held != NOTHING)
        agent.misses += int(agent.held == NOTHING)
    sense(agent)


@robot.command()
def release(agent: Robot) -> None:
    """Put a held object down ahead, if there is room. Beyond the wall, that ends the trial."""
    if agent.held != NOTHING and swing_arm(agent):
        x, y = gripper(agent)
        inside, radius = clearance(agent, x, y), agent.object_radius
        agent.done = inside < 0
        if agent.done or (inside >= radius and touched(agent, x, y, radius) == NOTHING):
            agent.objects[agent.held, 0], agent.objects[agent.held, 1] = x, y
            agent.held = NOTHING
    sense(agent)


@robot.command()
def act(agent: Robot, left: float, right: float, grip: float, drop: float) -> None:
    """Do as four neurons say, each from 0 to 1: above 0.5 pick up or release, or else drive."""
    if agent.held == NOTHING and grip > 0.5:
        pick_up(agent)
    elif agent.held != NOTHING and drop > 0.5:
        release(agent)
    else:
        drive(agent, 2 * left - 1, 2 * right - 1)


@robot.reporter(lambda _: [f"ir-{name}" for name in SENSORS])
def infrared(agent: Robot, sensor: Operand) -> float:
    """From 0 for nothing in range to 1 for something touching, wall or object alike."""
    return float(agent.infrared[sensor])


@robot.reporter("holding?")
def holding(agent: Robot) -> bool:
    """Whether an object breaks the light barrier in the gripper."""
    return agent.held != NOTHING


@robot.reporter()
def senses(agent: Robot, out: Annotated[Vector, 8]) -> None:
    """The six infrared readings from left to right, 1 if holding, and 1 for a neuron's bias."""
    for sensor in range(len(SENSORS)):
        out[sensor] = agent.infrared[sensor]
    out[6], out[7] = 1.0 if holding(agent) else 0.0, 1.0


@robot.error
def error(agent: Robot) -> float:
    if agent.done:
        return 0.1 * agent.steps / agent.limit
    return 0.8 if agent.pick_ups else 1.0


@robot.solved
def solved(agent: Robot) -> bool:
    return agent.done


@robot.measure
def misses(agent: Robot) -> int:
    """How often the gripper closed on nothing."""
    return agent.misses


@robot.behaviour
def behaviour(agent: Robot) -> tuple[int, int, int]:
    return min(agent.pick_ups, 3) * 5, min(agent.misses, 20), 10 * int(agent.done)


@robot.phase
def phase(agent: Robot) -> str:
    return "carrying" if holding(agent) else "searching"


@robot.scene
def scene(agent: Robot) -> Scene:
    """A margin round the arena shows what is dropped there."""
    margin, (width, height) = _margin(agent), agent.arena
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)]) + margin
    centre, objects = np.array([agent.x, agent.y]) + margin, agent.objects.copy()
    if holding(agent):
        objects[agent.held] = gripper(agent)
    beams = [
        [centre + np.multiply(beam(agent, sensor), reach) for reach in (RADIUS, RADIUS + length)]
        for sensor, length in enumerate(agent.sensor_range * (1 - agent.infrared))
        if agent.infrared[sensor] > agent.noise
    ]
    shapes = (
        Lines(np.stack([corners, np.roll(corners, 1, axis=0)], axis=1), Ink.WALL),
        Lines(np.reshape(beams, (-1, 2, 2)), Ink.GOAL),
        Discs(centre[None], RADIUS, Ink.BODY),
        Discs(objects + margin, agent.object_radius, Ink.FOOD),
    )
    return Scene(int(width) + 2 * margin, int(height) + 2 * margin, shapes)


@robot.pose
def pose(agent: Robot) -> Pose:
    heading = math.atan2(agent.dx, -agent.dy) / (math.pi / 2) % 4
    return Pose(agent.x + _margin(agent), agent.y + _margin(agent), heading)


def _margin(agent: Robot) -> int:
    return math.ceil(REACH + 2 * agent.object_radius)
