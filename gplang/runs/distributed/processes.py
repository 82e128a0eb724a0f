"""A pool of worker processes on this machine."""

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
from typing import Any, cast

from gplang.runs.distributed.workers import ATTEMPTS, KEEPS_DYING, R, Workers, log
from gplang.support.errors import GplangError
from gplang.support.interrupts import deferred_interrupts


class Processes(Workers):
    """A process pool that runs a task again if its worker dies. It listens on no port.

    Each worker has a pipe of its own, which ends when the worker does. If a worker dies in
    mid-answer, the standard library's pools and loky 3.7 wait for good for the rest of the message,
    and Pebble 5.2 stalls for over a minute. A pool for each worker cures neither library.
    """

    def __init__(self, count: int, threads: int) -> None:
        super().__init__(threads)
        self._count = count
        self._workers: dict[Connection, BaseProcess] = {}

    def close(self) -> None:
        for pipe in list(self._workers):
            self._kill_worker(pipe)

    def each(
        self, task: Callable[..., R], jobs: Sequence[Sequence[Any]]
    ) -> Iterator[tuple[int, R]]:
        todo, losses = deque(range(len(jobs))), Counter[int]()
        busy: dict[Connection, int] = {}
        try:
            while todo or busy:
                while len(self._workers) < min(self._count, len(todo) + len(busy)):
                    self._start_worker()
                for pipe in [pipe for pipe in self._workers if pipe not in busy][: len(todo)]:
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
                    self._kill_worker(pipe)
                    todo.appendleft(index)
                    continue
                if error:
                    raise error
                yield index, result
        except BaseException:
            self.close()  # or answers that are on their way would be taken for later ones
            raise

    def _start_worker(self) -> None:
        context = multiprocessing.get_context("spawn")
        with deferred_interrupts(), _sigint_blocked():
            pipe, far_end = context.Pipe()
            process = context.Process(target=_serve, args=(far_end,), daemon=True)
            with far_end:
                process.start()
            self._workers[pipe] = process

    def _kill_worker(self, pipe: Connection) -> None:
        with pipe:
            process = self._workers.pop(pipe)
            process.kill()
            process.join()


@contextmanager
def _sigint_blocked() -> Iterator[None]:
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
