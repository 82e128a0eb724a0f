"""Where tasks run: in this process, in others on this machine, or on a Dask cluster.

A task is a function of plain data. It has no effect but its result, so it can run again.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self, TypeVar

R = TypeVar("R")

log = logging.getLogger(__name__)

ATTEMPTS = 3
KEEPS_DYING = "a task lost its worker again and again; is there enough memory?"


class Workers:
    """The interface of a pool of workers. By itself, it runs tasks in this process."""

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
