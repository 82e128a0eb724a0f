"""The symbolic regression world: a program is a formula, and each row of a table is a case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, Literal

import numpy as np
from pydantic import Field, field_validator

from gplang.contract import world
from gplang.contract.agent import Agent, Case
from gplang.language.primitives import Operand, Vector
from gplang.support import limits
from gplang.support.errors import GplangError
from gplang.worlds.formula import rounding
from gplang.worlds.formula.tables.roles import default_inputs, default_target, tell_unused
from gplang.worlds.formula.tables.table import read_table

_MARKS = {"point": ".", "comma": ",", None: None}
_EXAMPLES = {"paper": (1, 2, 0), "quartic": (1, 1, 1, 1, 0), "sextic": (1, 0, -2, 0, 1, 0, 0)}


class Options(world.Options):
    """The formula world's options: the columns to fit, or the rows to generate."""

    cases: int = Field(
        100, ge=1, le=limits.CASES, description="Without a table, how many rows are generated."
    )
    example: Literal["paper", "quartic", "sextic"] = Field(
        "paper", description="What they are of: 2x + x², x⁴ + x³ + x² + x, or x⁶ − 2x⁴ + x²."
    )
    target: str | None = Field(
        None,
        coerce_numbers_to_str=True,
        description="The column to fit; by default one named target or label, or the last.",
    )
    columns: str | None = Field(
        None,
        coerce_numbers_to_str=True,
        description="Those that a program may use, as a,b,c; by default the others of numbers.",
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, description="A table's decimal mark, if its numbers do not show it."
    )

    @field_validator("columns", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        return ",".join(map(str, value)) if isinstance(value, list) else value

    @property
    def inputs(self) -> list[str]:
        names = (" ".join(name.split()) for name in (self.columns or "x").split(","))
        return list(dict.fromkeys(filter(None, names)))


@dataclass(kw_only=True, eq=False)
class Row(Agent):
    """One fitness case of a regression: its inputs, its target and the program's prediction."""

    inputs: Final[Vector]
    target: Final[float]
    tolerance: Final[float] = field(compare=False)
    """The greatest miss that is only rounding. It depends on the table's other rows too."""
    value: float = 0.0


formula = world.World(
    "formula",
    Row,
    Options,
    about="A formula for one column of a table, in terms of the others. The program is a number. "
    "Each row is a case, whose error is the square of the miss, and 0 if that is only rounding.",
    once=True,
    lockstep=True,
    settings=Path(__file__).with_suffix(".toml"),
    bounds_checks=False,
)


@formula.generator
def generate(options: Options, seed: int) -> Row:
    if len(options.inputs) != 1 or options.target:
        raise GplangError(
            "this formula is for a table; give that with --on, or in the REPL with :on"
        )
    x = seed / 2**52 - 1
    y = float(np.polyval(_EXAMPLES[options.example], x))
    return Row(limit=2, inputs=np.array([x]), target=y, tolerance=rounding.COMPUTED * (abs(y) + 1))


@formula.adapter
def adapt(options: Options, path: Path) -> dict[str, str]:
    table = read_table(path, options.target)
    chosen = [table.column(name) for name in options.inputs] if options.columns else []
    target = table.column(options.target) if options.target else default_target(table, set(chosen))
    inputs = options.inputs if chosen else [each.name for each in default_inputs(table, target)]
    # A saved run's settings must stay as they are, even with a comment mark before the name.
    is_marked = (options.target or "").startswith("#")
    return {
        "target": str(options.target) if is_marked else target.name,
        "columns": ",".join(inputs),
    }


@formula.reader
def read(options: Options, path: Path) -> Iterator[Case]:
    table = read_table(path, options.target)
    *inputs, target = (table.column(name) for name in (*options.inputs, options.target or ""))
    if target in inputs:
        raise GplangError(f"{path}: {options.target} is the target, so it cannot be in columns too")
    lines, numbers = table.numbers([*inputs, target], _MARKS[options.decimal])
    tell_unused(table, {*inputs, target}, are_chosen="columns" in options.model_fields_set)
    xs, ys, name = numbers[:, :-1], numbers[:, -1], path.name
    rows = zip(lines, xs, ys.tolist(), rounding.tolerances(xs, ys).tolist(), strict=True)
    for line, values, y, tolerance in rows:
        yield Case(f"{name}:{line}", Row(limit=2, inputs=values, target=y, tolerance=tolerance))


def _names(options: Options) -> Sequence[str]:
    taken = {name.casefold() for name in world.RESERVED}
    return [f"{name}-column" if name.casefold() in taken else name for name in options.inputs]


@formula.reporter(_names)
def column(row: Row, index: Operand) -> float:
    """This row's number in the column of that name."""
    return float(row.inputs[index])


@formula.after_pass
def predict(row: Row, value: float) -> None:
    row.value = value


@formula.error
def error(row: Row) -> float:
    miss = row.value - row.target
    return 0.0 if abs(miss) <= row.tolerance else miss * miss


@formula.measure
def actual(row: Row) -> float:
    """The target's value."""
    return row.target


@formula.measure
def predicted(row: Row) -> float:
    """The program's value."""
    return row.value


@formula.behaviour
def behaviour(row: Row) -> tuple[float, float]:
    """In tenths: how often it is too high, and how far off it is for the target's size."""
    miss = row.value - row.target
    return 10.0 * (miss > 0), 10 * abs(miss) / (abs(miss) + abs(row.target) + 1e-300)


formula.plot("actual", "predicted")
