"""Turning the arguments of the API's functions into worlds, paths and settings."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from gplang.contract.world import World
from gplang.runs.config.layers import Given, Layer, plain_key

WorldLike: TypeAlias = str | Path | World[Any]
"""A name, a `.py` file or a `World`."""
Paths: TypeAlias = str | PathLike[str] | Iterable[str | PathLike[str]]


def layer_of(values: Mapping[str, Any]) -> Layer:
    return {plain_key(key): Given(value, f"the argument {key}") for key, value in values.items()}


def paths_in(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))
