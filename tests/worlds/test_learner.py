import math

import numpy as np
import pytest

from gplang.machine.evaluator import Evaluator
from gplang.runs.results import yardstick_curves
from gplang.support.files import SHIPPED
from gplang.worlds.learner.world import angle
from tests.helpers import bound_world, cases_of, result_of

MANY = bound_world("learner", teachers=5000)


@pytest.fixture(scope="module")
def teachers():
    return cases_of(MANY)


def rule(name):
    return (SHIPPED / "programs" / f"{name}.lisp").read_text()


@pytest.mark.parametrize(
    ("text", "final", "error"),
    [
        (rule("hebb"), 0.117, 0.148),
        (rule("perceptron"), 0.137, 0.169),
        ("(ev* (* sigma-b (min 2 (Pexp (- (* sigma-b (p. J S)))))) S)", 0.091, 0.123),
    ],
)
def test_known_rules_reach_their_known_errors(teachers, text, final, error):
    result = result_of(text, MANY, teachers)
    assert np.mean([c.measures["eg"] for c in result.cases]) == pytest.approx(final, abs=0.003)
    assert result.error == pytest.approx(error, abs=0.003)


def test_the_yardsticks_are_hebbs_rule_and_the_optimal_one(teachers):
    curves = yardstick_curves(Evaluator(MANY), teachers)
    assert curves["Hebb"] == result_of(rule("hebb"), MANY, teachers).curve
    assert curves["optimal"][-1] == pytest.approx(0.069, abs=0.002)


def test_the_adatron_beats_the_perceptron(teachers):
    errors = [result_of(rule(name), MANY, teachers).curve[-1] for name in ("adatron", "perceptron")]
    assert errors[0] < errors[1]


def test_a_case_goes_as_a_plain_simulation_does():
    bound = bound_world("learner", teachers=1, dimensions=11, examples=30, drift=0.1, replace_at=9)
    student, weights, errors = cases_of(bound).all[0].agent, np.zeros(11), []
    for example, teacher in zip(student.examples[:30], student.teachers, strict=False):
        h = weights @ example / np.linalg.norm(weights) if weights.any() else 0
        weights = weights + (np.sign(teacher @ example) - np.sign(h) / 2 - h / 4) * example / 11
        errors.append(math.acos(weights @ teacher / np.linalg.norm(weights)) / math.pi)
    result = result_of("(ev* (- sigma-b (/ sigma-j 2) (/ h 4)) S)", bound)
    assert result.curve == pytest.approx(errors)
    assert result.error == pytest.approx(np.average(errors, weights=range(1, 31)))


def test_a_teacher_that_is_replaced_or_drifts_is_harder():
    replaced = result_of(rule("hebb"), bound_world("learner", teachers=200, replace_at=50)).curve
    assert replaced[49] < 0.2 < 0.45 < replaced[50]
    assert result_of(rule("hebb"), bound_world("learner", teachers=200, drift=0.1)).curve[-1] > 0.2


def test_a_student_that_never_moves_guesses_and_one_that_overflows_ranks_worst():
    assert result_of("J", bound_world("learner")).error == 0.5
    assert result_of("(ev* 1e200 (vv+ S J))", bound_world("learner")).error == math.inf


def test_the_angle_is_the_arccosine():
    for cosine in np.linspace(-1, 1, 201):
        assert angle(cosine) == pytest.approx(math.acos(cosine), abs=1e-13)
    assert math.isnan(angle(math.nan))
