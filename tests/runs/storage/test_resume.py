import csv
import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gplang.runs.storage import checkpoint
from gplang.runs.storage.folder import RunFolder
from gplang.worlds import NAMES, load_world
from gplang.worlds.mazes.formats.text import write_micromouse
from gplang.worlds.mazes.generators import generate
from tests.helpers import SMALL_WORLDS, contents, in_a_new_process, run_for
from tests.processes import launched, wait_for, workers_of

METHODS = ("gp", "map-elites", "novelty", "random")
ANT = "evolve --world ant --keep-going --seed 1 --population 30"
CHANGE = "--set schedule=[{generation=7,options={cases=2}},{generation=14,options={seed=3}}]"


def write_mazes(folder, seeds):
    Path(folder).mkdir()
    for seed in seeds:
        Path(folder, f"{seed}.txt").write_text(write_micromouse(generate("looped", 6, 6, seed)))


def test_ten_generations_and_ten_resumed_in_a_new_process_are_twenty(gplang):
    assert set(SMALL_WORLDS) == set(NAMES)
    lines = [f"{SMALL_WORLDS[w]} --set method={method}" for w in NAMES for method in METHODS]
    lines += [f"{SMALL_WORLDS['maze']} --set method={method} {CHANGE}" for method in METHODS]
    lines += [
        f"{SMALL_WORLDS['maze']} --islands 3 --set migrate_every=4 {CHANGE}",
        "--preset koza --islands 2",
        "--preset sondahl --set size=7 --set max_size=500",
    ]
    common = "evolve --seed 3 --population 24 --keep-going --threads 1 --set restart_after=6"
    for number, line in enumerate(lines):
        for name, generations in (("straight", 20), ("cut", 10)):
            done = gplang(f"{common} {line} --generations {generations} --out {name}/{number}")
            assert done.status == 0, (line, done.err)
    Path("cut").rename("moved")
    in_a_new_process([f"evolve --resume moved/{n} --generations 20" for n in range(len(lines))])
    for number, line in enumerate(lines):
        assert contents(f"moved/{number}") == contents(f"straight/{number}"), line


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_after_a_kill_at_any_moment_a_resume_gives_the_same_result():
    line = f"{ANT} --generations 12 --threads 1 --set checkpoint_seconds=0 --set simplify=false"
    root = Path(__file__).parents[3]
    command = [sys.executable, "-m", "tests.killer", "50", *line.split()]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": str(root)})
    straight = contents("straight")
    assert [contents(f"killed-{number}") for number in range(50)] == [straight] * 50
    assert len(set(Path("reached.txt").read_text().split())) > 5


@pytest.mark.parametrize(
    ("number", "status", "more"),
    [(signal.SIGINT, 130, ""), (signal.SIGTERM, 143, ""), (signal.SIGINT, 130, "--islands 2")],
)
def test_a_signal_saves_the_run_and_says_how_to_go_on(gplang, number, status, more):
    line = f"{ANT} {more} --threads 2 --generations 50000 --out r --json"
    with launched(line) as process:
        wait_for(lambda: Path("r/generations/00012.lisp").exists() or process.poll() is not None)
        busy = gplang("evolve --resume r")
        os.killpg(process.pid, number)
        out, err = process.communicate(timeout=120)
    assert (busy.status, "r is being written by another gplang" in busy.err) == (2, True)
    assert (process.returncode, json.loads(out)["stopped"]) == (status, "interrupted")
    assert err.endswith("To go on: gplang evolve --resume r\n")
    assert "Traceback" not in err
    assert "generations = 50000" in Path("r/settings.toml").read_text()
    last = json.loads(out)["generations"] + 3
    gplang(f"evolve --resume r --generations {last} --threads 1")
    gplang(f"{ANT} {more} --generations {last} --threads 1 --out straight")
    assert contents("r") == contents("straight")


def test_workers_leave_ctrl_c_to_their_parent_even_while_they_start():
    hit = set()

    def interrupt_until_under_way():
        for worker in workers_of(process.pid):
            worker.send_signal(signal.SIGINT)
            hit.add(worker.pid)
        return Path("r/generations/00012.lisp").exists() or process.poll() is not None

    with launched(f"{ANT} --islands 2 --threads 2 --generations 50000 --out r") as process:
        wait_for(interrupt_until_under_way)
        os.killpg(process.pid, signal.SIGINT)
        _, err = process.communicate(timeout=120)
    assert (len(hit), err) == (2, "To go on: gplang evolve --resume r\n")


