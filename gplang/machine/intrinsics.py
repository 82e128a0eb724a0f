"""The run-time library: the instructions for arrays, `for`, `print` and `random`.

An array's value is two slots: where its elements start on the heap, and how many there are.
"""

import math
from typing import Any

import numpy as np

from gplang.machine.instructions import Code, Ending, Op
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


def execute(unit: Unit, pc: Any, fuel: int) -> tuple[Ending, Any, int]:
    """Run FINISH or a later instruction. Gives PAUSED to go on, the next `pc` and the fuel."""
    instructions, yes, no, memory, _, registers, heap, _ = unit.code
    at = instructions[pc]
    if at.op == Op.GET:
        start, length, index = memory[at.args], memory[at.args + 1], memory[at.args + 2]
        memory[at.out] = heap[int(start) + wrapped(index, length)] if length else 0.0
    elif at.op == Op.COUNT_UP:
        index = memory[at.args] = memory[at.args + 2]
        memory[at.args + 2] = index + 1
        return Ending.PAUSED, yes[pc] if index < memory[at.args + 1] else no[pc], fuel
    elif at.op == Op.PUT:
        _put(unit, at)
    elif at.op == Op.FILL:
        fuel = _fuel_after(fuel, _fill(unit, at))
    elif at.op == Op.VECTOR_GET:
        count = int(at.operand) - 1
        memory[at.out] = memory[at.args + wrapped(memory[at.args + count], float(count))]
    elif at.op == Op.LENGTH or at.op == Op.VECTOR_LENGTH:
        memory[at.out] = memory[at.args + 1] if at.op == Op.LENGTH else at.operand
    elif at.op == Op.RANDOM:
        memory[at.out], registers[0].changed = uniform(unit.code.rng), True
    elif at.op == Op.PRINT:
        registers[0].printed = pc
        return Ending.PRINTED if unit.symbol_table.prints else Ending.PAUSED, yes[pc], fuel
    elif at.op == Op.ARRAY:
        ending = _allocate(unit.code, at)
        if ending != Ending.PAUSED:
            return ending, pc, fuel + 1
        fuel = _fuel_after(fuel, int(memory[at.out + 1]))
    else:
        return finish(unit, pc, fuel)
    return Ending.PAUSED, yes[pc], fuel


def finish(unit: Unit, pc: Any, fuel: int) -> tuple[Ending, Any, int]:
    """All of `execute` that a program with no extension needs."""
    return Ending.FINISHED, pc, fuel


def is_same(first: float, second: float) -> bool:
    """Whether no program can tell two numbers apart. NaN counts as different, to be safe."""
    return bool(first == second and math.copysign(1, first) == math.copysign(1, second))


def _put(unit: Unit, at: Any) -> None:
    memory, heap, registers = unit.code.memory, unit.code.heap, unit.code.registers[0]
    registers.idle_limit = unit.symbol_table.idle_turns.with_arrays
    if memory[at.args + 1]:
        place = int(memory[at.args]) + wrapped(memory[at.args + 2], memory[at.args + 1])
        if not is_same(heap[place], memory[at.args + 3]):
            heap[place], registers.changed = memory[at.args + 3], True


def _fill(unit: Unit, at: Any) -> int:
    """Gives the array's length."""
    memory, registers = unit.code.memory, unit.code.registers[0]
    start, length = int(memory[at.args]), int(memory[at.args + 1])
    unit.code.heap[start : start + length] = memory[at.args + 2]
    registers.idle += length // FILLED_PER_TURN
    registers.idle_limit, registers.changed = unit.symbol_table.idle_turns.with_arrays, True
    return length


def _allocate(code: Code, at: Any) -> Ending:
    memory, registers = code.memory, code.registers[0]
    length = int(min(memory[at.args], ARRAY_NUMBERS + 1)) if memory[at.args] >= 1 else 0
    start, end = int(registers.heap_used), int(registers.heap_used) + length
    if end > ARRAY_NUMBERS:
        return Ending.OVERSIZED
    if end > len(code.heap):
        registers.heap_needed = end
        return Ending.NEEDS_ROOM
    code.heap[start:end] = memory[at.args + 1] if at.operand > 1 else 0.0
    memory[at.out], memory[at.out + 1], registers.heap_used = start, length, end
    return Ending.PAUSED


def _fuel_after(fuel: int, written: int) -> int:
    return max(0, fuel - written // _FILLED_PER_FUEL)
