"""A world's ints and enums, and several outputs from a pass."""

from dataclasses import dataclass
from enum import Enum

import pytest

from gplang.contract.agent import Agent
from gplang.contract.world import World
from gplang.language.printer import show
from gplang.machine.evaluator import Evaluator
from gplang.runs.conformance import check_own_world
from gplang.support.errors import GplangError, SourceError
from tests.helpers import bound_world, cases_of, parse, programs_of, result_of, search_for


class Light(Enum):
    RED = "stop"
    FLASHING_AMBER = "slow"
    GREEN = "go"


LIGHTS = tuple(Light)


@dataclass(kw_only=True)
class Car(Agent):
    signal: int
    miss: float = 0.0


def crossing(after_pass, **traits):
    world = World("crossing", Car, once=True, **traits)
    world.generator(lambda options, seed: Car(limit=2, signal=seed % 3))
    world.error(lambda car: car.miss)
    world.after_pass(after_pass)

    @world.reporter()
    def light(car: Car) -> Light:
        return LIGHTS[car.signal]

    return world


def drive(car: Car, gear: int, horn: bool, answer: Light) -> None:
    is_green = LIGHTS[car.signal] == Light.GREEN
    car.miss = abs(gear - 2) + (horn != is_green) + (answer != LIGHTS[car.signal])


def steer(car: Car, left: float, right: int) -> None:
    car.miss = abs(left - 1.5) + abs(right + 3)


def answer(car: Car, seen: Light) -> None:
    car.miss = seen != LIGHTS[car.signal]


MIXED = bound_world(crossing(drive))


@pytest.mark.parametrize("compiled", [True, False])
def test_a_pass_gives_outputs_of_mixed_types(compiled):
    assert result_of("(outputs 2.9 (= light green) light)", MIXED, compiled=compiled).error == 0
    wrong = result_of("(outputs 0 false flashing-amber)", MIXED, compiled=compiled)
    assert {case.error for case in wrong.cases} == {2, 3, 4}


def test_such_a_world_passes_its_check_and_is_solved_with_no_settings():
    check_own_world(Evaluator(MIXED), cases_of(MIXED))
    search = search_for(MIXED, population=300, generations=30, seed=1, max_size=30)
    assert min(generation.statistics.best_error for generation in search) == 0
    for program in programs_of(search):
        assert parse(show(program), MIXED) == program


def test_outputs_are_checked():
    with pytest.raises(SourceError, match="takes are: number, bool, Light"):
        parse("(outputs 1 true)", MIXED)
    with pytest.raises(SourceError, match="expected the world's outputs, but this is a vector"):
        parse("#(1 2 3)", MIXED)


def test_outputs_that_are_all_numbers_are_a_vector_also_in_a_batch():
    bound = bound_world(crossing(steer, lockstep=True))
    assert result_of("(let ((a 1.5)) (vector a (- a 4)))", bound).error == 0
    assert result_of("#(0 0)", bound).error == 4.5


def test_a_program_may_be_an_enum():
    bound = bound_world(crossing(answer, compiled=False))
    assert result_of("light", bound).error == 0
    assert 0 < result_of("red", bound).error < 1


def test_a_reporter_that_gives_no_member_is_told():
    world = crossing(answer, compiled=False)

    @world.reporter()
    def guess(car: Car) -> Light:
        return "go"

    with pytest.raises(GplangError, match="must give a member of Light, but gives text"):
        result_of("guess", bound_world(world))
