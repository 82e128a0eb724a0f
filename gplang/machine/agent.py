"""An agent is all the state of one case, and a case is an agent at its start."""

import copy
import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, Final, NamedTuple, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from gplang.language.errors import GplangError, suggestion
from gplang.machine.faults import ANY_PYTHON
from gplang.machine.lanes import COMMON, LANES
from gplang.machine.threads import private


@dataclass(kw_only=True, eq=False)
class Agent:
    """A world's state is a dataclass derived from this one.

    Its fields are ints, floats, bools and NumPy arrays. Every run of a case starts from a copy,
    except for those annotated `Final`, which are shared and cannot be written.
    """

    limit: int
    """How many steps the case may take."""
    steps: int = 0
    """How many it has taken. The machine counts them."""
    done: bool = False
    """A command sets this to end the case."""


A = TypeVar("A", bound=Agent)


class Case(NamedTuple):
    name: str
    agent: Agent


class Slot(NamedTuple):
    """Where compiled code finds a field: in one word, or an address and then a word a dimension."""

    name: str
    word: int
    dtype: str
    ndim: int
    shared: bool
    length: int = 0
    """In a block, that of each case's array if it has one dimension."""


Layout: TypeAlias = tuple[Slot, ...]

_SCALARS = {int: "int64", float: "float64", bool: "bool"}


def _hints(agent: Any) -> dict[str, Any]:
    return _field_types(agent.__class__)


@cache
def _field_types(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind)}


def _is_shared(hint: object) -> bool:
    return hint is Final or get_origin(hint) is Final


def fresh(agent: A) -> A:
    """A copy of an agent that can run without touching the original."""
    twin = copy.copy(agent)
    for name, hint in _hints(agent).items():
        if hint not in _SCALARS and not _is_shared(hint):
            setattr(twin, name, copy.deepcopy(getattr(agent, name)))
    return twin


def layout_of(agent: Agent) -> Layout:
    """How compiled code holds agents like this one."""
    slots, word = [], 0
    for name, hint in _hints(agent).items():
        value = getattr(agent, name)
        if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf":
            slots.append(Slot(name, word, value.dtype.name, value.ndim, _is_shared(hint)))
        elif (kind := (get_args(hint) or [hint])[0] if _is_shared(hint) else hint) in _SCALARS:
            slots.append(Slot(name, word, _SCALARS[kind], 0, _is_shared(hint)))
        else:
            field = f"{type(agent).__name__}.{name}"
            cause = "must be an int, a float, a bool or an array of numbers"
            raise GplangError(f"{field} {cause}.\n{ANY_PYTHON}")
        word += 1 + slots[-1].ndim
    return tuple(slots)


class Packed(NamedTuple):
    """Cases as compiled code reads them."""

    layout: Layout
    words: NDArray[np.int64]
    """A row for each case."""
    scratch_words: int
    """Room enough for the arrays that any one case may change."""
    arrays: list[NDArray[Any]]
    """Keeps alive what the addresses in `words` point to."""


class Cases:
    """A set of cases, ready to be scored."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self.all = tuple(cases)
        if self.all and not isinstance(getattr(self.all[0], "agent", None), Agent):
            raise GplangError("a generator must return the agent, and a reader a list of Case")

    def __len__(self) -> int:
        return len(self.all)

    def index(self, name: str) -> int:
        """Of the case with this name, or else this number, counting from 1."""
        names = [case.name for case in self.all]
        if name in names:
            return names.index(name)
        if name.isdecimal() and len(name) < 10 and 1 <= int(name) <= len(names):
            return int(name) - 1
        hint = suggestion(name, names) or f"; give a name, or a number up to {len(names)}"
        raise GplangError(f"there is no case {name}{hint}")

    def shortened(self, share: float) -> "Cases":
        """The same cases with this share of their steps."""
        if share == 1:
            return self
        twins = [Case(name, copy.copy(agent)) for name, agent in self.all]
        for _, agent in twins:
            agent.limit = math.ceil(agent.limit * share)
        return Cases(twins)

    @cached_property
    def packed(self) -> Packed:
        return _packed(layout_of(self.all[0].agent), self.all)

    @cached_property
    def in_blocks(self) -> Packed | None:
        """None unless the cases all have arrays of the same shapes, and the same steps to take."""
        agents = [case.agent for case in self.all]
        agents += agents[-1:] * (-len(agents) % LANES)
        count, first = len(agents) // LANES, agents[0]
        if first.done or first.steps >= first.limit or len({*map(attrgetter(*COMMON), agents)}) > 1:
            return None
        blocks = [Case("", copy.copy(first)) for _ in range(count)]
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
                for block, array in zip(blocks, aligned, strict=True):
                    setattr(block.agent, slot.name, array)
                slot = slot._replace(ndim=slot.ndim + 1, length=values.shape[1] * (slot.ndim == 1))
            layout.append(slot._replace(word=word))
            word += 1 + slot.ndim
        return _packed(tuple(layout), blocks)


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


# Uncompiled, `starts` and `held` are lists of agents. Compiled, they are words; see native.py.


def restart(held: Any, starts: Any, case: int, scratch: NDArray[np.int64]) -> None:
    """Hold a fresh copy of a case's agent."""
    held[0] = fresh(starts[case])


def take_up(held: Any) -> Any:
    """The held agent, to run."""
    return held[0]


def put_down(held: Any, agent: Agent) -> None:
    """Hold an agent, to be taken up again."""
    held[0] = agent
