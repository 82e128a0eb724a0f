"""Which symbols a run may grow programs from, and how often each is picked."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from gplang.evolution.settings import SearchSettings
from gplang.evolution.variation.frame import Region, regions_of
from gplang.evolution.variation.wide_set import wide_set
from gplang.language import tree
from gplang.language.primitives import Primitive, Vocabulary
from gplang.language.scope import spellings
from gplang.language.tree import Definition, Kind, Program, Symbol
from gplang.language.types import ARRAY, BOOL, COMMAND, NUMBER, Type
from gplang.support.errors import GplangError, suggestion

_FOR_TYPE = {
    "command": ("block", "if"),
    "bool": ("if", "and", "or", "not"),
    "number": ("constant", "+", "-", "*", "%"),
    "vector": ("p.", "ev*", "vv+", "vv-"),
    "enum": ("if", "and", "or", "not"),
    "outputs": (),
}
"""The core forms that are used by default when a world has primitives of each type."""
_FOR_HOLE = {
    "command": ("block",),
    "bool": ("<", "and", "or", "not"),
    "number": ("constant", "+", "-", "*"),
    "vector": ("vector",),
}
"""What a hole of each type brings, to a set that has none of them."""
_FOR_STATE = {
    "command": ("block", "if-then"),
    "bool": ("true", "false", "not", "if"),
    "number": ("constant", "+", "-", "<"),
    "array": ("get", "put"),
}
"""What it takes to make and use the values of each type that the settings ask for."""


class PrimitiveEntry(NamedTuple):
    """A symbol with a definite number of arguments, under the name that settings use."""

    name: str
    symbol: Symbol
    arguments: tuple[Type, ...]
    weight: float = 1.0
    required: bool = False
    """Whether it was asked for by name, so that being of no use is an error."""
    grows: bool = True
    """False for a form of a seed program that is copied, moved and deleted, but never made."""


def primitive_set(
    vocabulary: Vocabulary,
    settings: SearchSettings,
    seeds: Sequence[Program],
    definitions: Sequence[Definition],
) -> list[PrimitiveEntry]:
    """What the settings choose, with whatever the seed programs use, and all that is defined.

    Of seeds with holes, only what the holes use counts.
    """
    firsts = (each.body for each in definitions if each.symbol.kind is Kind.VARIABLE)
    written = dict.fromkeys(node.symbol for seed in seeds for node in seed.nodes)
    holes = [region for seed in seeds for region in regions_of(seed) if region.depth]
    used = {node.symbol for hole in holes for node, _ in hole.code.walk()} or {*written}
    used |= {tree.if_symbol(symbol.result) for symbol in used if symbol.kind is Kind.IF}
    written |= dict.fromkeys(node.symbol for first in firsts for node, _ in first.walk())
    named = list(_named_in(holes, definitions))
    declared = {*_defined(definitions), *named}
    known = list(catalogue(vocabulary, definitions, {*written, *used, *declared}))
    in_catalogue = {member.symbol for member in known}
    known += [
        PrimitiveEntry(s.name, s, s.parameters)
        for s in dict.fromkeys(named)
        if s not in in_catalogue
    ]
    in_seeds, needed = used | declared, used if holes else used | declared
    names = list(dict.fromkeys(member.name for member in known))
    listed = {spelt(name, names, "primitives") for name in settings.primitives or ()}
    left_out = {spelt(name, names, "without") for name in settings.without}
    # A world may weigh evolved functions and their arguments, and a run then ask for fewer.
    weighed = (n for n in settings.weights if n in names or not re.fullmatch(r"[af][0-9]+", n))
    weights = {spelt(name, names, "weights"): settings.weights[name] for name in weighed}
    wide = wide_set(vocabulary, definitions) if settings.method == "auto" else {}
    weights = wide | weights
    wanted = _defaults(vocabulary) | wide.keys() if settings.primitives is None else listed
    wanted = wanted | implied(vocabulary, settings) | _for_state(vocabulary, settings)
    wanted = wanted | _for_holes(vocabulary, holes, wanted)

    chosen = []
    for member in known:
        name, symbol = member.name, member.symbol
        seeded = symbol in in_seeds and (name != "if-then" or name in wanted)
        if name in left_out and seeded and symbol in needed:
            raise GplangError(f"a seed program uses {name}, which the setting without leaves out")
        if (seeded or name in wanted) and name not in left_out:
            weight = weights.get(name, symbol.primitive.weight if symbol.primitive else 1.0)
            chosen.append(member._replace(weight=weight, required=name in listed and not left_out))
    grown = {member.symbol for member in chosen}
    others = (symbol for symbol in written if symbol not in grown)
    return chosen + [
        PrimitiveEntry(s.kind.name.lower(), s, s.parameters, grows=False) for s in others
    ]


def implied(vocabulary: Vocabulary, settings: SearchSettings) -> set[str]:
    """The names that programs need in order to read a world's inputs and build its outputs.

    By default, a vector that the world takes can be built from numbers. And an expression that
    names nothing of the world's is a constant, so a list of only core forms keeps the inputs.
    """
    own, frame = _usual(vocabulary), {"outputs"} & {vocabulary.result.name}
    if settings.primitives is None:
        taken = vocabulary.result, *vocabulary.outputs, *(t for p in own for t in p.parameters)
        has_vectors = any(type_.name == "vector" for type_ in taken)
        return frame | ({"vector", *_FOR_TYPE["number"]} if has_vectors else set())
    names = [primitive.name for primitive in vocabulary.own]
    names_some = any(spellings(name, names) for name in settings.primitives)
    if names_some or vocabulary.result == COMMAND or not settings.primitives:
        return frame
    return frame | {p.name for p in own if p.result != COMMAND and not p.parameters}


def _for_state(vocabulary: Vocabulary, settings: SearchSettings) -> set[str]:
    """Where programs are expressions, their commands go in blocks that give a value."""
    counts = {"number": settings.variables + settings.memory, "bool": settings.flags}
    types = {name for name, count in (counts | {"array": settings.memory}).items() if count}
    names = {_typed("block", vocabulary.result), "if", "if-then"} if types else set()
    if settings.functions:
        types |= {*settings.argument_types, *settings.result_types}
    if settings.loops:
        names |= {"while", "repeat", "constant", "true", "not"}
    return names | {name for type_ in types for name in _FOR_STATE[type_]}


def _for_holes(vocabulary: Vocabulary, holes: Sequence[Region], wanted: set[str]) -> set[str]:
    types = {hole.code.symbol.result for hole in holes}
    groups = (vocabulary.enums.get(type_) or _FOR_HOLE.get(type_.name, ()) for type_ in types)
    return {name for group in groups if wanted.isdisjoint(group) for name in group}


def _named_in(holes: Sequence[Region], definitions: Sequence[Definition]) -> Iterator[Symbol]:
    """The locals around holes, and the means to use the arrays and vectors that they can name."""
    names = [local for hole in holes for local in hole.locals]
    yield from names
    yield from (tree.set_symbol(local) for local in names if local.result != ARRAY)
    for symbol in (*names, *_defined(definitions)) if holes else ():
        if symbol.result.name in ("array", "vector"):
            yield tree.get_symbol(symbol.result)
        if symbol.result == ARRAY:
            yield tree.PUT


def spelt(name: str, names: Sequence[str], setting: str) -> str:
    """The one of the names that a setting means."""
    matches = spellings(name, names)
    if len(matches) != 1:
        raise GplangError(f"{setting}: unknown primitive {name}{suggestion(name, names)}")
    return matches[0]


def _usual(vocabulary: Vocabulary) -> list[Primitive]:
    return [primitive for primitive in vocabulary.own if not primitive.optional]


def _defaults(vocabulary: Vocabulary) -> set[str]:
    own, given = _usual(vocabulary), {vocabulary.result, *vocabulary.outputs}
    types = {type_ for p in own for type_ in (p.result, *p.parameters)} | given
    families = {type_.family for type_ in types}
    names = {name for family in families for name in _FOR_TYPE[family]}
    decides = families & {"command", "enum", "outputs"}
    if decides and any(primitive.result == NUMBER for primitive in own):
        names |= {"<", *_FOR_TYPE["bool"]}
    for type_ in types & vocabulary.enums.keys():
        names.update(vocabulary.enums[type_])
        names.update([_typed("if", type_)] * (type_ in vocabulary.outputs))
        names.update([_typed("=", type_)] * any(p.result == type_ for p in own))
    if BOOL in vocabulary.outputs:
        names |= {"true", "false"}
    return names | {primitive.name for primitive in own} | set(vocabulary.constants)


def _typed(name: str, type_: Type) -> str:
    return f"{name}-{type_.name.casefold()}"


def _defined(definitions: Sequence[Definition]) -> Iterator[Symbol]:
    for definition in definitions:
        yield from (definition.symbol, *definition.parameters)
        if definition.symbol.kind is Kind.VARIABLE and definition.symbol.result != ARRAY:
            yield tree.set_symbol(definition.symbol)


def catalogue(
    vocabulary: Vocabulary, definitions: Sequence[Definition], in_seeds: Collection[Symbol]
) -> Iterator[PrimitiveEntry]:
    """All that could be asked for. An optional name means what a seed or the world declares."""
    types = {t for p in vocabulary.primitives for t in (p.result, *p.parameters)}
    types |= {vocabulary.result, *(symbol.result for symbol in in_seeds)}
    vectors = sorted(type_ for type_ in types if type_.length and type_.name == "vector")

    symbols = [tree.AND, tree.OR, tree.NOT, tree.REPEAT, tree.WHILE]
    symbols += [tree.LITERAL, tree.TRUE, tree.FALSE, tree.BLOCK]
    symbols += tree.constant_symbols(vocabulary)
    symbols += [tree.vector_symbol(type_.length) for type_ in vectors]
    for primitive in vocabulary.primitives:
        lengths = vectors if primitive.is_generic else [NUMBER]
        symbols += [tree.primitive_symbol(primitive, type_) for type_ in lengths]
    symbols += _defined(definitions)
    declared = {symbol.name.casefold() for symbol in symbols if not _is_optional(symbol)}
    symbols += [tree.RANDOM]
    if any(definition.symbol.result == ARRAY for definition in definitions):
        symbols += [tree.get_symbol(ARRAY), tree.PUT, tree.FILL, tree.length_symbol(ARRAY)]
    if vocabulary.result.name == "outputs":
        symbols += [tree.outputs_symbol(vocabulary.outputs)]
    for symbol in symbols:
        if _is_optional(symbol) and symbol.name.casefold() in declared and symbol not in in_seeds:
            continue
        is_negation = (symbol.name, len(symbol.parameters)) == ("-", 1)
        yield PrimitiveEntry("negate" if is_negation else symbol.name, symbol, symbol.parameters)

    yield PrimitiveEntry("block", tree.BLOCK, (COMMAND,) * 3)
    yield PrimitiveEntry("if-then", tree.if_symbol(COMMAND), (BOOL, COMMAND))
    others = [vocabulary.result] * (vocabulary.result.name == "outputs")
    for type_ in (COMMAND, BOOL, NUMBER, *vectors, *vocabulary.enums, *others):
        name = "if" if type_ == vocabulary.result else _typed("if", type_)
        yield PrimitiveEntry(name, tree.if_symbol(type_), (BOOL, type_, type_))
    if vocabulary.result != COMMAND and any(symbol.kind is Kind.SET for symbol in symbols):
        block = tree.block_symbol(vocabulary.result)
        yield PrimitiveEntry(_typed("block", block.result), block, block.parameters)
    equal = next(symbol for symbol in symbols if symbol.primitive and symbol.name == "=")
    for type_ in vocabulary.enums:
        yield PrimitiveEntry(
            _typed("=", type_), equal._replace(parameters=(type_,) * 2), (type_,) * 2
        )


def _is_optional(symbol: Symbol) -> bool:
    return symbol.kind is Kind.INTRINSIC or bool(symbol.primitive and symbol.primitive.optional)
