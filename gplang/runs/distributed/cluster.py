"""A dask.distributed cluster as workers. gplang only connects to it, and listens on nothing."""

import logging
import queue
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from gplang.runs.distributed.workers import KEEPS_DYING, R, Workers, log
from gplang.support.errors import GplangError

_SECONDS_TO_CONNECT = 4


class Cluster(Workers):
    """A pool of workers behind a Dask scheduler."""

    def __init__(self, address: str) -> None:
        super().__init__()
        try:
            import distributed
        except ImportError:
            raise GplangError(
                '--cluster needs Dask; in gplang\'s folder, run: pip install ".[cluster]"'
            ) from None
        if not address.strip():  # Dask would start a cluster of its own, open to the network
            raise GplangError("--cluster needs the scheduler's address, as in tcp://HOST:8786")
        for name in ("distributed", "distributed.client"):  # they log what they also raise
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address, self._dask = address, distributed
        try:
            self._client = distributed.Client(
                address, timeout=_SECONDS_TO_CONNECT, set_as_default=False
            )
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise GplangError(f"--cluster {address}: no scheduler answers there: {error}") from None
        if not self._client.nthreads():
            log.info("The cluster has no workers yet; waiting for one.")

    def close(self) -> None:
        self._client.close()

    def share(self, value: Any) -> Any:
        # The scheduler keeps a task's arguments, so unlike scattered data this outlives any worker.
        return self._submit(Sealed.opened, Sealed(value))

    def each(
        self, task: Callable[..., R], jobs: Sequence[Sequence[Any]]
    ) -> Iterator[tuple[int, R]]:
        done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        with self._explaining():
            futures = {self._submit(task, *job): index for index, job in enumerate(jobs)}
            for future in futures:
                future.add_done_callback(done.put)
            while futures:
                try:
                    future = done.get(timeout=0.2)  # on Windows, Ctrl-C cannot end the wait
                except queue.Empty:
                    continue
                yield futures.pop(future), future.result()

    def _submit(self, task: Callable[..., Any], *arguments: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(task, *arguments, pure=False)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        where = f"--cluster {self._address}"
        try:
            yield
        except self._dask.KilledWorker:
            raise GplangError(f"{where}: {KEEPS_DYING}") from None
        except (CancelledError, ConnectionError, self._dask.client.ClosedClientError):
            raise GplangError(f"{where}: the scheduler was lost") from None
        except (ImportError, RuntimeError) as error:
            cause = f"is gplang installed for its scheduler and workers? {error}"
            raise GplangError(f"{where}: a task could not start; {cause}") from None


class Sealed:
    """A value that Dask does not search for names of tasks."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def opened(self) -> Any:
        return self._value
