"""Functions that evolve along with the body that calls them: Koza's ADFs."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

from gplang.evolution.settings import SearchSettings
from gplang.language.primitives import Vocabulary
from gplang.language.tree import BLOCK, LITERAL, Definition, Kind, Node, Symbol
from gplang.language.types import COMMAND, NUMBER


def free_names(
    stem: str, vocabulary: Vocabulary, definitions: Sequence[Definition]
) -> Iterator[str]:
    """`f1`, `f2` and so on, but for those that are taken."""
    names = [*(primitive.name for primitive in vocabulary.primitives), *vocabulary.constants]
    names += [symbol.name for each in definitions for symbol in (each.symbol, *each.parameters)]
    taken = set(map(str.casefold, names))
    return (name for number in count(1) if (name := f"{stem}{number}") not in taken)


def blank_functions(
    vocabulary: Vocabulary, settings: SearchSettings, others: Sequence[Definition]
) -> list[Definition]:
    """Commands that take commands, or where programs are expressions, functions of numbers."""
    type_ = COMMAND if vocabulary.result == COMMAND else NUMBER
    arguments = list(islice(free_names("a", vocabulary, others), settings.arguments))
    functions = []
    for name in islice(free_names("f", vocabulary, others), settings.functions):
        parameters = tuple(Symbol(Kind.PARAMETER, each, type_, owner=name) for each in arguments)
        body = Node((*parameters, BLOCK if type_ == COMMAND else LITERAL)[0])
        symbol = Symbol(Kind.CALL, name, type_, (type_,) * len(parameters))
        functions.append(Definition(symbol, body, parameters))
    return functions
