"""A block is 64 cases side by side, each in its lane. It exists only in compiled code.

It is one agent whose fields have one more axis, the last. Only the steps are common to all lanes.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

LANES = 64
COMMON = ("limit", "steps", "done")


class Places(NamedTuple):
    """An instruction's numbers, read once for all lanes."""

    args: int
    out: int
    operand: int


def each_lane(function: Callable[..., None], count: int, arguments: tuple[Any, ...]) -> None:
    """Call `function(lane, *arguments)` for so many lanes, several at once; see native_lanes.py."""
    raise NotImplementedError


def in_lane(block: Any, lane: int) -> Any:
    """One case's agent, which a world's functions take for any other."""
    raise NotImplementedError


def memory_of(memory: Any, lane: int) -> Any:
    """`memory[:, lane]`, without the branches of a slice, which stop the loop being vectorised."""
    raise NotImplementedError
