"""What the benchmarks share."""

from collections.abc import Iterable, Sequence
from typing import Any

from gplang.runs.given import Given
from gplang.runs.run import Run
from gplang.runs.settings import set_up


def new_run(threads: int = 1, **settings: Any) -> Run:
    layer = {key: Given(value, "the benchmark") for key, value in settings.items()}
    return Run(set_up(layer), threads)


def finished_run(threads: int = 1, **settings: Any) -> Run:
    run = new_run(threads, **settings)
    for _ in run.search:
        pass
    return run


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, a row at a time."""
    print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
