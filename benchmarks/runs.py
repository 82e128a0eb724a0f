"""python -m benchmarks.runs [checkpoints] [workers] [longevity] [messages]"""

import pickle
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import mean

from benchmarks.common import command, new_run, print_table
from gplang.evolution.epochs import Epoch, run_epoch
from gplang.runs.storage.folder import RunFolder
from gplang.ui.evolving import run_until_stopped
from tests.cluster import Dask

_BYTES_A_SECOND = 1e9 / 8


def checkpoints() -> None:
    def row(name: str, **settings: object) -> tuple[str, ...]:
        new_run(**settings).warm_up()
        with tempfile.TemporaryDirectory() as path:
            started = time.perf_counter()
            with RunFolder.start(new_run(2, seed=1, **settings), Path(path)) as folder:
                run_until_stopped(folder, quiet=True)
            seconds, size = time.perf_counter() - started, Path(path, "checkpoint.npz").stat()
        share = folder.seconds_saving / seconds
        return name, f"{seconds:.1f}", f"{size.st_size / 1e6:.2f}", f"{share:.2%}"

    rows = (
        row("the default maze run"),
        row("`koza`, 1,000 generations", preset="koza", generations=1000),
        row("`koza`, population 100,000", preset="koza", population=100_000),
        row("`route`, 101×101", world="route", size=101),
    )
    print_table(("run", "seconds", "checkpoint MB", "time spent saving"), rows)


def workers() -> None:
    """Whole commands, starting and simplifying included."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        design = Path(folder, "e.toml")
        design.write_text("seeds = 8\n[settings]\ngenerations = 30\n")
        lines = {
            "4 islands": "evolve --islands 4 --generations 79 --seed 1 --set simplify=false",
            "an experiment of 8 runs": f"experiment {design}",
        }
        command("evolve --islands 2 --generations 10 --population 9")
        times = {
            (name, "this machine"): [command(f"{line} --threads {n}")[0] for n in (1, 2)]
            for name, line in lines.items()
        }
        dask = Dask(Path(folder), stack)
        for _ in range(2):
            dask.add_worker()
            command(f"evolve --islands 8 --generations 10 --population 9 --cluster {dask.address}")
            for name, line in lines.items():
                seconds = command(f"{line} --cluster {dask.address}")[0]
                times.setdefault((name, "Dask"), []).append(seconds)
    rows = (
        (*key, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}") for key, (one, two) in times.items()
    )
    print_table(("", "on", "one worker, s", "two, s", "ratio"), rows)


def longevity() -> None:
    def row(flags: str) -> tuple[str, ...]:
        line = f"evolve {flags} --seed 1 --keep-going --set simplify=false --generations"
        _, early, late = (command(f"{line} {generations}")[1] for generations in (1, 500, 5000))
        return f"`{flags}`", f"{early:.0f}", f"{late:.0f}", f"{late / early - 1:+.1%}"

    runs = "--world ant", "--world route", "--population 100 --set cases=20 --set sample=5"
    print_table(("run", "peak MB at 500", "at 5,000", "growth"), map(row, runs))


def messages() -> None:
    """An epoch of ten generations, from the 50th on. The client sends, receives and merges each."""

    def row(name: str, **settings: object) -> tuple[str, ...]:
        run = new_run(seed=1, islands=2, generations=49, stop_when_solved=False, **settings)
        list(run.search)
        run.search.amend(generations=59)
        work, wire, traffic = [], [], []

        def dispatch(epochs: list[Epoch]) -> list:
            outcomes = []
            for epoch in epochs:
                started = time.perf_counter()
                outcomes.append(run_epoch(run.search.new_island(epoch.island), epoch))
                work.append(time.perf_counter() - started)
                sent, received = pickle.dumps(epoch), pickle.dumps(outcomes[-1])
                pickle.loads(received)
                wire.append(time.perf_counter() - started - work[-1])
                traffic.append(len(sent) + len(received))
            return outcomes

        run.search.dispatch, started = dispatch, time.perf_counter()
        run.search.tell()
        merging = time.perf_counter() - started - sum(work) - sum(wire)
        client = mean(wire) + merging / 2 + overhead
        serial = client + mean(traffic) / _BYTES_A_SECOND
        figures = f"{mean(traffic) / 1e3:,.0f}", f"{mean(work) * 1e3:,.0f}", f"{serial * 1e3:.1f}"
        return name, *figures, f"{mean(work) / serial:,.0f}"

    overhead = _seconds_a_task()
    rows = (row("maze"), row("`koza`", preset="koza"), row("ant", world="ant"))
    columns = "kB an epoch", "ms on the worker", "ms in turn", "islands at half efficiency"
    print(f"Dask takes {overhead * 1e3:.1f} ms a task.\n")
    print_table(("", *columns), rows)


def _seconds_a_task() -> float:
    from gplang.runs.distributed.cluster import Cluster

    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        dask = Dask(Path(folder), stack)
        dask.add_worker()
        with Cluster(dask.address) as cluster:
            list(cluster.each(abs, [(1,)]))
            started = time.perf_counter()
            count = len(list(cluster.each(abs, [(n,) for n in range(200)])))
            return (time.perf_counter() - started) / count


if __name__ == "__main__":
    parts = {part.__name__: part for part in (checkpoints, workers, longevity, messages)}
    for name in sys.argv[1:] or parts:
        parts[name]()
