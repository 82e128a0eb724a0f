"""Linearization: a program that never branches as straight-line code, for batches of cases.

Writing a value for every lane is most of a move's cost. So in a search a pure leaf is fetched only
once in a pass, and a primitive of one or two arguments reads each from where it is.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.jit.arrays import Ints, records
from gplang.language.tree import Kind
from gplang.machine.genome import depth_of
from gplang.machine.instructions import Op
from gplang.machine.lowering.builder import Unit, symbol_in
from gplang.machine.lowering.translation import begin, lower
from gplang.support.threads import private

MOVE = records(op=np.uint32, args=np.uint32, second=np.uint32, out=np.uint32, operand=np.uint32)
_MOST_LEAVES = 32


class LinearCode(NamedTuple):
    """Straight-line code for the vectorised interpreter."""

    moves: NDArray[Any]
    """The last is a PASS, whose operand is the move to go back to, or a FINISH."""
    homes: Ints
    """By slot, where its value really is."""
    leaves: Ints
    """The moves that fetch a pure leaf."""


def new_linear_code(room: int) -> LinearCode:
    return LinearCode(private(room, MOVE), private(room, np.int64), private(_MOST_LEAVES, np.int64))


def linearize(unit: Unit, linear: LinearCode) -> bool:
    """Whether the program is one straight line of instructions, with room to run."""
    if not begin(unit) or not _lower_all(unit):
        return False
    code, moves, homes = unit.code, linear.moves, linear.homes
    for slot in range(code.registers[0].slots):
        homes[slot] = slot
    pc = count = leaves = body = 0
    while True:
        at, move = code.instructions[pc], moves[count]
        if pc == code.registers[0].body:
            body, leaves = count, 0
        move.op, move.args, move.out, move.operand = at.op, at.args, at.out, at.operand
        if at.op == Op.PASS or at.op == Op.FINISH:
            move.operand = body
            return True
        pc, count, symbol = int(code.yes[pc]), count + 1, symbol_in(unit, at.node)
        if at.op == Op.JUMP:  # all that is left of a `print`
            count -= 1
        if at.op < Op.FIRST_PRIMITIVE or at.op == unit.symbol_table.closing_op:
            continue
        if 0 < symbol.arity <= 2:
            move.args = homes[at.args]
            move.second = homes[at.args + (symbol.arity - 1) * symbol_in(unit, at.node + 1).width]
        if not (symbol.is_pure and unit.symbol_table.asks_once):
            leaves = 0
        elif symbol.arity == 0:
            duplicate = _same_leaf(linear, leaves, move)
            if duplicate >= 0 and _is_read_in_place(unit, at.node):
                homes[at.out], count = moves[duplicate].out, count - 1
            elif duplicate < 0 and leaves < _MOST_LEAVES:
                linear.leaves[leaves], leaves = count - 1, leaves + 1


def _lower_all(unit: Unit) -> bool:
    """A command in a block has two exits too, so nothing that is read in place can be set."""
    code, pc = unit.code, 0
    while lower(unit, pc) and code.yes[pc] == code.no[pc]:
        if code.instructions[pc].op == Op.PASS or code.instructions[pc].op == Op.FINISH:
            return True
        pc = int(code.yes[pc])
    return False


def _same_leaf(linear: LinearCode, leaves: int, move: Any) -> int:
    for index in range(leaves):
        other = linear.moves[linear.leaves[index]]
        if other.op == move.op and other.operand == move.operand:
            return int(linear.leaves[index])
    return -1


def _is_read_in_place(unit: Unit, leaf: int) -> bool:
    """Whether its parent is a primitive of one or two arguments."""
    nodes, parent = unit.genome.nodes, int(leaf)
    if depth_of(nodes[leaf]) == 0:
        return False
    while depth_of(nodes[parent]) >= depth_of(nodes[leaf]):
        parent -= 1
    return bool(
        symbol_in(unit, parent).kind == Kind.PRIMITIVE and symbol_in(unit, parent).arity <= 2
    )
