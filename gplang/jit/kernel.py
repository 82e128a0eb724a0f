"""Kernels: the entry points from Python into compiled code.

Numba is not imported until one is called.
"""

import threading
import time
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from gplang.jit.linking import Bindings
from gplang.jit.packing import Layout
from gplang.support.interrupts import deferred_interrupts

P = ParamSpec("P")
R = TypeVar("R")

_lock = threading.RLock()
_seconds_loading = 0.0


def working_time() -> float:
    """A clock, in seconds, that stands still while code is being compiled or loaded."""
    return time.perf_counter() - _seconds_loading


def discount(seconds: float) -> None:
    """Take off that clock some time that went on loading, here or on a worker."""
    global _seconds_loading
    _seconds_loading += seconds


class Kernel(Generic[P, R]):
    """A function that is compiled, or loaded from the cache, when it is first called."""

    def __init__(
        self,
        function: Callable[P, R],
        bindings: Bindings | None = None,
        *,
        layout: Layout = (),
        check_world: bool = False,
        cache: bool = True,
    ) -> None:
        """With `check_world`, a world's code checks its indices, divisors and overflow."""
        self.plain_function = function
        self._bindings, self._layout = bindings or {}, layout
        self._choices = {"check_world": check_world, "cache": cache}
        self.dispatcher: Any = None

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        if self.dispatcher is None:
            self.load(*arguments, **keywords)
        result: R = self.dispatcher(*arguments, **keywords)
        return result

    def load(self, *arguments: P.args, **_: P.kwargs) -> None:
        """Get ready for such arguments. Only on the main thread does Ctrl-C stop a compile."""
        with _lock:
            if self.dispatcher is not None:
                return
            started = time.perf_counter()
            # Raised in one of LLVM's callbacks, an interrupt is lost or crashes the process.
            with deferred_interrupts() as heed:
                from gplang.jit.numba.building import build

                self.dispatcher = build(
                    self.plain_function,
                    arguments,
                    self._bindings,
                    self._layout,
                    between_steps=heed,
                    **self._choices,
                )
                discount(time.perf_counter() - started)


def compiled(function: Callable[P, R]) -> Kernel[P, R]:
    """Compile a function, and the helpers that it calls, to be called from Python.

    It can allocate nothing, so give it the arrays that it is to fill.
    """
    return Kernel(function)
