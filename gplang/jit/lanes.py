"""The SIMD operations on a batch: 64 cases side by side, each in its lane.

A batch is one agent whose fields have one more axis, the last. Only the steps are common to all
lanes. These operations exist only in compiled code; numba/lanes.py lowers them.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

LANES = 64
COMMON = ("limit", "steps", "done")


class Places(NamedTuple):
    """An instruction's operands, decoded once for all lanes."""

    args: int
    second: int
    out: int
    operand: int


def each_lane(
    function: Callable[..., None], count: int, arguments: tuple[Any, ...], at_once: int
) -> None:
    """Call `function(lane, *arguments)` for so many lanes, in a vectorised loop.

    Each turn of the loop fills `at_once` of the processor's vectors. With a single turn, the loop
    leaves no jumps to confuse the prediction of the next instruction, but its code is longer.
    """
    raise NotImplementedError


def in_lane(batch: Any, lane: int) -> Any:
    """One case's agent, which a world's functions take for any other."""
    raise NotImplementedError


def memory_of(memory: Any, lane: int) -> Any:
    """`memory[:, lane]`, without the branches of a slice, which stop the loop being vectorised."""
    raise NotImplementedError
