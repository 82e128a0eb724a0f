"""Lazy lowering: translates each tree node to instructions when the interpreter first reaches it.

Most of an evolved program never runs, so most is never lowered, and what was lowered is exactly
what ran. A pending instruction stands for a subtree, and knows where to put its value and where
to go next. Opening it overwrites it with the first thing that the subtree does, so blocks, `if`,
`and`, `or`, `not`, calls and constants leave no instruction behind.
"""

from typing import Any, NamedTuple

from gplang.language.tree import Kind
from gplang.machine.codec import SymbolTable
from gplang.machine.genome import RAN, Genome, after, size_of, symbol_of
from gplang.machine.instructions import PARTIAL, Code, Op

_PER_NODE = 4
"""The most instructions that opening a node makes for itself, or for each of its children."""
_KNOWABLE = 32
"""A pending instruction has a bit for each of so many symbols; see `_open_choice`."""


class Unit(NamedTuple):
    """A compilation unit: a genome, its symbol table, and the code that it is being lowered to."""

    genome: Genome
    symbol_table: SymbolTable
    code: Code


class _Task(NamedTuple):
    """A subtree to lower at `pc`, with its destination slot and its continuations."""

    pc: int
    node: int
    frame: int
    out: int
    yes: int
    no: int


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
    if not _has_room(unit, symbol_table.variables + 2, int(symbol_in(unit, body).width)):
        return False
    code.memory[2 * width], code.memory[2 * width + 1] = 0.0, 1.0

    pc, slot = _instruction(unit), 0
    for tree in range(symbol_table.variables):
        root = int(code.roots[tree])
        pc = _evaluate(unit, _Task(pc, root, 0, slot, 0, 0))
        slot += int(symbol_in(unit, root).width)
    result = _slots(unit, int(symbol_in(unit, body).width))
    registers.body, registers.result = pc, result
    end = _evaluate(unit, _Task(pc, body, 0, result, 0, 0))
    if symbol_table.closing_op:
        closing, end = end, _instruction(unit)
        _emit(unit, _Task(closing, body, 0, 0, end, end), symbol_table.closing_op, result, 0)
    last = Op.FINISH.value if symbol_table.once else Op.PASS.value
    _emit(unit, _Task(end, body, 0, 0, pc, pc), last, result, 0)
    return True


def lower(unit: Unit, pc: int) -> bool:
    """Turn a pending instruction into one that can run, unless that needs more room."""
    at = unit.code.instructions[pc]
    while at.op == Op.PENDING:
        yes, no = int(unit.code.yes[pc]), int(unit.code.no[pc])
        task = _Task(pc, int(at.node), int(at.frame), int(at.out), yes, no)
        size = size_of(int(unit.genome.nodes[task.node]))
        if not _has_room(unit, size, int(symbol_in(unit, task.node).room)):
            return False
        unit.genome.nodes[task.node] |= RAN
        _open(unit, task)
    return True


def _open(unit: Unit, task: _Task) -> None:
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
        _pend(unit, _Task(pc, node + 1, frame, 0, no, yes))
    elif kind == Kind.WHILE or kind == Kind.REPEAT:
        _open_loop(unit, task)
    elif kind == Kind.VARIABLE:
        _fetch(unit, task, int(symbol.operand))
    elif kind == Kind.PARAMETER:
        _open_parameter(unit, task)
    elif kind == Kind.LITERAL or kind == Kind.CONSTANT:
        slot = _slots(unit, 1)
        _preload(unit, node, slot)
        _fetch(unit, task, slot)
    else:
        _open_with_arguments(unit, task)


def _open_choice(unit: Unit, task: _Task) -> None:
    """An `if`. Its branches may start out knowing what a sensor said, and not ask it again."""
    pc, node, frame, out, yes, no = task
    nodes, instructions = unit.genome.nodes, unit.code.instructions
    second = after(nodes, node + 1)
    third = after(nodes, second)
    has_else, sensor = third < after(nodes, node), _sensor_bit(unit, node + 1)
    truths, untruths = instructions[pc].args, instructions[pc].operand
    if truths & sensor or (untruths & sensor and has_else):
        nodes[node + 1] |= RAN
        _pend(unit, _Task(pc, second if truths & sensor else third, frame, out, yes, no))
        return
    then, otherwise = _instruction(unit), yes
    _pend(unit, _Task(then, second, frame, out, yes, no))
    if sensor:
        _know(unit, then, truths | sensor, untruths)
    if has_else:
        otherwise = _instruction(unit)
        _pend(unit, _Task(otherwise, third, frame, out, yes, no))
        if sensor:
            _know(unit, otherwise, truths, untruths | sensor)
    _pend(unit, _Task(pc, node + 1, frame, 0, then, otherwise))


