import math

import numpy as np
import pytest

from gplang.machine import evaluator, interpreter
from gplang.machine.codec import Codec
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import RAN, together
from gplang.machine.instructions import Ending
from gplang.machine.stepping.episode import Episode
from gplang.support.threads import ThreadPool
from tests.helpers import bound_world, cases_of, episode_of, parse, result_of
from tests.oracle import Walker
from tests.scribbler import scribble
from tests.slate import AGAIN, make_slate

IDLE_TURNS = 30
IMPATIENT = make_slate(once=False)
"""Compiled with a low limit on idle turns, so that the slow implementations can reach it."""


def outcome(bound, program, cases, **how):
    codec = Codec.of(bound, program)
    genomes = together([codec.encode(program)])
    symbol_table = codec.symbol_table._replace(asks_once=how.get("skip_cycles", True))
    scores = Evaluator(bound, **how).score(genomes, symbol_table, cases, details=True)
    return [array[0].tolist() for array in scores], (genomes.nodes & RAN != 0).tolist()


def naive_outcome(world, program, cases):
    walkers = [Walker(world, program, case, IDLE_TURNS) for case in cases.all]
    errors, solved, details = [], [], []
    for walker in walkers:
        agent, error = walker.agent, world.hooks["error"](walker.agent)
        errors.append(math.inf if math.isnan(error) else error)
        solved.append(
            agent.place == 0 and walker.ending != Ending.STALLED and not math.isnan(error)
        )
        details.append(
            [agent.steps, walker.ending, agent.place, agent.checksum, agent.count, agent.rolls]
        )
    ran = set().union(*(walker.ran for walker in walkers))
    return [errors, solved, details], [id(node) in ran for node, _ in program.walk()]


@pytest.mark.parametrize("batch", range(6))
def test_compiled_and_uncompiled_agree_with_a_naive_walker(batch, monkeypatch):
    monkeypatch.setattr(interpreter, "IDLE_TURNS", IDLE_TURNS)
    bound = bound_world(IMPATIENT, cases=2, steps=25)
    cases, endings = cases_of(bound), set()
    for seed in range(500 * batch, 500 * (batch + 1)):
        program = parse(scribble(seed), bound)
        expected = naive_outcome(IMPATIENT, program, cases)
        assert outcome(bound, program, cases) == expected, seed
        assert outcome(bound, program, cases, skip_cycles=False) == expected, seed
        assert outcome(bound, program, cases, compiled=False) == expected, seed
        endings.add(expected[0][2][0][1])
    assert endings == {Ending.DONE, Ending.OUT_OF_STEPS, Ending.STALLED}


@pytest.mark.parametrize(
    "text",
    [
        "(if even? (if even? hop stop) (if even? stop [hop hop]))",
        "(if even? [(if even? hop stop) (if even? (say 1) (say 2))] hop)",
        "(if even? hop (if even? stop)) hop",
        "(if even? (while (if even? (< place 9) false) hop) hop)",
        "(if even? (repeat 3 (if even? hop (say 1))) hop)",
        "(define (twice c) c c) (if even? (twice (if even? hop (say 1))) hop)",
    ],
)
def test_a_sensor_is_asked_again_whenever_its_answer_could_differ(text, monkeypatch):
    monkeypatch.setattr(interpreter, "IDLE_TURNS", IDLE_TURNS)
    bound = bound_world(IMPATIENT, cases=6, steps=25)
    program, cases = parse(text, bound), cases_of(bound)
    assert outcome(bound, program, cases) == naive_outcome(IMPATIENT, program, cases)


def test_pausing_anywhere_changes_nothing(monkeypatch):
    bound = bound_world(AGAIN, cases=5)
    cases = cases_of(bound)
    programs = [parse(scribble(seed) + " hop", bound) for seed in range(60)]
    expected = [outcome(bound, program, cases) for program in programs]
    monkeypatch.setattr(evaluator, "_FUEL", 107)
    assert [outcome(bound, program, cases, pool=ThreadPool(3)) for program in programs] == expected


def test_an_episode_can_go_an_instruction_or_a_step_at_a_time():
    bound, text = bound_world(AGAIN), "(if even? [hop (say place)] hop)"
    episode = Episode(bound, parse(text, bound), cases_of(bound).all[0])
    episode.advance(steps=3)
    assert (episode.agent.steps, episode.ended) == (3, False)
    while not episode.ended:
        episode.advance(instructions=1)
    assert np.array_equal(episode.agent.written, episode_of(text, bound).agent.written)


def test_a_cycle_is_skipped_and_ends_where_it_would_have():
    bound = bound_world(AGAIN, steps=10**12)
    start = cases_of(bound).all[0].agent.place
    (case,) = result_of("[hop hop hop]", bound).cases
    assert (case.steps, case.error) == (10**12, 500 + (start + 10**12) % 7)


def test_a_changing_variable_is_no_cycle():
    text = "(var n 0) (set n (+ n 1)) (if (> n 900) stop hop)"
    assert result_of(text, bound_world(AGAIN, steps=5000)).cases[0].steps == 901


def test_variables_start_afresh_in_each_case():
    result = result_of(
        "(var n 0) (set n (+ n 1)) (if (= n 3) stop hop)", bound_world(AGAIN, cases=4)
    )
    assert [case.steps for case in result.cases] == [3] * 4


def test_a_stalled_case_is_unsolved_but_scored_where_it_stands():
    (case,) = result_of("(while (> place 0) hop)", bound_world(AGAIN)).cases
    assert (case.ending, case.solved, case.error) == (Ending.STALLED, False, 500)
