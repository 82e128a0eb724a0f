"""The typed syntax tree of a checked program."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from typing import NamedTuple, TypeAlias

from gplang.language.primitives import Primitive, Vocabulary
from gplang.language.syntax.forms import NOWHERE
from gplang.language.types import (
    ANY_VECTOR,
    ARRAY,
    BOOL,
    COMMAND,
    NUMBER,
    STRING,
    Type,
    outputs,
    vector,
)
from gplang.support.errors import Span
from gplang.support.recursion import Recursive, unwind

OptionValue: TypeAlias = bool | int | float | str


class Kind(IntEnum):
    """The kind of construct that a symbol stands for."""

    PRIMITIVE = auto()
    BLOCK = auto()
    """Commands in a row, and then a last child that gives the block its type and value."""
    IF = auto()
    """Named `cond` if it is a clause of one, whose later clauses are then its else."""
    AND = auto()
    OR = auto()
    NOT = auto()
    REPEAT = auto()
    WHILE = auto()
    LITERAL = auto()
    """A number, whose value is in the node."""
    CONSTANT = auto()
    """`true`, `false`, or a world's named number or enum member, whose value is in the symbol."""
    VECTOR = auto()
    """Its children side by side: a `vector`, or the world's `outputs`."""
    VARIABLE = auto()
    SET = auto()
    CALL = auto()
    PARAMETER = auto()
    LET = auto()
    """Binds the local of its name to its first child, within its second. Only an extended kernel
    runs this kind and those after it."""
    FOR = auto()
    """Binds the local of its name to 0, 1, ... below its first child, within its second."""
    LOCAL = auto()
    """Belongs to the nearest `let` or `for` above it that binds this name and type."""
    SET_LOCAL = auto()
    INTRINSIC = auto()
    """Uses the machine's own state: `array`, `get`, `put`, `fill`, `length` or `random`."""
    HOLE = auto()
    PRINT = auto()
    STRING = auto()
    """An argument of `print`, whose text is its name."""


BINDERS = Kind.LET, Kind.FOR


class Symbol(NamedTuple):
    """A node's label: a construct or resolved name, with its types. Each type has its own `if`.

    A block repeats its first parameter at will; `and`, `or` and a folding primitive repeat their
    last, and an `if` of commands may leave it out.
    """

    kind: Kind
    name: str
    result: Type
    parameters: tuple[Type, ...] = ()
    primitive: Primitive | None = None
    value: float = 0.0
    owner: str = ""
    """For a parameter, the name of its `define`."""

    def argument_types(self, count: int) -> list[Type]:
        """Those that it takes when it has so many children."""
        if self.kind is Kind.BLOCK:
            return [*[COMMAND] * count, self.result][1:]
        return [self.parameters[min(index, len(self.parameters) - 1)] for index in range(count)]

    @property
    def has_effect(self) -> bool:
        """Whether running it may change anything, apart from what its children or callee do."""
        is_impure = self.primitive is not None and not self.primitive.pure
        return is_impure or self.result == COMMAND or self == RANDOM


BLOCK = Symbol(Kind.BLOCK, "block", COMMAND, (COMMAND, COMMAND))
AND = Symbol(Kind.AND, "and", BOOL, (BOOL, BOOL))
OR = Symbol(Kind.OR, "or", BOOL, (BOOL, BOOL))
NOT = Symbol(Kind.NOT, "not", BOOL, (BOOL,))
REPEAT = Symbol(Kind.REPEAT, "repeat", COMMAND, (NUMBER, COMMAND))
WHILE = Symbol(Kind.WHILE, "while", COMMAND, (BOOL, COMMAND))
LITERAL = Symbol(Kind.LITERAL, "constant", NUMBER)
TRUE = Symbol(Kind.CONSTANT, "true", BOOL, value=1.0)
FALSE = Symbol(Kind.CONSTANT, "false", BOOL)
PUT = Symbol(Kind.INTRINSIC, "put", COMMAND, (ARRAY, NUMBER, NUMBER))
FILL = Symbol(Kind.INTRINSIC, "fill", COMMAND, (ARRAY, NUMBER))
RANDOM = Symbol(Kind.INTRINSIC, "random", NUMBER)


def block_symbol(result: Type) -> Symbol:
    return Symbol(Kind.BLOCK, "block", result, (COMMAND, result))


def if_symbol(result: Type, name: str = "if") -> Symbol:
    return Symbol(Kind.IF, name, result, (BOOL, result, result))


def let_symbol(name: str, value: Type, result: Type) -> Symbol:
    return Symbol(Kind.LET, name, result, (value, result))


def for_symbol(name: str) -> Symbol:
    return Symbol(Kind.FOR, name, COMMAND, (NUMBER, COMMAND))


def hole_symbol(result: Type) -> Symbol:
    return Symbol(Kind.HOLE, "hole", result, (result,))


