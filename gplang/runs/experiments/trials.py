"""One run of an experiment, and the numbers that it comes down to."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean

from pydantic import BaseModel, ConfigDict

from gplang.evolution.chronicle import Statistics
from gplang.language.printer import show
from gplang.runs.given import Given
from gplang.runs.remote import Parcel, open_parcel
from gplang.runs.results import Result
from gplang.runs.run import Run

_OF_A_RUN = ("solved", "evaluations_to_solve", "size", "generations", "evaluations", "seconds")
_OF_A_RESULT = ("error", "share_solved", "steps")
_OF_A_CHANGE = ("level", "drop", "recovery")


class Trial(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants", defer_build=True)

    version: int = 1
    program: str
    measures: dict[str, int | float]
    history: dict[str, list[int | float]]
    """By column."""


def measures_of(run: Run) -> list[str]:
    """The names of what a trial of this run measures."""
    scores = [*_OF_A_RESULT, *run.switch.world.measures]
    tests = [f"test_{name}" for name in scores] if run.test_cases else []
    starts = [curriculum.start for curriculum in run.search.curricula[1:]]
    return [
        *_OF_A_RUN,
        *scores,
        *tests,
        *(f"{n}_{start}" for start in starts for n in _OF_A_CHANGE),
    ]


def run_trial(parcel: Parcel, seed: int) -> Trial:
    run = open_parcel(parcel, {"seed": Given(seed, "the experiment")})
    history = [generation.statistics for generation in run.search]
    conclusion = run.conclude()
    champion, result, last = conclusion.champion, conclusion.result, history[-1]
    solving = (s for s in history if s.champion_solved == 1 and s.environment == last.environment)
    is_solved = len(result.solved) == len(result.cases)
    cost = next(solving, last).evaluations if is_solved else math.inf
    totals = int(is_solved), cost, champion.size, last.generation, last.evaluations
    measures = dict(zip(_OF_A_RUN, (*totals, run.search.seconds), strict=True)) | _scores(result)
    if conclusion.test:
        measures |= {f"test_{name}": value for name, value in _scores(conclusion.test).items()}
    columns = zip(Statistics._fields, map(list, zip(*history, strict=True)), strict=True)
    measures |= dict(changes_in(history))
    return Trial(program=show(champion), measures=measures, history=dict(columns))


def changes_in(history: Sequence[Statistics]) -> Iterator[tuple[str, float]]:
    """At each change: the champion's error before it, how much worse that got at once, and the
    generations until it was as good again."""
    eras = [list(era) for _, era in groupby(history, lambda row: row.environment)]
    for before, after in pairwise(eras):
        level, start = before[-1].champion_error, after[0].generation
        recoveries = (row.generation - start for row in after if row.champion_error <= level)
        values = level, after[0].champion_error - level, next(recoveries, math.inf)
        yield from zip((f"{name}_{start}" for name in _OF_A_CHANGE), values, strict=True)


def _scores(result: Result) -> dict[str, float]:
    cases = result.cases
    values = result.error, len(result.solved) / len(cases), fmean(case.steps for case in cases)
    own = {name: sum(c.measures[name] for c in cases) / len(cases) for name in cases[0].measures}
    return dict(zip(_OF_A_RESULT, values, strict=True)) | own
