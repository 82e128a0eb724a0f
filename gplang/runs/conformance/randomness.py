"""Static analysis of a world's bytecode, to find randomness that ignores the case's seed."""

import datetime
import dis
import os
import random
import secrets
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from gplang.contract.faults import is_users
from gplang.support.introspection import codes_in, undecorated

_GENERATORS = random.Random, np.random.RandomState, np.random.Generator
_CLOCKS = "time", "perf_counter", "monotonic", "process_time", "thread_time"
_UNSEEDABLE = (
    *(getattr(time, name + unit) for name in _CLOCKS for unit in ("", "_ns")),
    *(datetime.datetime.now, datetime.date.today, os.urandom, uuid.uuid1, uuid.uuid4),
    *(secrets.randbelow, secrets.randbits, secrets.choice, secrets.token_bytes),
)


class Reference(NamedTuple):
    """A use of a global or closure variable in a function's code, such as `np.random.rand`."""

    file: str
    line: int
    name: str
    value: Any


def unseeded_randomness(function: Callable[..., Any]) -> Reference | None:
    """The first use of a clock or a shared generator, in any branch of it or of its helpers.

    Code that seeds a shared generator itself may be repeatable, which only running it can show.
    """
    uses = list(_reachable_uses(function, set()))
    seeds = any(use.name.rpartition(".")[2] == "seed" and callable(use.value) for use in uses)
    for use in uses:
        owner = getattr(use.value, "__self__", use.value)
        if isinstance(owner, _GENERATORS) and not seeds:
            return use
        if callable(use.value) and use.value in _UNSEEDABLE:
            return use
    return None


def _reachable_uses(function: Any, seen: set[object]) -> Iterator[Reference]:
    function = undecorated(function)
    if not isinstance(function, FunctionType) or function in seen:
        return
    seen.add(function)
    if is_users(function.__code__.co_filename):
        for use in _uses(function):
            yield use
            yield from _reachable_uses(use.value, seen)


def _uses(function: FunctionType) -> Iterator[Reference]:
    outer, known = function.__code__, dict(function.__globals__)
    for name, cell in zip(outer.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # a variable that has no value yet
            known[name] = cell.cell_contents
    for code in codes_in(outer):
        use = None
        for step in dis.get_instructions(code):
            if step.opname == "EXTENDED_ARG":
                continue
            is_attribute = step.opname in ("LOAD_ATTR", "LOAD_METHOD")
            if use and is_attribute and isinstance(use.value, (ModuleType, type, *_GENERATORS)):
                value = getattr(use.value, step.argval, None)
                use = use._replace(name=f"{use.name}.{step.argval}", value=value)
                continue
            if use:
                yield use
            use = None
            is_free = step.opname == "LOAD_DEREF" and step.argval in outer.co_freevars
            if (is_free or step.opname == "LOAD_GLOBAL") and step.argval in known:
                line = (step.positions and step.positions.lineno) or code.co_firstlineno
                use = Reference(code.co_filename, line, step.argval, known[step.argval])
