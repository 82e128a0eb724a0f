"""Chooses a table's target and input columns, where the user does not name them."""

import re
from collections.abc import Collection

from gplang.support.errors import GplangError
from gplang.worlds.formula.tables.column import Column
from gplang.worlds.formula.tables.table import Table, listed

_ROW_NAMES = re.compile(r"(?i:row[._ ]?names?|unnamed: 0|(?:.*[._ ])?id)|.*[a-z]I[dD]")


def default_target(table: Table, inputs: Collection[Column]) -> Column:
    """The column whose name says so, or else the last of those that are not inputs."""
    columns = [column for column in table.columns if column.is_named or not table.has_heading]
    # A last column of remarks is mostly empty; one of classes is not.
    filled = [c for c in columns if not _is_sparse(c) or (c.numbers and not c.is_text)]
    others = [column for column in filled if column not in inputs] or filled or columns
    names = {column.name.casefold(): column for column in others}
    target = names.get("target", others[-1])
    if "target" not in names and "label" in names and not names["label"].is_text:
        target = names["label"]
    elif "y" in names and all(re.fullmatch(r"y|x[0-9]*", c.name.casefold()) for c in columns):
        target = names["y"]
    if fault := _why_unused(table, target):
        usable = [column.name for column in columns if not _why_unused(table, column)]
        hint = f"; there are {listed(usable)}" if usable else ""
        raise GplangError(
            f"{table.path}: the target would be the column {target.name}, but that is {fault}; "
            f"choose a column of numbers with --set target=NAME{hint}"
        )
    if target is not others[-1]:
        table.tell(f"the target is the column {target.name}, by its name")
    return target


def default_inputs(table: Table, target: Column) -> list[Column]:
    """All the other columns of numbers."""
    others = [column for column in table.columns if column is not target]
    inputs = [column for column in others if not _why_unused(table, column)]
    if not inputs:
        reasons = [f"{column.name} is {_why_unused(table, column)}" for column in others]
        raise GplangError(
            f"{table.path}: a table needs a column of numbers besides the target, {target.name}"
            + f"; {listed(reasons)}" * bool(reasons)
        )
    return inputs


def tell_unused(table: Table, used: Collection[Column], *, are_chosen: bool) -> None:
    """Say which columns are left out, but not those that the user could have chosen and did not."""
    by_reason: dict[str, list[str]] = {}
    for column in table.columns:
        if column not in used and ((fault := _why_unused(table, column)) or not are_chosen):
            by_reason.setdefault(fault or "not in the first table", []).append(column.name)
    for reason, names in by_reason.items():
        subject = f"column {names[0]} is" if len(names) == 1 else f"columns {listed(names)} are"
        table.tell(f"the {subject} left out ({reason})")


def _is_sparse(column: Column) -> bool:
    return bool(2 * column.missing > len(column.kinds))


def _why_unused(table: Table, column: Column) -> str:
    """Why a column is not used unless it is asked for, or an empty text."""
    if column.is_text:
        return "text"
    if _is_sparse(column):
        return "mostly empty" if column.numbers else "empty"
    if table.has_heading and not column.is_named:
        return "unnamed"
    is_first = column is table.columns[0] and len(table.columns) > 2
    if is_first and _ROW_NAMES.fullmatch(column.name):
        return "row names" if len(set(column.cells())) == len(column.kinds) else ""
    return ""
