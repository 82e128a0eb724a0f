"""A user's own selection, operators and errors, checked and put in the engine's terms."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from gplang.api.program import Program
from gplang.evolution.breeding.user_operators import OperatorFunction
from gplang.evolution.island import UserFunctions
from gplang.jit.arrays import Floats
from gplang.language import tree
from gplang.language.checker import check
from gplang.language.syntax.reader import read
from gplang.machine.bound_world import BoundWorld
from gplang.support.errors import GplangError, Source


def functions_in(
    settings: Mapping[str, Any], bound: Callable[[], BoundWorld]
) -> tuple[dict[str, Any], UserFunctions]:
    """The settings with a name in place of each function, and the functions."""
    settings, selection = dict(settings), settings.get("selection")
    if callable(selection):
        settings |= {"selection": "function", "selection_function": _name_of(selection)}
    operators: dict[str, OperatorFunction] = {}
    if isinstance(rates := settings.get("operators"), Mapping) and any(map(callable, rates)):
        settings["operators"] = {key: rate for key, rate in rates.items() if not callable(key)}
        settings["operator_functions"] = {}
        for function in filter(callable, rates):
            name = _name_of(function)
            name += f"-{len(operators) + 1}" * (name in operators)
            operators[name] = _on_trees(function, bound)
            settings["operator_functions"][name] = rates[function]
    return settings, UserFunctions(selection if callable(selection) else None, operators)


def checked_errors(told: object, programs: int) -> Floats:
    """By program and case."""
    try:
        errors = np.array(told, np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise GplangError(f"tell: the errors must be an array of numbers: {error}") from None
    if errors.ndim not in (1, 2) or len(errors) != programs or not errors.size:
        raise GplangError(
            f"tell: the errors have the shape {errors.shape}, but ask gave {programs:,} programs; "
            f"give one number for each, or an array of {programs:,} programs by cases"
        )
    errors = errors.reshape(programs, -1)
    if len(bad := np.argwhere(~(errors > -np.inf))):
        value = "NaN" if np.isnan(errors[*bad[0]]) else "-inf"
        raise GplangError(f"tell: program {bad[0][0]} has the error {value}; the worst is inf")
    return errors


def _name_of(function: object) -> str:
    function = getattr(function, "func", function)  # of a functools.partial
    return str(getattr(function, "__name__", type(function).__name__))


def _on_trees(function: Callable[..., object], bound: Callable[[], BoundWorld]) -> OperatorFunction:
    def operator(parent: tree.Program, rng: np.random.Generator) -> tree.Program:
        world = bound()
        child = function(Program(parent, world), rng)
        if isinstance(child, Program) and child._bound is world:
            return child.tree
        if not isinstance(child, Program | str):
            raise GplangError(f"it must give a Program or its text, but gave {child!r:.60}")
        return check(read(Source("<child>", str(child))), world.vocabulary)

    return operator
