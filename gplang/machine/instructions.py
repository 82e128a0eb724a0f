"""The virtual machine's instruction set, registers and memory."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.jit.arrays import Floats, Ints, records
from gplang.support.limits import ARRAY_NUMBERS
from gplang.support.random_streams import Stream
from gplang.support.threads import private


class Op(IntEnum):
    """An opcode. Those from `FIRST_PRIMITIVE` on are assigned to primitives."""

    PENDING = 0
    """A subtree that is lowered when it is first reached."""
    JUMP = 1
    COPY = 2
    TEST = 3
    COUNT_DOWN = 4
    TURN = 5
    """The end of a loop's body."""
    PASS = 6
    """The end of a program that runs again."""
    FINISH = 7
    PRINT = 8
    ARRAY = 9
    FILL = 10
    LENGTH = 11
    VECTOR_LENGTH = 12
    RANDOM = 13
    COUNT_FIRST = 14
    """The first test of a `for`. Its slots are the local, the count, and the next index."""
    COUNT_UP = 15
    TURN_AND_COUNT = 16
    GET = 17
    """From here on, the operands lie apart. An array's index is `second` plus `third`."""
    PUT = 18
    """Its value is in `out`."""
    VECTOR_GET = 19
    GET_EQUAL = 20
    """Compares an element with `out`."""
    ADD = 21
    SUBTRACT = 22
    MULTIPLY = 23
    MODULO = 24
    LESS = 25
    GREATER = 26
    AT_MOST = 27
    AT_LEAST = 28
    EQUAL = 29
    FIRST_PRIMITIVE = 30


PARTIAL = 1
"""The operand of a folding primitive, such as `+`, that has more arguments to come."""


class Outcome(IntEnum):
    """The result of dispatching an instruction to the primitives."""

    YES = 0
    NO = 1
    ACTED = 2
    NOT_PRIMITIVE = 3


class Ending(IntEnum):
    """The interpreter's exit status. After PAUSED, NEEDS_ROOM and PRINTED, the case goes on."""

    PAUSED = 0
    NEEDS_ROOM = 1
    DONE = 2
    FINISHED = 3
    OUT_OF_STEPS = 4
    STALLED = 5
    OVERSIZED = 6
    PRINTED = 7

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")


INSTRUCTION = records(
    op=np.uint32,
    args=np.uint32,  # the slot of the first argument; the rest follow it
    second=np.uint32,  # the slots of the others, where they lie apart
    third=np.uint32,
    out=np.uint32,  # the slot of the result
    operand=np.uint32,
    node=np.uint32,  # the node that it came from
    frame=np.uint32,  # the instruction that records the call, `let` or `for` that it is in
)

REGISTERS = records(
    pc=np.uint32,
    idle=np.int64,  # loop turns and passes in a row with no step
    idle_limit=np.int64,
    steps_at_turn=np.int64,
    changed=np.bool_,  # whether an array has changed, or `random` was asked, since the cycle mark
    heap_used=np.int64,
    heap_needed=np.int64,  # by an array that did not fit
    printed=np.uint32,  # the latest `print` instruction to run
    instructions=np.int64,  # how many are in use
    slots=np.int64,  # how many are in use
    variable_slots=np.int64,
    body=np.uint32,  # the first instruction after those that start the variables
    result=np.uint32,  # the slot of the body's value
)


class Code(NamedTuple):
    """One program's instructions, with the memory and registers that they run on."""

    instructions: NDArray[Any]
    yes: NDArray[np.uint32]
    no: NDArray[np.uint32]
    """The instruction after each, and after a condition that is false. Each instruction waits on
    this one load, and an array of its own saves that load two cycles of address arithmetic."""
    memory: Floats
    """The variables, an earlier copy of them, 0 and 1, then every argument's own slot."""
    roots: Ints
    """Where each of the genome's trees starts."""
    registers: NDArray[Any]
    heap: Floats
    """The elements of the arrays."""
    rng: Stream
    """The state of `random`."""


def new_code(trees: int, room: int = 1024) -> Code:
    return Code(
        private(room, INSTRUCTION),
        private(room, np.uint32),
        private(room, np.uint32),
        private(room, np.float64),
        private(trees, np.int64),
        private(1, REGISTERS),
        private(0, np.float64),
        private(1, np.uint64),
    )


def enlarged(code: Code, heap: int = 0) -> Code:
    """The same code with a heap of the size needed or given, or else with twice the other room."""

    def grown(old: NDArray[Any], size: int = 0) -> NDArray[Any]:
        new = private(size or 2 * len(old), old.dtype)
        new[: len(old)] = old
        return new

    if (heap := max(heap, int(code.registers[0].heap_needed))) > len(code.heap):
        return code._replace(heap=grown(code.heap, max(heap, min(2 * heap, ARRAY_NUMBERS))))
    return Code._make([*map(grown, code[:4]), *code[4:]])
