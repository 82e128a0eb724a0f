"""Name resolution: lexical scopes, and the table of special forms."""

from collections.abc import Collection, Iterator

from gplang.language.primitives import Vocabulary
from gplang.language.syntax.forms import Form, Shape
from gplang.language.tree import FALSE, TRUE, Symbol, constant_symbol, primitive_symbol
from gplang.support.errors import SourceError, suggestion

SPECIAL_FORMS = {
    "if": ("(if condition then else)", "One of two branches; a command needs no else."),
    "repeat": ("(repeat count body)", "Run the body count times, rounded down."),
    "while": ("(while condition body)", "Run the body for as long as the condition holds."),
    "and": ("(and a b ...)", "Whether all hold; stops at the first that does not."),
    "or": ("(or a b ...)", "Whether any holds; stops at the first that does."),
    "not": ("(not a)", "The opposite."),
    "vector": ("(vector a b ...)", "A vector of the given numbers."),
    "progn": ("(progn a b ...)", "The block [a b ...]."),
    "set": ("(set name value)", "Give a variable a new value."),
    "var": ("(var name value)", "A variable, set to this value as each case starts."),
    "define": ("(define (name arg ...) body)", "A new command or reporter."),
    "world": ("(world name :option value ...)", "The world that the program is for."),
}
"""Each special form's usage and help."""


def spellings(name: str, names: Collection[str]) -> list[str]:
    """Those of the names that this one could mean. Letter case counts only where it has to."""
    fold = str if name in names else str.casefold
    return [each for each in names if fold(each) == fold(name)]


class Scope:
    """A lexical scope: names with their symbols. A special form has none; `-` has two."""

    def __init__(self, outer: "Scope | None" = None) -> None:
        self._outer = outer
        self._meanings: dict[str, dict[str, list[Symbol]]] = {}

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "Scope":
        """The names that every program for a world starts with."""
        scope = cls()
        scope._meanings = {name: {name: []} for name in SPECIAL_FORMS}
        constants = [constant_symbol(*constant) for constant in vocabulary.constants.items()]
        for symbol in (TRUE, FALSE, *constants, *map(primitive_symbol, vocabulary.primitives)):
            scope._add(symbol)
        return scope

    def __iter__(self) -> Iterator[str]:
        for meanings in self._meanings.values():
            yield from meanings
        yield from self._outer or ()

    def __contains__(self, name: str) -> bool:
        return name in self._spellings(name) or name.casefold() in SPECIAL_FORMS

    def introduce(self, name: Form, symbol: Symbol) -> None:
        """Give a meaning to a name that has none."""
        if name.shape is not Shape.NAME:
            raise SourceError(name.span, "expected a name")
        if name.text in self:
            raise SourceError(name.span, f"the name {name.text} is taken; choose another")
        self._add(symbol)

    def look_up(self, name: Form) -> list[Symbol]:
        """What a name means. Its form takes the spelling that it was declared with."""
        meanings = self._spellings(name.text)
        found = spellings(name.text, meanings)
        if not found:
            raise SourceError(name.span, f"unknown name {name.text}{suggestion(name.text, self)}")
        if len(found) > 1:
            raise SourceError(name.span, f"{name.text} could be {' or '.join(found)}")
        (name.text,) = found
        return meanings[name.text]

    def _add(self, symbol: Symbol) -> None:
        meanings = self._meanings.setdefault(symbol.name.casefold(), {})
        meanings.setdefault(symbol.name, []).append(symbol)

    def _spellings(self, name: str) -> dict[str, list[Symbol]]:
        outer = self._outer._spellings(name) if self._outer else {}
        return outer | self._meanings.get(name.casefold(), {})
