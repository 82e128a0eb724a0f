"""Capture avoidance: new names for declarations that would hide what is used under them.

No checked text needs any. A tree can, once crossover has moved `floor` under a `let` of that name.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from gplang.language.tree import (
    BINDERS,
    Kind,
    Node,
    Program,
    Symbol,
    declaration_of,
)

_FORMS = {Kind.LET: "let", Kind.FOR: "for"}


def renamings(program: Program) -> dict[Symbol, str]:
    """By variable, function, parameter or local, the name that it must be printed with."""
    if not program.definitions and not any(n.symbol.kind in BINDERS for n, _ in program.walk()):
        return {}
    in_scope: defaultdict[str, list[Symbol]] = defaultdict(list)
    captors: dict[Symbol, None] = {}

    def enter(*symbols: Symbol) -> None:
        for symbol in symbols:
            in_scope[symbol.name.casefold()].append(symbol)

    def visit(tree: Node) -> None:
        merged: set[int] = set()  # each `let` that is printed as one more name of the one above
        for node, locals_ in tree.walk_scopes():
            if node.symbol.kind is Kind.LET:
                merged.update(id(b) for b in node.children[1:] if b.symbol.kind is Kind.LET)
            for word in () if id(node) in merged else _words(node):
                key = word.casefold()
                rivals = [*in_scope[key], *(s for s in locals_ if s.name.casefold() == key)]
                captors.update(dict.fromkeys(_hiding(node.symbol, word, rivals)))

    functions = [d for d in program.definitions if d.symbol.kind is Kind.CALL]
    for definition in program.definitions:
        if definition.symbol.kind is Kind.VARIABLE:
            visit(definition.body)
            enter(definition.symbol)
    enter(*(function.symbol for function in functions))
    for function in functions:
        enter(*function.parameters)
        visit(function.body)
        for parameter in function.parameters:
            in_scope[parameter.name.casefold()].pop()
    visit(program.body)
    return _fresh_names(list(captors), program) if captors else {}


def _words(node: Node) -> list[str]:
    """The names that a node is printed with, and that a program could declare."""
    kind, name = node.symbol.kind, node.symbol.name
    if kind in BINDERS:
        return [_FORMS[kind]]
    if kind is Kind.IF and name == "cond":
        return ["cond", "else"]
    return [] if kind in (Kind.LITERAL, Kind.BLOCK, Kind.STRING) else [name]


def _hiding(symbol: Symbol, word: str, rivals: list[Symbol]) -> Iterator[Symbol]:
    """Those of the declarations in scope, innermost last, that the word would be read as."""
    meant = None if symbol.kind in BINDERS else declaration_of(symbol)
    if meant and meant not in rivals:
        return  # a part of a program, printed by itself
    is_firm = symbol.primitive is not None and not symbol.primitive.optional
    is_firm = is_firm or meant is not None or symbol.kind is Kind.CONSTANT
    for rival in reversed(rivals):
        if rival == meant:
            return
        if rival.name == word or not is_firm:
            yield rival


def _fresh_names(symbols: list[Symbol], program: Program) -> dict[Symbol, str]:
    declared = (s for d in program.definitions for s in (d.symbol, *d.parameters))
    taken = {s.name.casefold() for s in (*declared, *(node.symbol for node in program.nodes))}
    names = {}
    for symbol in symbols:
        numbered = (f"{symbol.name}-{number}" for number in count(2))
        names[symbol] = next(name for name in numbered if name.casefold() not in taken)
        taken.add(names[symbol].casefold())
    return names
