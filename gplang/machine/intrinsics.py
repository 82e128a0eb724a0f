"""The run-time library: the instructions for arrays, `for`, `print` and `random`.

An array's value is two slots: where its elements start on the heap, and how many there are.
"""

import math
from typing import Any

import numpy as np

from gplang.jit.arrays import Floats
from gplang.jit.hints import opaque
from gplang.language import core
from gplang.machine.instructions import Code, Ending, Op
from gplang.machine.lowering.builder import Unit
from gplang.support.limits import ARRAY_NUMBERS
from gplang.support.random_streams import uniform

FILLED_PER_TURN = 64
"""So many numbers of a `fill` count as a loop turn, or a loop around one could take hours."""
_FILLED_PER_FUEL = 4


def wrapped(index: float, length: float) -> int:
    """An index rounded down and wrapped into a length, or -1 if that is 0.

    One that is not finite is 0.
    """
    if 0 <= index < length:
        return int(index)
    if not length:
        return -1
    return int(np.floor(index) % length) if abs(index) < math.inf else 0


def stalls(registers: Any, steps: int) -> bool:
    """Count a loop turn or a pass, and tell whether it is one too many with no step."""
    if steps != registers.steps_at_turn:
        registers.idle, registers.steps_at_turn = 0, steps
        return False
    registers.idle += 1
    return bool(registers.idle >= registers.idle_limit)


def execute(unit: Unit, pc: Any, fuel: int, steps: int) -> tuple[Ending, Any, int]:
    """Run FINISH or a later instruction, and those after it that do not need the world.

    Gives PAUSED to go on, the next `pc` and the fuel. In a loop of their own, these instructions
    do not share the processor's registers with the agent.
    """
    instructions, yes, no, memory, _, _, heap, _ = unit.code
    registers, at = unit.code.registers[0], instructions[pc]
    if at.op < Op.COUNT_FIRST:
        return _execute_rare(unit, pc, fuel)
    while True:
        at, following, holds = instructions[pc], yes[pc], True
        op, first, out = at.op, at.args, at.out
        if op == Op.GET:
            memory[out] = _get(memory, heap, at)
        elif op == Op.GET_EQUAL:
            holds = core.equal(_get(memory, heap, at), memory[out])
        elif op == Op.PUT:
            _put(unit, at)
        elif op == Op.VECTOR_GET:
            memory[out] = memory[first + wrapped(memory[at.second], float(int(at.operand)))]
        elif op == Op.COUNT_FIRST:
            holds = _count(memory, first, 0.0)
        elif op == Op.COUNT_UP:
            holds = _count(memory, first, memory[first + 2])
        elif op == Op.TURN_AND_COUNT:
            if stalls(registers, steps):
                return Ending.STALLED, pc, fuel
            holds = _count(memory, first, memory[first + 2])
        elif op == Op.TURN:
            if stalls(registers, steps):
                return Ending.STALLED, following, fuel
        elif op == Op.ADD:
            memory[out] = core.add(memory[first], memory[at.second])
        elif op == Op.SUBTRACT:
            memory[out] = core.subtract(memory[first], memory[at.second])
        elif op == Op.MULTIPLY:
            memory[out] = core.multiply(memory[first], memory[at.second])
        elif op == Op.MODULO:
            memory[out] = core.modulo(memory[first], memory[at.second])
        elif op == Op.LESS:
            holds = core.less(memory[first], memory[at.second])
        elif op == Op.GREATER:
            holds = core.greater(memory[first], memory[at.second])
        elif op == Op.AT_MOST:
            holds = core.at_most(memory[first], memory[at.second])
        elif op == Op.AT_LEAST:
            holds = core.at_least(memory[first], memory[at.second])
        elif op == Op.EQUAL:
            holds = core.equal(memory[first], memory[at.second])
        else:
            return Ending.PAUSED, pc, fuel + 1
        # This must stay a branch, which is predicted. A conditional move waits for the operands.
        pc = following if holds else no[opaque(pc)]
        if fuel <= 0:
            return Ending.PAUSED, pc, fuel
        fuel -= 1


def _execute_rare(unit: Unit, pc: Any, fuel: int) -> tuple[Ending, Any, int]:
    instructions, yes, _, memory, _, registers, _, _ = unit.code
    at = instructions[pc]
    if at.op == Op.FILL:
        fuel = _fuel_after(fuel, _fill(unit, at))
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
        return Ending.FINISHED, pc, fuel
    return Ending.PAUSED, yes[pc], fuel


def finish(unit: Unit, pc: Any, fuel: int, steps: int) -> tuple[Ending, Any, int]:
    """All of `execute` that a program with no extension needs."""
    return Ending.FINISHED, pc, fuel


def is_same(first: float, second: float) -> bool:
    """Whether no program can tell two numbers apart. NaN counts as different, to be safe."""
    return bool(first == second and math.copysign(1, first) == math.copysign(1, second))


def _count(memory: Floats, slot: int, index: float) -> bool:
    """Start the turn of a `for` that has this index, and tell whether there is one."""
    count = memory[slot + 1]
    memory[slot], memory[slot + 2] = index, index + 1
    return bool(index < count)


def _element(memory: Floats, at: Any) -> int:
    """Which of its array's an instruction names."""
    return wrapped(memory[at.second] + memory[at.third], memory[at.args + 1])


def _get(memory: Floats, heap: Floats, at: Any) -> float:
    start, element = int(memory[at.args]), _element(memory, at)
    return float(heap[start + element]) if element >= 0 else 0.0


def _put(unit: Unit, at: Any) -> None:
    memory, heap, registers = unit.code.memory, unit.code.heap, unit.code.registers[0]
    start, element, value = int(memory[at.args]), _element(memory, at), memory[at.out]
    registers.idle_limit = unit.symbol_table.idle_turns.with_arrays
    if element >= 0 and (registers.changed or not is_same(heap[start + element], value)):
        registers.changed, heap[start + element] = True, value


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
