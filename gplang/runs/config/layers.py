"""Layers of settings. Each value keeps where it was given, so that an error can point there."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from gplang.evolution.settings import TABLES_OF_NAMES
from gplang.support.errors import GplangError, Source, SourceError, Span, suggestion
from gplang.support.files import read_source

M = TypeVar("M", bound=BaseModel)


class Given(NamedTuple):
    """A setting's value, with the place in a file or the flag that gave it."""

    value: Any
    origin: Span | str

    def blame(self, cause: str) -> GplangError:
        if isinstance(self.origin, Span):
            return SourceError(self.origin, cause)
        return GplangError(f"{self.origin}: {cause}")


Layer: TypeAlias = dict[str, Given]
"""By key; an entry of a table is `table.entry`. Layers are merged with `|`."""


def plain_key(key: str) -> str:
    """`Max-Size` is `max_size`. The entries of `weights` are primitives, and stay as they are."""
    table, dot, entry = key.strip().partition(".")
    table = table.casefold().replace("-", "_")
    return table + dot + (entry if table in TABLES_OF_NAMES or not dot else plain_key(entry))


def from_assignments(assignments: Iterable[str], flag: str = "--set") -> Layer:
    """From `--set KEY=VALUE`. A value is as in TOML, but needs no quotes; `none` unsets."""
    layer = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals or not key.strip():
            raise GplangError(f"{flag} {assignment}: write KEY=VALUE, as in {flag} steps=600")
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except (ValueError, RecursionError):
            value = None if text.strip().casefold() == "none" else text.strip()
        layer[plain_key(key)] = Given(value, f"{flag} {assignment}")
    return layer


def from_toml(path: Path) -> Layer:
    return from_values(*read_toml(path))


@cache
def shipped_toml(path: Path) -> Mapping[str, Given]:
    """A preset or a world's settings, which an experiment reads for every run."""
    return from_toml(path)


def read_toml(path: Path) -> tuple[dict[str, Any], Source]:
    source = read_source(path)
    try:
        values = tomllib.loads(source.text)
    except ValueError as error:
        raise GplangError(f"{path}: this is not valid TOML: {error}") from None
    except RecursionError:
        raise GplangError(f"{path}: the settings nest too deeply") from None
    return values, source


def from_values(
    values: Mapping[str, Any], source: Source, table: str = "", start: int = 0
) -> Layer:
    """A table is given whole, as empty, and then entry by entry. It is written after `start`."""
    layer: Layer = {}
    for name, value in values.items():
        key = plain_key(table + name)
        pattern = re.compile(rf"(?m)^[^#\n]*?(?<![\w-])({re.escape(name)})\W*[=\]]")
        found = pattern.search(source.text, start)
        origin = Span(source, *found.span(1)) if found else source.name
        if key in layer:
            raise Given(value, origin).blame(f"{key} is given twice")
        if isinstance(value, dict) and table.count(".") < 2:
            layer |= {key: Given({}, origin)} | from_values(value, source, f"{key}.", start)
        else:
            layer[key] = Given(value, origin)
    return layer


def within(layer: Layer, table: str) -> Layer:
    """The entries of one table, under their own names."""
    prefix = f"{table}."
    return {key.removeprefix(prefix): each for key, each in layer.items() if key.startswith(prefix)}


def validated(model: type[M], layer: Layer, noun: str, others: Iterable[str] = ()) -> M:
    """The model that a layer describes. `others` are keys that belong elsewhere, to suggest."""
    values: dict[str, Any] = {}
    choices = [
        name for name, f in model.model_fields.items() if get_origin(f.annotation) is Literal
    ]
    for key, given in layer.items():
        table, dot, entry = key.partition(".")
        if key in choices and isinstance(given.value, str):
            spellings = {str(c).casefold(): c for c in get_args(model.model_fields[key].annotation)}
            values[key] = spellings.get(given.value.casefold(), given.value)
        elif not dot:
            values[key] = dict(given.value) if isinstance(given.value, dict) else given.value
        elif isinstance(values.setdefault(table, {}), dict):
            values[table][entry] = given.value
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
    path = [str(part) for part in fault["loc"]]
    key = next((k for k in (".".join(path[:2]), *path[:1]) if k in layer), "")
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if fault["type"] == "extra_forbidden":
        names = [*_fields_at(model, path[:-1]), *(others if len(path) < 3 else ())]
        message = f"unknown {noun} {'.'.join(path)}{suggestion(path[-1], names)}"
    elif path:
        text = str(fault["input"])
        if fault["type"] == "literal_error":
            message += suggestion(text, re.findall(r"'(.*?)'", message))
        elif re.fullmatch(r"-?\d+,\d+", text):
            message += (
                f"; write {text.replace(',', '.' if fault['type'].startswith('float') else '')}"
            )
        place = ".".join(path[::2] if len(path) > 2 and path[1].isdecimal() else [key or path[0]])
        message = f"{place}: {message[0].lower()}{message[1:]}"
    raise layer[key].blame(message) if key else GplangError(message)


def _fields_at(model: Any, path: Iterable[str]) -> Iterable[str]:
    """Those of the model that a path leads to, through lists and optional values too."""
    for name in path:
        if not name.isdecimal():
            annotation = model.model_fields[name].annotation
            model = (get_args(annotation) or [annotation])[0]
    return [field.alias or name for name, field in model.model_fields.items()]
