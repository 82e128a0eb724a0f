import random
import time
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pytest

import gplang
from gplang.machine.evaluator import Evaluator
from gplang.runs.conformance import check_own_world
from gplang.support.errors import GplangError
from tests.helpers import bound_world, cases_of

SOUND, OVERFLOW, SITUATION, IMPURE, NARROW, RAISING = range(6)
LATE = 900_000


class Faulty(gplang.Options):
    fault: int = SOUND


@dataclass(kw_only=True)
class Clock(gplang.Agent):
    fault: int
    cells: np.ndarray
    ticks: int = 0
    spare: int = 1


def clock_world(limit=1_000_000, **traits):
    """One compiled world has every fault, each of which shows only late, and an option picks."""
    world = gplang.World("clock", Clock, Faulty, **traits)
    world.generator(lambda o: Clock(limit=limit, fault=o.fault, cells=np.full(1, 200, np.uint8)))
    world.error(lambda agent: agent.ticks < LATE)
    world.situation(lambda agent: (0 if agent.fault == SITUATION else agent.ticks,))

    @world.command()
    def tick(agent) -> None:
        agent.ticks += 1
        if agent.fault == OVERFLOW and LATE < agent.ticks < LATE + 70:
            agent.spare *= 2
        if agent.fault == NARROW and agent.ticks > 100_000:
            agent.spare = int(agent.cells[0] + agent.cells[0])
        if agent.fault == RAISING and agent.ticks == LATE:
            raise RuntimeError("worn out")

    @world.reporter("past?")
    def past(agent, mark: float) -> bool:
        if agent.fault == IMPURE and agent.ticks > 100_000 and mark > 0:
            agent.spare += 1
        return agent.ticks > mark

    return world


CLOCK = clock_world()


def check(world, **options):
    bound = bound_world(world, **options)
    check_own_world(Evaluator(bound), cases_of(bound))


def test_a_sound_world_of_a_million_steps_passes_and_its_error_may_be_a_bool():
    check(CLOCK)
    assert [gplang.run(text, CLOCK).error for text in ("tick", "[]")] == [0, 1]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (OVERFLOW, r"overflows.*\n.*agent.spare \*= 2"),
        (SITUATION, "the error is 1 when cycles are skipped, but 0"),
        (IMPURE, "this reporter changes spare"),
        (NARROW, "spare differs between compiled code and Python"),
        (RAISING, r"RuntimeError: worn out\n.*raise"),
    ],
)
def test_the_quick_check_finds_a_fault_that_shows_only_late(fault, cause):
    with pytest.raises(GplangError, match=cause):
        check(CLOCK, fault=fault)


def test_a_situation_is_not_held_against_an_evaluator_that_skips_no_cycles():
    bound = bound_world(CLOCK, fault=SITUATION)
    check_own_world(Evaluator(bound, skip_cycles=False), cases_of(bound))


def test_a_constant_that_changes_after_a_world_has_run_gives_it_new_code():
    world, bonus = clock_world(), 1
    world.measure(lambda agent: bonus)
    before = bound_world(world).source
    assert bound_world(world).source == before
    bonus = 2
    assert bound_world(world).source != before


DICE = np.random.default_rng()


def gust():
    return random.gauss(0, 1)


@pytest.mark.parametrize(
    ("error", "name"),
    [
        (lambda agent: gust() if agent.ticks < 0 else 0, "random.gauss"),
        (lambda agent: np.random.rand() if agent.ticks < 0 else 0, "np.random.rand"),
        (lambda agent: DICE.random() if agent.ticks < 0 else 0, "DICE.random"),
        (lambda agent: time.time() if agent.ticks < 0 else 0, "time.time"),
    ],
)
def test_chance_is_found_in_a_branch_that_never_runs(error, name):
    world = clock_world()
    world.error(error)
    with pytest.raises(GplangError, match=f"{name} is chance"):
        check(world)


def test_chance_that_is_seeded_from_the_agent_passes():
    world = clock_world(10, compiled=False)
    world.error(lambda agent: random.Random(agent.ticks).random())
    world.measure(lambda agent: np.random.default_rng(agent.ticks).random())
    check(world)


@pytest.mark.parametrize(
    ("law", "cause"),
    [
        ("(gap ?a ?a) => 0", None),
        ("(gap ?a 0) => ?a", "is false"),
        ("(gap ?a ?a) => true", "is false"),
        ("(gap ?a ?a)", "PATTERN => RESULT"),
    ],
)
def test_the_laws_of_a_reporter_must_hold(law, cause):
    world = clock_world(10, compiled=False)

    @world.reporter(laws=[law])
    def gap(agent, a: float, b: float) -> float:
        return abs(a - b)

    if cause is None:
        check(world)
    else:
        with pytest.raises(GplangError, match=cause):
            check(world)


def test_a_world_of_several_outputs_is_checked_and_evolves_with_the_defaults():
    world = clock_world(1, compiled=False)
    world.error(lambda agent: agent.spare)

    @world.reporter()
    def level(agent) -> float:
        return agent.cells[0]

    @world.after_pass
    def aim(agent, at: Annotated[gplang.Vector, 2]) -> None:
        agent.spare = int(min(abs(at[0] - 200) + abs(at[1] - 400), 1000))

    world.hooks.pop("situation")
    run = gplang.evolve(world, seed=1, population=150, generations=5, threads=1)
    assert run.result.error == 0
