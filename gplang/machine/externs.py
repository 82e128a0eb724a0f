"""External declarations: functions that the interpreter calls, and linking binds to a world."""

from typing import Any

from gplang.contract.agent import Agent
from gplang.jit.arrays import Floats
from gplang.machine.instructions import Outcome


def apply(agent: Agent, at: Any, memory: Floats) -> Outcome:
    """Run an instruction, if it is a primitive."""
    raise NotImplementedError


def apply_to_batch(batch: Any, at: Any, memory: Floats) -> bool:
    """Run a primitive in every lane, and tell whether it is one that can be."""
    raise NotImplementedError


def situation(agent: Agent) -> object:
    """A value that comes back only if the agent is going round in a cycle."""
    raise NotImplementedError


def error_of(agent: Agent) -> float:
    raise NotImplementedError


def is_solved(agent: Agent) -> bool:
    raise NotImplementedError


def describe(agent: Agent, row: Floats) -> None:
    """Fill a row with the agent's behaviour, the world's measures, then its curve."""
    raise NotImplementedError
