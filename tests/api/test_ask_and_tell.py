import csv
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gplang as api
from gplang import GplangError
from tests.helpers import contents

ANT = {"seed": 1, "population": 40, "generations": 6, "stop_when_solved": False}
MAZE = {**ANT, "size": 5, "cases": 4, "sample": 3, "unseen": 2}
EXAMPLES = sorted((Path(__file__).parents[2] / "examples" / "python").glob("*.py"))


def truncation(errors, sizes, count, rng):
    return rng.choice(np.argsort(errors.mean(axis=1), kind="stable")[:5], count)


def stutter(program, rng):
    node = rng.choice([node for node in program.nodes if node.type == "command"])
    return program.replace(node, f"[{node} {node}]")


OWN = {"selection": truncation, "operators": {stutter: 1, "crossover": 1}}


@pytest.mark.parametrize(
    ("world", "settings"),
    [
        ("ant", {**ANT, "islands": 2, "migrate_every": 2}),
        ("ant", {**ANT, "method": "map-elites"}),
        ("ant", {**ANT, **OWN}),
        ("maze", MAZE),
        ("formula", {**ANT, "tune": 4, "cases": 12}),
    ],
)
def test_asking_and_telling_nothing_is_evolve(world, settings):
    api.evolve(world, out="whole", threads=2, **settings)
    evolution = api.Evolution(world, out="steps", threads=1, **settings)
    while not evolution.stopped:
        programs = evolution.ask()
        assert evolution.ask() is programs
        api.score(programs)
        evolution.tell()
    assert contents("steps") == contents("whole")
    with pytest.raises(GplangError, match="has stopped"):
        evolution.ask()


def test_score_gives_what_run_gives():
    evolution = api.Evolution("maze", **MAZE | {"sample": 0})
    evolution.tell()
    programs = evolution.ask()
    for options in ({}, {"cases": 7}, {"seed": 9, "steps": 30}):
        expected = [api.run(each, "maze", **options).errors for each in programs]
        for given in (programs, programs, list(programs), map(str, programs)):
            assert np.array_equal(api.score(given, "maze", **options), expected)
    own = api.score(programs)
    assert np.array_equal(api.score(programs[3:9]), own[3:9])
    evolution.tell()
    assert np.array_equal(evolution.population.case_errors, own)
    assert list(evolution.population) == list(programs)


def test_score_takes_programs_with_other_definitions_and_sees_a_changed_file():
    texts = ["x", "(var k 2) (* k x)", "(define (f a) (* 3 a)) (f x)"]
    for factor, expected in ((2, [1, 0, 1]), (30, [841, 784, 729])):
        Path("t.csv").write_text(f"x,y\n1,{factor}\n")
        assert api.score(texts, "formula", on="t.csv")[:, 0].tolist() == expected


@pytest.mark.parametrize(
    "more", [{}, {"method": "map-elites"}, {"islands": 2}, {"selection": "lexicase"}]
)
def test_selection_and_the_champion_go_by_told_errors_in_any_unit(more):
    evolution, least = api.Evolution("ant", **ANT | {"generations": 15} | more), np.inf
    while not evolution.stopped:
        errors = 1e-9 * (abs(evolution.ask().sizes - 60) - 100)
        least = min(least, errors.min())
        evolution.tell(errors)
        assert np.array_equal(evolution.population.errors, errors)
    assert evolution.history["champion_error"][-1] == least == evolution.front[-1][1]
    assert 1e-9 * (abs(evolution.champion.size - 60) - 100) == least
    assert least < evolution.history["champion_error"][0] or least == 1e-9 * -100


def test_errors_from_outside_and_from_the_world_are_never_compared():
    evolution = api.Evolution("ant", **ANT)
    evolution.tell()
    assert evolution.tell(np.full(len(evolution.ask()), 500)).champion_error == 500
    assert evolution.tell(np.zeros((len(evolution.ask()), 3))).champion_error == 0
    assert evolution.tell().champion_error == api.run(evolution.best).error > 0


@pytest.mark.parametrize(
    ("errors", "message"),
    [
        (np.zeros(39), r"shape \(39,\), but ask gave 40"),
        (np.zeros((3, 40)), "shape"),
        (np.zeros((40, 0)), "shape"),
        ([0] * 7 + [np.nan] * 33, "program 7 has the error NaN"),
        (["a"] * 40, "array of numbers"),
    ],
)
def test_wrong_errors_are_refused_and_the_run_goes_on(errors, message):
    evolution = api.Evolution("ant", **ANT)
    programs = evolution.ask()
    with pytest.raises(GplangError, match=message):
        evolution.tell(errors)
    assert evolution.ask() is programs
    assert evolution.tell(np.arange(40)).best_error == 0


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([0], "must give 39 indices"),
        (None, "NoneType"),
        ([0.5] * 39, "whole"),
        ([40] * 39, "0 to 39"),
    ],
)
def test_a_wrong_selection_is_named_and_the_run_goes_on(answer, message):
    answers = [answer, [3] * 39]
    evolution = api.Evolution(
        "ant", selection=lambda *_: answers.pop(0), operators={"cloning": 1}, **ANT
    )
    evolution.tell()
    chosen = evolution.population[3]
    with pytest.raises(GplangError, match=f"the selection <lambda> .*{message}"):
        evolution.ask()
    assert set(evolution.ask()[1:]) == {chosen}