def print_symbol(types: tuple[Type, ...]) -> Symbol:
    return Symbol(Kind.PRINT, "print", COMMAND, types)


def string_symbol(text: str) -> Symbol:
    return Symbol(Kind.STRING, text, STRING)


def array_symbol(arguments: int) -> Symbol:
    """It stands only as the whole first value of a `var`, and every array's `var` has one."""
    return Symbol(Kind.INTRINSIC, "array", ARRAY, (NUMBER,) * arguments)


def makes_array(symbol: Symbol) -> bool:
    return symbol.kind is Kind.INTRINSIC and symbol.result == ARRAY


def get_symbol(holder: Type) -> Symbol:
    return Symbol(Kind.INTRINSIC, "get", NUMBER, (holder, NUMBER))


def length_symbol(holder: Type) -> Symbol:
    return Symbol(Kind.INTRINSIC, "length", NUMBER, (holder,))


def outputs_symbol(types: tuple[Type, ...]) -> Symbol:
    return Symbol(Kind.VECTOR, outputs(types).name, outputs(types), types)


def vector_symbol(length: int) -> Symbol:
    """For `(vector a b)`, and for `#(1 2)`, which is the same with plain numbers."""
    return Symbol(Kind.VECTOR, "vector", vector(length), (NUMBER,) * length)


def constant_symbol(name: str, value: float) -> Symbol:
    return Symbol(Kind.CONSTANT, name, NUMBER, value=float(value))


def constant_symbols(vocabulary: Vocabulary) -> Iterator[Symbol]:
    """A world's named numbers, and the members of its enums, whose values are their places."""
    yield from (constant_symbol(*constant) for constant in vocabulary.constants.items())
    for type_, names in vocabulary.enums.items():
        yield from (Symbol(Kind.CONSTANT, n, type_, value=float(i)) for i, n in enumerate(names))


def set_symbol(variable: Symbol) -> Symbol:
    kind = Kind.SET_LOCAL if variable.kind is Kind.LOCAL else Kind.SET
    return Symbol(kind, variable.name, COMMAND, (variable.result,))


def local_of(symbol: Symbol) -> Symbol:
    """The local that a `let` or `for` binds, or that a `set` assigns."""
    return Symbol(Kind.LOCAL, symbol.name, symbol.parameters[0])


def declaration_of(symbol: Symbol) -> Symbol | None:
    """The variable, function, parameter or local that a symbol names, if it names one."""
    if symbol.kind in (*BINDERS, Kind.SET_LOCAL):
        return local_of(symbol)
    if symbol.kind is Kind.SET:
        return Symbol(Kind.VARIABLE, symbol.name, symbol.parameters[0])
    is_name = symbol.kind in (Kind.VARIABLE, Kind.CALL, Kind.PARAMETER, Kind.LOCAL)
    return symbol if is_name else None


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

    def walk_scopes(self) -> Iterator[tuple["Node", tuple[Symbol, ...]]]:
        """As `walk`, each with the locals that are bound around it, innermost last."""
        pending: list[tuple[Node, tuple[Symbol, ...]]] = [(self, ())]
        while pending:
            yield (visited := pending.pop())
            node, locals_ = visited
            if node.symbol.kind in BINDERS:
                value, body = node.children
                pending += [(body, (*locals_, local_of(node.symbol))), (value, locals_)]
            else:
                pending.extend((child, locals_) for child in reversed(node.children))

    def free_locals(self) -> set[Symbol]:
        """The locals that this tree reads or sets, and does not bind itself."""
        uses = (
            (declaration_of(node.symbol), bound)
            for node, bound in self.walk_scopes()
            if node.symbol.kind in (Kind.LOCAL, Kind.SET_LOCAL)
        )
        return {local for local, bound in uses if local and local not in bound}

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

    def has(self, kind: Kind) -> bool:
        return any(node.symbol.kind is kind for node, _ in self.walk())

    def rebuilt(self, change: Callable[[Node], Node]) -> "Program":
        """A copy in which every node has gone through `change`, children first."""
        definitions = tuple(replace(d, body=d.body.rebuilt(change)) for d in self.definitions)
        return replace(self, body=self.body.rebuilt(change), definitions=definitions)

    def without_unused(self) -> "Program":
        """The program less the definitions that its body never reaches, unless it has holes."""
        if self.has(Kind.HOLE):
            return self
        used = {node.symbol for node, _ in self.body.walk()}
        kept = []
        for definition in reversed(self.definitions):
            impure = any(node.symbol.has_effect for node, _ in definition.body.walk())
            runs_anyway = impure and definition.symbol.kind is Kind.VARIABLE
            if runs_anyway or {definition.symbol, set_symbol(definition.symbol)} & used:
                kept.append(definition)
                used.update(node.symbol for node, _ in definition.body.walk())
        return replace(self, definitions=tuple(reversed(kept)))
