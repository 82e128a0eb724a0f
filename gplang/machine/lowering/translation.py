"""Lazy lowering: translates each tree node to instructions when the interpreter first reaches it.

Most of an evolved program never runs, so most is never lowered, and what was lowered is exactly
what ran. A pending instruction stands for a subtree, and knows where to put its value and where
to go next. Opening it overwrites it with the first thing that the subtree does, so blocks, `if`,
`and`, `or`, `not`, `let`, holes, calls and constants leave no instruction behind.
"""

from gplang.language.tree import Kind
from gplang.machine.genome import RAN, after, size_of, symbol_of
from gplang.machine.instructions import PARTIAL, Op
from gplang.machine.lowering.builder import (
    Task,
    Unit,
    call_around,
    emit,
    evaluate,
    fetch,
    has_room,
    know,
    new_frame,
    new_instruction,
    new_slots,
    pass_argument,
    pend,
    preload,
    symbol_in,
)
from gplang.machine.lowering.extensions import open_extension
from gplang.machine.lowering.selection import select

_KNOWABLE = 32
"""A pending instruction has a bit for each of so many symbols; see `_open_choice`."""


def begin(unit: Unit) -> bool:
    """Start the code for a program, unless that needs more room."""
    code, symbol_table, nodes = unit.code, unit.symbol_table, unit.genome.nodes
    registers = code.registers[0]
    root = width = 0
    for tree in range(symbol_table.trees):
        code.roots[tree] = root
        width += int(symbol_in(unit, root).width) if tree < symbol_table.variables else 0
        root = after(nodes, root)
    body = int(code.roots[symbol_table.trees - 1])
    registers.instructions, registers.slots, registers.variable_slots = 0, 2 * width + 2, width
    if not has_room(unit, symbol_table.variables + 2, int(symbol_in(unit, body).width)):
        return False
    code.memory[2 * width], code.memory[2 * width + 1] = 0.0, 1.0

    pc, slot = new_instruction(unit), 0
    for tree in range(symbol_table.variables):
        root = int(code.roots[tree])
        pc = evaluate(unit, Task(pc, root, 0, slot, 0, 0))
        slot += int(symbol_in(unit, root).width)
    result = new_slots(unit, int(symbol_in(unit, body).width))
    registers.body, registers.result = pc, result
    end = evaluate(unit, Task(pc, body, 0, result, 0, 0))
    if symbol_table.closing_op:
        closing, end = end, new_instruction(unit)
        emit(unit, Task(closing, body, 0, 0, end, end), symbol_table.closing_op, result, 0)
    last = Op.FINISH.value if symbol_table.once else Op.PASS.value
    emit(unit, Task(end, body, 0, 0, pc, pc), last, result, 0)
    return True


def lower(unit: Unit, pc: int) -> bool:
    """Turn a pending instruction into one that can run, unless that needs more room."""
    at = unit.code.instructions[pc]
    while at.op == Op.PENDING:
        yes, no = int(unit.code.yes[pc]), int(unit.code.no[pc])
        task = Task(pc, int(at.node), int(at.frame), int(at.out), yes, no)
        size = size_of(int(unit.genome.nodes[task.node]))
        if not has_room(unit, size, int(symbol_in(unit, task.node).room)):
            return False
        unit.genome.nodes[task.node] |= RAN
        if not select(unit, task):
            _open(unit, task)
    return True


def _open(unit: Unit, task: Task) -> None:
    pc, node, frame, _, yes, no = task
    symbol = symbol_in(unit, node)
    kind = symbol.kind
    if kind == Kind.PRIMITIVE:
        _open_primitive(unit, task)
    elif kind == Kind.IF:
        _open_choice(unit, task)
    elif kind == Kind.BLOCK or kind == Kind.AND or kind == Kind.OR:
        _open_chain(unit, task)
    elif kind == Kind.NOT:
        pend(unit, Task(pc, node + 1, frame, 0, no, yes))
    elif kind == Kind.WHILE or kind == Kind.REPEAT:
        _open_loop(unit, task)
    elif kind == Kind.VARIABLE:
        fetch(unit, task, int(symbol.operand))
    elif kind == Kind.PARAMETER:
        _open_parameter(unit, task)
    elif kind == Kind.LITERAL or kind == Kind.CONSTANT:
        slot = new_slots(unit, 1)
        preload(unit, node, slot)
        fetch(unit, task, slot)
    elif not open_extension(unit, task):
        _open_with_arguments(unit, task)


