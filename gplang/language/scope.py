"""Name resolution: lexical scopes, and the table of special forms."""

from collections.abc import Collection, Iterator

from gplang.language.primitives import Vocabulary
from gplang.language.syntax.forms import Form, Shape
from gplang.language.tree import FALSE, TRUE, Kind, Symbol, constant_symbols, primitive_symbol
from gplang.support import limits
from gplang.support.errors import SourceError, suggestion

RESERVED_FORMS = {
    "if": ("(if condition then else)", "One of two branches; a command needs no else."),
    "repeat": ("(repeat count body)", "Run the body count times, rounded down."),
    "while": ("(while condition body)", "Run the body for as long as the condition holds."),
    "and": ("(and a b ...)", "Whether all hold; stops at the first that does not."),
    "or": ("(or a b ...)", "Whether any holds; stops at the first that does."),
    "not": ("(not a)", "The opposite."),
    "vector": ("(vector a b ...)", "A vector of the given numbers."),
    "progn": ("(progn a b ...)", "The block [a b ...]."),
    "set": ("(set name value)", "Give a var, or a name from let, a new value."),
    "var": ("(var name value)", "A variable, set to this value as each case starts."),
    "define": ("(define (name arg ...) body)", "A new command or reporter."),
    "world": ("(world name :option value ...)", "The world that the program is for."),
}
"""The special forms whose names nothing else can have."""

SPECIAL_FORMS = RESERVED_FORMS | {
    "let": ("(let ((name value) ...) body)", "Local names, each given its value in order."),
    "cond": ("(cond (test body) ... (else body))", "The body of the first test that holds."),
    "else": ("(cond ... (else body))", "The last clause of a cond, for when no test holds."),
    "for": ("(for name count body)", "Run the body with name from 0 to below count."),
    "hole": ("(hole code)", "Runs as its code, and marks it as the part that may evolve."),
    "print": ("(print a b ...)", "Show values and strings, except in evolution."),
    "include": ('(include "file.lisp")', "The vars and defines of another file."),
    "array": ("(var name (array length value))", "An array, of zeros if no value is given."),
    "get": ("(get array index)", "An element of an array or vector. The index wraps."),
    "put": ("(put array index value)", "Set an element of an array. The index wraps."),
    "fill": ("(fill array value)", "Set every element of an array."),
    "length": ("(length array)", "How many numbers an array or vector holds."),
    "random": ("random", "A number from 0 to below 1, decided by the case."),
    "outputs": ("(outputs a b ...)", "The values of a pass, for a world that takes mixed types."),
}
"""Each special form's usage and help."""

Meanings = list[Symbol]
"""Those of one name. A special form has none; `-` has two."""


def spellings(name: str, names: Collection[str]) -> list[str]:
    """Those of the names that this one could mean. Letter case counts only where it has to."""
    fold = str if name in names else str.casefold
    return [each for each in names if fold(each) == fold(name)]


class Scope:
    """The names in scope at the point that the checker has reached.

    Outermost are the *optional* names: a world's optional primitives, and the special forms that
    are not reserved. Any other name hides one of those, whatever its letter case.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._optional: dict[str, dict[str, Meanings]] = {n: {n: []} for n in SPECIAL_FORMS}
        self._names = {name: self._optional.pop(name) for name in RESERVED_FORMS}
        self._hidden: list[tuple[str, dict[str, Meanings]]] = []
        """For each local name, innermost last, what its spellings meant before."""
        primitives = map(primitive_symbol, vocabulary.primitives)
        for symbol in (TRUE, FALSE, *constant_symbols(vocabulary), *primitives):
            layer = (
                self._optional if symbol.primitive and symbol.primitive.optional else self._names
            )
            layer.setdefault(symbol.name.casefold(), {}).setdefault(symbol.name, []).append(symbol)

    def __iter__(self) -> Iterator[str]:
        for layer in (self._optional, self._names):
            for meanings in layer.values():
                yield from meanings

    def is_special(self, name: str) -> bool:
        """Whether a name, in lower case, stands here for the special form."""
        return self._spellings(name).get(name) == []

    def declare(self, name: Form, symbol: Symbol) -> None:
        """Add a `var` or `define`, which may hide only an optional name."""
        key = _key(name)
        if name.text in self._names.setdefault(key, {}):
            raise _taken(name)
        self._names[key][name.text] = [symbol]

    def push(self, name: Form, symbol: Symbol) -> None:
        """Add a parameter or a local, which hides any other of its name until `pop`."""
        key = _key(name)
        before = self._names.get(key, {})
        if symbol.kind is Kind.PARAMETER:
            if any(other.kind is Kind.PARAMETER for other in before.get(name.text, ())):
                raise _taken(name)
        elif len(self._hidden) >= limits.LOCALS:
            raise SourceError(name.span, f"more than {limits.LOCALS:,} local names are in scope")
        self._hidden.append((key, before))
        self._names[key] = before | {name.text: [symbol]}

    def pop(self, count: int = 1) -> None:
        for _ in range(count):
            key, self._names[key] = self._hidden.pop()

    def look_up(self, name: Form) -> Meanings:
        """What a name means. Its form takes the spelling that it was declared with."""
        meanings = self._spellings(name.text)
        found = spellings(name.text, meanings)
        if not found:
            raise SourceError(name.span, f"unknown name {name.text}{suggestion(name.text, self)}")
        if len(found) > 1:
            raise SourceError(name.span, f"{name.text} could be {' or '.join(found)}")
        (name.text,) = found
        return meanings[name.text]

    def _spellings(self, name: str) -> dict[str, Meanings]:
        return self._names.get(name.casefold()) or self._optional.get(name.casefold(), {})


def _key(name: Form) -> str:
    """Of a name that is being declared."""
    if name.shape is not Shape.NAME:
        raise SourceError(name.span, "expected a name")
    if name.text.casefold() in RESERVED_FORMS or name.text in (TRUE.name, FALSE.name):
        raise _taken(name)
    return name.text.casefold()


def _taken(name: Form) -> SourceError:
    return SourceError(name.span, f"the name {name.text} is taken; choose another")
