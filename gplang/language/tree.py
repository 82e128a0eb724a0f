"""The typed syntax tree of a checked program."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from typing import NamedTuple, TypeAlias

from gplang.language.primitives import Primitive
from gplang.language.syntax.forms import NOWHERE
from gplang.language.types import ANY_VECTOR, BOOL, COMMAND, NUMBER, Type, vector
from gplang.support.errors import Span
from gplang.support.recursion import Recursive, unwind

OptionValue: TypeAlias = bool | int | float | str


class Kind(IntEnum):
    """The kind of construct that a symbol stands for."""

    PRIMITIVE = auto()
    BLOCK = auto()
    IF = auto()
    AND = auto()
    OR = auto()
    NOT = auto()
    REPEAT = auto()
    WHILE = auto()
    LITERAL = auto()
    """A number, whose value is in the node."""
    CONSTANT = auto()
    """`true`, `false` or a world's named number, whose value is in the symbol."""
    VECTOR = auto()
    VARIABLE = auto()
    SET = auto()
    CALL = auto()
    PARAMETER = auto()


class Symbol(NamedTuple):
    """A node's label: a construct or resolved name, with its types. Each type has its own `if`.

    A block, `and`, `or` and a folding primitive repeat their last parameter at will,
    and an `if` of commands may leave it out.
    """

    kind: Kind
    name: str
    result: Type
    parameters: tuple[Type, ...] = ()
    primitive: Primitive | None = None
    value: float = 0.0
    owner: str = ""
    """For a parameter, the name of its `define`."""


BLOCK = Symbol(Kind.BLOCK, "block", COMMAND, (COMMAND, COMMAND))
AND = Symbol(Kind.AND, "and", BOOL, (BOOL, BOOL))
OR = Symbol(Kind.OR, "or", BOOL, (BOOL, BOOL))
NOT = Symbol(Kind.NOT, "not", BOOL, (BOOL,))
REPEAT = Symbol(Kind.REPEAT, "repeat", COMMAND, (NUMBER, COMMAND))
WHILE = Symbol(Kind.WHILE, "while", COMMAND, (BOOL, COMMAND))
LITERAL = Symbol(Kind.LITERAL, "constant", NUMBER)
TRUE = Symbol(Kind.CONSTANT, "true", BOOL, value=1.0)
FALSE = Symbol(Kind.CONSTANT, "false", BOOL)


def if_symbol(result: Type) -> Symbol:
    return Symbol(Kind.IF, "if", result, (BOOL, result, result))


def vector_symbol(length: int) -> Symbol:
    """For `(vector a b)`, and for `#(1 2)`, which is the same with plain numbers."""
    return Symbol(Kind.VECTOR, "vector", vector(length), (NUMBER,) * length)


def constant_symbol(name: str, value: float) -> Symbol:
    return Symbol(Kind.CONSTANT, name, NUMBER, value=float(value))


def set_symbol(variable: Symbol) -> Symbol:
    return Symbol(Kind.SET, variable.name, COMMAND, (variable.result,))


def primitive_symbol(primitive: Primitive, vectors: Type = ANY_VECTOR) -> Symbol:
    """A primitive's symbol, with `vectors` wherever it takes a vector of any length."""
    result, *parameters = (
        vectors if type_ == ANY_VECTOR else type_
        for type_ in (primitive.result, *primitive.parameters)
    )
    return Symbol(Kind.PRIMITIVE, primitive.name, result, tuple(parameters), primitive)


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """A tree node: a symbol with its arguments. Equality ignores where it was written."""

    symbol: Symbol
    children: tuple["Node", ...] = ()
    value: float = 0.0
    span: Span = NOWHERE

    def walk(self) -> Iterator[tuple["Node", int]]:
        """This node and all below it, in prefix order, each with its depth."""
        pending = [(self, 0)]
        while pending:
            node, depth = pending.pop()
            yield node, depth
            pending.extend((child, depth + 1) for child in reversed(node.children))

    def rebuilt(self, change: Callable[["Node"], "Node"]) -> "Node":
        """A copy in which every node has gone through `change`, children first."""

        def visit(node: Node) -> Recursive[Node]:
            children = []
            for child in node.children:
                children.append((yield visit(child)))
            return change(Node(node.symbol, tuple(children), node.value, node.span))

        return unwind(visit(self))

    def flat(self) -> Iterator[tuple[Symbol, str, int]]:
        """All that makes this tree what it is."""
        return ((node.symbol, node.value.hex(), len(node.children)) for node, _ in self.walk())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and all(map(operator.eq, self.flat(), other.flat()))


@dataclass(frozen=True)
class Definition:
    """A top-level declaration: a `var` with its first value, or a `define` with its body."""

    symbol: Symbol
    body: Node
    parameters: tuple[Symbol, ...] = ()


@dataclass(frozen=True)
class Header:
    """The parsed `world` form: a world's name and options."""

    world: str
    options: Mapping[str, OptionValue] = field(default_factory=dict)
    evolved_on: str = ""
    """The names of the files that the program was evolved on. They are told, and never opened."""
    spans: Mapping[str, Span] = field(default_factory=dict, compare=False)
    """Where each option is written, and under "" the world's name."""


@dataclass(frozen=True)
class Program:
    """A whole typed program: variables, then each `define` before its callers, then the body."""

    body: Node
    definitions: tuple[Definition, ...] = ()
    header: Header | None = None

    @property
    def trees(self) -> list[Node]:
        return [*(definition.body for definition in self.definitions), self.body]

    def walk(self) -> Iterator[tuple[Node, int]]:
        """Every node of every tree, in order, each with its depth."""
        for tree in self.trees:
            yield from tree.walk()

    @property
    def nodes(self) -> list[Node]:
        return [node for node, _ in self.walk()]

    @property
    def size(self) -> int:
        return len(self.nodes)

    @property
    def depth(self) -> int:
        return max(depth for _, depth in self.walk())

    def rebuilt(self, change: Callable[[Node], Node]) -> "Program":
        """A copy in which every node has gone through `change`, children first."""
        definitions = tuple(replace(d, body=d.body.rebuilt(change)) for d in self.definitions)
        return replace(self, body=self.body.rebuilt(change), definitions=definitions)

    def without_unused(self) -> "Program":
        """The program less the definitions that its body never reaches."""
        used = {node.symbol for node, _ in self.body.walk()}
        kept = []
        for definition in reversed(self.definitions):
            impure = any(
                node.symbol.primitive and not node.symbol.primitive.pure
                for node, _ in definition.body.walk()
            )
            runs_anyway = impure and definition.symbol.kind is Kind.VARIABLE
            if runs_anyway or {definition.symbol, set_symbol(definition.symbol)} & used:
                kept.append(definition)
                used.update(node.symbol for node, _ in definition.body.walk())
        return replace(self, definitions=tuple(reversed(kept)))
