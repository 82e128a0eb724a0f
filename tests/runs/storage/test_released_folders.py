"""Folders that a released version wrote still open, report and resume."""

import csv
import json
import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).parents[2] / "fixtures" / "version-1"
RUNS = sorted(path.parent.name for path in RELEASED.glob("*/checkpoint.npz"))


@pytest.fixture(autouse=True)
def _copies(_in_an_empty_folder):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_reports_and_resumes(gplang, name):
    world = "--world own-world/world/forager.py" * (name == "own-world")
    before = rows(f"{name}/history.csv")
    assert gplang(f"report {name} {world}").status == 0
    browsed = gplang(f"repl {name} {world}", ":population\n:front\n:generation\n:score")
    assert (browsed.status, "#1" in browsed.out) == (0, True), browsed.err

    line = f"evolve {world} --threads 1 --json"
    resumed = gplang(f"{line} --resume {name} --generations 5 --keep-going").json
    assert resumed["generations"] == 5
    assert rows(f"{name}/history.csv")[: len(before)] == before
    assert gplang(f"{line} --resume {name} --generations 6").json["generations"] == 6
    assert gplang(f"run {name}/best.lisp {world}").status == 0


def test_a_table_keeps_the_rows_that_were_held_out(gplang):
    report = gplang("evolve --resume table --generations 4 --json").json
    lines = [int(case["name"].partition(":")[2]) for case in report["test"]["cases"]]
    assert lines == [2, 7, 10, 14, 26]


def test_a_run_that_the_clock_ended_goes_on(gplang):
    report = gplang("evolve --resume timed --max-seconds 100 --max-evaluations 100 --json").json
    assert (report["generations"], report["stopped"]) == (4, "evaluations")


def test_a_champion_that_was_moved_is_not_pruned_on_a_generated_maze(gplang):
    shutil.copy("route/best.lisp", "moved.lisp")
    assert "was evolved on files of cases" in gplang("simplify moved.lisp --write").err
    assert Path("moved.lisp").read_bytes() == Path("route/best.lisp").read_bytes()


@pytest.mark.parametrize("name", ["study", "fits"])
def test_an_experiment_keeps_its_runs_and_takes_more(gplang, name):
    before = {file: file.read_bytes() for file in Path(name).glob("*/trials/*")}
    design = Path(f"{name}.toml")
    design.write_text(design.read_text().replace("seeds = 2", "seeds = 3"))
    assert gplang(f"experiment {design} --out {name} --threads 1 --json").json["summary"]
    assert {row["seed"] for row in rows(f"{name}/results.csv")} == {"1", "2", "3"}
    assert before == {file: file.read_bytes() for file in before}

    design.write_text(design.read_text().replace("population = 20", "population = 21"))
    assert "was changed" in gplang(f"experiment {design} --out {name}").err


def test_the_error_of_an_old_trial_leaves_out_the_held_out_rows(gplang):
    gplang("experiment fits.toml --out fits --threads 1")
    stored = json.loads(Path("fits/all/trials/1.json").read_text())["measures"]
    scored = gplang("run fits/all/trials/1.lisp --json").json
    assert scored["error"] == pytest.approx(stored["error"])
    assert scored["test_error"] == pytest.approx(stored["test_error"])
    error = float(rows("fits/results.csv")[0]["error"])
    assert error == pytest.approx(scored["training_error"])
    assert error != pytest.approx(stored["error"])
