"""Giving a name to each part that a program repeats. It changes no step on any case."""

from collections import defaultdict
from dataclasses import replace

from gplang.evolution.variation.functions import free_names
from gplang.language.calls import callees_first
from gplang.language.primitives import Vocabulary
from gplang.language.tree import Definition, Kind, Node, Program, Symbol

_MOST_PARTS = 30
_FIXED = Kind.PARAMETER, Kind.HOLE, Kind.LOCAL, Kind.SET_LOCAL


def factored(program: Program, vocabulary: Vocabulary) -> Program:
    """The part that saves the most nodes is made a `define`, for as long as one saves any."""
    for _ in range(_MOST_PARTS):
        program = program.rebuilt(lambda node: node)  # so that no node stands in two places
        if not (copies := _most_repeated(program)):
            break
        name = next(free_names("part-", vocabulary, program.definitions))
        symbol, body = Symbol(Kind.CALL, name, copies[0].symbol.result), replace(copies[0])
        for node in copies:
            node.symbol, node.children = symbol, ()
        variables = [d for d in program.definitions if d.symbol.kind is Kind.VARIABLE]
        functions = [*program.definitions[len(variables) :], Definition(symbol, body)]
        program = replace(program, definitions=(*variables, *callees_first(functions)))
    return program


def factoring_label(before: Program, after: Program) -> str:
    return f"Factored from {before.size:,} to {after.size:,} nodes: the same on every case."


def _most_repeated(program: Program) -> list[Node]:
    """A variable's first value can call nothing, and a part with a parameter or a hole, or with a
    local, which may be bound outside it, stays where it is."""
    trees = [d.body for d in program.definitions if d.symbol.kind is Kind.CALL] + [program.body]
    shapes: dict[object, int] = {}
    shape_of: dict[int, int] = {}
    sizes: dict[int, float] = {}
    copies: defaultdict[int, list[Node]] = defaultdict(list)
    for node, _ in reversed([each for tree in trees for each in tree.walk()]):
        parts = [shape_of[id(child)] for child in node.children]
        key = node.symbol, node.value.hex(), *parts
        shape = shape_of[id(node)] = shapes.setdefault(key, len(shapes))
        own = float("-inf") if node.symbol.kind in _FIXED else 1
        sizes[shape] = own + sum(sizes[part] for part in parts)
        copies[shape].append(node)
    savings = {s: (len(c) - 1) * sizes[s] - len(c) for s, c in copies.items() if len(c) > 1}
    best = max(savings, key=savings.__getitem__, default=None)
    return copies[best] if best is not None and savings[best] > 0 else []
