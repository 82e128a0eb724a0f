"""The built-in worlds, which are the problems that programs solve, and lookup of any by name.

Worlds know nothing of evolution, and the built-in ones use only what any world can.
"""

from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from gplang.contract.faults import blaming
from gplang.contract.world import World
from gplang.support.errors import GplangError, choices
from gplang.support.files import find
from gplang.worlds.importing import import_world

NAMES = ("maze", "route", "ant", "learner", "formula", "robot")
GYM = "gym:"
_GROUP = "gplang.worlds"

admitted: dict[str, World[Any]] = {}
"""The user's own worlds, by name in lower case."""


def load_world(name: str) -> World[Any]:
    """The world of a name. A name may come from any file, so it must be installed or admitted."""
    key = name.casefold()
    if key in NAMES:
        world: World[Any] = getattr(import_module(f"{__name__}.{key}.world"), key)
        return world
    if key in admitted:
        return admitted[key]
    if key.endswith(".py") or (key.startswith(GYM) and name.count(":") > 1):
        raise GplangError(
            f"{name} is Python, which no file can make gplang run; give it as --world"
        )
    if key.startswith(GYM):
        return _gym_world(name)
    for entry in metadata.entry_points(group=_GROUP):
        if entry.name.casefold() == key:
            with blaming():
                world = entry.load()
            if not isinstance(world, World) or world.name.casefold() != key:
                raise GplangError(
                    f"the entry point {entry.value} is not a World named {entry.name}"
                )
            return world
    hint = choices(name, names())
    raise GplangError(
        f"unknown world {name}{hint}\nIf it is your own, give its file as --world FILE.py"
    )


def names() -> list[str]:
    installed = (entry.name for entry in metadata.entry_points(group=_GROUP))
    return list(dict.fromkeys([*NAMES, *installed, *admitted]))


def admit(chosen: str | Path | World[Any]) -> str:
    """Register a world that the user typed or passed, and give its name. Only this runs a file."""
    if isinstance(chosen, World):
        world = chosen
    elif str(chosen).casefold().endswith(".py"):
        world = import_world(find(Path(chosen), "examples"))
        world.origin = str(chosen)
    elif str(chosen).casefold().startswith(GYM):
        world = _gym_world(str(chosen))
        world.origin = str(chosen) if str(chosen).count(":") > 1 else ""
    else:
        return str(chosen)
    if world.name.casefold() not in NAMES:
        admitted[world.name.casefold()] = world
    elif world is not load_world(world.name):
        raise GplangError(f"{world.name} is the name of a built-in world; give yours another")
    return world.name


def _gym_world(name: str) -> World[Any]:
    from gplang.worlds.gym.world import gym_world

    return gym_world(name[len(GYM) :].strip())
