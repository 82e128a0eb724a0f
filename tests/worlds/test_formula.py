from pathlib import Path

import numpy as np
import pytest

from gplang.language.infix import infix
from gplang.machine.cases import read_cases
from gplang.support.errors import SourceError
from gplang.worlds.formula import world as formula
from tests.helpers import bound_world, parse, result_of

FORMULA = bound_world("formula")


def solved(program, rows, digits=17):
    """How many of these rows a program solves. Their columns are a, b and the target."""
    lines = [",".join(f"{number:.{digits}g}" for number in row) for row in rows]
    Path("t.csv").write_text("\n".join(["a,b,out", *lines]))
    bound = bound_world("formula", columns="a,b", target="out")
    cases = read_cases(bound.world, bound.options, [Path("t.csv")]).all
    a, b = np.array([case.agent.inputs for case in cases]).T
    for case, value in zip(cases, program(a, b) + 0 * a, strict=True):
        case.agent.value = value
    return sum(formula.error(case.agent) == 0 for case in cases)


def test_the_papers_expression_is_exact_and_its_unfaithful_ones_are_errors():
    result = result_of("(+ (+ x x) (* x (- x (- x x))))", FORMULA)
    assert (result.error, len(result.solved)) == (0, 100)
    assert not result_of("(* x (+ x 2.000001))", FORMULA).solved
    for text in ("(x x)", "(+ x *)", "(x - x)"):
        with pytest.raises(SourceError):
            parse(text, FORMULA)


SCALES = [1e-30, 1e-9, 1, 1e20]
RANDOM = np.random.default_rng(1).uniform(1, 9, (200, 2)).tolist()
CENTS = [(round(1e5 * a, 2), round(1e5 * a - b, 2)) for a, b in RANDOM]
TENTHS = [(a / 10, b / 10) for a in range(-9, 10) for b in range(-9, 10)]


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("digits", [15, 17])
@pytest.mark.parametrize(
    ("inputs", "made_by", "program"),
    [
        (RANDOM, lambda a, b: a * a * a / b, lambda a, b: a / b * a * a),
        (RANDOM, lambda a, b: 1e9 + a / 3 + b, lambda a, b: b + 1e9 + a / 3),
        (RANDOM, lambda a, b: np.exp(a) - b, lambda a, b: np.exp(a / 2) ** 2 - b),
        (TENTHS, lambda a, b: (a - b) * (a + b), lambda a, b: a * a - b * b),
        (TENTHS, lambda a, b: round(a + b - 0.3, 1), lambda a, b: a + b - 0.3),
        (TENTHS, lambda a, b: max(0, round(a + b - 1, 1)), lambda a, b: np.maximum(0, a - 1 + b)),
        (CENTS, lambda a, b: round(a - b, 2), lambda a, b: a - b),
    ],
)
def test_the_exact_formula_is_solved_despite_rounding(inputs, made_by, program, digits, scale):
    rows = [(a, b, scale * made_by(a, b)) for a, b in inputs]
    assert solved(lambda a, b: program(a, b) * scale, rows, digits) == len(rows)


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("offset", [0, -1e6, 1.7e12])
def test_a_small_true_miss_is_not_rounding(offset, scale):
    rows = [(a, 1, scale * (offset + 7 * a)) for a in range(1, 21)]
    assert solved(lambda a, _: scale * (offset + 7 * a + 0.1), rows) == 0
    assert solved(lambda a, _: scale * (offset + 7 * a) * (1 + 1e-11), rows) == 0


@pytest.mark.parametrize("offset", [1.7e12, 1.7e15, 2.0**53])
def test_no_constant_solves_a_table_that_varies(offset):
    rows = [(a, 1, offset + 2 * (a % 3)) for a in range(21)]
    assert max(solved(lambda *_, c=c: offset + c, rows) for c in range(5)) == 7


def test_a_column_may_have_the_name_of_a_primitive():
    assert parse("(max max-column 1)", bound_world("formula", columns="max")).size == 3


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("(+ (* 2 x) (* x x))", "2 * x + x^2"),
        ("(- 1 (- x 2) (+ x -3))", "1 - (x - 2) - (x - 3)"),
        ("(% 1 (* x (% 2 x)))", "1 / (x * (2 / x))"),
        ("(* (- x) (- x))", "(-x)^2"),
        ("(+ 1 (- (+ x 2)))", "1 - (x + 2)"),
        ("(* (* x x) (* x x))", "(x^2)^2"),
        ("(define (f a) (sin a)) (f (* -2 x))", "f((-2) * x)\nwhere f(a) = sin(a)"),
    ],
)
def test_infix(text, written):
    assert infix(parse(text, FORMULA)) == written
