"""Ctrl-C at the right moment."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_interrupt(action: Callable[[], None]) -> Iterator[None]:
    """Have Ctrl-C do this, and raise nothing."""
    before = signal.signal(signal.SIGINT, lambda *_: action())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def patience() -> Iterator[None]:
    """Hold back Ctrl-C until what must be done whole has been."""
    heard: list[bool] = []
    with on_interrupt(lambda: heard.append(True)):
        yield
    if heard:
        signal.raise_signal(signal.SIGINT)
