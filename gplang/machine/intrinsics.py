"""The run-time library: arrays on the heap, and `random`.

An array's value is two slots: where its elements start on the heap, and how many there are.
"""

import math
from typing import Any

import numpy as np

from gplang.jit.arrays import Floats
from gplang.machine.instructions import Code, Op
from gplang.machine.lowering.builder import Unit
from gplang.support.limits import ARRAY_NUMBERS
from gplang.support.random_streams import uniform

FILLED_PER_TURN = 64
"""So many numbers of a `fill` count as a loop turn, or a loop around one could take hours."""
_FILLED_PER_FUEL = 4


def wrapped(index: float, length: float) -> int:
    """An index rounded down and wrapped into a length of 1 or more. One that is not finite is 0."""
    if 0 <= index < length:
        return int(index)
    return int(np.floor(index) % length) if abs(index) < math.inf else 0


def get(memory: Floats, heap: Floats, at: Any) -> None:
    start, length, index = memory[at.args], memory[at.args + 1], memory[at.args + 2]
    memory[at.out] = heap[int(start) + wrapped(index, length)] if length else 0.0


def put(unit: Unit, at: Any) -> None:
    memory, heap, registers = unit.code.memory, unit.code.heap, unit.code.registers[0]
    registers.idle_limit = unit.symbol_table.idle_turns.with_arrays
    if memory[at.args + 1]:
        place = int(memory[at.args]) + wrapped(memory[at.args + 2], memory[at.args + 1])
        if not is_same(heap[place], memory[at.args + 3]):
            registers.changed = True
        heap[place] = memory[at.args + 3]


def is_same(first: float, second: float) -> bool:
    """Whether no program can tell two numbers apart. NaN counts as different, to be safe."""
    return bool(first == second and math.copysign(1, first) == math.copysign(1, second))


def allocate(code: Code, at: Any) -> int:
    """Make an array, and give the size of heap that it needs. If that is too much, do nothing."""
    memory, registers = code.memory, code.registers[0]
    length = int(min(memory[at.args], ARRAY_NUMBERS + 1)) if memory[at.args] >= 1 else 0
    start, end = int(registers.heap_used), int(registers.heap_used) + length
    if end <= len(code.heap):
        code.heap[start:end] = memory[at.args + 1] if at.operand > 1 else 0.0
        memory[at.out], memory[at.out + 1], registers.heap_used = start, length, end
    return end


def fuel_for(numbers: float) -> int:
    """What writing so many numbers uses, beyond its instruction."""
    return int(numbers) // _FILLED_PER_FUEL


def run_other(unit: Unit, at: Any) -> int:
    """Run any other intrinsic, and give the further fuel that it uses."""
    memory, registers = unit.code.memory, unit.code.registers[0]
    if at.op == Op.FILL:
        start, length = int(memory[at.args]), int(memory[at.args + 1])
        unit.code.heap[start : start + length] = memory[at.args + 2]
        registers.idle += length // FILLED_PER_TURN
        registers.idle_limit, registers.changed = unit.symbol_table.idle_turns.with_arrays, True
        return fuel_for(length)
    if at.op == Op.RANDOM:
        memory[at.out], registers.changed = uniform(unit.code.rng), True
    elif at.op == Op.LENGTH:
        memory[at.out] = memory[at.args + 1]
    elif at.op == Op.VECTOR_LENGTH:
        memory[at.out] = at.operand
    else:
        length = int(at.operand) - 1
        memory[at.out] = memory[at.args + wrapped(memory[at.args + length], float(length))]
    return 0
