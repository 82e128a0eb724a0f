"""Scope analysis on genomes, by which no operator moves a local out of its `let` or `for`."""

from typing import Any

from numpy.typing import NDArray

from gplang.jit.arrays import Ints
from gplang.language.tree import Kind
from gplang.machine.genome import after, symbol_of


def is_binder(symbol: Any) -> bool:
    return bool(symbol.kind == Kind.LET or symbol.kind == Kind.FOR)


def uses_local(symbol: Any) -> bool:
    return bool(symbol.kind == Kind.LOCAL or symbol.kind == Kind.SET_LOCAL)


def is_bound(symbols: NDArray[Any], nodes: Ints, start: int, node: int, local: int) -> bool:
    """Whether a node lies in the body of a binder of this local, in the trees from `start` on."""
    while start != node:
        if after(nodes, start) <= node:
            start = after(nodes, start)
            continue
        symbol, start = symbols[symbol_of(nodes[start])], start + 1
        if is_binder(symbol) and symbol.operand == local and after(nodes, start) <= node:
            return True
    return False


def can_move(symbols: NDArray[Any], source: Ints, donor: int, target: Ints, point: int) -> bool:
    """Whether each local that the donor's subtree uses is bound within it, or at the point."""
    for node in range(donor, after(source, donor)):
        symbol = symbols[symbol_of(source[node])]
        if uses_local(symbol) and not is_bound(symbols, source, donor, node, symbol.operand):
            if not is_bound(symbols, target, 0, point, symbol.operand):
                return False
    return True
