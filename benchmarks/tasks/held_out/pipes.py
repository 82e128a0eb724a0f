"""A Boolean function of ten inputs: whether water gets through a network of valves."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from gplang import Agent, Operand, World

PIPES = "Sa Sb ab ac bc cd cd dT Se eT".split()
"""The two junctions that each valve joins. S is the spring, and T the tap."""


@dataclass(kw_only=True)
class Network(Agent):
    valves: Final[np.ndarray]
    flows: bool
    right: bool = False


world = World("pipes", Network, about="Say whether water reaches the tap.", once=True)


@world.generator
def generate(options, seed) -> Network:
    valves, wet = np.random.default_rng(seed).random(len(PIPES)) < 0.55, {"S"}
    for _ in PIPES:
        for ends, is_open in zip(PIPES, valves, strict=True):
            if is_open and wet & set(ends):
                wet |= set(ends)
    return Network(limit=1, valves=valves, flows="T" in wet)


@world.reporter(lambda options: [f"v{number}" for number in range(len(PIPES))])
def valve(agent: Network, index: Operand) -> bool:
    """Whether that valve is open."""
    return agent.valves[index]


@world.after_pass
def answer(agent: Network, flows: bool) -> None:
    agent.right = flows == agent.flows


@world.error
def error(agent: Network) -> float:
    return 0 if agent.right else 1


@world.solved
def solved(agent: Network) -> bool:
    return agent.right
