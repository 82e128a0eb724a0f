"""The array and record types that compiled code works on."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]


def records(**fields: Any) -> np.dtype[Any]:
    """A record type whose fields are attributes, compiled or not.

    Uncompiled they are plain Python numbers, which makes the interpreter several times as fast as
    it is with `np.record`.
    """

    def attribute(name: str) -> property:
        return property(lambda self: self[name].item(), lambda self, v: self.__setitem__(name, v))

    kind = type("Record", (np.void,), {name: attribute(name) for name in fields})
    return np.dtype((kind, np.dtype(list(fields.items()), align=True)))


def window(memory: Floats, start: int, length: int) -> Floats:
    """A view of a vector in memory.

    Compiled, a literal length is part of its type, which makes the learner three times as fast.
    """
    return memory[start : start + length]
