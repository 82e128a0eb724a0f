"""The learner, formula and robot worlds, through the commands."""

import json
import random
from pathlib import Path

import pytest


def write_table(name):
    rng, lines = random.Random(1), ["Body mass;Höhe;Load"]
    for _ in range(60):
        a, b = rng.randint(1, 900) / 10, rng.randint(1, 90) / 10
        lines.append(f"{a};{b};{2.5 * a * b + 7:.6f}".replace(".", ","))
    Path(name).write_text("\n".join(lines), "utf-16")


@pytest.mark.parametrize("example", ["paper", "quartic"])
def test_the_examples_are_recovered_exactly(gplang, example):
    done = gplang(f"evolve --world formula --set example={example} --seed 1 --json").json
    assert (done["solved"], done["test"]["error"], done["size"] <= 15) == (True, 0, True)


def test_a_table_is_fitted_and_its_held_out_rows_influence_nothing(gplang):
    write_table("t.csv")
    done = gplang("evolve --world formula --on t.csv --seed 1 --out r --json").json
    assert done["error"] == gplang("run r/best.lisp --on t.csv --json").json["error"] == 0
    assert all(word in done["infix"] for word in ("[Body mass]", "Höhe"))
    held = [int(case["name"].partition(":")[2]) for case in done["test"]["cases"]]
    assert 12 <= len(held) <= 30
    assert gplang("check r/best.lisp").status == gplang("report r").status == 0
    assert "predicted against actual" in Path("r/report.html").read_text()
    Path("moved.lisp").write_bytes(Path("r/best.lisp").read_bytes())
    assert "give that with --on" in gplang("run moved.lisp").err
    scored = gplang("repl r/best.lisp --on t.csv", ":score").out
    assert f"not seen: Solved {len(held)} of {len(held)}" in scored

    lines = enumerate(Path("t.csv").read_text("utf-16").splitlines(True), 1)
    Path("t.csv").write_text("".join(line for n, line in lines if n not in held), "utf-16")
    again = gplang("evolve --world formula --on t.csv --seed 1 --set holdout=0 --json").json
    assert (again["program"], again["evaluations"]) == (done["program"], done["evaluations"])


def test_the_repl_takes_its_names_from_the_table_in_use(gplang):
    Path("a.csv").write_text("p,q\n1,2\n")
    Path("b.csv").write_text("u,v,w\n3,4,5\n")
    script = ":world formula\n:on a.csv\n(+ p 10)\n:on b.csv\n(* u v)\n:set target=u\n(* w v)"
    done = gplang("repl", script)
    assert [line for line in done.out.splitlines() if "number" in line] == [
        f"{value} : number" for value in (11, 12, 20)
    ], done.err


def test_a_learners_run_shows_its_curves_and_modules(gplang):
    line = "evolve --preset neirotti --generations 12 --set census_every=3 --seed 1 --out r"
    assert "+ Hebb" in gplang(f"{line} --set unseen=20").out
    censuses = [json.loads(line) for line in Path("r/census.jsonl").read_text().splitlines()]
    assert [each["generation"] for each in censuses] == [0, 3, 6, 9, 12]
    assert censuses[-1]["modules"][0][:25] in gplang("repl r", ":modules").out
    gplang("report r")
    page = Path("r/report.html").read_text()
    assert all(words in page for words in ("Learning curves", "optimal", "module 1", "surprise"))


def test_simplify_can_factor(gplang):
    Path("p.lisp").write_text("(world formula) (+ (sin (* x (+ x 2))) (cos (* x (+ x 2))))")
    assert "(+ (sin part-1) (cos part-1))" in gplang("simplify p.lisp --exact --factor").out


def test_a_network_is_debugged_and_replayed_with_its_modules(gplang):
    line = "evolve --preset calabretta --from network-duplication.lisp --generations 8 --seed 1"
    gplang(f"{line} --set duplication=50 --set unseen=3 --set trials=20 --out r")
    out = gplang("repl r", ":debug\n:next 3").out
    assert all(f"{motor} ← {motor}-" in out for motor in ("left", "right", "grip", "drop"))
    assert gplang("report r").status == 0
    assert Path("r/report.html").read_text().count('class="strip"') == 15


def test_an_experiment_correlates_and_orders_its_measures(gplang):
    Path("e.toml").write_text(
        'seeds = 5\ncurves = ["modularity", "share_surprise"]\n'
        'correlations = [["error", "fitness"]]\norders = [["generations", "evaluations"]]\n'
        '[settings]\npreset = "neirotti"\npopulation = 40\ngenerations = 2\n'
        "unseen = 0\nexamples = 5"
    )
    found = gplang("experiment e.toml --threads 1 --json").json
    assert found["correlations"][0]["rho"] == pytest.approx(-1)
    assert [found["orders"][0][key] for key in ("first_lower", "p")] == [5, 2 / 32]


def test_a_table_with_no_heading_is_fitted_and_what_is_left_out_is_said_once(gplang):
    rows = [f"oak {a} {a % 7 or '?'} {a * (a % 7)}" for a in range(1, 31)]
    Path("planks.data").write_text("\n".join(rows))
    done = gplang("evolve --world formula --on planks.data --seed 1 --out r --json")
    assert (done.json["solved"], done.json["infix"] in ("x2 * x3", "x3 * x2")) == (True, True)
    for note in ("no heading", "4 rows with a missing cell", "x1 is left out"):
        assert done.err.count(note) == 1
    assert len(gplang("run r/best.lisp --on planks.data --json").json["cases"]) == 26
    assert gplang("report r").status == gplang("evolve --resume r").status == 0