def _sensor_bit(unit: Unit, node: int) -> int:
    symbol, number = symbol_in(unit, node), symbol_of(int(unit.genome.nodes[node]))
    is_sensor = unit.symbol_table.asks_once and symbol.is_pure and symbol.arity == 0
    return 1 << number if is_sensor and number < _KNOWABLE else 0


def _know(unit: Unit, pc: int, truths: int, untruths: int) -> None:
    """A pending instruction has no other use for these fields."""
    at = unit.code.instructions[pc]
    at.args, at.operand = truths, untruths


def _open_chain(unit: Unit, task: _Task) -> None:
    """A block, `and` or `or`: each child leads to the next, or out."""
    pc, node, frame, _, yes, no = task
    nodes = unit.genome.nodes
    child, end = node + 1, after(nodes, node)
    if child == end:
        _emit(unit, task, Op.JUMP.value, 0, 0)
        return
    is_or = symbol_in(unit, node).kind == Kind.OR
    while after(nodes, child) < end:
        rest = _instruction(unit)
        _pend(unit, _Task(pc, child, frame, 0, yes if is_or else rest, rest if is_or else no))
        pc, child = rest, after(nodes, child)
    _pend(unit, _Task(pc, child, frame, 0, yes, no))


def _open_loop(unit: Unit, task: _Task) -> None:
    test, node, frame, _, done, _ = task
    body, turn = _instruction(unit), _instruction(unit)
    if symbol_in(unit, node).kind == Kind.WHILE:
        _know(unit, test, 0, 0)  # each turn comes back here
        _pend(unit, _Task(test, node + 1, frame, 0, body, done))
    else:
        count = _slots(unit, 1)
        test = _evaluate(unit, _Task(test, node + 1, frame, count, 0, 0))
        _emit(unit, _Task(test, node, frame, 0, body, done), Op.COUNT_DOWN.value, count, 0)
    _pend(unit, _Task(body, after(unit.genome.nodes, node + 1), frame, 0, turn, turn))
    _emit(unit, _Task(turn, node, frame, 0, test, test), Op.TURN.value, 0, 0)


def _open_primitive(unit: Unit, task: _Task) -> None:
    pc, node, frame, out, yes, no = task
    nodes, symbol = unit.genome.nodes, symbol_in(unit, node)
    op, operand = int(symbol.op), int(symbol.operand)
    args = slot = _slots(unit, int(symbol.room))
    child, given = node + 1, 0
    while child < after(nodes, node):
        if given >= symbol.arity:  # (+ a b c): the result so far is the next call's first argument
            more, rest = _slots(unit, 2), _instruction(unit)
            _emit(unit, _Task(pc, node, frame, more, rest, rest), op, args, PARTIAL)
            pc, args, slot = rest, more, more + 1
        pc = _argument(unit, _Task(pc, child, frame, slot, 0, 0))
        slot += int(symbol_in(unit, child).width)
        child, given = after(nodes, child), given + 1
    _emit(unit, _Task(pc, node, frame, out, yes, no), op, args, operand)


def _open_with_arguments(unit: Unit, task: _Task) -> None:
    """A vector, `set` or call. A call's body is lowered anew for each place that it is called."""
    pc, node, frame, out, yes, no = task
    nodes, symbol = unit.genome.nodes, symbol_in(unit, node)
    args = slot = _slots(unit, int(symbol.room))
    child = node + 1
    while child < after(nodes, node):
        if symbol_in(unit, child).width:
            pc = _argument(unit, _Task(pc, child, frame, slot, 0, 0))
            slot += int(symbol_in(unit, child).width)
        child = after(nodes, child)
    if symbol.kind == Kind.CALL:
        call = _instruction(unit)
        _emit(unit, _Task(call, node, frame, 0, 0, 0), Op.JUMP.value, args, 0)
        _pend(unit, _Task(pc, int(unit.code.roots[symbol.operand]), call, out, yes, no))
    else:
        out = int(symbol.operand) if symbol.kind == Kind.SET else out
        _emit(unit, _Task(pc, node, frame, out, yes, no), Op.COPY.value, args, slot - args)


