"""Ctrl-C and SIGTERM at the right moment."""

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
def patience() -> Iterator[None]:
    """Hold back Ctrl-C and SIGTERM until what must be done whole has been."""
    heard: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()  # no other hears them
    numbers = [signal.SIGINT, signal.SIGTERM] * is_main
    before = [signal.signal(each, lambda number, _: heard.append(number)) for each in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
    if heard:
        signal.raise_signal(max(heard))
