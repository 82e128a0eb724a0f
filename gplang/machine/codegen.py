"""Code generation: Python source for the functions that dispatch an opcode to a primitive."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gplang.language.primitives import Primitive, members_of
from gplang.language.types import ANY_VECTOR, BOOL, COMMAND, Type

_LARGEST_WHOLE = 2.0**53
_ANY_LENGTH = "at.operand"
_FEW = 6
"""A world with no more primitives than this tests for each in turn, before any table of jumps.

A processor learns a new program's tests far sooner than its jumps, which saves the ant a quarter of
its time. For the maze's twenty primitives the tests cost more than they save.
"""


def apply(primitives: Mapping[int, Primitive], lengths: Sequence[int]) -> Iterator[str]:
    """`primitives` are by op. Those for any vector get a branch for each of the world's lengths."""
    yield "def apply(agent, at, memory):"
    yield "    op = at.op"
    own = [op for op, primitive in primitives.items() if primitive.takes_agent]
    firsts = sorted(own, key=lambda op: primitives[op].result != BOOL) if len(own) <= _FEW else []
    for op in dict.fromkeys([*firsts, *primitives]):
        primitive = primitives[op]
        variants = _variants(op, primitive, lengths)
        if op in firsts:
            variants = [(f"opaque(op) == {op}", "")]
        for test, length in variants + [(f"op == {op}", _ANY_LENGTH)] * primitive.is_generic:
            yield f"    if {test}:"
            yield from _indented(_branch(primitive, _call(op, primitive, length)), 2)
    yield "    return Outcome.NOT_PRIMITIVE"


def apply_to_batch(primitives: Mapping[int, Primitive], lengths: Sequence[int]) -> Iterator[str]:
    """The same calls, in a loop over lanes. A condition has none, as lanes cannot part ways."""
    lines = ["def apply_to_batch(batch, at, memory):", "    op = at.op"]
    lines += ["    places = Places(at.args, at.second, at.out, at.operand)"]
    for op, primitive in primitives.items():
        if primitive.result == BOOL:
            continue
        for test, length in _variants(op, primitive, lengths):
            yield f"def lane_{op}_{length}(lane, batch, at, lanes):"
            yield "    agent, memory = in_lane(batch, lane), memory_of(lanes, lane)"
            yield f"    {_call(op, primitive, length, is_move=True)}"
            is_small = all(t.name != "vector" for t in (primitive.result, *primitive.parameters))
            at_once = 8 if is_small else 1
            loop = f"each_lane(lane_{op}_{length}, LANES, (batch, places, memory), {at_once})"
            steps = ["batch.steps += 1"] * primitive.takes_step
            lines += [f"    if {test}:", *_indented([*steps, loop, "return True"], 2)]
    yield from (*lines, "    return False")


def describe(traits: int, measures: int, has_curve: bool) -> Iterator[str]:
    yield "def describe(agent, row):"
    yield from ["    traits = behaviour(agent)"] * bool(traits)
    values = [f"traits[{i}]" for i in range(traits)]
    values += [f"measure_{i}(agent)" for i in range(measures)]
    yield from (f"    row[{column}] = {value}" for column, value in enumerate(values))
    yield from [f"    if len(row) > {len(values)}: curve(agent, row[{len(values)}:])"] * has_curve
    yield "    return"


def whole(number: float) -> int:
    """A number as an `int` parameter gets it: rounded down, and 0 if it is not finite."""
    if not abs(number) < math.inf:
        return 0
    return int(np.floor(min(max(number, -_LARGEST_WHOLE), _LARGEST_WHOLE)))


def place_in(members: tuple[Any, ...], member: Any) -> int:
    """The value that an enum's member has in memory."""
    for place in range(len(members)):
        if members[place] == member:
            return place
    raise ValueError("a reporter gave a value that is no member of the enum it is annotated with")


def _variants(op: int, primitive: Primitive, lengths: Sequence[int]) -> list[tuple[str, str]]:
    """The test for each, and the length of its vectors."""
    if not primitive.is_generic:
        return [(f"op == {op}", "")]
    return [(f"op == {op} and at.operand == {length}", str(length)) for length in lengths]


def _branch(primitive: Primitive, call: str) -> list[str]:
    if primitive.result == BOOL:
        return [f"if {call}:", "    return Outcome.YES", "return Outcome.NO"]
    if primitive.result == COMMAND:
        return [*["agent.steps += 1"] * primitive.takes_step, call, "return Outcome.ACTED"]
    return [call, "return Outcome.YES"]


def _call(op: int, primitive: Primitive, length: str, *, is_move: bool = False) -> str:
    """With its arguments from memory, and any number or vector that it gives put there."""

    def width(type_: Type) -> str:
        return length if type_ == ANY_VECTOR else str(type_.width)

    def read(start: str, type_: Type, place: int = -1) -> str:
        if type_.name == "vector":
            return f"window(memory, {start}, {width(type_)})"
        if primitive.annotations[place] is int:
            return f"whole(memory[{start}])"
        if members_of(primitive.annotations[place]):
            return f"members_{op}_{place}[int(memory[{start}])]"
        return f"memory[{start}] != 0" if type_ == BOOL else f"memory[{start}]"

    arguments = ["agent"] * primitive.takes_agent
    arguments += ["int(at.operand)"] * (primitive.operand is not None)
    start, result = "at.args", primitive.result
    for place, parameter in enumerate(primitive.parameters):
        arguments.append(read(start, parameter, place))
        is_apart = is_move and len(primitive.parameters) == 2 and result != COMMAND
        start = "at.second" if is_apart else f"{start} + {width(parameter)}"
    arguments += [read("at.out", result)] * (result.name == "vector")
    call = f"op_{op}({', '.join(arguments)})"
    if result.family == "enum":
        call = f"place_in(members_{op}_{len(primitive.parameters)}, {call})"
    return "memory[at.out] = " * (result.family in ("number", "enum")) + call


def _indented(lines: Iterable[str], levels: int) -> Iterator[str]:
    return ("    " * levels + line for line in lines)
