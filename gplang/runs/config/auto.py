"""When `method = "auto"` is the search, and the settings that it works out for a world.

They are a layer like any other, so the user's own win, and a run's settings.toml records them.
"""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gplang.contract.agent import Agent
from gplang.evolution.strategies.auto.templates import has_linear_models
from gplang.evolution.variation.wide_set import reads_numbers
from gplang.language.types import BOOL, COMMAND
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import cases_for
from gplang.runs.config.layers import Given, Layer
from gplang.runs.config.relevance import NOT_WITH_AUTO

_OF_THE_LANGUAGE = frozenset(
    """options primitives without weights constants decimals clamp functions arguments
    argument_types result_types variables flags memory loops""".split()
)
LIMITS = {"generations", "max_evaluations", "max_seconds"}
NO_LIMIT = 1_000_000
_MOST_CASES, _STEPS_IN_ALL, _BYTES_IN_ALL = 1000, 5_000_000, 2**27
"""The fixed cases are as many as stay within all three."""
_UNCOMPILED = 20
"""A world that runs uncompiled has so many times fewer."""
_SHORT_CASE = 10
"""Steps. Such cases cost little, and each tells little, so a sample has more of them."""


def is_asked_for(layer: Layer) -> bool:
    return "method" in layer and str(layer["method"].value).casefold() == "auto"


def can_honour(given: Layer) -> bool:
    """Whether these settings leave the strategy open. If not, a run goes on to use `gp`."""
    return "method" not in given and not NOT_WITH_AUTO & {key.partition(".")[0] for key in given}


def language_of(search: Layer) -> Layer:
    """What `auto` keeps of a search that was tuned for another method."""
    return {key: each for key, each in search.items() if key.partition(".")[0] in _OF_THE_LANGUAGE}


def worked_out(bound: BoundWorld, given: Layer, on: Sequence[Path]) -> Layer:
    """The settings that depend on the world, or on those that were `given`."""
    values = _sizes(bound, given, on) | _programs(bound, given) | _stopping(bound, given)
    return {key: Given(value, "the default search") for key, value in values.items()}


def _sizes(bound: BoundWorld, given: Layer, on: Sequence[Path]) -> dict[str, Any]:
    """Of a generation, a sample and a program, by what one case costs."""
    world, options, result = bound.world, bound.options, bound.vocabulary.result
    values: dict[str, Any] = {} if world.compiled else {"population": 100, "sample": 4}
    if on:
        return values
    agent = cases_for(world, options.model_copy(update={"seed": 0, "cases": 1}), ()).all[0].agent
    if agent.limit <= _SHORT_CASE:
        values = {"sample": 64} | values
    elif result not in (COMMAND, BOOL) and "from" not in given:
        # Every node of a controller runs at every step. A linear one needs three for an input.
        values["max_size"] = result.width * max(40, 4 * len(bound.vocabulary.own))
    return values | (_more_cases(bound, agent) if world.is_seeded else {})


def _more_cases(bound: BoundWorld, agent: Agent) -> dict[str, Any]:
    world, options = bound.world, bound.options
    size = sum(getattr(getattr(agent, each.name), "nbytes", 8) for each in fields(agent))
    most = min(_MOST_CASES, _STEPS_IN_ALL // max(1, int(agent.limit)), _BYTES_IN_ALL // size)
    count = max(options.cases, most // (1 if world.compiled else _UNCOMPILED))
    name = world.options.model_fields["cases"].alias or "cases"
    try:
        world.options.model_validate(options.model_dump() | {name: count})
    except ValidationError:  # the world allows only a few
        return {}
    return {f"options.{name}": count, "unseen": count}


def _programs(bound: BoundWorld, given: Layer) -> dict[str, Any]:
    vocabulary, values = bound.vocabulary, dict[str, Any]()
    has_numbers, acts = reads_numbers(vocabulary), vocabulary.result == COMMAND
    if not given.keys() & {"constants", "decimals", "clamp"}:
        whole = {"constants": [0, 3], "decimals": 0}
        values |= {"magnitudes": [-1, 0, 0, 0, 1, 1, 2]} if has_numbers else whole
    if acts and "from" not in given:
        # Loops that never act are common among random programs, and would take most of the time.
        is_free = any(p.result == COMMAND and not p.takes_step for p in vocabulary.own)
        values["options.max_idle_turns"] = 2000 if is_free else 100
    strategies = ["climbs", "lexicase"]
    if acts and not given.keys() & {"from", "primitives", "variables", "flags", "memory"}:
        values |= {"variables": 1, "flags": 1}
        strategies += ["climbs-with-memory", "lexicase-with-memory"]
    strategies += ["archive"] * bool(bound.behaviour_size)
    strategies += ["cma-es"] * (has_numbers or has_linear_models(vocabulary))
    return values | {"strategies": strategies}


def _stopping(bound: BoundWorld, given: Layer) -> dict[str, Any]:
    """A limit that the user gives is the budget, and it is spent unless the world is solved."""
    values: dict[str, Any] = {}
    if any(given[key].value is not None for key in given.keys() & LIMITS):
        values |= {"generations": NO_LIMIT, "patience": None}
    elif not bound.world.compiled:
        values |= {"generations": 1000, "patience": 100}
    if "solved" in bound.world.hooks and "stop_when_solved" not in given:
        # Solving every case may then leave room for a lower error.
        values["polish"] = 300 if bound.world.compiled else 20
    return values
