"""The built-in worlds. They know nothing of evolution, and use only what any world can."""

from importlib import import_module
from typing import Any

from gplang.language.errors import GplangError, suggestion
from gplang.machine.world import World

NAMES = ("maze", "route", "ant", "learner", "formula", "robot")


def load_world(name: str) -> World[Any]:
    """The world of that name. No name leads to any other import."""
    if name.casefold() not in NAMES:
        hint = suggestion(name, NAMES) or f"; there are {', '.join(NAMES)}"
        raise GplangError(f"unknown world {name}{hint}")
    name = name.casefold()
    world: World[Any] = getattr(import_module(f"{__name__}.{name}"), name)
    return world
