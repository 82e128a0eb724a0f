"""Scoring and simplifying one program, outside a search."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakSet

from gplang.contract.world import World
from gplang.evolution.simplify.stages import Simplified, simplify
from gplang.language.tree import Program
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import Cases, generate_cases
from gplang.machine.evaluator import Evaluator
from gplang.machine.values import Output
from gplang.runs.config.layers import Layer, validated
from gplang.runs.config.provenance import Origin
from gplang.runs.config.settings import Settings
from gplang.runs.conformance import check_own_world
from gplang.runs.results import Result, assess
from gplang.support.threads import ThreadPool

_SHORT_CUTS = "short_cuts"
_checked: WeakSet[World[Any]] = WeakSet()


def options_and_settings(given: Layer) -> tuple[Layer, Layer]:
    """One setting of a search applies to a single program too. The rest are the world's options."""
    options = {key: each for key, each in given.items() if key != _SHORT_CUTS}
    return options, {key: each for key, each in given.items() if key == _SHORT_CUTS}


def evaluator_for(bound: BoundWorld, settings: Layer, pool: ThreadPool) -> Evaluator:
    """Skipping cycles trusts a world's `situation`, so by default only built-in worlds do."""
    skip_cycles = bound.world.is_built_in
    if _SHORT_CUTS in settings:
        skip_cycles = validated(
            Settings, {_SHORT_CUTS: settings[_SHORT_CUTS]}, "setting"
        ).short_cuts
    return Evaluator(bound, pool, skip_cycles=skip_cycles)


def assess_apart(
    evaluator: Evaluator,
    program: Program,
    cases: Cases,
    origin: Origin | None,
    output: Output | None = None,
) -> Result:
    """As `assess`, telling the cases that trained a champion from the others. A user's world is
    checked first, once."""
    if evaluator.bound.world not in _checked:
        check_own_world(evaluator, cases, program)
        _checked.add(evaluator.bound.world)
    result = assess(evaluator, program, cases, output)
    return result._replace(unseen=origin.unseen(cases, evaluator.bound)) if origin else result


def simplified(evaluator: Evaluator, program: Program, sets: Sequence[Cases]) -> Simplified:
    """Rewriting trusts what a world declares of its reporters, so a user's is checked first."""
    world, options = evaluator.bound.world, evaluator.bound.options
    if not world.is_built_in and (sets or "generator" in world.hooks):
        check_own_world(evaluator, sets[0] if sets else generate_cases(world, options), program)
    return simplify(evaluator, program, sets)