def test_a_run_needs_none_of_the_files_that_it_began_with(gplang):
    write_mazes("train", range(4))
    write_mazes("later", range(4, 7))
    Path("a.map").write_text("type octile\nheight 1\nwidth 3\nmap\n...\n")
    Path("a.map.scen").write_text("version 1\n0 a.map 3 1 0 0 2 0 2\n")
    Path("a.secret").write_text("not a case")
    Path("seed.lisp").write_text("(var n 0.5) (define (f a) (set n a)) (f 2) forward")
    Path("s.toml").write_text('[[schedule]]\ngeneration = 4\non = "later"')
    line = "evolve s.toml --on train --test a.map --from seed.lisp --seed 1 --population 20"
    straight = gplang(f"{line} --generations 6 --out straight --json").json
    gplang(f"{line} --generations 2 --out r")
    for name in ("train", "later", "a.map", "a.map.scen", "seed.lisp", "s.toml"):
        shutil.rmtree(name) if Path(name).is_dir() else Path(name).unlink()
    resumed = gplang("evolve --resume r --generations 6 --json").json
    assert contents("r") == contents("straight")
    assert resumed | {"seconds": 0, "out": ""} == straight | {"seconds": 0, "out": ""}
    assert not list(Path("r").rglob("*.secret"))


def refused(gplang, line="evolve --resume r --generations 9"):
    before = {path: path.read_bytes() for path in Path("r").rglob("[!.]*") if path.is_file()}
    done = gplang(line)
    assert done.status == 2
    assert before == {p: p.read_bytes() for p in Path("r").rglob("[!.]*") if p.is_file()}
    return done.err


def edit(path, old, new):
    assert old in Path(path).read_text()
    Path(path).write_text(Path(path).read_text().replace(old, new))


def test_what_would_change_the_past_is_refused_by_name(gplang):
    write_mazes("train", range(3))
    gplang("evolve --on train --population 9 --generations 3 --set steps=50 --out r")
    assert "population = 9, and cannot go on with 10" in refused(
        gplang, "evolve --resume r --population 10"
    )
    assert "at generation 3 already" in refused(gplang, "evolve --resume r --generations 2")
    assert "its own folder" in refused(gplang, "evolve --resume r --out s")
    assert "schedule" in refused(gplang, f"evolve --resume r {CHANGE.replace('7', '3')}")
    edit("r/settings.toml", "steps = 50", "steps = 60")
    assert "options.steps = 50, and cannot go on with 60" in refused(gplang)
    edit("r/settings.toml", "steps = 60", "steps = 50")
    shutil.copy("train/0.txt", "r/cases/1/train/1.txt")
    assert "cases/1/train/1.txt is not as it was" in refused(gplang)


def test_a_change_can_be_scheduled_when_resuming(gplang):
    line = f"evolve {SMALL_WORLDS['maze']} --seed 1 --population 20"
    gplang(f"{line} --generations 5 --out r")
    assert gplang(f"evolve --resume r --generations 15 {CHANGE}").status == 0
    gplang(f"{line} --generations 15 {CHANGE} --out straight")
    assert contents("r") == contents("straight")


def test_a_changed_world_is_refused_by_name(gplang, monkeypatch):
    gplang(f"{ANT} --generations 3 --out r")
    ant = load_world("ant")
    with monkeypatch.context() as patch:
        patch.setattr(ant, "_declarations", ant._declarations[1:])
        edit("r/settings.toml", "forward = 0.25", "")
        rewrite(lambda about, _: about["settings"]["weights"].pop("forward"))
        assert "the ant world has changed since this run was saved: forward is gone" in refused(
            gplang
        )

    gplang(f"{ANT} --generations 3 --out s")
    shutil.rmtree("r")
    Path("s").rename("r")
    generate = ant.hooks["generator"]
    monkeypatch.setitem(
        ant.hooks, "generator", lambda options: generate(options.model_copy(update={"steps": 9}))
    )
    assert "the ant world has changed since this run was saved: its programs" in refused(gplang)


def rewrite(change):
    with np.load("r/checkpoint.npz") as file:
        arrays = dict(file)
    about = json.loads(arrays["about"].tobytes())
    change(about, arrays)
    np.savez(
        "r/checkpoint.npz", **arrays | {"about": np.frombuffer(json.dumps(about).encode(), "B")}
    )


def test_symbols_are_found_by_name_whatever_their_numbers(gplang):
    def reverse(about, arrays):
        about["symbols"].reverse()
        for name in [name for name in arrays if name.endswith(".symbols")]:
            arrays[name] = len(about["symbols"]) - 1 - arrays[name]

    gplang(f"{ANT} --generations 3 --out r")
    rewrite(reverse)
    gplang("evolve --resume r --generations 9")
    gplang(f"{ANT} --generations 9 --out straight")
    assert contents("r") == contents("straight")


