"""No case that trained a program is called unseen, and the two kinds of error stand apart."""

import csv
import random
import shutil
from pathlib import Path

import pytest

import gplang as api

FIT = "evolve --world formula --population 30 --generations 2 --threads 1 --json"
chance = random.Random(4)
ROWS = [(n, n % 7, 3 * n + round(chance.gauss(0, 9), 2)) for n in range(1, 41)]


def write(name, rows):
    Path(name).write_text("a,b,y\n" + "".join(f"{a},{b},{y}\n" for a, b, y in rows))


def unseen(report):
    """The rows that a run was tested on, by content."""
    places = (case["name"].split(":") for case in (report["test"] or {"cases": []})["cases"])
    return {Path(name).read_text().splitlines()[int(line) - 1] for name, line in places}


@pytest.fixture(autouse=True)
def _table(_in_an_empty_folder):
    write("t.csv", ROWS)


def test_the_same_rows_are_held_out_whatever_the_seed_and_order(gplang):
    write("shuffled.csv", ROWS[::-1])
    first = unseen(gplang(f"{FIT} --on t.csv --seed 1").json)
    assert 8 <= len(first) <= 20
    assert unseen(gplang(f"{FIT} --on shuffled.csv --seed 2").json) == first


def test_copies_of_a_row_stay_on_one_side(gplang):
    write("thrice.csv", ROWS * 3)
    report = gplang(f"{FIT} --on thrice.csv").json
    assert len(report["test"]["cases"]) == 3 * len(unseen(report)) > 0


def test_a_row_is_held_out_for_the_whole_schedule(gplang):
    write("more.csv", [(n, 0, n) for n in range(50, 70)])
    schedule = '--set schedule=[{generation=1,on=["more.csv","t.csv"]}]'
    alone, later = (unseen(gplang(f"{FIT} --on t.csv {more}").json) for more in ("", schedule))
    assert {row for row in later if int(row.split(",")[0]) <= 40} == alone


@pytest.mark.parametrize(
    "change", ["--seed 2", "--set holdout=0.6", "--set columns=b,a", "--on more.csv"]
)
def test_a_run_from_a_champion_tests_on_no_row_that_trained_it(gplang, change):
    write("more.csv", [(n, 0, n) for n in range(50, 70)])
    held = unseen(gplang(f"{FIT} --on t.csv --seed 1 --set columns=a --out first").json)
    trained = set(Path("t.csv").read_text().splitlines()) - held
    line = f"{FIT} --on t.csv --set columns=a {change}"
    second = unseen(gplang(f"{line} --from first/best.lisp --out second").json)
    shutil.rmtree("first")
    assert unseen(gplang("evolve --resume second --generations 3 --json").json) == second
    third = unseen(gplang(f"{line} --from second/front/00001.lisp --set holdout=0.9").json)
    assert second
    assert not (second | third) & trained


def test_a_champion_that_was_moved_meets_the_same_rule(gplang):
    held = unseen(gplang(f"{FIT} --on t.csv --out first").json)
    shutil.copy("first/best.lisp", "moved.lisp")
    write("grown.csv", [*ROWS, *((n, 0, n) for n in range(50, 99))])
    later = unseen(gplang(f"{FIT} --on grown.csv --from moved.lisp").json)
    assert set() < {row for row in later if int(row.split(",")[0]) <= 40} <= held


def test_python_and_the_repl_remember_what_trained_a_champion(gplang):
    small = {"on": "t.csv", "population": 30, "generations": 1, "threads": 1}
    first = api.evolve("formula", holdout=0, **small)
    assert api.evolve("formula", start_from=first.champion, **small).test is None
    lines = ":set population=30 holdout=0\n:evolve 1\n:set holdout=0.5\n:evolve 1"
    done = gplang("repl --world formula --on t.csv", lines)
    assert (done.status, "not seen" in done.out) == (0, False)


def test_test_files_lose_the_rows_that_train(gplang):
    write("overlap.csv", [*ROWS[:5], (77, 0, 1)])
    done = gplang(f"{FIT} --on t.csv --test overlap.csv")
    assert (unseen(done.json), "leaves out 5 cases" in done.err) == ({"77,0,1"}, True)
    done = gplang(f"{FIT} --on t.csv --test t.csv")
    assert (done.status, "every case to test on has trained" in done.err) == (2, True)


def test_training_and_test_error_stand_apart(gplang):
    report = gplang(f"{FIT} --on t.csv --seed 1 --out r").json
    scored = gplang("run r/best.lisp --json").json
    assert scored["training_error"] == report["error"] != scored["error"]
    assert scored["test_error"] == report["test_error"] == report["test"]["error"]
    assert sum(case["unseen"] for case in scored["cases"]) == len(report["test"]["cases"])
    assert "On cases that it has not seen" in gplang("run r/best.lisp --on t.csv").out
    for row in csv.DictReader(Path("r/front.csv").read_text().splitlines()):
        scored = gplang(f"run r/{row['file']} --json").json
        errors = float(row["error"]), float(row["test_error"])
        assert errors == pytest.approx((scored["training_error"], scored["test_error"]))
    gplang("report r")
    assert "its training error" in Path("r/report.html").read_text()


@pytest.mark.parametrize("count", range(1, 12))
def test_at_least_half_of_a_small_table_trains(gplang, count):
    write("small.csv", ROWS[count : 2 * count])
    held = len(unseen(gplang(f"{FIT} --on small.csv --generations 0").json))
    assert count // 5 <= held <= count // 2
