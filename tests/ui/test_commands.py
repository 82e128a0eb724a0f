import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from gplang.support.files import SHIPPED

BEND = "#####\n#..G#\n#.###\n#S..#\n#####\n"


def test_the_version_is_the_installed_one(gplang):
    assert gplang("--version").out == f"gplang {metadata.version('gplang')}\n"


def test_ctrl_c_is_no_fault_even_if_a_library_wraps_it(gplang, monkeypatch):
    def importing(*_):
        raise ImportError("initialization failed") from KeyboardInterrupt()

    monkeypatch.setattr("gplang.ui.commands.worlds.worlds", importing)
    assert gplang("worlds") == (130, "", "")


def test_run_gives_one_json_object(gplang):
    assert gplang("run ant-koza.lisp --json").json == {
        "error": 0,
        "fitness": 1,
        "cases": [
            {"name": "ant", "error": 0, "solved": True, "steps": 545, "ending": "done", "food": 89}
        ],
    }


def test_run_draws_a_single_case(gplang):
    Path("m.txt").write_text(BEND)
    Path("p.lisp").write_text("(if wall-ahead? turn-right forward)")
    lines = [line.rstrip() for line in gplang("run p.lisp --on m.txt").out.splitlines()]
    assert lines[:5] == [
        "m.txt: solved in 5 steps",
        "██████████",
        "██• • ▶ ██",
        "██• ██████",
        "██S     ██",
    ]


def test_a_failed_maze_is_no_failure_of_the_command_and_says_why(gplang):
    Path("p.lisp").write_text("(while true [])")
    done = gplang("run p.lisp --set cases=2")
    assert done.status == 0
    assert "2 stalled: too many loop turns without a step" in done.out


def test_a_local_file_wins_over_a_shipped_one(gplang):
    Path("right-hand.lisp").write_text("(world ant) forward")
    assert gplang("run right-hand.lisp --json").json["error"] == 86


def test_another_seed_gives_other_cases(gplang):
    errors = [gplang(f"run right-hand.lisp --seed {n} --json").json["error"] for n in (1, 1, 2)]
    assert errors[0] == errors[1] != errors[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run right-hnd.lisp", "did you mean right-hand.lisp?"),
        ("run .", "Is a directory"),
        ("run right-hand.lisp --on nowhere", "nowhere: no such file"),
        ("run right-hand.lisp --on .", "there are no cases here"),
        ("run right-hand.lisp --set stps=3", "did you mean steps?"),
        ("run right-hand.lisp --world ant", "unknown name wall-right?"),
        ("run right-hand.lisp --threads 0", "--threads"),
        ("run right-hand.lisp --set size=4000", "100 mazes of size 4,000 are over the limit"),
        ("run right-hand.lisp --case 101", "there is no case 101"),
        ("run right-hand.lisp --watch", "--watch needs a terminal"),
        ("run right-hand.lisp --picture p.png", "pictures are SVG"),
        ("worlds mase", "did you mean maze?"),
        ("evolve missing.toml", "missing.toml: No such file"),
        ("evolve --population 0", "--population: population"),
        ("evolve --test nowhere", "nowhere: no such file"),
        ("fmt --write right-hand.lisp", "ships with gplang"),
    ],
)
def test_a_mistake_exits_with_2_and_leaves_nothing_behind(gplang, line, cause):
    done = gplang(line)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
    assert not list(Path().iterdir())


def test_a_world_form_never_imports(gplang):
    Path("evil.py").write_text("open('ran', 'w')")
    for name in ("evil", '"evil.py"', "walking"):
        Path("p.lisp").write_text(f"(world {name}) forward")
        assert re.match("error: p.lisp:1:8: .*(unknown world|is Python)", gplang("run p.lisp").err)
    assert not Path("ran").exists()


def test_a_users_text_stays_text(gplang):
    Path("[red]x\x1b[2J").write_text(BEND)
    assert "[red]x\ufffd[2J" in gplang(["run", "right-hand.lisp", "--on", "[red]x\x1b[2J"]).out
    Path("p.lisp").write_text("[forward] [bold] ; :smile:")
    assert "[forward] [bold] ; :smile:" in gplang("check p.lisp").err


def test_check_reports_every_file(gplang):
    Path("bad.lisp").write_text("(world maze :steps 0) forward")
    done = gplang("check bad.lisp right-hand.lisp")
    assert (done.status, done.out) == (
        2,
        "right-hand.lisp: ok for the maze world; 9 nodes, depth 2\n",
    )
    assert "bad.lisp:1:13: steps: it should be greater" in done.err


def test_fmt_changes_a_file_only_when_asked(gplang):
    Path("p.lisp").write_text("(FORWARD)   ;\tgo")
    assert gplang("fmt p.lisp").out == "forward  ;\tgo\n"
    assert Path("p.lisp").read_text() == "(FORWARD)   ;\tgo"
    gplang("fmt --write p.lisp")
    assert Path("p.lisp").read_text() == "forward  ;\tgo\n"


@pytest.mark.parametrize(
    "path", sorted((SHIPPED / "programs").glob("*.lisp")), ids=lambda p: p.name
)
def test_shipped_programs_are_well_formed_and_formatted(gplang, path):
    world = ["--world", "turtle.py"] * (path.stem == "nested-blocks")
    assert gplang(["fmt", path.name, *world]).out == path.read_text()


def test_worlds_lists_them_and_describes_one(gplang):
    assert all(name in gplang("worlds").out for name in ("maze", "route", "ant"))
    assert "Whether there is a pellet in the cell ahead." in gplang("worlds ant").out


@pytest.mark.parametrize(
    ("line", "unwanted"), [("--help", "numpy"), ("check right-hand.lisp", "numba")]
)
def test_light_commands_import_nothing_heavy(line, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "gplang", *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert f" {unwanted}\n" not in done.stderr
