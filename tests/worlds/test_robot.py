import math
import random

import numpy as np
import pytest

from gplang.machine.stepping.attribution import Step, specialisation, trace
from gplang.support.errors import GplangError
from gplang.support.files import SHIPPED
from gplang.worlds.robot import arena
from gplang.worlds.robot import world as robot
from tests.helpers import bound_world, cases_of, parse, result_of

ROBOT = bound_world("robot")


def placed(x=30, y=17, degrees=0, objects=((5, 5),), **options):
    """Facing east at 0 degrees, and south at 90."""
    agent = robot.generate(robot.Options(**{"noise": 0, "slip": 0, **options}), 1)
    agent.x, agent.y, agent.objects = x, y, np.array(objects, float)
    agent.dx, agent.dy = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    arena.sense(agent)
    return agent


@pytest.mark.parametrize(("left", "right"), [(1, 1), (-1, 1), (1, 0), (0.3, 0.9), (-0.2, -1)])
def test_motion_agrees_with_many_small_steps(left, right):
    agent, (x, y, heading) = placed(degrees=30, right_power=0.8), (30, 17, math.radians(30))
    for _ in range(4):
        robot.drive(agent, left, right)
    for _ in range(40_000):
        a, b = 1.5e-4 * left, 1.5e-4 * 0.8 * right
        x, y = x + (a + b) / 2 * math.cos(heading), y + (a + b) / 2 * math.sin(heading)
        heading += (a - b) / 5.2
    expected = x, y, math.cos(heading), math.sin(heading)
    assert (agent.x, agent.y, agent.dx, agent.dy) == pytest.approx(expected, abs=1e-3)


def test_a_wall_is_read_by_its_distance_along_each_beam():
    readings = placed(x=56).infrared
    gaps = [4 / math.cos(math.radians(degrees)) - 2.75 for degrees in (45, 10)]
    assert readings == pytest.approx([0, *(1 - g / 4 for g in (*gaps, *gaps[::-1])), 0])


def test_sensors_agree_with_marching_along_each_beam():
    rng, distances = random.Random(1), np.arange(2.75, 6.75, 0.001)
    for seed in range(150):
        agent = robot.generate(robot.Options(noise=0, width=25, height=20, objects=4), seed)
        robot.drive(agent, rng.random(), rng.random())
        for reading, degrees in zip(agent.infrared, (-85, -45, -10, 10, 45, 85), strict=True):
            angle = math.atan2(agent.dy, agent.dx) + math.radians(degrees)
            x, y = agent.x + distances * math.cos(angle), agent.y + distances * math.sin(angle)
            hit = (x < 0) | (x > 25) | (y < 0) | (y > 20)
            for u, v in agent.objects:
                hit |= np.hypot(x - u, y - v) < 1.15
            assert reading == pytest.approx(1 - hit.argmax() / 4000 if hit.any() else 0, abs=1e-3)


@pytest.mark.parametrize(
    ("ahead", "aside", "holds"),
    [(4, 0, True), (5.8, 1.1, True), (6, 0, False), (4, 1.3, False), (-4, 0, False)],
)
def test_the_gripper_takes_only_what_is_between_its_jaws(ahead, aside, holds):
    agent = placed(degrees=90, objects=[(30 + aside, 17 + ahead)])
    robot.pick_up(agent)
    assert (robot.holding(agent), agent.misses, agent.steps) == (holds, 1 - holds, 4)
    assert not holds or not agent.infrared.any()


def test_a_good_grip_slips_as_often_as_the_option_says():
    agent = placed(objects=[(34, 17)], slip=0.25, steps=10**6)
    for _ in range(4000):
        robot.pick_up(agent)
        agent.held = -1
    assert agent.misses / 4000 == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize(
    ("x", "done", "holds"), [(55, True, False), (53.5, False, True), (50, False, False)]
)
def test_only_a_release_beyond_the_wall_ends_the_trial(x, done, holds):
    agent = placed(x=x)
    agent.held = 0
    robot.release(agent)
    assert (agent.done, robot.holding(agent)) == (done, holds)


def test_the_robot_never_passes_through_a_wall_or_an_object():
    rng, touches = random.Random(2), 0
    for seed in range(30):
        options = robot.Options(width=30, height=22, objects=8, speed=2.5, steps=10**6)
        agent = robot.generate(options, seed)
        for _ in range(200):
            before = np.array([agent.x, agent.y])
            robot.act(
                agent, rng.uniform(0.3, 1.2), rng.uniform(0.3, 1.2), *(rng.uniform(0, 0.55),) * 2
            )
            if agent.done:
                break
            assert 2.75 <= agent.x <= 27.25
            assert 2.75 <= agent.y <= 19.25
            floor = np.delete(agent.objects, [agent.held] * robot.holding(agent), axis=0)
            gap = np.hypot(*(floor - (agent.x, agent.y)).T).min() - 3.9
            assert gap >= 0
            assert np.hypot(*(floor - (before + np.array([agent.x, agent.y])) / 2).T).min() > 3.5
            touches += gap < 1e-6
    assert touches > 100


def test_compiled_and_uncompiled_trials_are_the_same_and_the_seed_program_does_the_job():
    text = (SHIPPED / "programs" / "collector.lisp").read_text()
    assert result_of(text, ROBOT) == result_of(text, ROBOT, compiled=False)
    assert len(result_of(text, bound_world("robot", trials=200)).solved) > 175
    assert result_of("(drive 0 0)", ROBOT).error == 1


def test_a_crowded_arena_is_refused():
    with pytest.raises(GplangError, match="do not fit"):
        cases_of(bound_world("robot", objects=500))


def test_a_trace_tells_which_module_has_each_motor():
    text = """(define (seek) 1) (define (carry) 0.9) (define (alias) carry)
              (act (if holding? alias seek) seek (if (> ir-front-left 0.6) 1 0) 0)"""
    program = parse(text, ROBOT)
    steps = [step for case in cases_of(ROBOT).all[:6] for step in trace(ROBOT, program, case)]
    assert {(step.phase, step.motors["left"], step.motors["right"]) for step in steps} == {
        ("searching", "seek", "seek"),
        ("carrying", "carry", "seek"),
    }
    assert specialisation(steps) == pytest.approx(1 / 4)


def test_modules_that_ignore_the_phase_are_not_specialised():
    steps = [Step(phase, {"left": module}) for phase in "ab" for module in "xy"]
    assert specialisation(steps) == pytest.approx(0)
