import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from gplang.support.files import SHIPPED
from tests.cluster import Dask
from tests.helpers import contents
from tests.processes import launched, wait_for, workers_of
from tests.runs.storage.test_resume import write_mazes

ISLANDS = "evolve --on train --from right-hand.lisp --islands 3 --population 40 --seed 2"
ISLANDS += " --set migrate_every=3 --set sample=2"


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with ExitStack() as stack:
        dask = Dask(tmp_path_factory.mktemp("dask"), stack)
        dask.add_worker()
        dask.add_worker()
        yield dask


@contextmanager
def started(line):
    """Once it has got some way."""
    with launched(f"{line} --out r --json") as process:
        wait_for(lambda: Path("r/generations/00008.lisp").exists() or process.poll() is not None)
        yield process


def test_islands_on_a_cluster_give_the_local_result(gplang, dask):
    write_mazes("train", range(4))
    assert gplang(f"{ISLANDS} --generations 7 --cluster {dask.address} --out r").status == 0
    gplang(f"{ISLANDS} --generations 7 --threads 1 --out here")
    assert contents("r") == contents("here")


def test_workers_that_lack_a_users_world_are_sent_it(gplang, dask):
    text = (SHIPPED / "examples" / "forager.py").read_text().replace("limit=60", "limit=STEPS")
    Path("w.py").write_text(f"from parts.rules import STEPS\n{text}")
    Path("parts").mkdir()
    Path("parts/rules.py").write_text("STEPS = 30")
    line = "evolve --world w.py --islands 2 --population 20 --generations 3 --seed 1 --set unseen=0"
    assert gplang(f"{line} --cluster {dask.address} --out r").status == 0
    gplang(f"{line} --threads 1 --out here")
    assert contents("r") == contents("here")


def test_an_experiment_on_a_cluster_gives_the_local_result(gplang, dask):
    write_mazes("train", range(2))
    Path("e.toml").write_text(
        'seeds = 3\n[settings]\non = "train"\npopulation = 9\ngenerations = 2'
    )
    there = gplang(f"experiment e.toml --cluster {dask.address} --out there --json").json
    here = gplang("experiment e.toml --threads 1 --out here --json").json
    assert there["summary"] == here["summary"]
    assert Path("there/history.csv").read_text() == Path("here/history.csv").read_text()


@pytest.mark.parametrize("where", ["cluster", "this machine"])
def test_a_worker_killed_midway_changes_nothing(gplang, dask, where):
    write_mazes("train", range(4))
    line = f"{ISLANDS} --generations 90"
    place = f"--cluster {dask.address}" if where == "cluster" else "--threads 2"
    with started(f"{line} {place}") as process:
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children()]
        assert not [c for p in family for c in p.net_connections() if c.status == "LISTEN"]
        (workers_of(process.pid) or dask.workers)[0].kill()
        assert not Path("r/generations/00090.lisp").exists()
        assert process.wait(120) == 0, process.stderr.read()
    gplang(f"{line} --threads 1 --out here")
    assert contents("r") == contents("here")


def test_local_workers_end_with_a_run_that_is_killed():
    def is_gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    write_mazes("train", range(4))
    with started(f"{ISLANDS} --generations 100000 --threads 2") as process:
        children = psutil.Process(process.pid).children()
        process.kill()
        assert len(children) >= 2
        wait_for(lambda: all(map(is_gone, children)))


def test_a_lost_scheduler_leaves_a_run_that_can_be_resumed(gplang, dask):
    write_mazes("train", range(4))
    with started(f"{ISLANDS} --generations 100000 --cluster {dask.address}") as process:
        dask.scheduler.kill()
        _, err = process.communicate(timeout=120)
    assert (process.returncode, "Traceback" in err) == (2, False), err
    assert "the scheduler was lost" in err
    last = len(os.listdir("r/generations")) + 2  # noqa: PTH208
    gplang(f"evolve --resume r --generations {last} --threads 1")
    gplang(f"{ISLANDS} --generations {last} --threads 1 --out here")
    assert contents("r") == contents("here")


def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        line = f"evolve --world ant --islands 2 --cluster {address} --out r"
        command = [sys.executable, "-m", "gplang", *line.split()]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"--cluster {address}: no scheduler answers there" in done.stderr
    assert not Path("r").exists()


def test_without_dask_it_says_how_to_install_it(gplang, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[cluster]"' in gplang("evolve --world ant --islands 2 --cluster x").err


def test_a_cluster_needs_an_address_and_islands(gplang):
    assert "--islands" in gplang("evolve --world ant --cluster x").err
    line = ["evolve", "--world", "ant", "--islands", "2", "--cluster", ""]
    assert "needs the scheduler's address" in gplang(line).err
