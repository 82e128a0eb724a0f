"""Where tasks run: in this process, in others on this machine, or on a Dask cluster.

A task is a function of plain data. It has no effect but its result, so it can run again.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Self, TypeVar, cast

from gplang.language.errors import GplangError
from gplang.machine.interrupts import patience

R = TypeVar("R")

log = logging.getLogger(__name__)

ATTEMPTS = 3
KEEPS_DYING = "a task lost its worker again and again; is there enough memory?"
_MOST_ON_WINDOWS = 61
"""It waits on at most 63 handles at once. The standard library's pools have the same limit."""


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
    """They listen on no port. Each has a pipe of its own, which ends when it dies.

    The standard library's pools share one pipe, and wait for good if a worker dies in mid-answer.
    """

    def __init__(self, count: int, threads: int) -> None:
        super().__init__(threads)
        self._count = count
        self._hired: dict[Connection, BaseProcess] = {}

    def close(self) -> None:
        for pipe in list(self._hired):
            self._dismiss(pipe)

    def each(
        self, task: Callable[..., R], jobs: Sequence[Sequence[Any]]
    ) -> Iterator[tuple[int, R]]:
        todo, losses = deque(range(len(jobs))), Counter[int]()
        busy: dict[Connection, int] = {}
        try:
            while todo or busy:
                while len(self._hired) < min(self._count, len(todo) + len(busy)):
                    self._hire()
                for pipe in [pipe for pipe in self._hired if pipe not in busy][: len(todo)]:
                    busy[pipe] = todo.popleft()
                    with suppress(OSError):  # a loss shows when the answer is read
                        pipe.send((task, jobs[busy[pipe]]))
                pipe = cast(Connection, wait(busy)[0])
                index = busy.pop(pipe)
                try:
                    result, error = pipe.recv()
                except (EOFError, OSError):
                    losses[index] += 1
                    if losses[index] == ATTEMPTS:
                        raise GplangError(KEEPS_DYING) from None
                    log.info("A worker was lost, so its task runs again.")
                    self._dismiss(pipe)
                    todo.appendleft(index)
                    continue
                if error:
                    raise error
                yield index, result
        except BaseException:
            self.close()  # or answers that are on their way would be taken for later ones
            raise

    def _hire(self) -> None:
        context = multiprocessing.get_context("spawn")
        with patience(), _born_deaf():
            pipe, far_end = context.Pipe()
            process = context.Process(target=_serve, args=(far_end,), daemon=True)
            with far_end:
                process.start()
            self._hired[pipe] = process

    def _dismiss(self, pipe: Connection) -> None:
        with pipe:
            process = self._hired.pop(pipe)
            process.kill()
            process.join()


def workers_for(tasks: int, threads: int, cluster: str | None = None) -> Workers:
    """For so many tasks at a time, on so many of this machine's threads or else on a cluster."""
    if cluster is not None:
        from gplang.runs.cluster import Cluster

        return Cluster(cluster)
    count = min(tasks, threads, _MOST_ON_WINDOWS if sys.platform == "win32" else threads)
    return Processes(count, threads // count) if count > 1 else Workers(threads)


@contextmanager
def _born_deaf() -> Iterator[None]:
    """A process that is started meanwhile never hears Ctrl-C, even before `_serve` can say so."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection) -> None:
    """Answer tasks. A worker leaves Ctrl-C to its parent, and ends at once if that is killed."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_attempt(*pipe.recv()))


def _attempt(task: Callable[..., R], job: Sequence[Any]) -> tuple[R | None, BaseException | None]:
    try:
        return task(*job), None
    except BaseException as error:
        error.add_note(f"On the worker:\n{traceback.format_exc()}")
        return None, error
