"""Rewrites after which a program does exactly the same, step for step, on every case.

Loops that run stay loops, because their turns count towards stalling. In a program with holes, only
the code in the holes changes.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import islice

import numpy as np

from gplang.evolution.simplify.laws import by_law
from gplang.language import tree
from gplang.language.tree import BINDERS, Kind, Node, Program, Symbol
from gplang.language.types import BOOL, COMMAND
from gplang.support.recursion import Recursive, unwind

_LARGEST_FACT, _MOST_FACTS = 40, 40
"""Bounds on what is remembered of the conditions above a node, which keep rewriting linear."""

Facts = tuple[tuple[Hashable, bool], ...]


def rewritten(program: Program) -> Program:
    has_holes = program.has(Kind.HOLE)
    while True:
        rewriter, definitions = _Rewriter(), []
        rewrite = rewriter.visit_holes if has_holes else partial(rewriter.visit, facts=())
        for definition in program.definitions:
            body = unwind(rewrite(definition.body))
            definitions.append(replace(definition, body=body))
            if definition.symbol.kind is Kind.CALL and not rewriter.is_pure(body):
                rewriter.impure_functions.add(definition.symbol)
        smaller = replace(
            program, body=unwind(rewrite(program.body)), definitions=tuple(definitions)
        )
        smaller = smaller if has_holes else smaller.without_unused()
        if smaller.size >= program.size:
            return program
        program = smaller


def _truth(value: bool) -> Node:
    return Node(tree.TRUE if value else tree.FALSE)


def _commands(node: Node) -> tuple[Node, ...]:
    return node.children if node.symbol.kind is Kind.BLOCK else (node,)


def _block(commands: Sequence[Node]) -> Node:
    flat = tuple(inner for command in commands for inner in _commands(command))
    result = commands[-1].symbol.result if commands else COMMAND
    return flat[0] if len(flat) == 1 else Node(tree.block_symbol(result), flat)


def _negated(condition: Node) -> Node:
    if condition.symbol.kind is Kind.CONSTANT:
        return _truth(not condition.symbol.value)
    return (
        condition.children[0] if condition.symbol.kind is Kind.NOT else Node(tree.NOT, (condition,))
    )


def _key(node: Node) -> Hashable:
    """Equal for equal conditions, unless they are too large to remember."""
    flat = tuple(islice(node.flat(), _LARGEST_FACT))
    return flat if len(flat) < _LARGEST_FACT else object()


def _value(node: Node) -> float | np.typing.NDArray[np.float64] | None:
    if node.symbol.kind is Kind.VECTOR:
        elements = [_value(child) for child in node.children]
        return None if None in elements else np.array(elements)
    if node.symbol.kind is Kind.LITERAL:
        return node.value
    return node.symbol.value if node.symbol.kind is Kind.CONSTANT else None


class _Rewriter:
    """Applies the rewrite rules to one program's trees, from the leaves up."""

    def __init__(self) -> None:
        self.impure_functions: set[Symbol] = set()
        self._purity: dict[int, tuple[Node, bool]] = {}

    def is_pure(self, node: Node) -> bool:
        """Whether running it, or not, changes nothing."""
        return unwind(self._is_pure(node))

    def _is_pure(self, node: Node) -> Recursive[bool]:
        if id(node) not in self._purity:
            symbol = node.symbol
            pure = not symbol.has_effect and symbol not in self.impure_functions
            for child in node.children:
                pure = pure and (yield self._is_pure(child))
            self._purity[id(node)] = node, pure  # holding the node keeps its id its own
        return self._purity[id(node)][1]

    def visit_holes(self, node: Node) -> Recursive[Node]:
        if node.symbol.kind is Kind.HOLE:
            return (yield from self.visit(node, ()))
        children = []
        for child in node.children:
            children.append((yield self.visit_holes(child)))
        return replace(node, children=tuple(children))

    def visit(self, node: Node, facts: Facts) -> Recursive[Node]:
        """A node rewritten, given conditions whose truth is known as it starts."""
        kind = node.symbol.kind
        if facts and node.symbol.result == BOOL:
            if (known := dict(facts).get(_key(node))) is not None:
                return _truth(known)
        children: list[Node] = []
        here = () if kind is Kind.WHILE else facts
        for index, child in enumerate(node.children):
            if kind is Kind.IF and index:
                here = self._learn(facts, children[0], index == 1)
            if kind in BINDERS and index:
                here = ()  # a name in a known condition may mean another local here
            is_run_later = child.symbol.result == COMMAND and kind in (Kind.REPEAT, Kind.CALL)
            children.append((yield self.visit(child, () if is_run_later else here)))
            if kind in (Kind.AND, Kind.OR):
                here = self._learn(here, children[-1], kind is Kind.AND)
            elif not self.is_pure(children[-1]):
                here = ()
        return self._simplest(Node(node.symbol, tuple(children), node.value, node.span))

    def _learn(self, facts: Facts, condition: Node, truth: bool) -> Facts:
        if not self.is_pure(condition):
            return ()
        while condition.symbol.kind is Kind.NOT:
            condition, truth = condition.children[0], not truth
        parts = condition.children if condition.symbol is (tree.AND if truth else tree.OR) else ()
        learnt = tuple((_key(part), truth) for part in (condition, *parts[:_MOST_FACTS]))
        return (facts + learnt)[-_MOST_FACTS:]

    def _simplest(self, node: Node) -> Node:
        """A node whose children are already rewritten."""
        children = node.children
        match node.symbol.kind:
            case Kind.BLOCK:
                return _block(children)
            case Kind.IF:
                return self._choice(node)
            case Kind.NOT:
                return _negated(children[0])
            case Kind.AND | Kind.OR:
                return self._junction(node.symbol, children)
            case Kind.WHILE | Kind.REPEAT:
                count = _value(children[0])
                return _block([]) if count is not None and count < 1 else node
            case Kind.FOR:
                count = _value(children[0])
                return _block([]) if count is not None and count <= 0 else node
            case Kind.LET if self.is_pure(children[0]):
                is_used = tree.local_of(node.symbol) in children[1].free_locals()
                return node if is_used else children[1]
            case Kind.PRIMITIVE if self.is_pure(node):
                return self._computed(node)
        return node

    def _choice(self, node: Node) -> Node:
        condition, then, otherwise = (*node.children, _block([]))[:3]
        if condition.symbol.kind is Kind.CONSTANT:
            return then if condition.symbol.value else otherwise
        if then == otherwise and self.is_pure(condition):
            return then
        if condition.symbol.kind is Kind.NOT and _commands(otherwise):
            condition, then, otherwise = _negated(condition), otherwise, then
        if {then.symbol, otherwise.symbol} == {tree.TRUE, tree.FALSE}:
            return condition if then.symbol.value else _negated(condition)
        if node.symbol.result != COMMAND:
            return Node(node.symbol, (condition, then, otherwise))

        first, second, shared = list(_commands(then)), list(_commands(otherwise)), []
        while first and second and first[-1] == second[-1]:
            shared.append(first.pop())
            second.pop()
        if not first:
            condition, first, second = _negated(condition), second, first
        branches = (_block(first), _block(second)) if second else (_block(first),)
        return _block([Node(node.symbol, (condition, *branches)), *reversed(shared)])

    def _junction(self, symbol: Symbol, parts: Sequence[Node]) -> Node:
        decisive = _truth(symbol.kind is Kind.OR)
        kept: list[Node] = []
        for part in (
            p for each in parts for p in (each.children if each.symbol == symbol else [each])
        ):
            if part.symbol == decisive.symbol:
                kept = [part] if all(map(self.is_pure, kept)) else [*kept, part]
                break
            if part.symbol.kind is not Kind.CONSTANT:
                kept.append(part)
        if len(kept) > 1:
            return Node(symbol, tuple(kept))
        return kept[0] if kept else _negated(decisive)

    def _computed(self, node: Node) -> Node:
        """A pure primitive: by its laws, or by its value if its arguments are constants."""
        primitive, result = node.symbol.primitive, node.symbol.result
        assert primitive
        for law in primitive.laws:
            if lawful := by_law(law, node):
                return lawful
        values = [_value(child) for child in node.children]
        if primitive.takes_agent or any(value is None for value in values):
            return node
        out = np.zeros(result.width)
        with np.errstate(all="ignore"):
            if result.length:
                primitive.function(*values, out)
            elif primitive.folds:
                out[0] = reduce(primitive.function, values)
            else:
                out[0] = primitive.function(*values)
        if not np.isfinite(out).all():
            return node  # there is no way to write it
        if result == BOOL:
            return _truth(out[0])
        numbers = tuple(Node(tree.LITERAL, value=number) for number in out.tolist())
        return Node(tree.vector_symbol(result.length), numbers) if result.length else numbers[0]
