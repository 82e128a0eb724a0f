import pytest

from gplang.evolution.simplify import pruning
from gplang.evolution.simplify.rewriting import rewritten
from gplang.evolution.simplify.stages import simplify
from gplang.language.printer import show
from gplang.machine.evaluator import Evaluator
from gplang.runs.results import assess
from tests.helpers import bound_world, cases_of, parse
from tests.oracle import Walker
from tests.scribbler import scribble
from tests.slate import AGAIN, ONCE
from tests.worlds.test_maze import RIGHT_HAND, on

SLATE = bound_world(AGAIN, cases=3, steps=25)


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
        ("(let ((a x) (b 2)) (for i 0 hop) (say [[] b]))", "(let ((b 2)) (say b))"),
        ("(cond (false hop) (even? slide) (even? stop))", "(cond (even? slide))"),
        ("[(say (+ 1 2)) (hole [(say (+ 1 2))])]", "[(say (+ 1 2)) (hole (say 3))]"),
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
        "(note (< random random))",
        "(var unused random) (say random)",
        "(let ((unused roll)) (say roll))",
        "(var a (array 1)) (if (< (get a 0) 1) [(put a 0 2) (note (< (get a 0) 1))])",
        "(let ((a x)) (if (< a 1) (let ((a place)) (note (< a 1)))))",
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
    bound, cases = on("route")
    detours = "turn-right forward turn-left turn-left forward turn-right"
    text = (
        f"{detours} forward forward forward turn-left turn-left turn-left forward forward forward"
    )
    result = simplify(Evaluator(bound), parse(text, bound), [cases])
    assert line(result.pruned) == "[forward forward turn-right forward forward]"
    assert result.labels() == ["Pruned from 16 to 6 nodes: no worse on 1 case; others may differ."]


def test_pruning_keeps_what_any_set_of_cases_needs():
    bound, few = on("maze", "###\n#G#\n#.#\n#S#\n###\n")
    program, many = (
        parse(RIGHT_HAND, bound),
        cases_of(bound_world("maze", kind="perfect", cases=30)),
    )
    evaluator = Evaluator(bound)
    assert line(simplify(evaluator, program, [few]).pruned) == "(world maze) forward"
    careful = simplify(evaluator, program, [few, many]).pruned
    assert assess(evaluator, careful, many).error <= assess(evaluator, program, many).error


def test_pruned_random_programs_are_well_typed_and_no_worse():
    bound = bound_world(ONCE, cases=14)
    evaluator, cases = Evaluator(bound), cases_of(bound)
    for seed in range(80):
        program = parse(scribble(seed), bound)
        pruned = parse(show(simplify(evaluator, program, [cases]).pruned), bound)
        before, after = (assess(evaluator, each, cases) for each in (program, pruned))
        assert after.error <= before.error
        assert len(after.solved) >= len(before.solved)


def test_pruning_cuts_only_in_holes_if_there_are_any():
    bound, cases = on("maze", "###\n#G#\n#.#\n#S#\n###\n")
    text = "[(if wall-ahead? turn-left) (hole {})]"
    program = parse(text.format("[turn-left turn-right forward]"), bound)
    assert line(simplify(Evaluator(bound), program, [cases]).pruned) == text.format("forward")


def test_pruning_says_when_it_gives_up(monkeypatch):
    monkeypatch.setattr(pruning, "BUDGET", 10)
    bound, cases = on("maze")
    assert (
        "limit on work"
        in simplify(Evaluator(bound), parse(RIGHT_HAND, bound), [cases]).labels()[-1]
    )
