"""Setting up and running a run on a worker, which has none of the user's files."""

import hashlib
import json
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gplang.contract.faults import blaming
from gplang.evolution.epochs import Epoch, EpochResult, run_epoch
from gplang.jit.kernel import discount, working_time
from gplang.machine.evaluator import Evaluator
from gplang.runs.config.layers import Layer
from gplang.runs.config.settings import read_settings, set_up
from gplang.runs.distributed.processes import Processes
from gplang.runs.distributed.workers import Workers
from gplang.runs.own_worlds import admit_sent, as_typed
from gplang.runs.run import Run
from gplang.runs.storage import bundle
from gplang.support.errors import GplangError
from gplang.support.threads import ThreadPool

_MOST_ON_WINDOWS = 61
"""It waits on at most 63 handles at once. The standard library's pools have the same limit."""


class RunPackage(NamedTuple):
    """What a worker needs to set up a run."""

    release: str
    world: str
    files: bundle.Bundle
    threads: int


def workers_for(tasks: int, threads: int, cluster: str | None = None) -> Workers:
    """For so many tasks at a time, on so many of this machine's threads or else on a cluster."""
    if cluster is not None:
        from gplang.runs.distributed.cluster import Cluster

        return Cluster(cluster)
    count = min(tasks, threads, _MOST_ON_WINDOWS if sys.platform == "win32" else threads)
    return Processes(count, threads // count) if count > 1 else Workers(threads)


def package_of(run: Run, files: bundle.Bundle, workers: Workers) -> RunPackage:
    return RunPackage(code_digest(), as_typed(run.bound.world), files, workers.threads)


def open_package(package: RunPackage, *layers: Layer) -> Run:
    if package.release != code_digest():
        raise GplangError("a worker has another version of gplang; install the same one on all")
    # Windows cannot remove a file while a virus scanner or indexer has it open.
    with _opening, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        bundle.unpack(package.files, Path(folder))
        admit_sent(package.world, package.files, Path(folder))
        return Run(set_up(read_settings(Path(folder, bundle.SETTINGS)), *layers), package.threads)


@contextmanager
def spread(run: Run, workers: Workers | None = None) -> Iterator[None]:
    """For this while, a run's islands go to the workers; by default to this machine's cores."""
    search = run.search
    if run.settings.islands == 1:
        yield
        return
    with workers or workers_for(run.settings.islands, run.evaluator.pool.threads) as pool:
        if isinstance(pool, Processes):
            run.warm_up()
        package = pool.share(package_of(run, bundle.bundle_of(run), pool))

        def dispatch(epochs: list[Epoch]) -> list[EpochResult]:
            results = dict(pool.each(_run_epoch, [(package, epoch) for epoch in epochs]))
            outcomes, loading = zip(*(results[i] for i in range(len(epochs))), strict=True)
            discount(max(loading))
            return list(outcomes)

        search.dispatch = None if type(pool) is Workers else dispatch
        try:
            yield
        finally:
            search.dispatch = None


_opened: list[tuple[RunPackage, Run]] = []
"""A worker keeps its latest run's cases, as making them may take longer than an epoch."""
_opening = threading.RLock()


@blaming()
def _run_epoch(package: RunPackage, epoch: Epoch) -> tuple[EpochResult, float]:
    """On a worker. Also tells the seconds that went on setting up and compiling."""
    started = time.perf_counter()
    with _opening:
        if not _opened or _opened[0][0] != package:
            _opened[:] = [(package, open_package(package))]
        run = _opened[0][1]
    set_out = working_time()
    evaluator = Evaluator(
        run.bound, ThreadPool(package.threads), skip_cycles=run.settings.short_cuts
    )
    outcome = run_epoch(run.search.new_island(epoch.island, evaluator), epoch)
    worked = working_time() - set_out
    return outcome, max(0, time.perf_counter() - started - worked)


@cache
def code_digest(package: Path = Path(__file__).parents[2]) -> str:
    """Any difference in the code could change a result, whatever the version's number says.

    It is the same for a wheel, which alone has `shipped/` inside, and for a checkout with any line
    ends and hidden files.
    """
    files = sorted(
        file.relative_to(package).parts
        for pattern in ("*.py", "*.toml")
        for file in package.rglob(pattern)
    )
    texts = [
        (parts, package.joinpath(*parts).read_text("utf-8"))
        for parts in files
        if parts[0] != "shipped" and not any(part.startswith(".") for part in parts)
    ]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()
