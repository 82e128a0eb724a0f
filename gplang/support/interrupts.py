"""Context managers that handle or defer Ctrl-C and SIGTERM."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_interrupt(action: Callable[[], None], number: int = signal.SIGINT) -> Iterator[None]:
    """Have Ctrl-C, or another signal, do this and nothing else."""
    before = signal.signal(number, lambda *_: action())
    try:
        yield
    finally:
        signal.signal(number, before)


@contextmanager
def terminable() -> Iterator[None]:
    """Have SIGTERM interrupt the work as Ctrl-C does, and then end the process with 143."""
    heard: list[bool] = []

    def interrupt() -> None:
        heard.append(True)
        raise KeyboardInterrupt

    try:
        with on_interrupt(interrupt, signal.SIGTERM):
            yield
    except KeyboardInterrupt:
        if not heard:
            raise
    if heard:
        raise SystemExit(128 + signal.SIGTERM)


@contextmanager
def deferred_interrupts() -> Iterator[Callable[[], None]]:
    """Defer Ctrl-C and SIGTERM until the end of a section that must not be cut short.

    Long work calls what this gives wherever it may stop, to let them through there.
    """
    heard: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM) if _hears_signals() else ()
    usual = {
        number: handler for number in numbers if (handler := signal.getsignal(number)) is not None
    }

    def hold() -> None:
        for number in usual:
            signal.signal(number, lambda number, _: heard.append(number))

    def release() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)
        if heard:
            gravest = max(heard)
            heard.clear()
            signal.raise_signal(gravest)

    def heed() -> None:
        if heard and _hears_signals():
            try:
                release()
            finally:
                hold()

    try:
        hold()
        yield heed
    finally:
        release()


def _hears_signals() -> bool:
    return threading.current_thread() is threading.main_thread()
