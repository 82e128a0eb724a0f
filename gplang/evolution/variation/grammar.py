"""A run's primitive set as a grammar, with each rule's least cost, so growing cannot dead-end.

A *sort* is a nonterminal, which a growing tree must fill in: a type in one of the genome's regions
(which decides the names in scope), or there a layered block.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.settings import SearchSettings
from gplang.evolution.variation.frame import FramedCodec, Region
from gplang.evolution.variation.primitive_set import PrimitiveEntry
from gplang.jit.arrays import Ints, records
from gplang.language.tree import BLOCK, LITERAL, Kind, Symbol, declaration_of, set_symbol
from gplang.language.types import COMMAND, NUMBER
from gplang.machine.codec import Codec
from gplang.support.errors import GplangError, SourceError, counted

IMPOSSIBLE = 2**40

PRODUCTION = records(symbol=np.int64, arity=np.int64, first_argument=np.int64, weight=np.float64)


class Grammar(NamedTuple):
    """The primitive set as productions by type, with the fewest nodes that each needs."""

    symbols: NDArray[Any]
    productions: NDArray[Any]
    """In order of their sorts."""
    first_production: Ints
    """By sort, with one more at the end."""
    arguments: Ints
    """The sorts of all the productions' arguments."""
    costs: Ints
    """The fewest nodes in a tree, by production and greatest depth; deeper is as the last."""
    least: Ints
    """The same by sort."""
    sorts_per_region: int
    command_sort: int
    """Where the growing of a command starts, within a region's sorts."""
    lowest: float
    highest: float
    scale: float
    """New numbers lie from `lowest` to `highest`, and are whole when multiplied by `scale`."""
    clamp: bool
    counters: Ints
    """By symbol. For a `set` that is usually grown as a count: those of +, its variable and 1."""


def sort_of(grammar: Grammar, region: int, type_: int) -> int:
    """The sort to grow for a type. Type 0 is `command`."""
    return region * grammar.sorts_per_region + (type_ if type_ else grammar.command_sort)


def at_depth(table: Ints, row: int, depth: int) -> int:
    return int(table[row, min(depth, table.shape[1] - 1)])


def build_grammar(
    codec: FramedCodec, primitive_set: Sequence[PrimitiveEntry], settings: SearchSettings
) -> Grammar:
    """The grammar of a run, unless its primitives or limits allow no program."""
    layered = settings.block_shape == "layered" and any(i.symbol == BLOCK for i in primitive_set)
    per_region, command_sort = len(codec.types) + 1, len(codec.types) if layered else 0

    rows: list[tuple[int, PrimitiveEntry, list[int]]] = []
    for number, region in enumerate(codec.regions):
        base = number * per_region
        for member in primitive_set:
            if not member.grows or not _is_visible(member.symbol, region, codec):
                continue
            sort = codec.types.index(member.symbol.result)
            unfilled = [
                command_sort if t == COMMAND else codec.types.index(t) for t in member.arguments
            ]
            if member.symbol == BLOCK:
                sort, unfilled = command_sort, unfilled if len(unfilled) == 2 else [0] * 3
            rows.append((base + sort, member, [base + hole for hole in unfilled]))
    rows.sort(key=lambda row: row[0])

    sorts = len(codec.regions) * per_region
    costs, least = _costs([(sort, unfilled) for sort, _, unfilled in rows], sorts)
    ends = np.cumsum([0, *(len(unfilled) for _, _, unfilled in rows)])
    productions = [
        (codec.numbers[member.symbol], len(unfilled), first, member.weight)
        for (_, member, unfilled), first in zip(rows, ends, strict=False)
    ]
    grammar = Grammar(
        codec.symbol_table.symbols,
        np.array(productions, PRODUCTION),
        np.searchsorted([sort for sort, _, _ in rows], np.arange(sorts + 1)),
        np.array([hole for _, _, unfilled in rows for hole in unfilled], np.int64),
        costs,
        least,
        per_region,
        command_sort,
        float(settings.constants[0]),
        float(settings.constants[1]),
        10.0**settings.decimals,
        settings.clamp,
        _counters(codec, primitive_set, settings),
    )
    if codec.layout.has_holes:
        _check_holes(grammar, codec, settings)
    else:
        _check(grammar, codec, [member for _, member, _ in rows], settings)
    return grammar


def _counters(
    codec: Codec, primitive_set: Sequence[PrimitiveEntry], settings: SearchSettings
) -> Ints:
    table = np.full((len(codec.symbols), 3), -1)
    grown = [member.symbol for member in primitive_set if member.grows]
    plus = next((symbol for symbol in grown if symbol.primitive and symbol.name == "+"), None)
    has_room = settings.max_depth > settings.first_depth[1]  # a count may be a level deeper
    if not (plus and LITERAL in grown and has_room and settings.method == "auto"):
        return table
    for symbol in grown:
        if (symbol.kind, symbol.result) == (Kind.VARIABLE, NUMBER) and set_symbol(symbol) in grown:
            parts = plus, symbol, LITERAL
            table[codec.numbers[set_symbol(symbol)]] = [codec.numbers[part] for part in parts]
    return table


