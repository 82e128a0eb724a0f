"""Lowering of locals, holes and `print`. A kernel for programs that have none leaves this out."""

from gplang.language.tree import Kind
from gplang.machine.genome import RAN, after
from gplang.machine.instructions import Op
from gplang.machine.lowering.builder import (
    Task,
    Unit,
    emit,
    evaluate,
    fetch,
    new_frame,
    new_instruction,
    new_slots,
    pass_argument,
    pend,
    symbol_in,
)


def open_extension(unit: Unit, task: Task) -> bool:
    """Open a node, unless it is one that only passes its arguments to an instruction."""
    pc, node, frame, out, yes, no = task
    kind = symbol_in(unit, node).kind
    if kind == Kind.HOLE:
        pend(unit, Task(pc, node + 1, frame, out, yes, no))
    elif kind == Kind.LOCAL:
        fetch(unit, task, slot_of_local(unit, node, frame))
    elif kind == Kind.LET or kind == Kind.FOR or kind == Kind.SET_LOCAL:
        _open_binding(unit, task)
    elif kind == Kind.PRINT and not unit.symbol_table.prints and _skip_arguments(unit, node):
        emit(unit, Task(pc, node, frame, 0, yes, yes), Op.JUMP.value, 0, 0)
    else:
        return False
    return True


def _open_binding(unit: Unit, task: Task) -> None:
    """A `let`, `for` or `set` of a local. Each starts by computing its first child."""
    pc, node, frame, out, yes, no = task
    kind, width = symbol_in(unit, node).kind, int(symbol_in(unit, node + 1).width)
    slot = new_slots(unit, 3 if kind == Kind.FOR else width)
    first = Task(pc, node + 1, frame, slot + (kind == Kind.FOR), 0, 0)
    pc = pass_argument(unit, first) if kind == Kind.FOR else evaluate(unit, first)
    if kind == Kind.SET_LOCAL:
        out = slot_of_local(unit, node, frame)
        emit(unit, Task(pc, node, frame, out, yes, no), Op.COPY.value, slot, width)
        return
    frame = new_frame(unit, task, slot)
    if kind == Kind.FOR:
        body, turn = new_instruction(unit), new_instruction(unit)
        emit(unit, Task(pc, node, frame, 0, body, yes), Op.COUNT_FIRST.value, slot, 0)
        if unit.symbol_table.optimized:
            emit(unit, Task(turn, node, frame, 0, body, yes), Op.TURN_AND_COUNT.value, slot, 0)
        else:
            test = new_instruction(unit)
            emit(unit, Task(turn, node, frame, 0, test, test), Op.TURN.value, 0, 0)
            emit(unit, Task(test, node, frame, 0, body, yes), Op.COUNT_UP.value, slot, 0)
        pc, yes, no = body, turn, turn
    pend(unit, Task(pc, after(unit.genome.nodes, node + 1), frame, out, yes, no))


def slot_of_local(unit: Unit, node: int, frame: int) -> int:
    """Of the one that a node reads or sets. Its binder comes before the frame of any call."""
    local, binder = symbol_in(unit, node).operand, unit.code.instructions[frame]
    while symbol_in(unit, binder.node).operand != local:
        binder = unit.code.instructions[binder.frame]
    return int(binder.args)


def _skip_arguments(unit: Unit, node: int) -> bool:
    """Whether none has an effect. They are then marked as run, since an edit could add one."""
    nodes = unit.genome.nodes
    for inner in range(node + 1, after(nodes, node)):
        if symbol_in(unit, inner).may_have_effect:
            return False
    for inner in range(node + 1, after(nodes, node)):
        nodes[inner] |= RAN
    return True
