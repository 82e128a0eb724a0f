"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from gplang.runs.config.layers import Given
from gplang.runs.config.settings import set_up
from gplang.runs.run import Run


def new_run(threads: int = 1, **settings: Any) -> Run:
    layer = {key: Given(value, "the benchmark") for key, value in settings.items()}
    return Run(set_up(layer), threads)


def finished_run(threads: int = 1, **settings: Any) -> Run:
    run = new_run(threads, **settings)
    for _ in run.search:
        pass
    return run


def command(line: str, **environment: str) -> tuple[float, float]:
    """The seconds and peak megabytes of a gplang command, run in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        line, _, script = line.partition(" < ")
        arguments = [sys.executable, "-m", "gplang", *line.split()]
        with Path(script or os.devnull).open() as typed:
            streams = {"stdin": typed, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = subprocess.Popen(
                arguments, cwd=folder, env=os.environ | environment, **streams
            )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            sys.exit(f"gplang {line} failed")
        return time.perf_counter() - started, usage.ru_maxrss / 1024


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, a row at a time."""
    print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
