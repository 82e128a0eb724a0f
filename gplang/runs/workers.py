"""Where tasks run: in this process, in others on this machine, or on a Dask cluster.

A task is a function of plain data. It has no effect but its result, so it can run again.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection, wait
from typing import Any, Self, TypeVar

from gplang.language.errors import GplangError

R = TypeVar("R")

log = logging.getLogger(__name__)

ATTEMPTS = 3
KEEPS_DYING = "a task lost its worker again and again; is there enough memory?"


class Workers:
    """This process alone."""

    threads = 1
    """For each task to use."""

    def __init__(self, threads: int = 1) -> None:
        self.threads = threads

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Drop any tasks that are under way."""

    def share(self, value: Any) -> Any:
        """A stand-in for an argument of many tasks, so that a worker is sent it once."""
        return value

    def each(
        self, task: Callable[..., R], jobs: Sequence[Sequence[Any]]
    ) -> Iterator[tuple[int, R]]:
        """The task's result for each job's arguments, with the job's index, as they come."""
        return ((index, task(*job)) for index, job in enumerate(jobs))


class Processes(Workers):
    """They speak through pipes, and listen on no port."""

    def __init__(self, count: int, threads: int) -> None:
        super().__init__(threads)
        self._count = count
        self._start()

    def close(self) -> None:
        self._leash.close()
        self._pool.shutdown(cancel_futures=True)

    def each(
        self, task: Callable[..., R], jobs: Sequence[Sequence[Any]]
    ) -> Iterator[tuple[int, R]]:
        todo, losses = dict(enumerate(jobs)), 0
        while todo:
            try:
                futures = {self._pool.submit(task, *job): index for index, job in todo.items()}
                for future in as_completed(futures):
                    result, index, losses = future.result(), futures.pop(future), 0
                    del todo[index]
                    yield index, result
            except BrokenProcessPool:
                losses += 1
                if losses == ATTEMPTS:
                    raise GplangError(KEEPS_DYING) from None
                log.info("A worker was lost, so its task runs again.")
                self.close()
                self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        collar, self._leash = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(self._count, context, _serve, (collar,))


def workers_for(tasks: int, threads: int, cluster: str | None = None) -> Workers:
    """For so many tasks at a time, on so many of this machine's threads or else on a cluster."""
    if cluster is not None:
        from gplang.runs.cluster import Cluster

        return Cluster(cluster)
    count = min(tasks, threads)
    return Processes(count, threads // count) if count > 1 else Workers(threads)


def _serve(collar: Connection) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when that lets go of it or is killed."""

    def follow() -> None:
        wait([collar])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
