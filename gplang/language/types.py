"""Types, and type inference by unification."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias


class Type(NamedTuple):
    """A type: `command`, `bool`, `number`, or `vector` with its length."""

    name: str
    length: int = 0

    def __str__(self) -> str:
        return f"vector[{self.length}]" if self.length else self.name

    @property
    def width(self) -> int:
        """How many numbers a value of this type takes in memory."""
        return self.length or int(self != COMMAND)


COMMAND = Type("command")
BOOL = Type("bool")
NUMBER = Type("number")
ANY_VECTOR = Type("vector")
"""In a primitive's signature: a vector of any length, the same throughout the signature."""


def vector(length: int) -> Type:
    return Type("vector", length)


@dataclass(eq=False)
class Unknown:
    """A type variable, which unification binds."""

    is_vector: bool = False
    same_as: "Term | None" = None

    def __str__(self) -> str:
        return "vector" if self.is_vector else "value"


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
    if first == second:
        return True
    for unknown, other in ((first, second), (second, first)):
        other_is_vector = other.is_vector if isinstance(other, Unknown) else other.length > 0
        if isinstance(unknown, Unknown) and (other_is_vector or not unknown.is_vector):
            unknown.same_as = other
            return True
    return False


def settle(term: Term) -> Type:
    """A term's final type. What nothing constrains is a number, or a vector of one."""
    term = known(term)
    if isinstance(term, Type):
        return term
    return vector(1) if term.is_vector else NUMBER
