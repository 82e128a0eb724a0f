import os
import shutil
import sys
from pathlib import Path

import pytest

from gplang import worlds
from gplang.support.files import SHIPPED
from tests.helpers import contents

FORAGER = (SHIPPED / "examples" / "forager.py").read_text()
SMALL = "--population 30 --seed 1 --set unseen=3 --set cases=4"
EAST = "    agent.x = (agent.x + 1) % 10\n"


def write(old="", new="", *, compiled=True, name="w.py"):
    assert old in FORAGER
    text = FORAGER.replace(old, new) if old else FORAGER
    Path(name).write_text(text if compiled else text.replace("about=", "compiled=False, about="))
    Path("p.lisp").write_text("(world forager) (if food-south? south east)")


@pytest.fixture
def anew(gplang):
    """As in a new process, which knows no world until it is named."""

    def run(*arguments):
        worlds.admitted.clear()
        return gplang(*arguments)

    return run


def test_the_guides_world_is_short_and_works_with_every_command(anew):
    assert len(FORAGER.splitlines()) <= 40
    assert "numba" not in FORAGER.lower()
    assert FORAGER in (SHIPPED / "docs" / "own-world.md").read_text()
    assert anew("worlds new mine").status == 0
    assert "exists" in anew("worlds new mine").err
    assert "food-south?" in anew("worlds mine.py").out
    assert "passes" in anew("worlds check mine.py").out
    done = anew(f"evolve --world mine.py {SMALL} --generations 4 --out straight --json").json
    assert anew("run straight/best.lisp --world mine.py --json").json["error"] == done["error"]
    anew(f"evolve --world mine.py {SMALL} --generations 2 --out r")
    Path("e.toml").write_text("seeds = 2\n[settings]\npopulation = 9\ngenerations = 1")
    for line in (
        "evolve --resume r --generations 4",
        "check r/best.lisp",
        "fmt r/best.lisp",
        "simplify r/best.lisp",
        "run r/best.lisp --animation a.svg",
        "experiment e.toml --threads 1",
    ):
        assert anew(f"{line} --world mine.py").status == 0, line
    assert contents("r") == contents("straight")
    assert anew("report r --world r/world/mine.py").status == 0
    assert "step 3" in anew("repl r --world mine.py", "east\n:debug\n:next 3\n:evolve 1").out


def test_no_file_makes_gplang_run_python(anew):
    write()
    anew(f"evolve --world w.py {SMALL} --generations 1 --out r")
    for file in ("w.py", "forager.py", "r/world/w.py"):
        Path(file).write_text(f"{FORAGER}\nopen('ran', 'w').close()")
    Path("path.lisp").write_text('(world "w.py") east')
    Path("module.lisp").write_text("(world gym:w:Env-v0) 1")
    Path("s.toml").write_text('world = "w.py"')
    lines = "run p.lisp", "run path.lisp", "run module.lisp", "evolve s.toml", "report r", "repl r"
    for line in (*lines, "evolve --resume r", "evolve r/settings.toml", "evolve --set world=w.py"):
        done = anew(line)
        assert (done.status, "--world" in done.err, Path("ran").exists()) == (2, True, False), line


def test_a_changed_world_is_refused_for_an_old_run(anew):
    write()
    anew(f"evolve --world w.py {SMALL} --generations 1 --out r")
    write("limit=60", "limit=61")
    for line in ("report r", "evolve --resume r"):
        assert "forager world has changed" in anew(f"{line} --world w.py").err


