import csv
from pathlib import Path

import pytest
from rich.console import Console

from gplang.runs.storage import checkpoint
from gplang.support.files import SHIPPED
from gplang.ui.progress import panel
from gplang.ui.terminal import THEME
from gplang.worlds.mazes.formats.text import write_micromouse
from gplang.worlds.mazes.generators import generate
from tests.helpers import run_for

SMALL = "evolve --seed 5 --population 60 --generations 4 --set size=8"


@pytest.fixture
def mazes():
    for folder, seeds in (("train", range(20)), ("test", range(20, 24))):
        Path(folder).mkdir()
        for seed in seeds:
            Path(folder, f"{seed}.txt").write_text(write_micromouse(generate("looped", 6, 6, seed)))


def same_run(first, second):
    return all(first[key] == second[key] for key in first.keys() - {"seconds", "out"})


@pytest.mark.parametrize("world", ["--world maze", "--world route --set size=11", "--on train"])
def test_the_champion_scores_exactly_what_was_reported(gplang, mazes, world):
    evolved = gplang(f"{SMALL} {world} --set steps=300 --out r --json").json
    again = gplang(f"run r/best.lisp --json {world if '--on' in world else ''}").json
    assert (again["error"], again["fitness"]) == (evolved["error"], evolved["fitness"])
    assert Path("r/best.lisp").read_text().endswith(evolved["program"])


def test_json_has_the_promised_fields(gplang):
    report = gplang(
        "evolve --preset koza --population 50 --generations 2 --seed 1 --out r --json"
    ).json
    assert report.keys() >= {
        "error",
        "fitness",
        "solved",
        "size",
        "program",
        "mean_size",
        "seconds",
    }
    expected = {"generations": 2, "evaluations": 150, "stopped": "generations", "test": None}
    assert report.items() >= (expected | {"seed": 1, "out": "r"}).items()


def test_test_cases_never_influence_a_run(gplang, mazes):
    blind = gplang(f"{SMALL} --on train --json").json
    tested = gplang(f"{SMALL} --on train --test test --json").json
    assert tested["test"] == gplang(f"run {tested['out']}/best.lisp --on test --json").json
    assert same_run(blind, tested | {"test": None, "test_error": None})


def test_a_moved_folder_repeats_its_run_even_one_that_the_clock_ended(gplang, mazes):
    Path("seed.lisp").write_text("forward")
    first = gplang(
        "evolve --on train --from seed.lisp --population 30 --max-seconds 0.02 --out r --json"
    ).json
    Path("seed.lisp").unlink()
    Path("r").rename("test/moved")
    again = gplang("evolve test/moved/settings.toml --json").json
    assert same_run(first, again | {"stopped": first["stopped"]})


@pytest.mark.parametrize("choice", ["koza", "sondahl", "hand-rule", "plain"])
def test_saved_settings_take_nothing_from_the_worlds_own_search(gplang, choice):
    gplang(f"evolve --preset {choice} --population 5 --generations 1 --set cases=2 --out r")
    gplang("evolve r/settings.toml --out again")
    assert Path("again/settings.toml").read_text() == Path("r/settings.toml").read_text()


def test_each_program_on_the_front_scores_what_is_listed(gplang):
    champion = gplang(f"{SMALL} --out r --json").json
    front = list(csv.DictReader(Path("r/front.csv").read_text().splitlines()))
    errors = [gplang(f"run r/{row['file']} --json").json["error"] for row in front]
    assert errors == [float(row["error"]) for row in front] == sorted(set(errors), reverse=True)
    assert errors[-1] <= champion["error"]


def test_a_run_folder_holds_the_whole_run(gplang):
    out = gplang(f"{SMALL} --out r").out
    assert all(
        words in out for words in ("generation    4", "The champion", "unseen", "┌", "not seen")
    )
    assert "\x1b" not in out
    history = list(csv.DictReader(Path("r/history.csv").read_text().splitlines()))
    assert [row["generation"] for row in history] == list("01234")
    bests = sorted(Path("r/generations").iterdir())
    errors = [gplang(f"run {path} --json").json["error"] for path in bests]
    assert len(errors) == 5
    assert float(history[-1]["champion_error"]) in errors
    assert len(checkpoint.load(Path("r/checkpoint.npz")).errors()) == 60


@pytest.mark.parametrize("name", ["evolved-ant.lisp", "evolved-hand-rule.lisp"])
def test_a_shipped_champion_is_what_its_command_evolves(gplang, name):
    text = (SHIPPED / "programs" / name).read_text()
    command = text.splitlines()[0].removeprefix("; Evolved by: gplang ")
    assert text.endswith(gplang(f"{command} --json").json["program"])


def test_an_existing_run_is_never_overwritten(gplang):
    gplang(f"{SMALL} --out r")
    before = {path: path.read_bytes() for path in Path("r").rglob("*.*")}
    done = gplang("evolve --world ant --out r")
    assert (done.status, "r is in use" in done.err) == (2, True)
    assert {path: path.read_bytes() for path in Path("r").rglob("*.*")} == before


def test_the_live_panel_shows_the_champion_with_its_brackets():
    Path("p.lisp").write_text("(world ant) [forward]")
    run = run_for(**{"from": ["p.lisp"]}, population=1, generations=1, operators={"cloning": 1})
    list(run.search)
    console = Console(theme=THEME, record=True, width=100)
    console.print(panel(run))
    assert "[forward]" in console.export_text()
