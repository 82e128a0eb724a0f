from dataclasses import dataclass

import numpy as np
import pytest

from gplang.contract.agent import Agent
from gplang.contract.world import World
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import unmarked
from gplang.support.threads import ThreadPool
from tests.helpers import bound_world, cases_of, result_of, search_for, step

NUMBERS = "constant + - negate * % abs min max Psqr Pexp Plog sin cos sigmoid < if-number"
NUMBERS += " floor mod tanh pow"


@pytest.mark.parametrize(
    ("bound", "primitives"),
    [
        (bound_world("formula", cases=150), f"x {NUMBERS.replace('if-number', 'if')}"),
        (
            bound_world("learner", teachers=70, examples=6),
            f"sigma-b sigma-j h S J p. pN. ev* vv+ vv- vector {NUMBERS}",
        ),
    ],
    ids=["formula", "learner"],
)
def test_blocks_give_exactly_what_the_interpreter_gives(bound, primitives):
    search = search_for(bound, primitives=primitives, functions=1, first_depth=(1, 3), max_size=60)
    step(search)
    outcomes = []
    for how in ({"in_batches": False}, {}, {"pool": ThreadPool(3)}):
        genomes = unmarked(search.population.genomes)
        evaluator = Evaluator(bound, **how)
        scores = evaluator.score(
            genomes, search.codec.symbol_table, cases_of(bound), details="curves"
        )
        outcomes.append([*scores, genomes.nodes])
    for outcome in outcomes[1:]:
        for found, expected in zip(outcome, outcomes[0], strict=True):
            np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize(
    "text",
    [
        "(var y (* x x)) (+ y x x)",
        "(p. (vector x x) (vector 2 x))",
        f"(* x (+ x 2{' 0' * 5000}))",
        "(if (< x 5) (* x (+ x 2)) 0)",
        '(let ((a x) (b (hole 2))) (print "a" a) (* a (+ x b)))',
        "(let ((a x)) (set a 2) (* x (+ x a)))",
        "(var a (array 1 x)) (* x (+ (get a 0) (floor (+ 2 random))))",
    ],
    ids=["variables", "other vectors", "too large", "branches", "let", "set", "intrinsics"],
)
def test_any_program_gets_its_score(text):
    assert result_of(text, bound_world("formula")).error == 0


def test_a_run_asks_every_time_even_if_a_reporter_is_wrongly_left_pure():
    @dataclass(kw_only=True)
    class Clock(Agent):
        ticks: float = 0.0
        value: float = 0.0

    world = World("clock", Clock, once=True, lockstep=True)
    world.generator(lambda options: Clock(limit=2))
    world.error(lambda agent: agent.value)

    @world.reporter()
    def tick(agent: Clock) -> float:
        agent.ticks += 1
        return agent.ticks

    @world.after_pass
    def keep(agent: Clock, value: float) -> None:
        agent.value = value

    assert result_of("(+ tick tick)", bound_world(world)).error == 1 + 2
