"""The wider primitive set that `method = "auto"` works out from a world's types."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from gplang.language.primitives import Vocabulary
from gplang.language.tree import REPEAT, Definition, Kind, Symbol
from gplang.language.types import ARRAY, BOOL, COMMAND, NUMBER
from gplang.machine.codec import Codec

_OF_LINEAR_MODELS, _SELDOM = ("constant", "+", "*", "<", "if-number"), 0.001
"""CMA-ES starts from these even where growing them at random would be a waste."""


class Restriction(NamedTuple):
    """What one generation's new code keeps to, within the run's settings."""

    room: int
    """The nodes that a program may have, beyond those of the smallest one and of a seed."""
    magnitude: int
    """The power of ten that multiplies the range of new numbers."""
    memory: bool
    """Whether it may use variables."""


def reads_numbers(vocabulary: Vocabulary) -> bool:
    """Whether the world gives a program numbers, or takes any from it."""
    own = (primitive for primitive in vocabulary.own if not primitive.optional)
    types = [type_ for p in own for type_ in (p.result, *p.parameters)]
    types += [vocabulary.result, *vocabulary.outputs]
    return any(type_.family in ("number", "vector") for type_ in types)


def stateless_productions(productions: NDArray[Any], codec: Codec) -> NDArray[Any]:
    """With no weight for variables, nor for arithmetic that only they would give a use."""
    has_inputs = reads_numbers(codec.bound.vocabulary)

    def needs_state(symbol: Symbol) -> bool:
        if symbol.kind in (Kind.VARIABLE, Kind.SET) or ARRAY in symbol.parameters:
            return True
        return NUMBER in symbol.parameters and not has_inputs and symbol != REPEAT

    productions = productions.copy()
    productions["weight"] *= [not needs_state(codec.symbols[n]) for n in productions["symbol"]]
    return productions


def wide_set(vocabulary: Vocabulary, definitions: Sequence[Definition]) -> dict[str, float]:
    """The core forms to add to the default set, with their weights.

    A weight is relative to that of a world's primitive of the same type, which is usually 1.
    """
    variables = (each.symbol for each in definitions if each.symbol.kind is Kind.VARIABLE)
    weights = {symbol.name: 3.0 if symbol.result == NUMBER else 1.5 for symbol in variables}
    if vocabulary.result == COMMAND:
        weights |= {"block": 0.7, "if": 0.7, "if-then": 1, "while": 1.2, "repeat": 0.4}
        weights |= {"true": 0.3, "false": 0.15, "not": 0.7, "and": 0.15, "or": 0.15}
        weights |= {"constant": 1, "+": 0.5, "-": 0.3, "<": 0.4, "=": 0.2}
    if not reads_numbers(vocabulary):
        return dict.fromkeys(_OF_LINEAR_MODELS, _SELDOM) | weights
    inputs = sum(primitive.result == NUMBER for primitive in vocabulary.own)
    weights |= {"constant": max(1, inputs / 2), "+": 1, "-": 1, "*": 1, "%": 0.3, "<": 2}
    weights |= {"abs": 0.15, "min": 0.15, "max": 0.15}
    if vocabulary.result in (COMMAND, BOOL):
        share = {name: weights[name] / 3 for name in ("+", "-", "*", "%", "abs", "min", "max")}
        return {"if-number": _SELDOM} | weights | share
    forms = {"if": 0.5, "if-number": 0.5, "and": 0.15, "or": 0.15, "not": 0.3}
    return weights | forms | {"Psqr": 0.15, "tanh": 0.15, "vector": 8}