def _open_parameter(unit: Unit, task: _Task) -> None:
    """A value was computed at the call. A command runs here, as if it stood in the caller."""
    symbol, call = symbol_in(unit, task.node), unit.code.instructions[task.frame]
    if symbol.width:
        _fetch(unit, task, int(call.args) + int(symbol.operand))
        return
    argument = int(call.node) + 1
    for _ in range(symbol.operand):
        argument = after(unit.genome.nodes, argument)
    _pend(unit, _Task(task.pc, argument, int(call.frame), 0, task.yes, task.no))


def _fetch(unit: Unit, task: _Task, slot: int) -> None:
    symbol = symbol_in(unit, task.node)
    _emit(unit, task, Op.TEST.value if symbol.is_bool else Op.COPY.value, slot, int(symbol.width))


def _argument(unit: Unit, task: _Task) -> int:
    """As `_evaluate`, for a slot that nothing else writes: a constant is stored there once."""
    first = task.node + (symbol_in(unit, task.node).kind == Kind.VECTOR)
    end = after(unit.genome.nodes, task.node)
    for node in range(first, end):
        if (
            symbol_in(unit, node).kind != Kind.LITERAL
            and symbol_in(unit, node).kind != Kind.CONSTANT
        ):
            return _evaluate(unit, task)
    unit.genome.nodes[task.node] |= RAN
    for node in range(first, end):
        _preload(unit, node, task.out + node - first)
    return task.pc


def _preload(unit: Unit, node: int, slot: int) -> None:
    symbol = symbol_in(unit, node)
    unit.genome.nodes[node] |= RAN
    is_literal = symbol.kind == Kind.LITERAL
    unit.code.memory[slot] = unit.genome.values[node] if is_literal else symbol.value


def _evaluate(unit: Unit, task: _Task) -> int:
    """Have the task store its value, even a bool's, and go on to the new instruction returned."""
    pc, node, frame, out, _, _ = task
    yes = no = rest = _instruction(unit)
    if symbol_in(unit, node).is_bool:
        zero = 2 * int(unit.code.registers[0].variable_slots)
        yes, no = _instruction(unit), _instruction(unit)
        _emit(unit, _Task(no, node, frame, out, rest, rest), Op.COPY.value, zero, 1)
        _emit(unit, _Task(yes, node, frame, out, rest, rest), Op.COPY.value, zero + 1, 1)
    _pend(unit, _Task(pc, node, frame, out, yes, no))
    return rest


def _pend(unit: Unit, task: _Task) -> None:
    at = unit.code.instructions[task.pc]
    at.op, at.node, at.frame = Op.PENDING.value, task.node, task.frame
    at.out, unit.code.yes[task.pc], unit.code.no[task.pc] = task.out, task.yes, task.no


def _emit(unit: Unit, task: _Task, op: int, args: int, operand: int) -> None:
    _pend(unit, task)
    at = unit.code.instructions[task.pc]
    at.op, at.args, at.operand = op, args, operand


def symbol_in(unit: Unit, node: int) -> Any:
    return unit.symbol_table.symbols[symbol_of(unit.genome.nodes[node])]


def _instruction(unit: Unit) -> int:
    registers = unit.code.registers[0]
    _know(unit, int(registers.instructions), 0, 0)
    registers.instructions += 1
    return int(registers.instructions) - 1


def _slots(unit: Unit, count: int) -> int:
    registers = unit.code.registers[0]
    registers.slots += count
    return int(registers.slots) - count


def _has_room(unit: Unit, nodes: int, slots: int) -> bool:
    code, used = unit.code, unit.code.registers[0]
    return bool(
        used.instructions + _PER_NODE * (nodes + 1) <= len(code.instructions)
        and used.slots + slots + 2 * nodes <= len(code.memory)
    )
