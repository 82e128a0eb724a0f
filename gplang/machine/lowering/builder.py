"""The instruction builder: allocates slots and instructions, and fills them in for lowering."""

from typing import Any, NamedTuple

from gplang.language.tree import Kind
from gplang.machine.codec import SymbolTable
from gplang.machine.genome import RAN, Genome, after, symbol_of
from gplang.machine.instructions import Code, Op

_PER_NODE = 4
"""The most instructions that opening a node makes for itself, or for each of its children."""


class Unit(NamedTuple):
    """A compilation unit: a genome, its symbol table, and the code that it is being lowered to."""

    genome: Genome
    symbol_table: SymbolTable
    code: Code


class Task(NamedTuple):
    """A subtree to lower at `pc`, with its destination slot and its continuations."""

    pc: int
    node: int
    frame: int
    out: int
    yes: int
    no: int


def fetch(unit: Unit, task: Task, slot: int) -> None:
    symbol = symbol_in(unit, task.node)
    emit(unit, task, Op.TEST.value if symbol.is_bool else Op.COPY.value, slot, int(symbol.width))


def pass_argument(unit: Unit, task: Task) -> int:
    """As `evaluate`, for a slot that nothing else writes: a constant is stored there once."""
    first = task.node + (symbol_in(unit, task.node).kind == Kind.VECTOR)
    end = after(unit.genome.nodes, task.node)
    for node in range(first, end):
        if (
            symbol_in(unit, node).kind != Kind.LITERAL
            and symbol_in(unit, node).kind != Kind.CONSTANT
        ):
            return evaluate(unit, task)
    unit.genome.nodes[task.node] |= RAN
    for node in range(first, end):
        preload(unit, node, task.out + node - first)
    return task.pc


def preload(unit: Unit, node: int, slot: int) -> None:
    symbol = symbol_in(unit, node)
    unit.genome.nodes[node] |= RAN
    is_literal = symbol.kind == Kind.LITERAL
    unit.code.memory[slot] = unit.genome.values[node] if is_literal else symbol.value


def evaluate(unit: Unit, task: Task) -> int:
    """Have the task store its value, even a bool's, and go on to the new instruction returned."""
    pc, node, frame, out, _, _ = task
    yes = no = rest = new_instruction(unit)
    if symbol_in(unit, node).is_bool:
        yes, no = new_instruction(unit), new_instruction(unit)
        emit(unit, Task(no, node, frame, out, rest, rest), Op.COPY.value, zero(unit), 1)
        emit(unit, Task(yes, node, frame, out, rest, rest), Op.COPY.value, zero(unit) + 1, 1)
    pend(unit, Task(pc, node, frame, out, yes, no))
    return rest


def pend(unit: Unit, task: Task) -> None:
    at = unit.code.instructions[task.pc]
    at.op, at.node, at.frame = Op.PENDING.value, task.node, task.frame
    at.out, unit.code.yes[task.pc], unit.code.no[task.pc] = task.out, task.yes, task.no


def emit(unit: Unit, task: Task, op: int, args: int, operand: int) -> None:
    pend(unit, task)
    at = unit.code.instructions[task.pc]
    at.op, at.args, at.operand = op, args, operand


def symbol_in(unit: Unit, node: int) -> Any:
    return unit.symbol_table.symbols[symbol_of(unit.genome.nodes[node])]


def zero(unit: Unit) -> int:
    """The slot that holds 0. The next holds 1."""
    return 2 * int(unit.code.registers[0].variable_slots)


def new_instruction(unit: Unit) -> int:
    registers = unit.code.registers[0]
    know(unit, int(registers.instructions), 0, 0)
    registers.instructions += 1
    return int(registers.instructions) - 1


def new_frame(unit: Unit, task: Task, slot: int) -> int:
    """The record of a call, `let` or `for`: an instruction that never runs, but holds the node,
    the slot of its arguments or its local, and the frame around it, where names are looked up."""
    frame = new_instruction(unit)
    emit(unit, Task(frame, task.node, task.frame, 0, 0, 0), Op.JUMP.value, slot, 0)
    return frame


def call_around(unit: Unit, frame: int) -> Any:
    """The innermost frame that is a call's."""
    call = unit.code.instructions[frame]
    while symbol_in(unit, call.node).kind != Kind.CALL:
        call = unit.code.instructions[call.frame]
    return call


def new_slots(unit: Unit, count: int) -> int:
    registers = unit.code.registers[0]
    registers.slots += count
    return int(registers.slots) - count


def has_room(unit: Unit, nodes: int, slots: int) -> bool:
    code, used = unit.code, unit.code.registers[0]
    return bool(
        used.instructions + _PER_NODE * (nodes + 1) <= len(code.instructions)
        and used.slots + slots + 2 * nodes <= len(code.memory)
    )


def know(unit: Unit, pc: int, truths: int, untruths: int) -> None:
    """A pending instruction has no other use for these fields."""
    at = unit.code.instructions[pc]
    at.args, at.operand = truths, untruths
