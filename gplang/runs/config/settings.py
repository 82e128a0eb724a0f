"""A run's settings, from the layers that make them.

From the weakest: the engine's defaults, the world's settings with either its own search or a
preset, the first seed program's `world` form, a settings file, and the command line.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from gplang.contract.world import World
from gplang.evolution.settings import TABLES_OF_NAMES, Operators, SearchSettings
from gplang.language.types import BOOL
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import cases_for
from gplang.runs.config import auto
from gplang.runs.config.layers import (
    Given,
    Layer,
    from_toml,
    from_values,
    shipped_toml,
    validated,
    within,
)
from gplang.runs.config.programs import (
    DEFAULT_WORLD,
    bind,
    header_layer,
    options_for,
    read_document,
    world_of,
)
from gplang.runs.config.relevance import check_effect
from gplang.runs.config.schedule import Change, Environment, Paths, environments
from gplang.support import limits
from gplang.support.errors import GplangError, Source, choices
from gplang.support.files import check_no_links
from gplang.support.random_streams import new_seed

PRESETS = Path(__file__).parent / "presets"
_ANY_WORLD = Path(__file__).parents[2] / "worlds" / "default.toml"

_SEARCHES = ("search", "auto")
_PATH_KEYS = ("on", "test", "from")

SETTINGS = "settings.toml"
VERSION = 2
_ALL_IN_VERSION_1 = {
    "preset",
    "checkpoint_seconds",
    "crossover_types",
    "migrate_every",
    "size_case",
}
"""Version 1 wrote no number, but it wrote every setting."""


class Settings(SearchSettings):
    """All the settings of a run: those of its search, with its world and files."""

    version: int = Field(
        VERSION, ge=1, description="Of the format. It marks a run folder's own settings."
    )
    seed: int = Field(
        default_factory=new_seed,
        ge=0,
        lt=2**63,
        description="One seed gives one result; by default a random one.",
    )
    world: str = Field("maze", description="The world to evolve for.")
    options: dict[str, Any] = Field({}, description="A table of the world's options.")
    on: Paths = Field((), description="Files and folders of cases to train on.")
    test: Paths = Field((), description="Files and folders of cases to test the champion on.")
    holdout: float = Field(
        0, ge=0, lt=1, description="Without those, keep this share of the `on` cases for testing."
    )
    unseen: int = Field(
        0, ge=0, le=limits.CASES, description="With neither, test on so many generated cases."
    )
    seeds: Paths = Field((), alias="from", description="Programs to put in generation 0.")
    schedule: tuple[Change, ...] = Field((), description="Changes, each from a generation on.")
    checkpoint_seconds: float = Field(
        2, ge=0, description="The least time between checkpoints; 0 saves every generation."
    )


class Setup(NamedTuple):
    """Validated settings, with the world and the environments that they describe."""

    settings: Settings
    bound: BoundWorld
    environments: tuple[Environment, ...]
    """The first has that bound world."""


def read_settings(path: Path, *, confined: bool = False) -> Layer:
    """A settings file. A path in it is taken from the file's own folder, if it is there.

    A run folder may have come from anyone, so its settings are `confined` to it.
    """
    confined = confined or (path.name == SETTINGS and is_run_folder(path.parent))
    if confined:
        check_no_links(path.parent)
    layer = from_toml(path)
    if layer.keys() >= _ALL_IN_VERSION_1:
        layer.setdefault("version", Given(1, str(path)))
    if (version := layer.get("version")) and isinstance(version.value, int):
        if version.value > VERSION:
            raise version.blame("a later gplang wrote these settings; upgrade to open them")
    layer = anchored(layer, path.parent, confined=confined)
    return _with_decimal_mark(layer) if version and version.value == 1 else layer


def _with_decimal_mark(layer: Layer) -> Layer:
    """Version 1 took the mark in `1.200` for a point, where a table is now refused as ambiguous."""
    if "world" in layer and layer["world"].value == "formula":
        for candidate in (
            layer,
            layer | {"options.decimal": layer["world"]._replace(value="point")},
        ):
            with suppress(GplangError, OSError):
                settings, bound, environments = set_up(candidate)
                paths = [*settings.test, *(path for each in environments for path in each.on)]
                cases_for(bound.world, bound.options, paths)
                return candidate
    return layer


def is_run_folder(folder: Path) -> bool:
    """Whether gplang wrote it, for a run or for a variant of an experiment."""
    marks = "history.csv", "checkpoint.npz", "generations", "trials"
    return (folder / SETTINGS).is_file() and any(os.path.lexists(folder / mark) for mark in marks)


def anchored(layer: Layer, folder: Path, *, confined: bool = False) -> Layer:
    """With each path taken from this folder, if it is there; if `confined`, it must be."""

    def near(key: str, paths: Iterable[Path]) -> Iterator[Path]:
        for path in paths:
            if confined and (path.anchor or ".." in path.parts):
                raise layer[key].blame(
                    f"{path} is outside {folder}, and a folder that gplang wrote may name only "
                    "its own files; to use others, copy these settings out of it"
                )
            yield folder / path if confined or (folder / path).exists() else path

    values: dict[str, Any] = {
        key: tuple(near(key, _paths(layer, key))) for key in _PATH_KEYS & layer.keys()
    }
    if "schedule" in layer:
        schedule = validated(Settings, {"schedule": layer["schedule"]}, "setting").schedule
        values["schedule"] = [
            change.model_copy(update={"on": change.on and tuple(near("schedule", change.on))})
            for change in schedule
        ]
    return layer | {key: layer[key]._replace(value=value) for key, value in values.items()}


def set_up(*layers: Layer) -> Setup:
    """The settings that these layers ask for, the later winning, and their world."""
    given = _merged(*layers)
    preset = _preset(given.pop("preset")) if "preset" in given else None
    seeds = _paths(given, "from")
    header = header_layer(read_document(seeds[0])) if seeds else {}
    world = world_of(((preset or {}) | header | given).get("world", DEFAULT_WORLD))

    own = _settings_of(world)
    facts = {k: v for layer in own for k, v in layer.items() if k.split(".")[0] not in _SEARCHES}
    search = [within(layer, "search") for layer in own] if preset is None else [preset]
    rates = Settings.model_fields["operators"].default
    defaults = {f"operators.{name}": Given(rate, "the defaults") for name, rate in rates}
    inherited = {f"options.{key}": each for key, each in options_for(world, header).items()}
    named = [
        {_full_key(key, world.options): each for key, each in layer.items()} for layer in layers
    ]
    given = _merged(inherited, *named)
    is_open = preset is None and world.settings is None and auto.can_honour(given)
    if (is_open or auto.is_asked_for(_merged(*search, given))) and "version" not in given:
        search = _auto_search(world, facts, search[-1], given)
    merged = _merged(defaults, facts, *search, inherited, *named)
    merged.pop("preset", None)
    merged["world"] = Given(world.name, "--world")

    others = [*world.options.names(), *Operators.model_fields, "preset", "from"]
    settings = validated(Settings, merged, "setting", others)
    seed = merged.get("seed", Given(settings.seed, "a random seed"))
    options = {"seed": seed} | within(merged, "options")
    bound = bind(world, options, settings.on)
    complete: dict[str, Any] = {"options": bound.options.model_dump(exclude_none=True)}
    if settings.version == 1 and bound.vocabulary.result == BOOL:  # its functions were of numbers
        complete |= dict.fromkeys(("argument_types", "result_types"), ("number",))
    first, written = Environment(0, bound, settings.on), merged.get("schedule", merged["world"])
    stages = tuple(environments(first, settings.schedule, written))
    if settings.method == "auto" and len(stages) > 1:
        raise written.blame("with method = auto, a schedule can change only the operators")
    check_effect(settings, stages, named)
    return Setup(settings.model_copy(update=complete), bound, stages)


def _auto_search(world: World[Any], facts: Layer, own: Layer, given: Layer) -> list[Layer]:
    """The layers of `method = "auto"`. `own` is the world's search, or the preset."""
    own = own if auto.is_asked_for(own) else auto.language_of(own)
    given, usual = _merged(own, given), within(dict(shipped_toml(_ANY_WORLD)), "auto")
    on = _paths(given, "on")
    bound = bind(world, within(_merged(facts, given), "options"), on)
    return [usual, auto.worked_out(bound, given, on), own]


