"""Other processes in a test, which never outlive it or keep it waiting for good."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil


@contextmanager
def launched(line):
    """A gplang command, in a group of its own as at a terminal."""
    with subprocess.Popen(
        [sys.executable, "-m", "gplang", *line.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def workers_of(pid):
    children = psutil.Process(pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
