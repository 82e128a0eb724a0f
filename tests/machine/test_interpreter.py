import math

import numpy as np
import pytest

from gplang.language.printer import show
from gplang.language.tree import Kind
from gplang.machine import evaluator
from gplang.machine.cases import Cases
from gplang.machine.codec import Codec
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import RAN, together
from gplang.machine.instructions import Ending
from gplang.machine.stepping.episode import Episode
from gplang.runs.results import assess
from gplang.support.threads import ThreadPool
from tests.helpers import bound_world, cases_of, episode_of, parse, result_of
from tests.oracle import Walker
from tests.scribbler import scribble
from tests.slate import AGAIN, make_slate

CONSTANTS = Kind.LITERAL, Kind.CONSTANT, Kind.VECTOR
IDLE_TURNS = 30
"""A low limit, so that the slow implementations can reach it."""


def outcome(bound, program, cases, **how):
    codec = Codec.of(bound, program)
    genomes = together([codec.encode(program)])
    symbol_table = codec.symbol_table._replace(asks_once=how.get("skip_cycles", True))
    scores = Evaluator(bound, **how).score(genomes, symbol_table, cases, details=True)
    return [array[0].tolist() for array in scores], (genomes.nodes & RAN != 0).tolist()


def assert_agrees(found, expected, program):
    """What ran is marked. So may be constants, which load early, and what `print` skips."""
    assert found[0] == expected[0], show(program)
    prints = [node for node in program.nodes if node.symbol.kind is Kind.PRINT]
    skipped = {id(inner) for node in prints for inner, depth in node.walk() if depth}
    for node, marked, ran in zip(program.nodes, found[1], expected[1], strict=True):
        may_be_early = id(node) in skipped or node.symbol.kind in CONSTANTS
        assert marked == ran or (marked and may_be_early) or node.symbol.kind is Kind.STRING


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
def test_compiled_and_uncompiled_agree_with_a_naive_walker(batch):
    bound = bound_world(AGAIN, cases=2, steps=25, max_idle_turns=IDLE_TURNS)
    cases, endings = cases_of(bound), set()
    for seed in range(500 * batch, 500 * (batch + 1)):
        program = parse(scribble(seed), bound)
        expected = naive_outcome(AGAIN, program, cases)
        for how in ({}, {"skip_cycles": False}, {"compiled": False}):
            assert_agrees(outcome(bound, program, cases, **how), expected, program)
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
        "(if even? (for i (if even? 3 0) (if even? hop (say i))) hop)",
        "(if even? (if [hop even?] (if even? stop hop) (say 1)) hop)",
        "(if even? (let ((a [hop 1])) (if even? stop (say a))) hop)",
    ],
)
def test_a_sensor_is_asked_again_whenever_its_answer_could_differ(text):
    bound = bound_world(AGAIN, cases=6, steps=25, max_idle_turns=IDLE_TURNS)
    program, cases = parse(text, bound), cases_of(bound)
    assert outcome(bound, program, cases) == naive_outcome(AGAIN, program, cases)


@pytest.mark.parametrize(
    "text",
    [
        "(say (+ k [(set k 5) k]))",
        "(say (- k (bump)))",
        "(put a k [(set k 0) 7]) (say (get a 1))",
        "(put a (+ k (bump)) k) (say (get a 0))",
        "(if (= (get a (+ k 1)) [(put a 2 0) 4]) hop (say 3))",
        "(let ((j 1)) (say (later j (set j 9))))",
        "(say (later k (set k 9)))",
        "(say (bumped k))",
        "(for i 3 (say (swapped i k)) (set i 7) (say (swapped k i)))",
        "(set k (+ k k k)) (set k (if (> k 20) 1 (- 2 k))) (say k)",
        "(set k [hop (+ k 1)]) (say (+ [stop 1] k))",
        "(put none (+ k 1) 3) (if (= (get none (+ k 1)) 0) hop stop)",
    ],
)
def test_an_operand_keeps_the_value_that_it_had_in_its_turn(text):
    declarations = """(var k 1) (var a (array 3 4)) (var none (array 0))
    (define (bump) (set k (+ k 1)) k)
    (define (bumped n) (set k (+ k 1)) (+ n 0))
    (define (later n action) action (+ n 0))
    (define (less m n) (- m n))
    (define (swapped m n) (less n m))"""
    bound = bound_world(AGAIN, cases=2, steps=25, max_idle_turns=IDLE_TURNS)
    program, cases = parse(f"{declarations} {text}", bound), cases_of(bound)
    assert_agrees(outcome(bound, program, cases), naive_outcome(AGAIN, program, cases), program)


