"""Optimisation hints, which change no result. numba/processor.py lowers them."""

from typing import Any

from numpy.typing import NDArray


def opaque(number: int) -> int:
    """The number, of which the compiler knows nothing, so it cannot merge tests of it."""
    return number


def prefetch(array: NDArray[Any], index: int) -> None:
    """This element will be read soon."""
