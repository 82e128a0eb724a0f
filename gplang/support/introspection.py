"""Introspection of Python functions: unwrapping decorators, and walking nested code objects."""

from collections.abc import Iterator
from types import CodeType
from typing import Any

_NUMBA_WRAPPERS = "CPUDispatcher", "DUFunc"
"""What `njit` and `vectorize` give. They go by name, as importing Numba takes a second."""


def undecorated(value: Any) -> Any:
    """The Python function behind a kernel, a checked function or one of Numba's decorators."""
    if type(value).__name__ in _NUMBA_WRAPPERS:
        return value.__wrapped__
    return getattr(value, "plain_function", value)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)