def test_a_cut_off_or_foreign_checkpoint_is_refused_and_left_as_it_is(gplang):
    gplang(f"{ANT} --generations 3 --out r")
    gplang(f"{ANT} --generations 3 --seed 2 --out other")
    file = Path("r/checkpoint.npz")
    whole = file.read_bytes()
    for content in (b"", whole[: len(whole) // 2], whole[:-1], b"\x89PNG"):
        file.write_bytes(content)
        assert "checkpoint.npz: this is not a gplang checkpoint, or it is cut off" in refused(
            gplang
        )
    shutil.copy("other/checkpoint.npz", file)
    assert "seed = 2, and cannot go on with 1" in refused(gplang)
    file.unlink()
    assert "checkpoint.npz" in refused(gplang)


@pytest.mark.parametrize("more", ["", "--set method=map-elites --islands 2"])
def test_no_array_of_a_checkpoint_is_trusted(gplang, more):
    gplang(f"{ANT} {more} --generations 3 --threads 1 --out r")
    whole = Path("r/checkpoint.npz").read_bytes()
    damages = [(name, lambda a: a.ravel()[:-1]) for name in ("sizes", "symbols", "ran", "errors")]
    damages += [("symbols", np.flip), ("symbols", lambda a: a + 99), ("depths", np.zeros_like)]
    damages += [("depths", lambda a: a + 1), ("sizes", np.negative), ("solved", np.transpose)]
    for part, damage in damages:
        name = f"island-0.population.{part}"
        rewrite(lambda _, arrays: arrays.update({name: damage(arrays[name])}))  # noqa: B023
        assert "the checkpoint is damaged, in population." in refused(gplang), part
        Path("r/checkpoint.npz").write_bytes(whole)


def test_a_full_disk_leaves_the_last_checkpoint_whole(gplang, monkeypatch):
    savez, calls = np.savez, []

    def filling(file, **arrays):
        calls.append(file)
        if len(calls) > 4:
            file.write(b"PK")
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        savez(file, **arrays)

    line = f"{ANT} --generations 9 --set checkpoint_seconds=0"
    with monkeypatch.context() as patch:
        patch.setattr(np, "savez", filling)
        done = gplang(f"{line} --out r")
    assert done.status == 2
    assert "checkpoint.npz: No space left" in done.err
    assert "gplang evolve --resume r" in done.err
    assert checkpoint.load(Path("r/checkpoint.npz")).about.generation == 3
    gplang("evolve --resume r")
    gplang(f"{line} --out straight")
    assert contents("r") == contents("straight")


def test_an_edited_champion_is_kept(gplang):
    gplang(f"{ANT} --generations 3 --out r")
    gplang("evolve --resume r --generations 5")
    assert not list(Path("r").glob("best-*"))
    Path("r/best.lisp").write_text("(world ant) forward ; mine")
    gplang("evolve --resume r --generations 7")
    assert [path.read_text()[-4:] for path in Path("r").glob("best-*")] == ["mine"]


def test_a_folder_has_one_writer_until_it_is_closed(gplang):
    with RunFolder.start(run_for(world="ant", population=5, generations=1), Path("r")):
        assert "another gplang" in refused(gplang, "evolve --resume r")
    assert gplang("evolve --resume r --json").json["generations"] == 1


def test_the_history_shows_the_drop_and_the_recovery(gplang):
    schedule = (
        "--set schedule=[{generation=20,options={steps=60}},{generation=30,options={steps=900}}]"
    )
    report = gplang(f"{ANT} {schedule} --generations 40 --out r --json").json
    rows = list(csv.DictReader(Path("r/history.csv").read_text().splitlines()))
    errors = [float(row["champion_error"]) for row in rows]
    assert [int(row["environment"]) for row in rows] == [0] * 20 + [1] * 10 + [2] * 11
    assert errors[19] < errors[20] >= errors[29] > errors[40]
    assert gplang("run r/best.lisp --json").json["error"] == report["error"]
    assert ":steps 60" in Path("r/generations/00025.lisp").read_text()


def test_a_run_that_is_solved_still_meets_the_changes_ahead(gplang):
    line = "evolve --from ant-quick.lisp --population 5 --seed 1 --json"
    report = gplang(f"{line} --set schedule=[{{generation=4,options={{steps=500}}}}]").json
    assert (report["stopped"], report["generations"]) == ("solved", 4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            "generation=2\noptions={step=3}",
            "s.toml:2:3: unknown ant option step; did you mean steps?",
        ),
        ("generation=2\noption={steps=3}", "did you mean options?"),
        ("generation=0", "schedule.generation: it should be greater"),
        ('generation=2\non="nowhere"', "nowhere: no such file"),
    ],
)
def test_a_mistake_in_the_schedule_is_found_before_the_run(gplang, change, message):
    Path("s.toml").write_text(f'world = "ant"\n[[schedule]]\n{change}')
    assert message in gplang("evolve s.toml --out r").err
    assert not Path("r").exists()
