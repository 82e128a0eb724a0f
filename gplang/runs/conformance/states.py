"""Comparisons of two agents' states, and of two scores, that name the first difference."""

from dataclasses import fields
from typing import Any

import numpy as np

from gplang.contract.agent import Agent
from gplang.machine.bound_world import BoundWorld
from gplang.machine.scoring import DESCRIPTION, STEPS, Scores

_LARGEST = np.iinfo(np.int64).max


def are_close(first: Any, second: Any) -> bool:
    """Equal but for rounding, in which Numba and NumPy differ, most of all with float32."""
    first, second = np.asarray(first), np.asarray(second)
    if first.shape != second.shape or "f" not in (first.dtype.kind, second.dtype.kind):
        return bool(np.array_equal(first, second))
    return bool(np.allclose(first.astype(float), second.astype(float), 1e-5, 1e-7, True))


def changed_field(first: Agent, second: Agent, *, exactly: bool = True) -> str | None:
    """The name of a field that differs. Objects that cannot be compared are passed over."""
    for name in (field.name for field in fields(first) if field.compare):
        if not (_are_equal if exactly else are_close)(getattr(first, name), getattr(second, name)):
            return name
    return None


def _are_equal(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(map(_are_equal, first, second))
    if isinstance(first, dict) and isinstance(second, dict):
        return _are_equal(list(first.values()), list(second.values()))
    if isinstance(first, np.ndarray | np.generic) and first.dtype.kind in "biuf":
        return bool(np.array_equal(first, second, equal_nan=first.dtype.kind == "f"))
    if isinstance(first, int | float | str):
        return bool(first == second or (first != first and second != second))
    return True


def overflowing_field(agent: Agent) -> str | None:
    for field in fields(agent):
        value = getattr(agent, field.name)
        if isinstance(value, int) and not ~_LARGEST <= value <= _LARGEST:
            return field.name
    return None


def changed_score(bound: BoundWorld, first: Scores, second: Scores) -> tuple[str, str, str] | None:
    """The name and both values of the first part that differs, for one program on one case."""
    names = ["the error", "solved", "steps", *["the behaviour"] * bound.behaviour_size]
    names += [*bound.world.measures, *["the curve"] * bound.ages]
    ones, others = (
        np.r_[s.errors[0], s.solved[0], s.details[0, 0, STEPS], s.details[0, 0, DESCRIPTION:]]
        for s in (first, second)
    )
    if are_close(ones, others):
        return None
    differing = (row for row in zip(names, ones, others, strict=True) if not are_close(*row[1:]))
    return next((name, f"{one:g}", f"{other:g}") for name, one, other in differing)
