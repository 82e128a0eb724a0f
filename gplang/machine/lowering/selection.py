"""Instruction selection: instructions that name their operands, and that stand for several nodes.

A primitive takes its arguments from slots side by side, so each variable is first copied there.
Where a symbol table is `optimized`, operands are read where they are, and a `set` has its value
computed into the variable. A kernel for programs with no extension leaves this out.
"""

from gplang.language.tree import Kind
from gplang.machine.genome import RAN, after
from gplang.machine.instructions import Op
from gplang.machine.lowering.builder import (
    Task,
    Unit,
    call_around,
    emit,
    fetch,
    new_frame,
    new_slots,
    pass_argument,
    pend,
    symbol_in,
    zero,
)
from gplang.machine.lowering.extensions import slot_of_local

_MOST_NODES = 64
"""A larger subtree is taken to have an effect, or a deep one would take quadratic time."""
_NONE = -1
_SHARES = 1
"""The operand of a call's frame whose parameters share the slots of the caller's own names."""


def select(unit: Unit, task: Task) -> bool:
    """Open a node, unless it is left to the general rules."""
    pc, node, frame, _, yes, _ = task
    symbol, optimized = symbol_in(unit, node), unit.symbol_table.optimized
    kind = symbol.kind
    if Op.GET <= symbol.op <= Op.VECTOR_GET or (optimized and _direct_op(unit, node)):
        _open_direct(unit, task)
    elif not optimized:
        return False
    elif kind == Kind.PARAMETER and symbol.width:
        fetch(unit, task, _home(unit, node, frame))
    elif kind == Kind.CALL and _arguments_are_pure(unit, node):
        _open_call(unit, task)
    elif (kind == Kind.SET or kind == Kind.SET_LOCAL) and _is_number(unit, node + 1):
        # Only the last instruction of an expression writes its result.
        pend(unit, Task(pc, node + 1, frame, _home(unit, node, frame), yes, yes))
    else:
        return False
    return True


def _open_direct(unit: Unit, task: Task) -> None:
    """Arithmetic, a comparison, `get` or `put`.

    An index that is a sum, and a `get` that `=` compares, join the instruction around them.
    """
    pc, node, frame, out, yes, no = task
    nodes = unit.genome.nodes
    in_place = unit.symbol_table.optimized and _arguments_are_pure(unit, node)
    op = _direct_op(unit, node) or int(symbol_in(unit, node).op)
    first, second, third, value = node + 1, after(nodes, node + 1), _NONE, _NONE
    if op == Op.PUT:
        value = after(nodes, second)
    elif in_place and op == Op.EQUAL and symbol_in(unit, first).op == Op.GET:
        nodes[first] |= RAN
        op, first, second, value = Op.GET_EQUAL.value, first + 1, after(nodes, first + 1), second
    is_indexed = op == Op.GET or op == Op.PUT or op == Op.GET_EQUAL
    if in_place and is_indexed and _direct_op(unit, second) == Op.ADD:
        nodes[second] |= RAN
        second, third = second + 1, after(nodes, second + 1)

    slots = 0, 0, 0, 0
    for operand in (first, second, third, value):
        slot = zero(unit)
        if operand != _NONE and in_place and _is_name(unit, operand):
            nodes[operand] |= RAN
            slot = _home(unit, operand, frame)
        elif operand != _NONE:
            slot = new_slots(unit, int(symbol_in(unit, operand).width))
            pc = pass_argument(unit, Task(pc, operand, frame, slot, 0, 0))
        slots = slots[1], slots[2], slots[3], slot
    out = out if value == _NONE else slots[3]
    emit(unit, Task(pc, node, frame, out, yes, no), op, slots[0], int(symbol_in(unit, first).width))
    at = unit.code.instructions[pc]
    at.second, at.third = slots[1], slots[2]


def _open_call(unit: Unit, task: Task) -> None:
    """With no command among its arguments, a function cannot set the caller's own names."""
    pc, node, frame, out, yes, no = task
    nodes, symbol = unit.genome.nodes, symbol_in(unit, node)
    args = slot = new_slots(unit, int(symbol.room))
    child = node + 1
    while child < after(nodes, node):
        if _is_own_name(unit, child):
            nodes[child] |= RAN
        else:
            pc = pass_argument(unit, Task(pc, child, frame, slot, 0, 0))
        child, slot = after(nodes, child), slot + int(symbol_in(unit, child).width)
    call = new_frame(unit, task, args)
    unit.code.instructions[call].operand = _SHARES
    pend(unit, Task(pc, int(unit.code.roots[symbol.operand]), call, out, yes, no))


def _home(unit: Unit, node: int, frame: int) -> int:
    """The slot of the variable, local or parameter that a node reads or sets."""
    while symbol_in(unit, node).kind == Kind.PARAMETER:
        offset, call = int(symbol_in(unit, node).operand), call_around(unit, frame)
        node, frame, passed = int(call.node) + 1, int(call.frame), 0
        while passed < offset:
            node, passed = after(unit.genome.nodes, node), passed + int(symbol_in(unit, node).width)
        if call.operand != _SHARES or not _is_own_name(unit, node):
            return int(call.args) + offset
    symbol = symbol_in(unit, node)
    is_variable = symbol.kind == Kind.VARIABLE or symbol.kind == Kind.SET
    return int(symbol.operand) if is_variable else slot_of_local(unit, node, frame)


def _arguments_are_pure(unit: Unit, node: int) -> bool:
    """If so, none sets a name that another reads, and once one has run, all will."""
    end = after(unit.genome.nodes, node)
    if end - node > _MOST_NODES:
        return False
    inner = node + 1
    while inner < end and not symbol_in(unit, inner).may_have_effect:
        inner += 1
    return inner == end


def _direct_op(unit: Unit, node: int) -> int:
    """The op of a primitive that has one for operands apart, and is given two; or else 0."""
    nodes, op = unit.genome.nodes, int(symbol_in(unit, node).direct_op)
    return op if op and after(nodes, after(nodes, node + 1)) == after(nodes, node) else 0


def _is_number(unit: Unit, node: int) -> bool:
    return bool(symbol_in(unit, node).width == 1 and not symbol_in(unit, node).is_bool)


def _is_name(unit: Unit, node: int) -> bool:
    return bool(symbol_in(unit, node).kind == Kind.VARIABLE or _is_own_name(unit, node))


def _is_own_name(unit: Unit, node: int) -> bool:
    kind = symbol_in(unit, node).kind
    return bool(kind == Kind.LOCAL or kind == Kind.PARAMETER)
