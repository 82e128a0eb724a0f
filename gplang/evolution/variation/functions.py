"""The definitions that settings add to every program: variables, an array, and Koza's ADFs."""

from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice

from gplang.evolution.settings import SearchSettings
from gplang.language.primitives import Vocabulary
from gplang.language.tree import (
    BLOCK,
    FALSE,
    LITERAL,
    Definition,
    Kind,
    Node,
    Symbol,
    array_symbol,
)
from gplang.language.types import ARRAY, BOOL, COMMAND, NUMBER

_BLANKS = {COMMAND: BLOCK, BOOL: FALSE, NUMBER: LITERAL}
_TYPES = {type_.name: type_ for type_ in _BLANKS}


def free_names(
    stem: str, vocabulary: Vocabulary, definitions: Sequence[Definition]
) -> Iterator[str]:
    """`f1`, `f2` and so on, but for those that are taken."""
    names = [*(primitive.name for primitive in vocabulary.primitives), *vocabulary.constants]
    names += [member for members in vocabulary.enums.values() for member in members]
    names += [symbol.name for each in definitions for symbol in (each.symbol, *each.parameters)]
    taken = set(map(str.casefold, names))
    return (name for number in count(1) if (name := f"{stem}{number}") not in taken)


def blank_variables(
    vocabulary: Vocabulary, settings: SearchSettings, others: Sequence[Definition]
) -> list[Definition]:
    """Numbers that start at 0, bools that start false, and an array of zeros."""
    length = Node(LITERAL, value=float(settings.memory))
    kinds = (
        ("n", NUMBER, settings.variables, Node(LITERAL)),
        ("flag", BOOL, settings.flags, Node(FALSE)),
        ("memory", ARRAY, min(1, settings.memory), Node(array_symbol(1), (length,))),
    )
    return [
        Definition(Symbol(Kind.VARIABLE, name, type_), first)
        for stem, type_, number, first in kinds
        for name in islice(free_names(stem, vocabulary, others), number)
    ]


def blank_functions(
    vocabulary: Vocabulary, settings: SearchSettings, others: Sequence[Definition]
) -> list[Definition]:
    """Unless told, they take and give commands or bools where a program is one, else numbers."""
    usual = vocabulary.result if vocabulary.result in _BLANKS else NUMBER
    results = cycle([_TYPES[name] for name in settings.result_types] or [usual])
    types = cycle([_TYPES[name] for name in settings.argument_types] or [usual])
    names = islice(free_names("a", vocabulary, others), settings.arguments)
    arguments = list(zip(names, types, strict=False))
    functions = []
    for name in islice(free_names("f", vocabulary, others), settings.functions):
        result = next(results)
        parameters = tuple(Symbol(Kind.PARAMETER, *each, owner=name) for each in arguments)
        body = next((each for each in parameters if each.result == result), _BLANKS[result])
        symbol = Symbol(Kind.CALL, name, result, tuple(type_ for _, type_ in arguments))
        functions.append(Definition(symbol, Node(body), parameters))
    return functions
