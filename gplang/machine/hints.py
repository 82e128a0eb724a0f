"""Hints to the compiler and the processor. They change no result; native.py gives them effect."""

from typing import Any

from numpy.typing import NDArray


def rarely(condition: bool) -> bool:
    """The condition, which is seldom true, so the other path should get the registers."""
    return condition


def prefetch(array: NDArray[Any], index: int) -> None:
    """This element will be read soon."""
