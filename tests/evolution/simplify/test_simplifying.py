import pytest

from gplang.evolution.simplify import pruning
from gplang.evolution.simplify.rewriting import rewritten
from gplang.evolution.simplify.stages import simplify
from gplang.language.printer import show
from gplang.machine.evaluator import Machine
from gplang.runs.results import assess
from tests.helpers import cases_of, parse, switch_for
from tests.oracle import Walker
from tests.scribbler import scribble
from tests.slate import AGAIN, ONCE
from tests.worlds.test_maze import RIGHT_HAND, on

SLATE = switch_for(AGAIN, cases=3, steps=25)


def line(program):
    return " ".join(show(program).split())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[hop] [] [slide [hop]]]", "[hop slide hop]"),
        ("(say (+ 1 (* 2 blue) (p. #(1 2) (ev* 2 #(1 1)))))", "(say 217)"),
        ("(say (* (+ x 0) 1))", "(say x)"),
        ("(if (< 2 1) hop slide)", "slide"),
        ("(if (< x x) hop)", "[]"),
        ("(if even? hop hop)", "hop"),
        ("(if (not even?) hop slide)", "(if even? slide hop)"),
        ("(if even? (if even? hop stop) (if even? stop slide))", "(if even? hop slide)"),
        ("(if even? [slide hop] hop)", "[(if even? slide) hop]"),
        ("(note (and even? true (and even? (not (not (< x X))))))", "(note (and even? (< x X)))"),
        ("(note (or even? (not even?)))", "(note true)"),
        ("(var unused 1) (define (f) hop) (while false f) (repeat 0.5 f) slide", "slide"),
    ],
)
def test_rewrites(before, after):
    assert line(rewritten(parse(before, SLATE))) == after


@pytest.mark.parametrize(
    "text",
    [
        "(if even? [hop (if even? slide stop)])",
        "(if even? (while even? hop))",
        "(if (< roll 3) hop hop)",
        "(note (< roll roll))",
        "(say (- x x))",
        "(say (* 1e+308 10))",
        "(repeat 1 slide)",
    ],
)
def test_what_only_looks_idle_stays(text):
    assert rewritten(parse(text, SLATE)).size == parse(text, SLATE).size


def test_rewriting_changes_no_step_of_thousands_of_random_programs():
    def conduct(program):
        walkers = [Walker(AGAIN, program, case, 12) for case in cases.all]
        return [
            (w.ending, w.agent.steps, w.agent.checksum, w.agent.place, w.agent.rolls)
            for w in walkers
        ]

    cases, saved = cases_of(SLATE), 0
    for seed in range(2500):
        program = parse(scribble(seed), SLATE)
        smaller = parse(show(rewritten(program)), SLATE)
        assert conduct(smaller) == conduct(program), seed
        saved += program.size - smaller.size
    assert saved > 10_000


def test_pruning_cuts_a_route_to_its_fewest_commands():
    switch, cases = on("route")
    detours = "turn-right forward turn-left turn-left forward turn-right"
    text = (
        f"{detours} forward forward forward turn-left turn-left turn-left forward forward forward"
    )
    result = simplify(Machine(switch), parse(text, switch), [cases])
    assert line(result.pruned) == "[forward forward turn-right forward forward]"
    assert result.labels() == ["Pruned from 16 to 6 nodes: no worse on 1 case; others may differ."]


def test_pruning_keeps_what_any_set_of_cases_needs():
    switch, few = on("maze", "###\n#G#\n#.#\n#S#\n###\n")
    program, many = (
        parse(RIGHT_HAND, switch),
        cases_of(switch_for("maze", kind="perfect", cases=30)),
    )
    machine = Machine(switch)
    assert line(simplify(machine, program, [few]).pruned) == "(world maze) forward"
    careful = simplify(machine, program, [few, many]).pruned
    assert assess(machine, careful, many).error <= assess(machine, program, many).error


def test_pruned_random_programs_are_well_typed_and_no_worse():
    switch = switch_for(ONCE, cases=14)
    machine, cases = Machine(switch), cases_of(switch)
    for seed in range(80):
        program = parse(scribble(seed), switch)
        pruned = parse(show(simplify(machine, program, [cases]).pruned), switch)
        before, after = (assess(machine, each, cases) for each in (program, pruned))
        assert after.error <= before.error
        assert len(after.solved) >= len(before.solved)


def test_pruning_says_when_it_gives_up(monkeypatch):
    monkeypatch.setattr(pruning, "BUDGET", 10)
    switch, cases = on("maze")
    assert (
        "limit on work"
        in simplify(Machine(switch), parse(RIGHT_HAND, switch), [cases]).labels()[-1]
    )
