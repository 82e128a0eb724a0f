"""Run-time values as Python objects and as text, for `print`, the debugger and the REPL."""

from collections.abc import Callable, Sequence
from typing import Self, TypeAlias

from gplang.jit.arrays import Floats
from gplang.language.primitives import Vocabulary
from gplang.language.printer import show_number
from gplang.language.tree import Node
from gplang.language.types import ARRAY, BOOL, NUMBER, STRING, Type
from gplang.machine.instructions import Code

Value: TypeAlias = bool | float | tuple[float, ...]
"""A vector or an array is a tuple, and an enum's member a `PrimitiveEntry`."""
Output: TypeAlias = Callable[[str], object]
"""Takes each line that a program prints, which may hold any character."""


class PrimitiveEntry(float):
    """An enum's member: its place among the others, which shows as its name."""

    name: str

    @classmethod
    def of(cls, names: Sequence[str], place: int) -> Self:
        member = cls(place)
        member.name = names[place]
        return member

    def __repr__(self) -> str:
        return self.name


def numbers_at(code: Code, slot: int, type_: Type) -> Floats:
    """A view of the value in a slot, or of the array that it refers to."""
    numbers = code.memory[slot : slot + type_.width]
    return code.heap[int(numbers[0]) : int(numbers.sum())] if type_ == ARRAY else numbers


def value_at(code: Code, slot: int, type_: Type, vocabulary: Vocabulary) -> Value:
    numbers = numbers_at(code, slot, type_)
    if type_ in vocabulary.enums:
        return PrimitiveEntry.of(vocabulary.enums[type_], int(numbers[0]))
    if type_ == BOOL:
        return bool(numbers[0])
    return float(numbers[0]) if type_ == NUMBER else tuple(numbers.tolist())


def show_value(value: Value) -> str:
    if isinstance(value, tuple):
        return f"#({' '.join(map(show_number, value))})"
    return str(value).lower() if isinstance(value, bool) else show_number(value)


def printed_line(code: Code, nodes: Sequence[Node], vocabulary: Vocabulary) -> str:
    """What the `print` that has just run shows. `nodes` are the program's."""
    at = code.instructions[code.registers[0].printed]
    slot, words = int(at.args), []
    for argument in nodes[int(at.node)].children:
        name, type_ = argument.symbol.name, argument.symbol.result
        words.append(
            name if type_ == STRING else show_value(value_at(code, slot, type_, vocabulary))
        )
        slot += type_.width
    return " ".join(words)