def _open_choice(unit: Unit, task: Task) -> None:
    """An `if`. Its branches may start out knowing what a sensor said, and not ask it again."""
    pc, node, frame, out, yes, no = task
    nodes, instructions = unit.genome.nodes, unit.code.instructions
    second = after(nodes, node + 1)
    third = after(nodes, second)
    has_else, sensor = third < after(nodes, node), _sensor_bit(unit, node + 1)
    truths, untruths = instructions[pc].args, instructions[pc].operand
    if truths & sensor or (untruths & sensor and has_else):
        nodes[node + 1] |= RAN
        pend(unit, Task(pc, second if truths & sensor else third, frame, out, yes, no))
        return
    then, otherwise = new_instruction(unit), yes
    pend(unit, Task(then, second, frame, out, yes, no))
    if sensor:
        know(unit, then, truths | sensor, untruths)
    if has_else:
        otherwise = new_instruction(unit)
        pend(unit, Task(otherwise, third, frame, out, yes, no))
        if sensor:
            know(unit, otherwise, truths, untruths | sensor)
    pend(unit, Task(pc, node + 1, frame, 0, then, otherwise))


def _sensor_bit(unit: Unit, node: int) -> int:
    symbol, number = symbol_in(unit, node), symbol_of(int(unit.genome.nodes[node]))
    is_sensor = unit.symbol_table.asks_once and symbol.is_pure and symbol.arity == 0
    return 1 << number if is_sensor and number < _KNOWABLE else 0


def _open_chain(unit: Unit, task: Task) -> None:
    """A block, `and` or `or`: each child leads to the next, or out."""
    pc, node, frame, out, yes, no = task
    nodes = unit.genome.nodes
    child, end = node + 1, after(nodes, node)
    if child == end:
        emit(unit, task, Op.JUMP.value, 0, 0)
        return
    is_or = symbol_in(unit, node).kind == Kind.OR
    while after(nodes, child) < end:
        rest = new_instruction(unit)
        pend(unit, Task(pc, child, frame, 0, yes if is_or else rest, rest if is_or else no))
        pc, child = rest, after(nodes, child)
    pend(unit, Task(pc, child, frame, out, yes, no))


def _open_loop(unit: Unit, task: Task) -> None:
    test, node, frame, _, done, _ = task
    body, turn = new_instruction(unit), new_instruction(unit)
    if symbol_in(unit, node).kind == Kind.WHILE:
        know(unit, test, 0, 0)  # each turn comes back here
        pend(unit, Task(test, node + 1, frame, 0, body, done))
    else:
        count = new_slots(unit, 1)
        test = evaluate(unit, Task(test, node + 1, frame, count, 0, 0))
        emit(unit, Task(test, node, frame, 0, body, done), Op.COUNT_DOWN.value, count, 0)
    pend(unit, Task(body, after(unit.genome.nodes, node + 1), frame, 0, turn, turn))
    emit(unit, Task(turn, node, frame, 0, test, test), Op.TURN.value, 0, 0)


def _open_primitive(unit: Unit, task: Task) -> None:
    pc, node, frame, out, yes, no = task
    nodes, symbol = unit.genome.nodes, symbol_in(unit, node)
    op, operand = int(symbol.op), int(symbol.operand)
    args = slot = new_slots(unit, int(symbol.room))
    child, given = node + 1, 0
    while child < after(nodes, node):
        if given >= symbol.arity:  # (+ a b c): the result so far is the next call's first argument
            more, rest = new_slots(unit, 2), new_instruction(unit)
            emit(unit, Task(pc, node, frame, more, rest, rest), op, args, PARTIAL)
            pc, args, slot = rest, more, more + 1
        pc = pass_argument(unit, Task(pc, child, frame, slot, 0, 0))
        slot += int(symbol_in(unit, child).width)
        child, given = after(nodes, child), given + 1
    emit(unit, Task(pc, node, frame, out, yes, no), op, args, operand)


def _open_with_arguments(unit: Unit, task: Task) -> None:
    """A vector, `set`, intrinsic, `print` or call. A function is lowered anew for each call."""
    pc, node, frame, out, yes, no = task
    nodes, symbol = unit.genome.nodes, symbol_in(unit, node)
    args = slot = new_slots(unit, int(symbol.room))
    child = node + 1
    while child < after(nodes, node):
        if symbol_in(unit, child).width:
            pc = pass_argument(unit, Task(pc, child, frame, slot, 0, 0))
            slot += int(symbol_in(unit, child).width)
        child = after(nodes, child)
    if symbol.kind == Kind.CALL:
        call = new_frame(unit, task, args)
        pend(unit, Task(pc, int(unit.code.roots[symbol.operand]), call, out, yes, no))
    else:
        out = int(symbol.operand) if symbol.kind == Kind.SET else out
        emit(unit, Task(pc, node, frame, out, yes, no), int(symbol.op), args, slot - args)


def _open_parameter(unit: Unit, task: Task) -> None:
    """A value was computed at the call. A command runs here, as if it stood in the caller."""
    symbol, call = symbol_in(unit, task.node), call_around(unit, task.frame)
    if symbol.width:
        fetch(unit, task, int(call.args) + int(symbol.operand))
        return
    argument = int(call.node) + 1
    for _ in range(symbol.operand):
        argument = after(unit.genome.nodes, argument)
    pend(unit, Task(task.pc, argument, int(call.frame), 0, task.yes, task.no))
