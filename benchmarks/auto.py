"""python -m benchmarks.auto PART [SEEDS [EVALUATIONS]]

PART is table, for `auto` beside each of its strategies alone and random search at equal
evaluations; or tuning, held-out, karel, control, tartarus or multiplexer, for `auto` with a larger
budget. Every figure is on cases that the run never met, and every run is on one thread.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

from benchmarks.common import finished_run, new_run, print_table
from gplang.runs.run import Run
from gplang.worlds import admit

FIRST_SEED = 1000
"""No default was tuned on seeds from here on."""
TASKS = Path(__file__).with_name("tasks")


class Task(NamedTuple):
    """A world with its options, and the measure that is reported; by default, the share solved."""

    name: str
    file: str | Path
    measure: str = ""
    published: str = ""
    options: dict[str, Any] = {}  # noqa: RUF012


_KAREL = {"door-key": "0.84", "snake": "0.65"} | dict.fromkeys(
    "one-stroke stair-climber maze four-corners top-off harvester clean-house seeder".split(),
    "about 1",
)
_CONTROL = {
    "acrobot": "−88.4",
    "mountain_car": "−105.75",
    "mountain_car_continuous": "99.39",
    "pendulum": "−145.2",
}
GROUPS = {
    "tuning": [Task(path.stem, path) for path in sorted(TASKS.glob("*.py"))],
    "held-out": [Task(path.stem, path) for path in sorted(TASKS.glob("held_out/*.py"))],
    "karel": [Task(k, "karel.py", "reward", best, {"task": k}) for k, best in _KAREL.items()],
    "control": [Task(name, f"{name}.py", "reward", best) for name, best in _CONTROL.items()],
    "tartarus": [Task("tartarus", "tartarus.py", "score", "8.54")],
    "multiplexer": [Task("multiplexer", "multiplexer.py")],
}
_ALONE = "climbs", "lexicase", "climbs-with-memory", "lexicase-with-memory", "cma-es", "random"


def _settings(task: Task) -> dict[str, Any]:
    return {"world": admit(str(task.file)), "census_every": 0, **task.options}


def _runs(task: Task, seeds: int, **settings: Any) -> Iterator[Run]:
    """A run stops as soon as it has solved its cases, unless a higher reward may lie beyond."""
    settings |= _settings(task) | ({} if task in GROUPS["control"] else {"polish": 0})
    for seed in range(FIRST_SEED, FIRST_SEED + seeds):
        yield finished_run(seed=seed, **settings)


def _figure(task: Task, run: Run) -> tuple[float, int]:
    """With the champion's size."""
    conclusion = run.conclude()
    cases = (conclusion.test or conclusion.result).cases
    values = (case.measures[task.measure] if task.measure else case.solved for case in cases)
    return fmean(values), conclusion.champion.size


def table(seeds: int = 5, evaluations: int = 20_000) -> None:
    def row(task: Task) -> Sequence[str]:
        usual = *new_run(**_settings(task)).settings.strategies, "random"
        alone = [{"strategies": [name]} if name in usual else None for name in _ALONE]
        return task.name, *(cell(task, each) for each in ({}, *alone)), task.published

    def cell(task: Task, settings: dict[str, Any] | None) -> str:
        if settings is None:
            return ""
        limits = {"max_evaluations": evaluations, "simplify": False}
        runs = _runs(task, seeds, **limits, **settings)
        return f"{median(_figure(task, run)[0] for run in runs):.3g}"

    tasks = (task for name, group in GROUPS.items() if name != "tuning" for task in group)
    print_table(("", "`auto`", *_ALONE, "published"), map(row, tasks))


def group(name: str, seeds: int = 5, evaluations: int = 1_000_000) -> None:
    def row(task: Task) -> Sequence[str]:
        runs = _runs(task, seeds, max_evaluations=evaluations)
        rows = [(*_figure(task, run), run.search.evaluations, run.search.seconds) for run in runs]
        figures, sizes, spent, seconds = zip(*rows, strict=True)
        spread = (f"{pick(figures):.4g}" for pick in (median, min, max))
        costs = f"{median(sizes):g}", f"{median(spent):,.0f}", f"{median(seconds):.1f}"
        return task.name, *spread, *costs

    columns = "", "median", "least", "most", "nodes", "evaluations", "seconds"
    print_table(columns, map(row, GROUPS[name]))


if __name__ == "__main__":
    part, *numbers = sys.argv[1:] or [""]
    if part not in ("table", *GROUPS) or numbers[2:] or not all(map(str.isdecimal, numbers)):
        sys.exit(__doc__)
    table(*map(int, numbers)) if part == "table" else group(part, *map(int, numbers))
