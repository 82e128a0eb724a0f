"""Primitives: built-in functions, whose types are read from Python annotations."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, EnumType
from functools import partial
from typing import Annotated, Any, NewType, TypeAlias, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from gplang.language.types import ANY_VECTOR, BOOL, COMMAND, FAMILIES, NUMBER, Type, vector
from gplang.support.errors import GplangError

Vector: TypeAlias = NDArray[np.float64]
"""A vector of any length. `Annotated[Vector, 3]` fixes it; `Annotated[Vector, "n"]` takes it from
the world's option `n`. A reporter of vectors fills its last parameter, which is named `out`."""

Operand = NewType("Operand", int)
"""Tells a function that serves several names, such as a table's columns, which one was used."""

_TYPES: dict[object, Type] = {
    type(None): COMMAND,
    bool: BOOL,
    int: NUMBER,
    float: NUMBER,
    Vector: ANY_VECTOR,
}


@dataclass(frozen=True)
class Primitive:
    """A built-in function: a command or reporter, of a world or of the core language."""

    name: str
    function: Callable[..., Any]
    parameters: tuple[Type, ...]
    result: Type
    takes_agent: bool = False
    operand: int | None = None
    weight: float = 1.0
    """How often evolution picks it, relative to others of its type."""
    pure: bool = True
    """Whether calling it more or less often changes nothing."""
    takes_step: bool = False
    folds: bool = False
    """Whether it takes more than its two arguments, from left to right."""
    laws: tuple[str, ...] = ()
    """Rewrites that hold for all values, NaN too, each as `(* ?a 1) => ?a`."""
    optional: bool = False
    """Whether a search uses it only if asked to, and any other declaration may take its name."""
    annotations: tuple[Any, ...] = field(default=(), compare=False)
    """Of its parameters and then its result, which tell an `int` or an enum from a `float`."""

    @property
    def help(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @property
    def is_generic(self) -> bool:
        """Whether it works on vectors of any length."""
        return ANY_VECTOR in (*self.parameters, self.result)


@dataclass(frozen=True)
class Vocabulary:
    """A world's global environment: its primitives, its constants and the type of a program."""

    primitives: tuple[Primitive, ...]
    constants: Mapping[str, float] = field(default_factory=dict)
    result: Type = COMMAND
    """The type of a program's body."""
    outputs: tuple[Type, ...] = ()
    """The types of the values in that, if the world takes several."""
    enums: Mapping[Type, tuple[str, ...]] = field(default_factory=dict)
    """The names of each one's members, in order."""

    @property
    def own(self) -> list[Primitive]:
        """The world's primitives, without those of the core."""
        return [primitive for primitive in self.primitives if primitive.takes_agent]


def members_of(annotation: object) -> tuple[Enum, ...]:
    """Those of an enum, and none of anything else."""
    return tuple(annotation) if isinstance(annotation, EnumType) else ()


def hints_of(function: Callable[..., Any]) -> dict[str, Any]:
    try:
        return get_type_hints(function, include_extras=True)
    except (NameError, SyntaxError, AttributeError) as error:
        raise _refusal(function, f"an annotation cannot be read: {error}") from None


def _refusal(function: Callable[..., Any], cause: str) -> GplangError:
    code = function.__code__
    return GplangError(f"{code.co_filename}:{code.co_firstlineno}: {code.co_name}: {cause}")


def declare(
    function: Callable[..., Any],
    name: str | None = None,
    *,
    takes_agent: bool = False,
    options: object = None,
    **traits: Any,
) -> Primitive:
    """The primitive that a function describes. `wall_ahead` is named `wall-ahead` by default."""
    hints, refuse = hints_of(function), partial(_refusal, function)
    names = list(inspect.signature(function).parameters)
    if takes_agent and not names:
        raise refuse("its first parameter must be the agent")
    names = names[takes_agent:]

    def type_of(part: str) -> Type:
        hint = hints.get(part)
        if get_origin(hint) is Annotated and get_args(hint)[0] == Vector:
            length = get_args(hint)[1]
            length = getattr(options, length, None) if isinstance(length, str) else length
            if not isinstance(length, int | np.integer) or length < 1:
                raise refuse(f"the length of {part} must be 1 or more, or an option that is")
            return vector(int(length))
        if members_of(hint):
            if (name := members_of(hint)[0].__class__.__name__) in FAMILIES:
                raise refuse(f"an enum cannot be named {name}, as one of gplang's types is")
            return Type(name)
        if part == "return" and hint not in (type(None), bool, int, float):
            raise refuse("annotate what it returns as None, bool, int, float or an enum")
        if part != "return" and hint not in (bool, int, float, Vector):
            raise refuse(f"annotate {part} as bool, int, float, Vector or an enum")
        return _TYPES[hint]

    if traits.get("operand") is not None:
        if not names or hints.get(names.pop(0)) is not Operand:
            raise refuse("it serves several names, so an Operand must follow the agent")
    result = type_of(names.pop() if names[-1:] == ["out"] else "return")
    parameters = tuple(map(type_of, names))
    if takes_agent and ANY_VECTOR in (*parameters, result):
        raise refuse("give the length of each vector, as in Annotated[Vector, 3]")
    name = name or function.__name__.replace("_", "-")
    traits["annotations"] = tuple(map(hints.get, [*names, "return"]))
    return Primitive(name, function, parameters, result, takes_agent, **traits)
