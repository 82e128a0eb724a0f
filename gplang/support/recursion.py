"""A trampoline for recursive functions, as programs may be too deep for Python's stack."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar, cast

T = TypeVar("T")

Recursive: TypeAlias = Generator[Any, Any, T]
"""A function that writes `yield f(x)` where it would call itself."""


def unwind(call: Recursive[T]) -> T:
    """The result of a recursive function, however deep it goes."""
    calls, result = [call], None
    while calls:
        try:
            calls.append(calls[-1].send(result))
            result = None
        except StopIteration as stop:
            calls.pop()
            result = stop.value
    return cast(T, result)
