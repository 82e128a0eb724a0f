"""Programs that take a world far from its start. Most evolved or random trees stay near it."""

from collections.abc import Callable, Iterator
from random import Random

from gplang.language import tree
from gplang.language.tree import Node, Program, Symbol, primitive_symbol
from gplang.language.types import BOOL, COMMAND, NUMBER, Type
from gplang.machine.bound_world import BoundWorld

_FOREVER = 1e12
_ARITHMETIC = "add", "subtract", "multiply", "less"


class Sampler:
    """Makes the same programs each time. Their arguments are small numbers, or reporters."""

    def __init__(self, bound: BoundWorld) -> None:
        self._bound, self.random = bound, Random(1)
        self._constants = list(tree.constant_symbols(bound.vocabulary))
        self._symbols: dict[Type, list[Symbol]] = {}
        for primitive in bound.vocabulary.primitives:
            if primitive.takes_agent or primitive.function.__name__ in _ARITHMETIC:
                self._symbols.setdefault(primitive.result, []).append(primitive_symbol(primitive))

    def steady(self) -> Iterator[Program]:
        """Each command over and over, or else a few constant values."""
        result = self._bound.vocabulary.result
        if result != COMMAND:
            yield from (Program(self.constant(result, value)) for value in (2, -2, 0.5))
            return
        commands = {s.primitive.function: s for s in self._symbols.get(COMMAND, ()) if s.primitive}
        for symbol in commands.values():
            for value in (2, -2) if symbol.parameters else (0,):
                arguments = tuple(self.constant(type_, value) for type_ in symbol.parameters)
                yield self._endless(Node(symbol, arguments))
        if not commands:
            yield Program(Node(tree.BLOCK))

    def mixed(self) -> Program:
        """Commands at random, some in runs and some under conditions; or else an expression."""
        result = self._bound.vocabulary.result
        if result != COMMAND:
            return Program(self._expression(result, 3))
        parts = []
        for _ in range(self.random.randint(2, 8)):
            part, chance = self._expression(COMMAND, 1), self.random.random()
            if chance < 0.3:
                branches = part, self._expression(COMMAND, 1)
                part = Node(tree.if_symbol(COMMAND), (self._expression(BOOL, 1), *branches))
            elif chance < 0.5:
                part = Node(tree.REPEAT, (self.constant(NUMBER, self.random.randint(2, 30)), part))
            parts.append(part)
        return self._endless(Node(tree.BLOCK, tuple(parts)))

    def constant(self, type_: Type, value: float | None = None) -> Node:
        """With the value throughout, or else at random."""
        if type_.name == "outputs":
            return self._outputs(lambda each: self.constant(each, value))
        if type_.length:
            elements = (self.constant(NUMBER, value) for _ in range(type_.length))
            return Node(tree.vector_symbol(type_.length), tuple(elements))
        if value is None:
            value = round(self.random.uniform(-3, 3), self.random.choice((0, 2)))
        if members := [s for s in self._constants if s.result == type_ != NUMBER]:
            return Node(members[round(value * 3.5) % len(members)])
        if type_ == NUMBER:
            return Node(tree.LITERAL, value=float(value))
        return Node(tree.BLOCK if type_ == COMMAND else tree.TRUE if value > 0 else tree.FALSE)

    def _expression(self, type_: Type, depth: int) -> Node:
        symbols = [s for s in self._symbols.get(type_, ()) if depth >= 0 or not s.parameters]
        if type_.name == "outputs":
            return self._outputs(lambda each: self._expression(each, depth - 1))
        if not symbols and type_.length:
            elements = (self._expression(NUMBER, -1) for _ in range(type_.length))
            return Node(tree.vector_symbol(type_.length), tuple(elements))
        if not symbols or (type_ == NUMBER and self.random.random() < 0.4):
            return self.constant(type_)
        symbol = self.random.choice(symbols)
        return Node(symbol, tuple(self._expression(t, depth - 2) for t in symbol.parameters))

    def _outputs(self, make: Callable[[Type], Node]) -> Node:
        types = self._bound.vocabulary.outputs
        return Node(tree.outputs_symbol(types), tuple(map(make, types)))

    def _endless(self, body: Node) -> Program:
        if self._bound.world.once:
            body = Node(tree.REPEAT, (self.constant(NUMBER, _FOREVER), body))
        return Program(body)
