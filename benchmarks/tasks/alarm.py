"""A Boolean function of ten inputs: when a house's alarm should sound."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from gplang import Agent, Operand, World

SENSORS = "armed? code? door? window? motion? smoke? heat? water? pump? power?".split()


@dataclass(kw_only=True)
class House(Agent):
    sensors: Final[np.ndarray]
    danger: bool
    right: bool = False


world = World("alarm", House, about="Say whether the alarm should sound.", once=True)


@world.generator
def generate(options, seed) -> House:
    sensors = np.random.default_rng(seed).random(10) < 0.5
    armed, code, door, window, motion, smoke, heat, water, pump, power = sensors.tolist()
    burglar = armed and not code and (door or window or motion)
    flood = water and not (pump and power)
    return House(limit=1, sensors=sensors, danger=burglar or flood or (smoke and heat))


@world.reporter(lambda options: SENSORS)
def sensor(agent: House, index: Operand) -> bool:
    """Whether that sensor is on."""
    return agent.sensors[index]


@world.after_pass
def answer(agent: House, sounds: bool) -> None:
    agent.right = sounds == agent.danger


@world.error
def error(agent: House) -> float:
    return 0 if agent.right else 1


@world.solved
def solved(agent: House) -> bool:
    return agent.right
