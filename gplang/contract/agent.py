"""Agents and cases: the mutable state of one simulation, and its named starting value."""

import copy
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Final, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray


@dataclass(kw_only=True, eq=False)
class Agent:
    """The base class of a world's state, which is a dataclass derived from this one.

    Its fields are ints, floats, bools and NumPy arrays. Every run of a case starts from a copy,
    except for those annotated `Final`, which are shared and cannot be written.
    """

    limit: int
    """How many steps the case may take."""
    steps: int = 0
    """How many it has taken. The interpreter counts them."""
    done: bool = False
    """A command sets this to end the case."""


A = TypeVar("A", bound=Agent)


class Case(NamedTuple):
    """A fitness case: a name, and an agent at its start."""

    name: str
    agent: Agent


SCALARS = {int: "int64", float: "float64", bool: "bool"}


class Declared(NamedTuple):
    """The annotation of an agent's field: its type, and whether it is `Final`."""

    kind: object
    shared: bool


def declared(agent: Any) -> dict[str, Declared]:
    return _declared(agent.__class__)


@cache
def _declared(agent: type) -> dict[str, Declared]:
    hints, found = get_type_hints(agent), {}
    for field in fields(agent):
        hint = hints[field.name]
        shared = hint is Final or get_origin(hint) is Final
        found[field.name] = Declared((get_args(hint) or [hint])[0] if shared else hint, shared)
    return found


def fresh(agent: A) -> A:
    """A copy of an agent that can run without touching the original."""
    duplicate = copy.copy(agent)
    for name, (kind, shared) in declared(agent).items():
        if kind not in SCALARS and not shared:
            setattr(duplicate, name, copy.deepcopy(getattr(agent, name)))
    return duplicate


# Uncompiled, `starts` and `held` are lists of agents. Compiled, they are words; see jit/.


def restart(held: Any, starts: Any, case: int, scratch: NDArray[np.int64]) -> None:
    """Hold a fresh copy of a case's agent."""
    held[0] = fresh(starts[case])


def load_agent(held: Any) -> Any:
    """The held agent, to run."""
    return held[0]


def store_agent(held: Any, agent: Agent) -> None:
    """Hold an agent, to be taken up again."""
    held[0] = agent
