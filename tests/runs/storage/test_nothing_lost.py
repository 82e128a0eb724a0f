"""No folder leads gplang outside itself, and no locked file or closed pipe costs any work."""

import os
import shutil
from pathlib import Path

import pytest

import gplang as api
from tests.helpers import contents
from tests.processes import launched

ANT = "evolve --world ant --keep-going --seed 1 --population 20 --threads 1"
RESUME = "evolve --resume r --generations 4"
BEND = "#######\n#S....#\n#####.#\n#G....#\n#######\n"


@pytest.fixture
def mine():
    """The user's own files, which must be as they were when the test ends."""
    files = {Path("mine/3.lisp"): "forward", Path("mine/secret.csv"): "x,y\n1,2\n2,4\n"}
    Path("mine").mkdir()
    for path, text in files.items():
        path.write_text(text)
    yield Path("mine").absolute()
    assert {path: path.read_text() for path in Path("mine").iterdir()} == files


@pytest.mark.parametrize(
    "name",
    ["report.html", "history.csv", "settings.toml", ".lock", "front", "front/9.lisp", "world"],
)
def test_a_run_folder_with_a_link_is_refused(gplang, mine, name):
    gplang(f"{ANT} --generations 2 --out r")
    link = Path("r", name)
    shutil.rmtree(link) if link.is_dir() else link.unlink(missing_ok=True)
    link.symlink_to(mine / "3.lisp" if "." in name else mine)
    for line in ("report r", RESUME, "repl r", "evolve r/settings.toml"):
        done = gplang(line)
        assert (done.status, f"{link} is a link" in done.err) == (2, True), line


def test_a_hard_link_is_replaced_and_not_written_through(gplang, mine):
    gplang(f"{ANT} --generations 2 --out r")
    for name in ("history.csv", "census.jsonl", ".lock", "generations/00004.lisp", "report.html"):
        Path("r", name).unlink(missing_ok=True)
        os.link(mine / "3.lisp", Path("r", name))
    assert gplang(RESUME).status == gplang("report r").status == 0


@pytest.mark.parametrize("key", ["on", "test", "from"])
@pytest.mark.parametrize("place", ["../mine/secret.csv", "{}/secret.csv", "mine/secret.csv"])
def test_a_run_folder_names_only_its_own_files(gplang, mine, key, place):
    gplang("evolve --world formula --population 9 --generations 0 --out r")
    settings, path = Path("r/settings.toml"), place.format(mine.as_posix())
    settings.write_text(settings.read_text().replace(f"\n{key} = []", f'\n{key} = ["{path}"]'))
    assert gplang("report r").status == 2
    for name in ("checkpoint.npz", "best.lisp"):
        Path("r", name).unlink()
    for line in (RESUME, "evolve r/settings.toml"):
        done = gplang(line)
        assert (done.status, "is outside r" in done.err or "no such" in done.err) == (2, True)
    assert not list(Path().glob("r*/**/secret.csv"))


def test_an_experiment_folder_with_a_link_is_refused(gplang, mine):
    Path("e.toml").write_text('seeds = 1\n[settings]\nworld = "ant"\ngenerations = 0')
    assert gplang("experiment e.toml --out e").status == 0
    Path("e/results.csv").unlink()
    Path("e/results.csv").symlink_to(mine / "secret.csv")
    assert "results.csv is a link" in gplang("experiment e.toml --out e").err


@pytest.fixture
def route(gplang):
    Path("bend.txt").write_text(BEND)
    assert gplang("evolve --world route --on bend.txt --seed 1 --out r --json").json["solved"]


def test_a_champion_is_scored_on_its_own_cases(gplang, route):
    done = gplang("run r/best.lisp --json")
    assert [(c["name"], c["solved"]) for c in done.json["cases"]] == [("bend.txt", True)]
    assert api.run(api.load("r/best.lisp")).solved.all()
    assert "Solved 1 of 1" in gplang("repl r/best.lisp", ":score").out
    shutil.copy("r/best.lisp", "moved.lisp")
    assert "evolved on bend.txt, but --on is missing" in gplang("run moved.lisp").err


@pytest.mark.parametrize("more", ["", "--on first-steps.txt", "--set size=7"])
def test_a_champion_is_pruned_only_where_its_own_cases_allow(gplang, route, more):
    shutil.copy("r/best.lisp", "moved.lisp")
    assert gplang(f"simplify r/best.lisp --write {more}").status == 0
    assert "was evolved on bend.txt" in gplang(f"simplify moved.lisp --write {more}").err
    assert gplang("simplify moved.lisp --write --on bend.txt").status == 0
    for name in ("r/best.lisp", "moved.lisp"):
        assert gplang(f"run {name} --on bend.txt --json").json["error"] == 0


def test_a_champion_of_a_generated_case_keeps_to_it_too(gplang):
    assert gplang("evolve --world route --set size=7 --seed 1 --out r --json").json["solved"]
    assert gplang("simplify r/best.lisp --write --set seed=5").status == 0
    assert gplang("run r/best.lisp --json").json["error"] == 0


@pytest.mark.parametrize("command", ["fmt", "simplify"])
def test_a_read_only_file_is_left_as_it_is(gplang, command):
    path, text = Path("p.lisp"), "(world ant)   [[forward]]"
    path.write_text(text)
    path.chmod(0o444)
    done = gplang(f"{command} p.lisp --write")
    assert (done.status, "p.lisp: it is read-only" in done.err) == (2, True)
    assert path.read_text() == text


def test_locked_tables_cost_no_work(gplang):
    gplang(f"{ANT} --generations 2 --out r")
    locked = [Path("r", name) for name in ("history.csv", "front.csv", "best.lisp")]
    for path in locked:
        path.chmod(0o444)
    done = gplang(f"{RESUME} --json")
    assert (done.json["generations"], "history.csv is locked" in done.err) == (4, True)
    assert "to generation 4" in gplang("repl r").out
    for path in locked:
        path.chmod(0o644)
    Path("r/best-edited-1.lisp").unlink()
    gplang(RESUME)
    gplang(f"{ANT} --generations 4 --out straight")
    assert contents("r") == contents("straight")


def test_a_run_goes_on_when_its_reader_has_gone():
    with launched(f"{ANT} --generations 30 --out r") as process:
        process.stdout.close()
        assert process.wait(120) == 0
    assert Path("r/best.lisp").read_text().startswith("; Evolved by")


def test_a_run_that_the_clock_ended_goes_on_with_more_time(gplang):
    line = "evolve --resume r --json"
    first = gplang(f"{ANT} --generations 9 --max-seconds 1e-9 --out r --json").json
    assert gplang("evolve r/settings.toml --json").json["generations"] == first["generations"] < 9
    assert gplang(line).json["stopped"] == "seconds"
    assert gplang(f"{line} --max-seconds 1000").json["generations"] == 9


def test_no_control_code_passes_through_a_pipe(gplang):
    Path("p.lisp").write_text("; \x1b[31mred\n(world ant) forward")
    for line in ("fmt p.lisp", "simplify p.lisp --exact"):
        out = gplang(line).out
        assert ("\x1b" in out, "[31mred" in out) == (False, True)


def test_a_file_name_that_is_not_utf_8_is_refused_by_evolve(gplang):
    name = os.fsdecode(b"caf\xe9.txt")
    try:
        Path(name).write_text(BEND)
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    done = gplang(["evolve", "--on", name])
    assert (done.status, "which is not UTF-8" in done.err) == (2, True)
