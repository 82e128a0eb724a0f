"""The cases that a run learns from, is scored on and is tested on."""

import random
from functools import partial
from typing import NamedTuple

from gplang.evolution.chronicle import Curriculum
from gplang.machine.cases import Cases, cases_for, generate_cases, read_cases
from gplang.machine.randomness import derive
from gplang.machine.switch import Switch
from gplang.runs.environments import Environment
from gplang.runs.settings import Settings

TRAINING_CASES_CHECKED = 1000


class Material(NamedTuple):
    """In one environment."""

    given: Cases
    """What a run's error is reported on: the fixed cases, and any that were held out of them."""
    curriculum: Curriculum
    test: Cases | None
    """Cases that the search never meets."""


def material_of(settings: Settings, environment: Environment) -> Material:
    (start, switch, on), sample, test = environment, settings.sample, None
    given = fixed = cases_for(switch.world, switch.options, on)
    if settings.test:
        test = read_cases(switch.world, switch.options, settings.test)
    elif on and (count := int(settings.holdout * len(given))):
        held = set(_some_indices(len(given), count, derive(settings.seed, "holdout")))
        test = Cases(given.all[index] for index in sorted(held))
        fixed = Cases(case for index, case in enumerate(given.all) if index not in held)
    elif not on and settings.unseen and switch.world.is_seeded:
        test = _generated(switch, settings.unseen, derive(settings.seed, "unseen"))
    draw = partial(_some_of, fixed, sample) if on else partial(_generated, switch, sample)
    return Material(
        given, Curriculum(fixed, draw if 0 < sample < len(fixed) else None, start), test
    )


def further_cases(switch: Switch) -> list[Cases]:
    """More generated cases to check pruning on, if programs are meant for more than one."""
    options = switch.options
    if not switch.world.is_seeded or options.cases == 1:
        return []
    count = min(5 * options.cases, TRAINING_CASES_CHECKED)
    return [_generated(switch, count, derive(options.seed, "further"))]


def _some_of(cases: Cases, count: int, seed: int) -> Cases:
    return Cases(cases.all[index] for index in _some_indices(len(cases), count, seed))


def _some_indices(total: int, count: int, seed: int) -> list[int]:
    """The start of a shuffle, in time that does not grow with the total."""
    chance = random.Random(seed).random  # the one method that Python promises to keep the same
    moved: dict[int, int] = {}
    for place in range(count):
        other = place + int(chance() * (total - place))
        moved[place], moved[other] = moved.get(other, other), moved.get(place, place)
    return [moved[place] for place in range(count)]


def _generated(switch: Switch, count: int, seed: int) -> Cases:
    options = switch.options.model_copy(update={"seed": seed, "cases": count})
    return generate_cases(switch.world, options)