def test_an_edit_to_a_module_that_it_imports_takes_effect_at_once(anew):
    write("agent.food.sum())", "agent.food.sum() + helper.extra())")
    Path("w.py").write_text("import helper\n" + Path("w.py").read_text())
    errors = []
    for number in (1, 2):
        Path("helper.py").write_text(f"def extra():\n    return {number}000\n")
        os.utime("helper.py", (0, 0))
        errors.append(anew("run p.lisp --world w.py --json").json["error"])
    assert errors[1] - errors[0] == pytest.approx(1000)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (EAST, "    agent.z = 1\n", "w.py:22:5: the agent has no field z"),
        (EAST, "    agent.x = [1, 2][agent.y]\n", "w.py:22:5: compiled code cannot make a list"),
        (EAST, "    agent.x = nowhere(1)\n", "w.py:22:5: nowhere is not defined"),
        (EAST, "    agent.x = agent.x / 2\n", "w.py:22:5: x is given a float"),
        (EAST, "    agent.x += 1\n", "w.py:23:5: IndexError: index 10 is out of bounds"),
        (EAST, "    agent.x = = 1\n", "w.py:22:5: SyntaxError"),
        ("limit=60, ", "", "w.py:17:5: TypeError"),
        ("@dataclass(kw_only=True)\n", "\n", "w.py:13:1: TypeError: the agent must be"),
        ("@world.command()\ndef east", "@world.command\ndef east", "needs its brackets"),
        ("    return Forager(", "    Forager(", "must return the agent"),
        ('World("forager"', 'World("ant"', "the name of a built-in world"),
    ],
)
def test_a_mistake_in_a_world_points_at_its_line(anew, old, new, message):
    write(old, new)
    done = anew("run p.lisp --world w.py")
    assert (done.status, message in done.err) == (2, True), done.err
    assert len(done.err.splitlines()) <= 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("default_rng(seed)", "default_rng()", "one seed gives two values of food"),
        (EAST, "    agent.x = np.random.randint(10)\n", "w.py:22:5: np.random.randint is chance"),
        (EAST, "    agent.x = np.random.default_rng().integers(10)\n", "a second run ends with"),
        (EAST, "    east.n = agent.x = (getattr(east, 'n', 0) + 1) % 7\n", "State must live in"),
        ("agent.food.sum())", "-agent.food.sum())", "it must be 0 or more"),
        (
            "    return agent.food[(",
            "    agent.x = 3\n    return agent.food[(",
            "declare pure=False",
        ),
    ],
)
def test_the_check_catches_leaks_and_unseeded_chance(anew, old, new, message):
    write(old, new, compiled=False)
    for line in ("worlds check w.py", "evolve --world w.py"):
        assert message in anew(line).err
    assert not Path("runs").exists()


@pytest.mark.parametrize("name", [*worlds.NAMES, "turtle.py", "lawnmower.py", "gym:CartPole-v1"])
def test_every_world_that_ships_passes_the_check(anew, name):
    assert "passes" in anew(f"worlds check {name}").out


def test_a_world_that_needs_any_python_runs_uncompiled_and_says_so(anew):
    write(EAST, "    agent.x = int(f'{agent.x + 1}'[-1])\n", compiled=False, name="a.py")
    Path("a.py").write_text(Path("a.py").read_text().replace('"forager"', '"slow"'))
    write()
    slow = anew("run p.lisp --world a.py --json")
    assert "runs uncompiled" in slow.err
    assert slow.json["error"] == anew("run p.lisp --world w.py --json").json["error"]


def test_an_installed_world_is_found_by_its_entry_point(anew, monkeypatch):
    write(compiled=False)
    Path("site/fields-1.dist-info").mkdir(parents=True)
    shutil.move("w.py", "site/fields.py")
    Path("site/fields-1.dist-info/METADATA").write_text("Name: fields\nVersion: 1\n")
    Path("site/fields-1.dist-info/entry_points.txt").write_text(
        "[gplang.worlds]\nforager = fields:world"
    )
    monkeypatch.syspath_prepend(Path("site").resolve())
    assert "forager" in anew("worlds").out
    assert anew("run p.lisp").status == 0
    del sys.modules["fields"]


def test_the_examples_do_their_jobs(anew):
    out = anew("repl nested-blocks.lisp --world turtle.py", ":debug\n:next 5").out
    assert "y 6" in out
    assert "color 105" in out
    assert anew("evolve --world turtle.py --seed 1 --generations 15 --json").json["solved"]
    assert anew("evolve --world lawnmower.py --set functions=2 --seed 1 --json").json["solved"]
    ant = anew("run ant-koza.lisp --world my_ant.py --on trails/santa-fe.txt --json").json
    assert ant["cases"][0]["steps"] == 545
