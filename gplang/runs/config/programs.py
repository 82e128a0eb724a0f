"""Opening a program file in its world."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gplang.contract.world import World
from gplang.language.checker import check
from gplang.language.header import read_header
from gplang.language.syntax.reader import Document, read
from gplang.language.tree import Header, Program
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import adapted
from gplang.runs.config.layers import Given, Layer, validated, within
from gplang.support.errors import GplangError
from gplang.support.files import find, read_source
from gplang.worlds import load_world

DEFAULT_WORLD = Given("maze", "the default world")


class Opened(NamedTuple):
    """A program file as read, as checked, and the world that it was checked for."""

    document: Document
    program: Program
    bound: BoundWorld


def read_document(path: Path) -> Document:
    return read(read_source(find(path, "programs")))


def header_layer(document: Document) -> Layer:
    """What a program's `world` form asks for, as the settings `world` and `options`."""
    header = read_header(document)
    if header is None:
        return {}
    options = {f"options.{k}": Given(value, header.spans[k]) for k, value in header.options.items()}
    return {"world": Given(header.world, header.spans[""])} | options


def world_of(given: Given) -> World[Any]:
    try:
        return load_world(str(given.value))
    except GplangError as error:
        raise given.blame(str(error)) from None


def options_for(world: World[Any], header: Layer) -> Layer:
    """A program's options for a world. Those meant for another world count if this one has them."""
    options = within(header, "options")
    if str(header.get("world", DEFAULT_WORLD).value).casefold() == world.name.casefold():
        return options
    return {key: given for key, given in options.items() if key in world.options.names()}


def bind(world: World[Any], options: Layer, on: Sequence[Path] = ()) -> BoundWorld:
    """A world with these options, and those that the files decide."""
    return BoundWorld(
        world, adapted(world, validated(world.options, options, f"{world.name} option"), on)
    )


def bound_world_of(
    document: Document | None, world_name: str | None, overrides: Layer, on: Sequence[Path] = ()
) -> BoundWorld:
    """A program's world. The world named and the options given win over its own."""
    header = header_layer(document) if document else {}
    named = Given(world_name, "--world") if world_name else header.get("world", DEFAULT_WORLD)
    world = world_of(named)
    overrides = {key.removeprefix("options."): given for key, given in overrides.items()}
    return bind(world, options_for(world, header) | overrides, on)


def open_document(
    document: Document, world_name: str | None, overrides: Layer, on: Sequence[Path] = ()
) -> Opened:
    bound = bound_world_of(document, world_name, overrides, on)
    return Opened(document, check(document, bound.vocabulary), bound)


def header_for(bound: BoundWorld, *, generated: bool) -> Header:
    """The `world` form that gives this world again, and if `generated` the very same cases."""
    options = bound.options.model_dump(exclude_defaults=True, exclude={"seed", "cases"})
    if generated and bound.world.is_seeded:
        options |= bound.options.model_dump(include={"seed", "cases"})
    return Header(bound.world.name, options)
