"""Encoder and decoder between typed trees and flat genomes, with the symbol table."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.jit.arrays import records
from gplang.language import core
from gplang.language.tree import RANDOM, Definition, Kind, Node, Program, Symbol, declaration_of
from gplang.language.types import ARRAY, BOOL, COMMAND, Type
from gplang.machine.bound_world import BoundWorld, IdleTurns
from gplang.machine.genome import Genome, depth_of, pack, symbol_of
from gplang.machine.instructions import Op

SYMBOL = records(
    kind=np.uint8,
    is_bool=np.bool_,
    is_pure=np.bool_,
    may_have_effect=np.bool_,
    op=np.uint16,
    direct_op=np.uint16,  # the op that reads its operands where they are, or 0
    type=np.uint16,  # of the result, as an index into `Codec.types`
    width=np.uint16,  # of the result
    operand=np.uint32,  # a slot, offset, tree, vector length, local's number or primitive's own
    arity=np.uint32,
    room=np.uint32,  # the width of all its parameters
    value=np.float64,
)

_DIRECT_OPS: dict[object, Op] = {
    core.add: Op.ADD,
    core.subtract: Op.SUBTRACT,
    core.multiply: Op.MULTIPLY,
    core.modulo: Op.MODULO,
    core.less: Op.LESS,
    core.greater: Op.GREATER,
    core.at_most: Op.AT_MOST,
    core.at_least: Op.AT_LEAST,
    core.equal: Op.EQUAL,
}


class SymbolTable(NamedTuple):
    """The symbols' records and the program's layout, as compiled code reads them."""

    symbols: NDArray[Any]
    variables: int
    trees: int
    closing_op: int
    """The step after each pass, or 0."""
    once: bool
    idle_turns: IdleTurns
    has_random: bool
    is_extended: bool
    """Whether any symbol is an *extension*: an optional primitive, or of a kind from `LET` on."""
    asks_once: bool = False
    """Whether a pure sensor's answer is used again. Only a search may, as it checks the world."""
    prints: bool = False
    """Whether `print` stops the interpreter, for its line to be shown."""
    optimized: bool = False
    """Whether an instruction may stand for several nodes, which a debugger could not follow."""


class Codec:
    """A numbering of the symbols of programs that have the same variables and functions."""

    def __init__(
        self, bound: BoundWorld, definitions: Sequence[Definition], symbols: Iterable[Symbol]
    ) -> None:
        self.bound, self.definitions = bound, tuple(definitions)
        self.symbols = list(dict.fromkeys(symbols))
        self.numbers = {symbol: number for number, symbol in enumerate(self.symbols)}
        results = *(d.symbol.result for d in definitions), bound.vocabulary.result
        used = (type_ for s in self.symbols for type_ in (s.result, *s.parameters))
        self.types: list[Type] = list(dict.fromkeys([COMMAND, results[-1], *used, *results]))
        self.root_types = [self.types.index(type_) for type_ in results]
        self.has_numbers = any(symbol.kind is Kind.LITERAL for symbol in self.symbols)

        variables = [d.symbol for d in definitions if d.symbol.kind is Kind.VARIABLE]
        self._operands = {("", d.symbol.name): index for index, d in enumerate(definitions)}
        self._place(variables)
        for definition in definitions:
            self._place(definition.parameters)
        self._locals: dict[Symbol, int] = {}
        table = np.array([self._record(symbol) for symbol in self.symbols], SYMBOL)
        self.symbol_table = SymbolTable(
            table,
            len(variables),
            len(definitions) + 1,
            bound.closing_op,
            bound.world.once,
            bound.idle_turns,
            RANDOM in self.numbers,
            any(map(_is_extension, self.symbols)),
        )

    @classmethod
    def of(cls, bound: BoundWorld, program: Program) -> "Codec":
        """A codec for one program."""
        return cls(bound, program.definitions, (node.symbol for node in program.nodes))

    def encode(self, program: Program) -> Genome:
        walked = list(program.walk())
        sizes: dict[int, int] = {}
        for node, _ in reversed(walked):
            sizes[id(node)] = 1 + sum(sizes[id(child)] for child in node.children)
        nodes = [pack(self.numbers[node.symbol], sizes[id(node)], depth) for node, depth in walked]
        values = [node.value for node, _ in walked] if self.has_numbers else []
        return Genome(np.array(nodes, np.int64), np.array(values, np.float64))

    def decode(self, genome: Genome) -> Program:
        symbols = [self.symbols[number] for number in symbol_of(genome.nodes).tolist()]
        depths = depth_of(genome.nodes).tolist()
        return assemble(self.definitions, symbols, depths, genome.values.tolist())

    def _place(self, holders: Sequence[Symbol]) -> None:
        """Values lie side by side in memory; a command is found by its place among arguments."""
        offsets = accumulate((holder.result.width for holder in holders), initial=0)
        for index, (holder, offset) in enumerate(zip(holders, offsets, strict=False)):
            self._operands[holder.owner, holder.name] = offset if holder.result.width else index

    def _record(self, symbol: Symbol) -> tuple[object, ...]:
        op, direct_op, operand = int(_op_of(symbol)), 0, 0
        if symbol.primitive:
            op = self.bound.op_of(symbol.primitive)
            direct_op = _DIRECT_OPS.get(symbol.primitive.function, 0)
            length = max(type_.length for type_ in (symbol.result, *symbol.parameters))
            operand = length if symbol.primitive.operand is None else symbol.primitive.operand
        elif symbol.kind in (Kind.VARIABLE, Kind.SET, Kind.CALL, Kind.PARAMETER):
            operand = self._operands[symbol.owner, symbol.name]
        elif local := declaration_of(symbol):
            operand = self._locals.setdefault(local, len(self._locals))
        result, parameters = symbol.result, symbol.parameters
        room = sum(parameter.width for parameter in parameters)
        type_ = self.types.index(result)
        is_pure = bool(symbol.primitive and symbol.primitive.pure)
        flags = result == BOOL, is_pure, symbol.has_effect or symbol.kind is Kind.CALL
        ops, sizes = (op, direct_op), (len(parameters), room)
        return symbol.kind, *flags, *ops, type_, result.width, operand, *sizes, symbol.value


def _is_extension(symbol: Symbol) -> bool:
    return symbol.kind >= Kind.LET or (symbol.primitive is not None and symbol.primitive.optional)


def _op_of(symbol: Symbol) -> Op:
    """For what is no primitive, the instruction that takes its arguments, if one does."""
    if symbol.kind is not Kind.INTRINSIC:
        return Op.PRINT if symbol.kind is Kind.PRINT else Op.COPY
    is_of_vector = symbol.name in ("get", "length") and symbol.parameters[0] != ARRAY
    return Op[f"VECTOR_{symbol.name}".upper() if is_of_vector else symbol.name.upper()]


def assemble(
    definitions: Sequence[Definition],
    symbols: Sequence[Symbol],
    depths: Sequence[int],
    values: Sequence[float],
) -> Program:
    """The program whose nodes, in prefix order, have these symbols, depths and values."""
    orphans: list[tuple[Node, int]] = []
    for index in reversed(range(len(symbols))):
        symbol, depth, children = symbols[index], depths[index], []
        while orphans and orphans[-1][1] > depth:
            children.append(orphans.pop()[0])
        value = values[index] if symbol.kind is Kind.LITERAL else 0.0
        orphans.append((Node(symbol, tuple(children), value), depth))
    *bodies, body = (tree for tree, _ in reversed(orphans))
    pairs = zip(definitions, bodies, strict=True)
    return Program(body, tuple(Definition(d.symbol, tree, d.parameters) for d, tree in pairs))
