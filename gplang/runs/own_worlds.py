"""The copy of a user's world that a run folder or a worker gets. It is never run unasked."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gplang.contract.world import World
from gplang.support.errors import GplangError
from gplang.worlds import admit, admitted

FOLDER = "world"


def files_of(world: World[Any]) -> dict[str, bytes]:
    """The first is the world's own file, and the rest are the modules that it imports."""
    return {f"{FOLDER}/{name}": text for name, text in world.sources.items()}


def as_typed(world: World[Any]) -> str:
    """What `--world` would be, in a folder that holds those files."""
    return next(iter(files_of(world)), world.name)


def world_flag(world: World[Any]) -> list[str]:
    """What a later command needs, to have the same world."""
    return ["--world", world.origin] if world.origin else []


def admit_sent(typed: str, files: Mapping[str, bytes], folder: Path) -> None:
    """On a worker, from the user's own process. A world that it has already is kept, compiled."""
    sent = {name: text for name, text in files.items() if name.startswith(f"{FOLDER}/")}
    if not sent or all(files_of(world) != sent for world in admitted.values()):
        admit(folder / typed if sent else typed)


def check_named(folder: Path, name: str) -> None:
    """A run of a user's world opens only once the user has named the same world again."""
    copies = {path: path.read_bytes() for path in sorted(folder.glob(f"{FOLDER}/**/*.py"))}
    world = admitted.get(name.casefold())
    if copies and world is None:
        main = next(
            (path for path, text in copies.items() if b"World(" in text), next(iter(copies))
        )
        raise GplangError(
            f"{folder} is a run of the world {name}, which is Python; gplang runs that only if you "
            f"name it, as in --world {main}"
        )
    if copies and world and sorted(copies.values()) != sorted(world.sources.values()):
        changed = next(
            (p for p, text in copies.items() if text not in world.sources.values()), None
        )
        raise GplangError(
            f"the {name} world has changed since {folder} was run; "
            f"it was as in {changed or folder / FOLDER}"
        )
