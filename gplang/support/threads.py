"""A thread pool for compiled code, with atomic counters and arrays that avoid false sharing."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_PADDING_BYTES = 128


def available_threads() -> int:
    """The cores that this process may use, given its affinity and any container's CPU quota."""
    import loky  # only here, as it adds to the start of every command

    return int(loky.cpu_count())


def private(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """A zeroed array that starts a cache line, and shares none with another thread's."""
    size = count * np.dtype(dtype).itemsize
    room = np.zeros(size + 2 * _PADDING_BYTES, np.uint8)
    start = -room.ctypes.data % _PADDING_BYTES
    return room[start : start + size].view(dtype)


def counter() -> NDArray[np.int64]:
    """A zero in a cache line of its own, for threads to claim from."""
    return np.zeros(2 * _PADDING_BYTES // 8, np.int64)[_PADDING_BYTES // 8 :][:1]


def claim(total: NDArray[np.int64], count: int) -> int:
    """Add to a counter and give its old value. Compiled, this is atomic; see jit/numba/."""
    total[0] += count
    return int(total[0]) - count


class ThreadPool:
    """A pool of threads, the caller's among them, that all run one function until it is done."""

    def __init__(self, threads: int | None = None) -> None:
        """By default, one for each core that is available."""
        self.threads = threads or available_threads()
        self._pool = ThreadPoolExecutor(max(1, self.threads - 1), "gplang")

    def run(
        self,
        time_slice: Callable[[int], bool],
        threads: int | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        """Call `time_slice(thread)` on every thread until it answers that nothing is left.

        Compiled code ignores Ctrl-C, so a slice must be short. The calling thread first does
        `meanwhile`, which costs nothing if the others can take up its share.
        """
        halted = False

        def work(thread: int) -> None:
            nonlocal halted
            try:
                while not halted and not time_slice(thread):
                    pass
            except BaseException:
                halted = True
                raise

        helpers = []
        try:
            for thread in range(1, min(threads or self.threads, self.threads)):
                helpers.append(self._pool.submit(work, thread))
            if meanwhile:
                meanwhile()
            work(0)
            for helper in helpers:
                helper.result()
        except BaseException:
            halted = True
            wait(helpers)
            raise
