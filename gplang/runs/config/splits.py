"""Splitting a run's cases into those that it trains on and those that it is tested on."""

import logging
import random
from collections.abc import Sequence, Set
from functools import partial
from typing import NamedTuple

from gplang.evolution.training import TrainingSet
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import Cases, cases_for, generate_cases, read_cases
from gplang.runs.config.schedule import Environment
from gplang.runs.config.settings import Settings, Setup
from gplang.support.errors import GplangError, counted
from gplang.support.random_streams import derive

log = logging.getLogger(__name__)

TRAINING_CASES_CHECKED = 1000


class Split(NamedTuple):
    """One environment's training and test cases."""

    training_set: TrainingSet
    test: Cases | None
    """Cases that have trained neither this run nor the champions that it starts from."""


def splits_of(setup: Setup, seen: Set[int] = frozenset()) -> list[Split]:
    """By environment. `seen` has the digests of the cases that trained the seed programs."""
    settings, _, environments = setup
    given = [cases_for(bound.world, bound.options, on) for _, bound, on in environments]
    from_files = [cases for cases, each in zip(given, environments, strict=True) if each.on]
    holds_out = bool(settings.holdout and from_files and not settings.test)
    held = _held_out(from_files, settings, seen) if holds_out and settings.version > 1 else set()
    splits = []
    for cases, environment in zip(given, environments, strict=True):
        if not (holds_out and environment.on):
            splits.append(_split(settings, environment, cases, _test(settings, environment)))
            continue
        if settings.version > 1:
            is_held = [digest in held for digest in cases.digests]
        else:
            is_held = _held_out_by_seed(len(cases), settings)
        training = cases.where(not each for each in is_held)
        splits.append(_split(settings, environment, training, cases.where(is_held)))
    if not (holds_out or settings.test):
        return splits
    trained = seen | trained_on(splits, environments)
    return [each._replace(test=_unseen(each.test, trained, settings)) for each in splits]


def trained_on(splits: Sequence[Split], environments: Sequence[Environment]) -> set[int]:
    """The digests of the training cases that came from files."""
    pairs = zip(splits, environments, strict=True)
    return {
        digest for each, where in pairs if where.on for digest in each.training_set.fixed.digests
    }


def further_cases(bound: BoundWorld) -> list[Cases]:
    """More generated cases to check pruning on, if programs are meant for more than one."""
    options = bound.options
    if not bound.world.is_seeded or options.cases == 1:
        return []
    count = min(5 * options.cases, TRAINING_CASES_CHECKED)
    return [_generated(bound, count, derive(options.seed, "further"))]


def _held_out(sets: Sequence[Cases], settings: Settings, seen: Set[int]) -> set[int]:
    """The digests of the cases to hold out, in every environment alike.

    They are those in the lowest `holdout` of the range of digests, so any two runs agree on a case,
    whatever their seeds and other cases. In a small set that can be too few or too many.
    """
    share, held, trained = settings.holdout, set[int](), set(seen)
    # A program of unknown origin may have been trained on any case above the threshold.
    may_add = bool(seen) or not settings.seeds
    for cases in sets:
        distinct = set(cases.digests)
        free, wanted = sorted(distinct - trained - held), int(share * len(distinct))
        most = max(wanted, len(distinct) // 2) if wanted else 0
        already, below = len(distinct & held), sum(digest < share * 2**64 for digest in free)
        count = min(max(below, (wanted - already) * may_add), most - already)
        held.update(free[: max(0, count)])
        trained |= distinct - held
        if distinct <= held:
            raise GplangError(
                f"schedule: every case from {cases.all[0].name} on was held out earlier in the "
                "run, which leaves none to train on; add cases, or set holdout = 0"
            )
    return held


def _held_out_by_seed(total: int, settings: Settings) -> list[bool]:
    """As runs of format version 1 were split, which they need in order to resume."""
    count = int(settings.holdout * total)
    held = set(_some_indices(total, count, derive(settings.seed, "holdout")))
    return [index in held for index in range(total)]


def _test(settings: Settings, environment: Environment) -> Cases | None:
    _, bound, on = environment
    if settings.test:
        return read_cases(bound.world, bound.options, settings.test)
    if not on and settings.unseen and bound.world.is_seeded:
        return _generated(bound, settings.unseen, derive(settings.seed, "unseen"))
    return None


def _unseen(test: Cases | None, trained: Set[int], settings: Settings) -> Cases | None:
    """Without the cases that have trained a program, under any name."""
    if not test:
        return None
    unseen = test.where(digest not in trained for digest in test.digests)
    cause = "trained this run, or a champion that it starts from"
    if not unseen and settings.test and settings.version > 1:
        raise GplangError(f"{settings.test[0]}: every case to test on has {cause}; give others")
    if shared := len(test) - len(unseen):
        log.info(f"The test leaves out {counted(shared, 'case')} that {cause}.")
    return unseen or None


def _split(settings: Settings, environment: Environment, fixed: Cases, test: Cases | None) -> Split:
    (start, bound, on), sample = environment, settings.sample
    draw = partial(_some_of, fixed, sample) if on else partial(_generated, bound, sample)
    return Split(TrainingSet(fixed, draw if 0 < sample < len(fixed) else None, start), test)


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


def _generated(bound: BoundWorld, count: int, seed: int) -> Cases:
    options = bound.options.model_copy(update={"seed": seed, "cases": count})
    return generate_cases(bound.world, options)
