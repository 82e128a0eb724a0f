"""The data layout of agents: each is packed into a row of 8-byte words for compiled code."""

import copy
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gplang.contract.agent import SCALARS, Agent, Case, declared
from gplang.contract.faults import ANY_PYTHON
from gplang.jit.lanes import COMMON, LANES
from gplang.support.errors import GplangError
from gplang.support.threads import private


class Slot(NamedTuple):
    """A field's offset and type. A scalar takes one word; an array, its address and its shape."""

    name: str
    word: int
    dtype: str
    ndim: int
    shared: bool
    length: int = 0
    """In a batch, that of each case's array if it has one dimension."""


Layout: TypeAlias = tuple[Slot, ...]


def layout_of(agent: Agent) -> Layout:
    """How compiled code holds agents like this one."""
    slots, word = [], 0
    for name, (kind, shared) in declared(agent).items():
        value = getattr(agent, name)
        if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf":
            slots.append(Slot(name, word, value.dtype.name, value.ndim, shared))
        elif kind in SCALARS:
            slots.append(Slot(name, word, SCALARS[kind], 0, shared))
        else:
            field = f"{type(agent).__name__}.{name}"
            cause = "must be an int, a float, a bool or an array of numbers"
            raise GplangError(f"{field} {cause}.\n{ANY_PYTHON}")
        word += 1 + slots[-1].ndim
    return tuple(slots)


class Packed(NamedTuple):
    """The agents of a set of cases, packed into rows of words."""

    layout: Layout
    words: NDArray[np.int64]
    """A row for each case."""
    scratch_words: int
    """Room enough for the arrays that any one case may change."""
    arrays: list[NDArray[Any]]
    """Keeps alive what the addresses in `words` point to."""


def one_by_one(cases: Sequence[Case]) -> Packed:
    return _packed(layout_of(cases[0].agent), cases)


def in_batches(cases: Sequence[Case]) -> Packed | None:
    """None unless the cases all have arrays of the same shapes, and the same steps to take."""
    agents = [case.agent for case in cases]
    agents += agents[-1:] * (-len(agents) % LANES)
    count, first = len(agents) // LANES, agents[0]
    if first.done or first.steps >= first.limit or len({*map(attrgetter(*COMMON), agents)}) > 1:
        return None
    batches = [Case("", copy.copy(first)) for _ in range(count)]
    layout, word = [], 0
    for slot in layout_of(first):
        if slot.name not in COMMON:
            try:
                values = np.array(list(map(attrgetter(slot.name), agents)), slot.dtype)
            except ValueError:
                return None
            values = np.moveaxis(values.reshape(count, LANES, *values.shape[1:]), 1, -1)
            aligned = private(values.size, slot.dtype).reshape(values.shape)
            aligned[:] = values
            for batch, array in zip(batches, aligned, strict=True):
                setattr(batch.agent, slot.name, array)
            slot = slot._replace(ndim=slot.ndim + 1, length=values.shape[1] * (slot.ndim == 1))
        layout.append(slot._replace(word=word))
        word += 1 + slot.ndim
    return _packed(tuple(layout), batches)


def _packed(layout: Layout, cases: Iterable[Case]) -> Packed:
    rows, arrays, scratch = [], [], 0
    for name, agent in cases:
        row, changing = [], 0
        for slot in layout:
            value = getattr(agent, slot.name)
            if not slot.ndim:
                if slot.dtype != "float64" and not isinstance(value, int | np.integer | np.bool_):
                    raise GplangError(
                        f"{name}: {slot.name} is {value!r}, but it is annotated int or bool"
                    )
                row.append(np.float64(value).view(np.int64) if slot.dtype == "float64" else value)
                continue
            array = np.ascontiguousarray(value)
            if array.dtype != slot.dtype or array.ndim != slot.ndim:
                raise GplangError(
                    f"{name}: {slot.name} must be a {slot.ndim}-D array of {slot.dtype}, "
                    "as it is in the first case"
                )
            arrays.append(array)
            row += [array.ctypes.data, *array.shape]
            changing += 0 if slot.shared else -(-array.nbytes // 8)
        rows.append(row)
        scratch = max(scratch, changing)
    return Packed(layout, np.array(rows, np.int64), scratch, arrays)
