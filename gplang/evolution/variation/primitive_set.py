"""Which symbols a run may grow programs from, and how often each is picked."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gplang.evolution.settings import SearchSettings
from gplang.language import tree
from gplang.language.primitives import Vocabulary
from gplang.language.scope import spellings
from gplang.language.tree import Definition, Kind, Program, Symbol
from gplang.language.types import BOOL, COMMAND, NUMBER, Type
from gplang.support.errors import GplangError, suggestion

_FOR_TYPE = {
    "command": ("block", "if"),
    "bool": ("if", "and", "or", "not"),
    "number": ("constant", "+", "-", "*", "%"),
    "vector": ("p.", "ev*", "vv+", "vv-"),
}
"""The core forms that are used by default when a world has primitives of each type."""


class Member(NamedTuple):
    """A symbol with a definite number of arguments, under the name that settings use."""

    name: str
    symbol: Symbol
    arguments: tuple[Type, ...]
    weight: float = 1.0
    required: bool = False
    """Whether it was asked for by name, so that being of no use is an error."""


def primitive_set(
    vocabulary: Vocabulary,
    settings: SearchSettings,
    seeds: Sequence[Program],
    definitions: Sequence[Definition],
) -> list[Member]:
    """What the settings choose, with whatever the seed programs use, and all that is defined."""
    in_seeds = {node.symbol for seed in seeds for node in seed.nodes}
    in_seeds |= set(_defined(definitions))
    known = list(catalogue(vocabulary, definitions, in_seeds))
    names = list(dict.fromkeys(member.name for member in known))
    listed = {spelt(name, names, "primitives") for name in settings.primitives or ()}
    left_out = {spelt(name, names, "without") for name in settings.without}
    weights = {spelt(name, names, "weights"): weight for name, weight in settings.weights.items()}
    wanted = _defaults(vocabulary) if settings.primitives is None else listed
    wanted = wanted | implied(vocabulary, settings)

    chosen = []
    for member in known:
        name, symbol = member.name, member.symbol
        seeded = symbol in in_seeds and (name != "if-then" or name in wanted)
        if name in left_out and seeded:
            raise GplangError(f"a seed program uses {name}, which the setting without leaves out")
        if seeded or (name in wanted and name not in left_out):
            weight = weights.get(name, symbol.primitive.weight if symbol.primitive else 1.0)
            chosen.append(member._replace(weight=weight, required=name in listed and not left_out))
    return chosen


def implied(vocabulary: Vocabulary, settings: SearchSettings) -> set[str]:
    """The names that programs need in order to read a world's inputs and build its outputs.

    By default, a vector that the world takes can be built from numbers. And an expression that
    names nothing of the world's is a constant, so a list of only core forms keeps the inputs.
    """
    own = vocabulary.own
    if settings.primitives is None:
        taken = vocabulary.result, *(type_ for p in own for type_ in p.parameters)
        return {"vector", *_FOR_TYPE["number"]} if any(t.length for t in taken) else set()
    names = [primitive.name for primitive in own]
    names_some = any(spellings(name, names) for name in settings.primitives)
    if names_some or vocabulary.result == COMMAND or not settings.primitives:
        return set()
    return {p.name for p in own if p.result != COMMAND and not p.parameters}


def spelt(name: str, names: Sequence[str], setting: str) -> str:
    """The one of the names that a setting means."""
    matches = spellings(name, names)
    if len(matches) != 1:
        raise GplangError(f"{setting}: unknown primitive {name}{suggestion(name, names)}")
    return matches[0]


def _defaults(vocabulary: Vocabulary) -> set[str]:
    own = vocabulary.own
    types = {t.name for p in own for t in (p.result, *p.parameters)} | {vocabulary.result.name}
    names = {name for type_ in types for name in _FOR_TYPE[type_]}
    if "command" in types and any(primitive.result == NUMBER for primitive in own):
        names |= {"<", *_FOR_TYPE["bool"]}
    return names | {primitive.name for primitive in own} | set(vocabulary.constants)


def _defined(definitions: Sequence[Definition]) -> Iterator[Symbol]:
    for definition in definitions:
        yield from (definition.symbol, *definition.parameters)
        if definition.symbol.kind is Kind.VARIABLE:
            yield tree.set_symbol(definition.symbol)


def catalogue(
    vocabulary: Vocabulary, definitions: Sequence[Definition], in_seeds: Iterable[Symbol]
) -> Iterator[Member]:
    """Every ingredient that could be asked for."""
    types = {t for p in vocabulary.primitives for t in (p.result, *p.parameters)}
    types |= {vocabulary.result, *(symbol.result for symbol in in_seeds)}
    vectors = sorted(type_ for type_ in types if type_.length)

    symbols = [tree.AND, tree.OR, tree.NOT, tree.REPEAT, tree.WHILE]
    symbols += [tree.LITERAL, tree.TRUE, tree.FALSE, tree.BLOCK]
    symbols += [tree.constant_symbol(*constant) for constant in vocabulary.constants.items()]
    symbols += [tree.vector_symbol(type_.length) for type_ in vectors]
    for primitive in vocabulary.primitives:
        lengths = vectors if primitive.is_generic else [NUMBER]
        symbols += [tree.primitive_symbol(primitive, type_) for type_ in lengths]
    symbols += _defined(definitions)
    for symbol in symbols:
        is_negation = (symbol.name, len(symbol.parameters)) == ("-", 1)
        yield Member("negate" if is_negation else symbol.name, symbol, symbol.parameters)

    yield Member("block", tree.BLOCK, (COMMAND,) * 3)
    yield Member("if-then", tree.if_symbol(COMMAND), (BOOL, COMMAND))
    for type_ in (COMMAND, BOOL, NUMBER, *vectors):
        name = "if" if type_ == vocabulary.result else f"if-{type_.name}"
        yield Member(name, tree.if_symbol(type_), (BOOL, type_, type_))
