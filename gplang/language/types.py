"""Types, and type inference by unification."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

FAMILIES = frozenset({"command", "bool", "number", "vector", "array", "string", "outputs", "enum"})
VALUES = FAMILIES - {"command", "string"}


class Type(NamedTuple):
    """A type: one of `FAMILIES` by name, or a world's enum by the name of its class."""

    name: str
    length: int = 0
    """Of a vector, or of all the outputs together."""

    def __str__(self) -> str:
        return f"vector[{self.length}]" if self.length and self.name == "vector" else self.name

    @property
    def family(self) -> str:
        return self.name if self.name in FAMILIES else "enum"

    @property
    def width(self) -> int:
        """How many numbers a value of this type takes in memory."""
        return self.length or _WIDTHS.get(self.name, 1)


COMMAND = Type("command")
BOOL = Type("bool")
NUMBER = Type("number")
ARRAY = Type("array")
"""A reference to an array of numbers: where it starts, and its length."""
STRING = Type("string")
"""Of a literal in `print`, which is never in memory."""
ANY_VECTOR = Type("vector")
"""In a primitive's signature: a vector of any length, the same throughout the signature."""

_WIDTHS = {"command": 0, "string": 0, "array": 2}


def vector(length: int) -> Type:
    return Type("vector", length)


def outputs(types: tuple[Type, ...]) -> Type:
    """The type of a program that gives several values. If all are numbers, they are a vector."""
    width = sum(type_.width for type_ in types)
    return vector(width) if set(types) == {NUMBER} else Type("outputs", width)


@dataclass(eq=False)
class Unknown:
    """A type variable, which unification binds to a type of one of its families."""

    families: frozenset[str] = FAMILIES
    is_block: bool = False
    """Whether it is the type of a block, and so a command unless something says otherwise."""
    same_as: "Term | None" = None

    def __str__(self) -> str:
        return "value" if "bool" in self.families else " or ".join(sorted(self.families - {"enum"}))


Term: TypeAlias = Type | Unknown


def known(term: Term) -> Term:
    """All that has been learnt about a term."""
    passed = []
    while isinstance(term, Unknown) and term.same_as is not None:
        passed.append(term)
        term = term.same_as
    for unknown in passed:
        unknown.same_as = term
    return term


def unify(first: Term, second: Term) -> bool:
    """Make two terms the same type, if they can be."""
    first, second = known(first), known(second)
    if not isinstance(first, Unknown):
        first, second = second, first
    if first == second or not isinstance(first, Unknown):
        return first == second
    if isinstance(second, Unknown):
        if not first.families & second.families:
            return False
        second.families &= first.families
        second.is_block |= first.is_block
    elif second.family not in first.families:
        return False
    first.same_as = second
    return True


def settle(term: Term) -> Type:
    """A term's final type. What nothing decides is the plainest that it may be."""
    term = known(term)
    if isinstance(term, Type):
        return term
    choices = *[COMMAND] * term.is_block, NUMBER, ARRAY, vector(1)
    return next(type_ for type_ in choices if type_.family in term.families)


def with_article(term: Term) -> str:
    """'a number', 'an array'."""
    name = str(known(term))
    if name == "outputs":
        return "the world's outputs"
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"