def test_the_basic_kernel_agrees_with_a_naive_walker():
    world = make_slate(once=False)  # one that has no extended kernel to use instead
    bound = bound_world(world, cases=2, steps=25, max_idle_turns=IDLE_TURNS)
    cases, programs = cases_of(bound), (parse(scribble(seed), bound) for seed in range(2500))
    basic = [p for p in programs if not Codec.of(bound, p).symbol_table.is_extended]
    assert len(basic) > 100
    for program in basic:
        assert_agrees(outcome(bound, program, cases), naive_outcome(world, program, cases), program)


def test_pausing_anywhere_changes_nothing(monkeypatch):
    bound = bound_world(AGAIN, cases=5, max_idle_turns=3000)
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


@pytest.mark.parametrize(
    "text",
    [
        "(var a (array 2)) (put a 1 (+ (get a 1) 1)) (if (> (get a 1) 900) stop hop)",
        "(var a (array 2)) (fill a (+ (get a 0) 1)) (if (> (get a 1) 900) stop hop)",
        "(if (< random 0.002) stop hop)",
    ],
)
def test_a_changing_array_or_chance_is_no_cycle(text):
    bound = bound_world(AGAIN, steps=50_000)
    (case,) = result_of(text, bound).cases
    assert (case.ending, case.steps > 30) == (Ending.DONE, True)
    assert [case] == result_of(text, bound, skip_cycles=False).cases


def test_an_array_that_has_settled_is_part_of_a_cycle():
    text = "(var a (array 7)) (put a place 1) hop"
    assert result_of(text, bound_world(AGAIN, steps=10**12)).cases[0].steps == 10**12


def test_random_depends_on_the_case_and_not_on_its_place_or_thread():
    bound, text = bound_world(AGAIN, cases=6), "(say (floor (* 90 random)))"
    cases = cases_of(bound)
    forwards = result_of(text, bound, cases).cases
    backwards = result_of(text, bound, Cases(cases.all[::-1]), pool=ThreadPool(3)).cases
    assert forwards == backwards[::-1]
    assert len({case.error for case in forwards}) > 4


def test_printing_changes_no_result_and_gives_the_same_lines_everywhere():
    bound, lines = bound_world(AGAIN, steps=25, max_idle_turns=IDLE_TURNS), 0
    cases, machine = cases_of(bound), Evaluator(bound)
    for seed in range(500):
        program, compiled, plain = parse(scribble(seed), bound), [], []
        assert assess(machine, program, cases, compiled.append) == assess(machine, program, cases)
        Episode(bound, program, cases.all[0], plain.append).advance()
        assert compiled == plain
        assert len(plain) == len(Walker(AGAIN, program, cases.all[0], IDLE_TURNS).printed)
        lines += len(plain)
    assert lines > 1000


def test_what_several_cases_print_stands_under_their_names():
    bound, lines = bound_world(AGAIN, cases=2), []
    assess(
        Evaluator(bound), parse("(print 1) (print 2) stop", bound), cases_of(bound), lines.append
    )
    assert lines == ["; slate 1", "1", "2", "; slate 2", "1", "2"]


@pytest.mark.parametrize(
    ("text", "limit", "ending"),
    [
        ("(repeat 20000 []) stop", None, Ending.STALLED),
        ("(repeat 20000 []) stop", 20_001, Ending.DONE),
        ("(var a (array 1)) (repeat 999999 (put a 0 1)) stop", None, Ending.DONE),
        ("(var a (array 1)) (repeat 1000000 (put a 0 1)) stop", None, Ending.STALLED),
        ("(var a (array 1)) (repeat 50 (put a 0 1)) stop", 50, Ending.STALLED),
        ("(var a (array 1e6)) (while true (fill a 1))", None, Ending.STALLED),
    ],
)
def test_a_program_may_think_longer_with_arrays_or_by_an_option(text, limit, ending):
    assert result_of(text, bound_world(AGAIN, max_idle_turns=limit)).cases[0].ending == ending


@pytest.mark.parametrize("text", ["(var a (array 4000)) hop", "(var a (array 900)) (fill a 1) hop"])
def test_writing_a_whole_array_uses_fuel(text):
    bound = bound_world(AGAIN)
    episode = Episode(bound, parse(text, bound), cases_of(bound).all[0])
    assert episode.advance(instructions=400) == 0
    assert episode.agent.steps == 0


def test_variables_start_afresh_in_each_case():
    result = result_of(
        "(var n 0) (set n (+ n 1)) (if (= n 3) stop hop)", bound_world(AGAIN, cases=4)
    )
    assert [case.steps for case in result.cases] == [3] * 4


def test_a_stalled_case_is_unsolved_but_scored_where_it_stands():
    (case,) = result_of("(while (> place 0) hop)", bound_world(AGAIN)).cases
    assert (case.ending, case.solved, case.error) == (Ending.STALLED, False, 500)
