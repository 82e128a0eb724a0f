"""Reading an experiment's file."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from gplang.evolution.settings import Model
from gplang.runs.config.layers import Given, Layer, from_values, read_toml, validated
from gplang.runs.config.settings import anchored, set_up
from gplang.runs.experiments.trials import curves_of, measures_of
from gplang.runs.run import Run
from gplang.runs.storage import bundle
from gplang.support import limits
from gplang.support.errors import Source, choices
from gplang.support.files import check_no_links

COPY = "# A copy of the file that this folder was last run from.\n"
"""Starts the design in an experiment's folder."""

_TABLES = ("settings", "variants")
_OUR_FILES = (".csv", ".html", ".svg", ".toml")
_NAME = re.compile(r"[^\W_](?:[\w +.-]{0,60}[\w+])?")
"""A variant's name is also a folder's, and a cell in a spreadsheet."""


def _counted_out(value: object) -> object:
    return list(range(1, min(value, limits.TRIALS + 1) + 1)) if type(value) is int else value


Seed = Annotated[int, Field(ge=0, lt=2**63)]


class Plan(Model):
    """The keys of an experiment's file."""

    question: str = Field("", description="The report's title.")
    seeds: Annotated[list[Seed], BeforeValidator(_counted_out)] = Field(
        list(range(1, 31)), min_length=1, description="A list, or N for 1 to N; by default 30."
    )
    measures: list[str] = Field(
        [], description="Columns of `results.csv` to compare; by default the error and size."
    )
    curves: list[str] = Field(
        ["champion_error", "champion_size"], description="Columns of the history to draw."
    )
    correlations: list[tuple[str, str]] = Field(
        [], description="Pairs of measures to correlate, over each variant's runs."
    )
    orders: list[tuple[str, str]] = Field(
        [], description="Pairs of measures, to count in how many runs each is the lower."
    )
    settings: dict[str, Any] = Field({}, description="A table of what all variants share.")
    variants: dict[str, dict[str, Any]] = Field(
        {}, description="A table of settings for each, by name."
    )


class Variant(NamedTuple):
    """One of the configurations that an experiment compares."""

    run: Run
    """With any seed. That it could be set up shows that its settings and files are good."""
    files: bundle.Bundle
    """With no seed."""
    asked: dict[str, Any]
    """Its settings as the design gives them, without any default."""


class Design(NamedTuple):
    """An experiment's file, read and checked, with its variants set up."""

    source: Source
    plan: Plan
    variants: dict[str, Variant]


def read_design(path: Path, world: str | None = None) -> Design:
    """`world` is for the variants that name none."""
    values, source = read_toml(path)
    if source.text.startswith(COPY):
        check_no_links(path.parent)
    tables = {key: values.pop(key) for key in list(values) if key.casefold() in _TABLES}
    layer = from_values(values, source)
    layer |= {key.casefold(): Given(table, source.name) for key, table in tables.items()}
    plan = validated(Plan, layer, "key (a run's own go under [settings]):")
    whole = Given(None, source.name)
    if twice := [seed for seed, count in Counter(plan.seeds).items() if count > 1]:
        raise layer["seeds"].blame(f"seed {twice[0]} is listed twice")
    if len(plan.seeds) * max(1, len(plan.variants)) > limits.TRIALS:
        raise whole.blame(f"an experiment has at most {limits.TRIALS:,} runs")

    shared = {"world": Given(world, "--world")} if world else {}
    shared |= _layer(plan.settings, source, "settings", path)
    variants: dict[str, Variant] = {}
    for name, own in (plan.variants or {"all": {}}).items():
        if not _NAME.fullmatch(name) or name.casefold().endswith(_OUR_FILES):
            raise whole.blame(f"name the variant {name!r} with letters, digits, spaces and + - .")
        if os.name == "nt" and PureWindowsPath(name).is_reserved():
            raise whole.blame(f"on Windows, {name} is a device; give the variant another name")
        if name.casefold() in map(str.casefold, variants):
            raise whole.blame(f"the variant {name} is given twice")
        layers = shared, _layer(own, source, name, path)
        variants[name] = variant_of(*layers, asked=asked_of(tables, name))

    runs = [variant.run for variant in variants.values()]
    common = _common(list(map(measures_of, runs)))
    for key, names, known in (
        ("measures", plan.measures, common),
        ("correlations", sum(plan.correlations, ()), common),
        ("orders", sum(plan.orders, ()), common),
        ("curves", plan.curves, _common(list(map(curves_of, runs)))),
    ):
        for name in (name for name in names if name not in known):
            hint = choices(name, known)
            raise layer[key].blame(f"{name} is not a measure of every variant{hint}")
    measures = plan.measures or ["test_error" if "test_error" in common else "error", "size"]
    return Design(source, plan.model_copy(update={"measures": measures}), variants)


def _common(lists: list[list[str]]) -> list[str]:
    return [name for name in lists[0] if all(name in each for each in lists)]


def _layer(table: dict[str, Any], source: Source, name: str, path: Path) -> Layer:
    heading = re.search(rf"""(?m)^\s*(\[.*?)?\b{re.escape(name)}["']?\s*[]=.]""", source.text)
    layer = from_values(table, source, start=heading.start() if heading else 0)
    if "seed" in layer:
        raise layer["seed"].blame("an experiment's runs take their seeds from `seeds`, at the top")
    return anchored(layer, path.parent, confined=source.text.startswith(COPY))


def asked_of(values: Mapping[str, Any], name: str) -> dict[str, Any]:
    """What a design's tables say of one variant."""
    tables = {key.casefold(): table for key, table in values.items()}
    variants = tables.get("variants") or {"all": {}}
    own = variants.get(name) if isinstance(variants, dict) else None
    return {"shared": tables.get("settings", {}), "own": own}


def variant_of(*layers: Layer, asked: dict[str, Any]) -> Variant:
    first, second = (set_up(*layers, {"seed": Given(seed, "a seed")}) for seed in (0, 1))
    run = Run(first)
    run.check_world()
    values = bundle.portable(run.settings)
    del values["seed"]
    if first.bound.options.seed != second.bound.options.seed:
        del values["options"]["seed"]
    return Variant(run, bundle.inputs_of(run) | {bundle.SETTINGS: bundle.as_toml(values)}, asked)
