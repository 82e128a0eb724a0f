"""Rows of the reference tables: a world's primitives and options, and the settings."""

from collections.abc import Iterable
from typing import Literal, get_args, get_origin

from pydantic import BaseModel

from gplang.language.primitives import Primitive, Vocabulary


def usage(primitive: Primitive) -> str:
    parameters = [*map(str, primitive.parameters), *["..."] * primitive.folds]
    return f"({primitive.name} {' '.join(parameters)})" if parameters else primitive.name


def primitive_rows(primitives: Iterable[Primitive]) -> list[tuple[str, str, str]]:
    """The usage, type and help of each."""
    return [(usage(primitive), str(primitive.result), primitive.help) for primitive in primitives]


def own_rows(vocabulary: Vocabulary) -> list[tuple[str, str, str]]:
    """The usage, type and help of all that a world adds to the language, its constants too."""
    return primitive_rows(vocabulary.own) + constant_rows(vocabulary)


def constant_rows(vocabulary: Vocabulary) -> list[tuple[str, str, str]]:
    rows = [(name, "number", f"Always {value:g}.") for name, value in vocabulary.constants.items()]
    return rows + [(n, str(type_), "") for type_, names in vocabulary.enums.items() for n in names]


def option_rows(model: type[BaseModel]) -> list[tuple[str, str, str]]:
    """The name, default and help of each field."""
    rows = []
    for name, field in model.model_fields.items():
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        text = (field.description or "") + (f" One of: {', '.join(choices)}." if choices else "")
        rows.append(
            (field.alias or name, _as_typed(None if field.default_factory else field.default), text)
        )
    return rows


def _as_typed(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return "" if value is None or isinstance(value, dict | BaseModel) else str(value).lower()