@pytest.mark.parametrize(
    ("child", "message"),
    [
        (lambda p: p.replace(0, "food-ahead?"), "expected a command"),
        (lambda p: None, "must give a Program"),
        (lambda p: "(repeat 2 forward)", "uses repeat, which is not among"),
        (lambda p: "(var n 0) forward", "declares n"),
    ],
)
def test_a_wrong_child_is_named_and_then_cloned(child, message):
    evolution = api.Evolution(
        "ant", operators={lambda p, _: child(p): 1}, **ANT | {"population": 3}
    )
    evolution.tell()
    for _ in range(2):
        with pytest.raises(GplangError, match=f"the operator <lambda>: .*{message}"):
            evolution.ask()
    assert set(evolution.ask()) <= set(evolution.population)


def test_an_operators_children_are_scored_and_held_to_the_limits():
    run = api.evolve("ant", operators={stutter: 1}, max_size=30, **ANT)
    assert run.population.sizes.max() <= 30
    assert np.array_equal(api.score(list(run.population))[:, 0], run.population.errors)
    doubled = (n for p in run.population for n in p.nodes if n.name == "block")
    assert any(len({str(child) for child in n.children}) == 1 for n in doubled)


def test_a_run_with_functions_resumes_only_with_them(gplang):
    api.evolve("ant", out="straight", **ANT, **OWN)
    api.evolve("ant", out="r", **ANT | {"generations": 2}, **OWN)
    assert "needs the Python function stutter" in gplang("evolve --resume r").err
    assert gplang("report r --out page.html").status == 0
    api.evolve(resume="r", generations=6, **OWN)
    assert contents("r") == contents("straight")


def test_a_told_run_resumes_from_python(gplang):
    def told(**arguments):
        with api.Evolution(**arguments) as evolution:
            while not evolution.stopped:
                evolution.tell(api.score(evolution.ask(), steps=50))

    told(world="ant", out="straight", **ANT)
    told(world="ant", out="r", **ANT | {"generations": 2})
    assert "its errors came from Python" in gplang("evolve --resume r --generations 6").err
    told(resume="r", generations=6)
    assert contents("r") == contents("straight")


def test_a_program_is_walked_and_rebuilt():
    program = api.parse("(var k 2) (+ (* k x) 0.5)", "formula")
    rows = [(n.name, n.type, n.depth, n.size, n.value) for n in program.nodes]
    assert rows[1:3] == [("+", "number", 0, 5, None), ("*", "number", 1, 3, None)]
    product, half = program.body.children
    for new, text in ((3, "3"), (product, "(* k x)"), ("(- x k) ; less", "(- x k)")):
        assert program.replace(half, new) == api.parse(f"(var k 2) (+ (* k x) {text})", "formula")
    assert half.value == program.nodes[-1].value == 0.5
    with pytest.raises(GplangError, match="expected a number"):
        program.replace(half, "true")
    with pytest.raises(GplangError, match="unknown name k"):
        api.parse("x", "formula").replace(0, product)


def test_programs_hash_sort_and_reach_another_process():
    programs = [api.parse("[east south]", "forager.py"), api.parse("forward", "ant", steps=9)]
    assert sorted(programs) == programs[::-1]
    assert len({*programs, *pickle.loads(pickle.dumps(programs))}) == 2
    script = "import pickle, sys; print(*pickle.load(sys.stdin.buffer), sep='')"
    sent = pickle.dumps(programs)
    out = subprocess.run([sys.executable, "-c", script], input=sent, capture_output=True).stdout
    assert out.decode().strip() == "".join(map(str, programs)).strip()


def test_history_and_results_go_into_pandas():
    run = api.evolve("maze", **MAZE)
    assert pd.DataFrame(run.history)["generation"].tolist() == list(range(7))
    assert pd.DataFrame(run.result)["error"].tolist() == run.result.errors.tolist()
    assert pd.DataFrame(run.population.table).shape == (40, 3)
    assert list(pd.DataFrame(run.front_table)) == ["size", "error", "test_error", "program"]


def test_a_pareto_front_is_saved_and_drawn(gplang):
    line = "--preset koza --population 60 --generations 8 --seed 1 --set selection=pareto"
    assert (
        gplang(f"evolve {line} --set objectives=-food,size,steps --set steps=2000 --out r").status
        == 0
    )
    rows = list(csv.DictReader(Path("r/front.csv").read_text().splitlines()))
    points = np.array([[-float(r["food"]), int(r["size"]), float(r["steps"])] for r in rows])
    assert len(points) > 2
    assert all((points <= point).all(axis=1).sum() == 1 for point in points)
    for row in rows:
        (case,) = gplang(f"run r/{row['file']} --json").json["cases"]
        assert (case["food"], case["steps"]) == (float(row["food"]), float(row["steps"]))
    gplang("report r")
    assert "The front of steps against error" in Path("r/report.html").read_text()
    assert "food, steps" in gplang("repl r", ":front").out
    assert "did you mean steps?" in gplang(f"evolve {line} --set objectives=error,step").err


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_run_and_are_short(example, capsys):
    runpy.run_path(str(example), run_name="__main__")
    assert capsys.readouterr().out
    assert len(example.read_text().splitlines()) < 40