def _settings_of(world: World[Any]) -> list[Layer]:
    if isinstance(world.settings, Path):
        return [dict((shipped_toml if world.is_built_in else from_toml)(world.settings))]
    source = Source(f"the {world.name} world's settings", "")
    own = from_values({"search": dict(world.settings or {})}, source)
    return [dict(shipped_toml(_ANY_WORLD)), own]


def _merged(*layers: Layer) -> Layer:
    """A table of operators given whole replaces the one before; other tables add to it."""
    merged: Layer = {}
    for layer in layers:
        if "operators" in layer:
            merged = {key: each for key, each in merged.items() if not key.startswith("operators")}
            merged["operators"] = layer["operators"]._replace(value={})
        for key, given in layer.items():
            if isinstance(given.value, dict):
                merged |= {f"{key}.{k}": given._replace(value=v) for k, v in given.value.items()}
            elif key in ("operators", "options", *TABLES_OF_NAMES):
                raise given.blame(f"{key} is a table; set one entry, as {key}.NAME")
            else:
                merged[key] = given
    return merged


def _full_key(key: str, options: Any) -> str:
    """A world's option and an operator can be named without their tables."""
    if key in Settings.model_fields:
        return key
    if key in options.names():
        return f"options.{key}"
    return f"operators.{key}" if key in Operators.model_fields else key


def _paths(layer: Layer, key: str) -> tuple[Path, ...]:
    settings = validated(Settings, {key: layer[key]} if key in layer else {}, "setting")
    return settings.on + settings.test + settings.seeds


def _preset(given: Given) -> Layer:
    names, name = sorted(path.stem for path in PRESETS.glob("*.toml")), str(given.value).casefold()
    if name not in names:
        raise given.blame(f"unknown preset {given.value}{choices(name, names)}")
    return dict(shipped_toml(PRESETS / f"{name}.toml"))
