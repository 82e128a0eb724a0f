"""Run-time type checks on what a world's functions return."""

from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from gplang.contract.faults import in_function


class Expected(NamedTuple):
    """A required return type: its description and its test."""

    description: str
    accepts: Callable[[Any], bool]
    length: int = 1
    """Of a sequence."""


def _is_number(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return not value.ndim
    return isinstance(value, float | int | np.bool_ | Real | Decimal)


def _is_immutable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return value is not None


def numbers(length: int) -> Expected:
    def accepts(value: Any) -> bool:
        is_sequence = isinstance(value, tuple | list | np.ndarray) and not _is_number(value)
        return is_sequence and len(value) == length and all(map(_is_number, value))

    return Expected(f"a tuple of {length} numbers, as it is annotated", accepts, length)


def one_of(members: tuple[Enum, ...]) -> Expected:
    """A number passes too: it is what a compiled member looks like, and may equal an `IntEnum`."""
    name = type(members[0]).__name__
    return Expected(f"a member of {name}", lambda value: _is_number(value) or value in members)


NUMBER = Expected("a number", _is_number)
TRUTH = Expected("true or false", _is_number)
CONDITION = Expected("true or false", lambda value: value is None or _is_number(value))
SITUATION = Expected("a tuple of numbers", _is_immutable)


class Checked:
    """A wrapper that checks a function's result: at each call, or by its type when compiled."""

    def __init__(self, function: Callable[..., Any], role: str, expected: Expected) -> None:
        self.plain_function, self._role, self.expected = function, role, expected

    def __call__(self, *arguments: Any) -> Any:
        return self.check(self.plain_function(*arguments))

    def check(self, value: Any) -> Any:
        if self.expected.accepts(value):
            return value
        cause = f"{self._role} must give {self.expected.description}, but gives {_named(value)}"
        raise in_function(self.plain_function, cause)


def _named(value: object) -> str:
    if isinstance(value, tuple):
        others = [_named(part) for part in value if not _is_number(part)]
        return f"a tuple that holds {others[0]}" if others else f"a tuple of {len(value)}"
    if _is_number(value):
        return "a number"
    names = {type(None): "None", str: "text", np.ndarray: "an array", object: "something else"}
    return names.get(type(value), f"a {type(value).__name__}")
