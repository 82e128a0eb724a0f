"""Checking genomes that come from outside. Compiled code trusts every genome to be well typed."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.variation.frame import FramedCodec
from gplang.evolution.variation.grammar import in_scope
from gplang.evolution.variation.scopes import is_bound, uses_local
from gplang.jit.arrays import Ints, records
from gplang.jit.kernel import compiled
from gplang.language.tree import Kind, Symbol, makes_array
from gplang.language.types import ARRAY, COMMAND
from gplang.machine.codec import Codec
from gplang.machine.genome import Genomes, after, depth_of, genome_at, size_up, symbol_of
from gplang.support import limits

SIGNATURE = records(
    type=np.int64,
    fewest=np.int64,
    most=np.int64,
    first=np.int64,
    last=np.int64,
    makes_array=np.bool_,
)


class Typing(NamedTuple):
    """The type rules of a run's symbols, as tables for the compiled verifier."""

    signatures: NDArray[Any]
    """By symbol: its type, how many children it may have, and where its parameters are."""
    parameters: Ints
    roots: Ints
    """The type of each tree."""
    scopes: NDArray[np.bool_]
    """By tree and symbol."""
    arrays: NDArray[np.bool_]
    """By tree, whether it is the first value of an array's `var`."""
    symbols: NDArray[Any]


def verify(genomes: Genomes, codec: Codec) -> bool:
    """Work out the nodes' sizes from their depths, and tell whether every program is sound."""
    signatures, parameters = [], [0]
    for symbol in codec.symbols:
        first = len(parameters)
        parameters += map(codec.types.index, symbol.parameters)
        type_ = codec.types.index(symbol.result)
        signatures.append(
            (type_, *_children(symbol), first, len(parameters) - 1, makes_array(symbol))
        )
    roots = np.array(codec.root_types)
    scopes = [[in_scope(s, tree, codec) for s in codec.symbols] for tree in range(len(roots))]
    declared = (definition.symbol for definition in codec.definitions)
    arrays = [s.kind is Kind.VARIABLE and s.result == ARRAY for s in declared] + [False]
    typing = Typing(
        np.array(signatures, SIGNATURE),
        np.array(parameters),
        roots,
        np.array(scopes),
        np.array(arrays),
        codec.symbol_table.symbols,
    )
    is_sound = _verify(genomes, typing)
    return is_sound and (not isinstance(codec, FramedCodec) or codec.has_frame(genomes))


def _children(symbol: Symbol) -> tuple[int, int]:
    count = len(symbol.parameters)
    if symbol.kind in (Kind.BLOCK, Kind.AND, Kind.OR):
        return int(symbol.kind is Kind.BLOCK and symbol.result != COMMAND), limits.NODES
    if symbol.primitive and symbol.primitive.folds:
        return count, limits.NODES
    return count - (symbol.kind is Kind.IF and symbol.result == COMMAND), count


@compiled
def _verify(genomes: Genomes, typing: Typing) -> bool:
    for index in range(len(genomes.sizes)):
        nodes, tree, depth = genome_at(genomes, index).nodes, -1, -1
        size_up(nodes)
        for node in range(len(nodes)):
            symbol, tree = symbol_of(nodes[node]), tree + (depth_of(nodes[node]) == 0)
            if depth_of(nodes[node]) > depth + 1 or tree == len(typing.roots):
                return False
            depth = depth_of(nodes[node])
            if depth == 0 and typing.signatures[symbol].type != typing.roots[tree]:
                return False
            if not typing.scopes[tree, symbol] or not _has_its_children(nodes, node, typing):
                return False
            if typing.signatures[symbol].makes_array != (depth == 0 and typing.arrays[tree]):
                return False
            record = typing.symbols[symbol]
            if uses_local(record) and not is_bound(typing.symbols, nodes, 0, node, record.operand):
                return False
        if tree != len(typing.roots) - 1:
            return False
    return True


def _has_its_children(nodes: Ints, node: int, typing: Typing) -> bool:
    signature, child, count = typing.signatures[symbol_of(nodes[node])], node + 1, 0
    is_block = typing.symbols[symbol_of(nodes[node])].kind == Kind.BLOCK
    while child < after(nodes, node):
        place = int(after(nodes, child) == after(nodes, node)) if is_block else count
        wanted = typing.parameters[min(signature.first + place, signature.last)]
        if typing.signatures[symbol_of(nodes[child])].type != wanted:
            return False
        child, count = after(nodes, child), count + 1
    return bool(signature.fewest <= count <= signature.most)
