"""The bytecode interpreter's loop. Linked to a world, it runs compiled or as plain Python."""

from gplang.contract.agent import Agent
from gplang.machine import intrinsics
from gplang.machine.externs import apply, situation
from gplang.machine.instructions import Code, Ending, Op, Outcome
from gplang.machine.lowering.builder import Unit
from gplang.machine.lowering.translation import lower
from gplang.support.limits import NODES

_MOST_INSTRUCTIONS = 8 * NODES
"""More than any checked program needs. Evolved functions that call each other can pass it."""


def rewind(unit: Unit) -> None:
    """Go to the start of a case. What has been lowered stays."""
    registers = unit.code.registers[0]
    registers.pc = registers.idle = registers.steps_at_turn = registers.heap_used = 0
    registers.idle_limit = unit.symbol_table.idle_turns.plain


def advance(
    unit: Unit, agent: Agent, fuel: int, until: int, skip_cycles: bool
) -> tuple[Ending, int]:
    """Run until the case ends, step `until` is taken, or `fuel` instructions have run.

    Gives the reason, and the fuel that is left.
    """
    instructions, yes, no, memory, _, _, _, _ = unit.code
    registers = unit.code.registers[0]
    pc, until = registers.pc, min(until, agent.limit)
    if agent.done or agent.steps >= until:
        return _interruption(agent), fuel

    # Brent's method: compare each pass with a mark that moves at every power of two.
    mark, mark_steps, mark_idle, passes = situation(agent), 0, -1, 0
    ending = Ending.PAUSED
    while fuel > 0:
        at = instructions[pc]
        fuel -= 1
        outcome = apply(agent, at, memory)
        if outcome == Outcome.ACTED:
            pc = yes[pc]
            if agent.done or agent.steps >= until:
                ending = _interruption(agent)
                break
        elif outcome == Outcome.YES:
            pc = yes[pc]
        elif outcome == Outcome.NO:
            pc = no[pc]
        elif at.op == Op.PASS or at.op == Op.TURN:
            pc = yes[pc]
            if intrinsics.stalls(registers, agent.steps):
                ending = Ending.STALLED
                break
            if skip_cycles and at.op == Op.PASS:
                here, passes = situation(agent), passes + 1
                if here == mark and mark_idle >= 0 and _memory_is_as_marked(unit.code):
                    _skip_cycles(unit.code, agent, until, mark_steps, mark_idle)
                    registers.steps_at_turn = agent.steps
                elif passes & (passes - 1) == 0:
                    mark, mark_steps, mark_idle = here, agent.steps, int(registers.idle)
                    _mark_memory(unit.code)
        elif at.op == Op.COPY:
            for i in range(at.operand):
                memory[at.out + i] = memory[at.args + i]
            pc = yes[pc]
        elif at.op == Op.TEST:
            pc = yes[pc] if memory[at.args] != 0 else no[pc]
        elif at.op == Op.COUNT_DOWN:
            pc = yes[pc] if memory[at.args] >= 1 else no[pc]
            memory[at.args] -= 1
        elif at.op == Op.PENDING:
            fuel += 1
            if not lower(unit, int(pc)):
                oversized = registers.instructions > _MOST_INSTRUCTIONS
                ending = Ending.OVERSIZED if oversized else Ending.NEEDS_ROOM
                break
        elif at.op == Op.JUMP:
            pc = yes[pc]
        else:
            ending, pc, fuel = intrinsics.execute(unit, pc, fuel, agent.steps)
            if ending != Ending.PAUSED:
                break
    registers.pc = pc
    return ending, fuel


def _interruption(agent: Agent) -> Ending:
    if agent.done:
        return Ending.DONE
    return Ending.OUT_OF_STEPS if agent.steps >= agent.limit else Ending.PAUSED


def _mark_memory(code: Code) -> None:
    """Variables are copied. Arrays may be large, so any change to one is noted instead."""
    count, code.registers[0].changed = code.registers[0].variable_slots, False
    for slot in range(count):
        code.memory[count + slot] = code.memory[slot]


def _memory_is_as_marked(code: Code) -> bool:
    count = code.registers[0].variable_slots
    for slot in range(count):
        if not intrinsics.is_same(code.memory[slot], code.memory[count + slot]):
            return False
    return not code.registers[0].changed


def _skip_cycles(code: Code, agent: Agent, until: int, mark_steps: int, mark_idle: int) -> None:
    """Count off whole cycles, but run the last, so that the case ends just where it would have."""
    registers = code.registers[0]
    steps, idle = agent.steps - mark_steps, int(registers.idle) - mark_idle
    if steps == 0:
        registers.idle += (registers.idle_limit - 1 - registers.idle) // idle * idle
    elif idle == 0:
        agent.steps += (until - 1 - agent.steps) // steps * steps
