"""The compiler driver: links a function, then compiles it or loads it from the cache.

Numba's options stand only here.
"""

import functools
import hashlib
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import event

from gplang.contract.faults import compiled_functions, uncompilable
from gplang.jit.linking import Bindings, Linker
from gplang.jit.numba import agents, arrays, caching, lanes, pipelines, processor, wrappers
from gplang.jit.packing import Layout
from gplang.support.errors import GplangError

log = logging.getLogger(__name__)

# Counting references to arrays makes a run 3.5 times as long for the ant, and 14% longer in mazes.
# `_nrt` turns it off, at the price of allocating nothing. It is not public, so a test reads the
# generated code.
_EVERYWHERE = {"_nrt": False, "no_cfunc_wrapper": True}
_ENTRY = {**_EVERYWHERE, "pipeline_class": pipelines.Entry, "nogil": True}
_HELPER = {
    **_EVERYWHERE,
    "pipeline_class": pipelines.Helper,
    "forceinline": True,
    "no_cpython_wrapper": True,
}
_ENGINE = tuple(f"gplang.{layer}." for layer in "support language contract jit machine".split())
"""Code in these layers is trusted even where a world's is checked."""
_TRUSTED = {"error_model": "numpy"}
_CHECKED = {"error_model": "python", "boundscheck": True}


def build(
    entry: Callable[..., Any],
    arguments: tuple[Any, ...],
    bindings: Bindings,
    layout: Layout,
    *,
    check_world: bool,
    cache: bool,
    between_steps: Callable[[], None],
) -> Any:
    """Numba's dispatcher, ready for arguments like these."""
    if numba.config.DISABLE_JIT:
        raise GplangError(
            "NUMBA_DISABLE_JIT is set, but gplang's engine runs only compiled; unset it. "
            "To debug a world of your own in Python, give the World compiled=False."
        )
    bindings = {
        **agents.intrinsics(layout),
        **arrays.INTRINSICS,
        **lanes.INTRINSICS,
        **processor.INTRINSICS,
        **bindings,
    }
    digest = _digest(entry, bindings, layout, check_world)
    helpers: dict[str, CodeType] = {}

    def finish(function: FunctionType) -> Any:
        function.__qualname__ += f"_{digest}"  # the cache, and symbols in machine code, go by it
        function.__globals__["int"] = np.int64  # Numba's own int() leaves a uint8 a uint8
        ours = function.__module__.startswith(_ENGINE)
        safety = _CHECKED if check_world and not ours else _TRUSTED
        if function.__code__ is entry.__code__:
            return numba.njit(function, **_ENTRY, **safety)
        function.__qualname__ += f"_{len(helpers)}"  # all lambdas have one name
        helpers[function.__qualname__] = function.__code__
        return numba.njit(function, **_HELPER, **safety)

    @functools.cache
    def notice() -> None:
        """Once if Numba has to compile, and not when the cache has the code."""
        log.info("Compiling to machine code. This takes some seconds, once.")

    def before_each_pass() -> None:
        between_steps()
        wrappers.check_results(linker.wrappers)

    linker = Linker(bindings, finish)
    dispatcher = linker.link(entry)
    compiled_functions.update(helpers | {dispatcher.py_func.__qualname__: entry.__code__})
    if cache:
        caching.cache(dispatcher)
    with (
        event.install_listener("numba:compile", _AtEachStart(notice)),
        event.install_listener("numba:run_pass", _AtEachStart(before_each_pass)),
    ):
        try:
            wrappers.carry_over(linker.wrappers)
            dispatcher.compile(tuple(map(numba.typeof, arguments)))
        except Exception as error:  # Numba's failures have no common class
            wrappers.check_results(linker.wrappers)
            raise uncompilable(error, helpers) or error from None
    return dispatcher


def _digest(entry: Callable[..., Any], bindings: Bindings, *choices: object) -> str:
    """Of all that decides the machine code."""
    survey = Linker(bindings, lambda function: function)
    survey.link(entry)
    tools = [file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))]
    decorators = [(wrappers.signatures(w), wrappers.options(w)) for w, _ in survey.wrappers]
    key = survey.digest, decorators, choices, tools, numba.config.BOUNDSCHECK, sys.version
    return hashlib.sha256(repr(key).encode()).hexdigest()[:16]


class _AtEachStart(event.Listener):  # type: ignore[misc]
    """A listener that calls a function whenever a compile, or a compiler pass, starts."""

    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def on_start(self, _: Any) -> None:
        self._action()

    def on_end(self, _: Any) -> None:
        pass
