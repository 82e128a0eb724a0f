"""Compiling plain functions with Numba, and caching them on disk. Its options stand only here."""

import hashlib
import logging
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from gplang.machine.agent import Layout
from gplang.machine.faults import uncompilable
from gplang.machine.linking import Bindings, Linker

P = ParamSpec("P")
R = TypeVar("R")

log = logging.getLogger(__name__)

# Counting references to arrays costs over ten times the work of an instruction. `_nrt` turns it
# off, at the price of allocating nothing. It is not public, so a test reads the generated code.
_EVERYWHERE = {"_nrt": False, "no_cfunc_wrapper": True}
_HELPER = {**_EVERYWHERE, "forceinline": True, "no_cpython_wrapper": True}
_ENTRY = {**_EVERYWHERE, "nogil": True}
_TRUSTED = {"error_model": "numpy"}
_CHECKED = {"error_model": "python", "boundscheck": True}

_NOTICE = "Compiling to machine code. This takes some seconds, once."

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
        """With `check_world`, code from outside the machine checks its indices and divisors."""
        self.plain_function = function
        self._bindings, self._layout = bindings or {}, layout
        self._check_world, self._cache = check_world, cache
        self._helpers: dict[str, CodeType] = {}
        self.dispatcher: Any = None

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        if self.dispatcher is None:
            self._load(arguments)
        result: R = self.dispatcher(*arguments, **keywords)
        return result

    def _load(self, arguments: tuple[Any, ...]) -> None:
        with _lock:
            if self.dispatcher is not None:
                return
            started = time.perf_counter()
            from gplang.machine import native

            dispatcher = self._link()
            with native.on_first_compile(lambda: log.info(_NOTICE)):
                try:
                    dispatcher.compile(native.types_of(arguments))
                except Exception as error:  # Numba's failures have no common class
                    raise uncompilable(error, self._helpers) or error from None
            self.dispatcher = dispatcher
            discount(time.perf_counter() - started)

    def _link(self) -> Any:
        import numba

        from gplang.machine import caching, native, native_lanes

        bindings = {**native.twins(self._layout), **native_lanes.TWINS, **self._bindings}
        survey = Linker(bindings, lambda function: function)
        survey.link(self.plain_function)
        tools = [
            Path(file).read_bytes() for file in (__file__, native.__file__, native_lanes.__file__)
        ]
        key = (
            survey.digest,
            self._layout,
            self._check_world,
            numba.config.BOUNDSCHECK,
            tools,
            sys.version,
        )
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:16]

        def finish(function: FunctionType) -> Any:
            # The cache, and the symbols in compiled code, go by this name.
            function.__qualname__ += f"_{digest}"
            function.__globals__["int"] = np.int64  # Numba's own int() leaves a uint8 a uint8
            ours = function.__module__.startswith(("gplang.machine.", "gplang.language."))
            safety = _CHECKED if self._check_world and not ours else _TRUSTED
            if function.__code__ is self.plain_function.__code__:
                return numba.njit(function, **_ENTRY, **safety)
            self._helpers[function.__qualname__] = function.__code__
            return numba.njit(function, **_HELPER, **safety)

        dispatcher = Linker(bindings, finish).link(self.plain_function)
        if self._cache:
            caching.cache(dispatcher)
        return dispatcher


def compiled(function: Callable[P, R]) -> Kernel[P, R]:
    """Compile a function, and the helpers that it calls, to be called from Python.

    It can allocate nothing, so give it the arrays that it is to fill.
    """
    return Kernel(function)