def root_sorts(grammar: Grammar, codec: FramedCodec) -> list[int]:
    types = (codec.types.index(region.code.symbol.result) for region in codec.regions)
    return [sort_of(grammar, region, type_) for region, type_ in enumerate(types)]


def in_scope(symbol: Symbol, tree: int, codec: Codec) -> bool:
    """A tree sees its own parameters and the definitions before it, so nothing calls itself."""
    names = [definition.symbol.name for definition in codec.definitions]
    if symbol.kind is Kind.PARAMETER:
        return names.index(symbol.owner) == tree
    return (
        symbol.kind not in (Kind.VARIABLE, Kind.SET, Kind.CALL) or names.index(symbol.name) < tree
    )


def _is_visible(symbol: Symbol, region: Region, codec: Codec) -> bool:
    """A hole sees the locals around it, and nothing that they or its parameters hide."""
    around = codec.definitions[region.tree :][:1] if region.depth else ()
    inner = [*(p for definition in around for p in definition.parameters), *region.locals]
    meant = {each.name: each for each in inner}.get(symbol.name)
    if meant and symbol.kind not in (Kind.LITERAL, Kind.BLOCK):
        return declaration_of(symbol) == meant
    is_local = symbol.kind in (Kind.LOCAL, Kind.SET_LOCAL)
    return not is_local and in_scope(symbol, region.tree, codec)


def _costs(productions: Sequence[tuple[int, list[int]]], sorts: int) -> tuple[Ints, Ints]:
    """Allow one more level at a time, until that makes nothing smaller."""
    least, by_production, by_sort = [IMPOSSIBLE] * sorts, [], []
    while True:
        costs = [
            min(IMPOSSIBLE, 1 + sum(least[h] for h in unfilled)) for _, unfilled in productions
        ]
        deeper = list(least)
        for (sort, _), cost in zip(productions, costs, strict=True):
            deeper[sort] = min(deeper[sort], cost)
        by_production.append(costs)
        by_sort.append(deeper)
        if deeper == least:
            return np.array(by_production, np.int64).T.copy(), np.array(by_sort, np.int64).T.copy()
        least = deeper


def _check_holes(grammar: Grammar, codec: FramedCodec, settings: SearchSettings) -> None:
    for region, sort in zip(codec.regions, root_sorts(grammar, codec), strict=True):
        if region.depth and at_depth(grammar.least, sort, settings.max_depth) > settings.max_size:
            raise SourceError(
                region.code.span,
                f"this hole is for a {region.code.symbol.result}, and none can be made here "
                "from the primitives chosen, within max_size and max_depth",
            )


def _check(
    grammar: Grammar, codec: FramedCodec, rows: Sequence[PrimitiveEntry], settings: SearchSettings
) -> None:
    body, result = root_sorts(grammar, codec)[-1], codec.bound.vocabulary.result
    base = body - body % grammar.sorts_per_region
    usable = {
        row.name for row, cost in zip(rows, grammar.costs, strict=True) if cost[-1] < IMPOSSIBLE
    }
    no_program = grammar.least[body, -1] == IMPOSSIBLE
    for row in rows:
        if row.name not in usable and (
            row.required or (no_program and row.symbol.result == result)
        ):
            lacking = [
                type_
                for type_ in row.arguments
                if grammar.least[base + codec.types.index(type_), -1] == IMPOSSIBLE
            ]
            raise GplangError(
                f"primitives: {row.name} needs a {(lacking or row.arguments)[0]}, "
                "and none can be made from the primitives chosen"
            )
    if no_program:
        raise GplangError(f"primitives: a program is a {result}, and none of those chosen is one")
    wanted = {result, *(d.symbol.result for d in codec.definitions)}
    for _ in codec.types:
        wanted |= {t for row in rows if row.symbol.result in wanted for t in row.arguments}
    for row in rows:
        if row.required and row.symbol.result not in wanted:
            raise GplangError(
                f"primitives: {row.name} gives a {row.symbol.result}, and none of those chosen "
                "takes one; control forms such as if and block must be listed too"
            )
    if at_depth(grammar.least, body, settings.max_depth) > settings.max_size:
        depth = int((grammar.least[body] < IMPOSSIBLE).argmax())
        nodes = counted(int(grammar.least[body, depth]), "node")
        raise GplangError(
            f"max_depth {settings.max_depth} and max_size {settings.max_size} allow no program: "
            f"the shallowest has depth {depth} and {nodes}"
        )
