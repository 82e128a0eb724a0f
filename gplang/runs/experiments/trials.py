"""One run of an experiment, and the numbers that it comes down to."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from statistics import fmean

from pydantic import BaseModel, ConfigDict

from gplang.contract.faults import blaming
from gplang.evolution.analysis.census import FIGURES, Census
from gplang.evolution.history import Statistics
from gplang.language.printer import show
from gplang.language.tree import Program
from gplang.machine.cases import Cases, cases_for
from gplang.machine.stepping.attribution import specialisation, trace
from gplang.runs.config.layers import Given
from gplang.runs.distributed.remote import RunPackage, open_package
from gplang.runs.results import Result
from gplang.runs.run import Run

_OF_A_RUN = ("solved", "evaluations_to_solve", "size", "generations", "evaluations", "seconds")
_OF_A_RESULT = ("error", "fitness", "share_solved", "steps")
_OF_A_CHANGE = ("level", "drop", "recovery")
_CASES_TRACED = 10


class Trial(BaseModel):
    """What is kept of one run of an experiment: its champion, measures and history."""

    model_config = ConfigDict(ser_json_inf_nan="constants", defer_build=True)

    version: int = 2
    program: str
    measures: dict[str, int | float]
    history: dict[str, list[int | float]]
    """By column."""


def migrated(trial: Trial, run: Run) -> Trial:
    """In version 1, the means on the training cases took in the held-out cases too."""
    settings, measures = run.settings, dict(trial.measures)
    if trial.version > 1 or settings.test or not run.environment.on or "test_error" not in measures:
        return trial
    training = len(run.cases)
    held = len(cases_for(run.bound.world, run.bound.options, run.environment.on)) - training
    for name in ("error", "share_solved", "steps", *run.bound.world.measures):
        whole = (training + held) * measures[name]
        measures[name] = (whole - held * measures[f"test_{name}"]) / training
    measures["error"] = max(0, measures["error"])
    measures["fitness"] = 1 / (1 + measures["error"])
    return trial.model_copy(update={"version": 2, "measures": measures})


def measures_of(run: Run) -> list[str]:
    """The names of what a trial of this run measures."""
    scores = [*_OF_A_RESULT, *run.bound.world.measures]
    tests = [f"test_{name}" for name in scores] if run.test_cases else []
    starts = run.search.schedule.starts[1:]
    return [
        *_OF_A_RUN,
        *scores,
        *tests,
        *(FIGURES if run.settings.census_every else ()),
        *(f"spread_{name}" for name in run.settings.motifs if run.settings.census_every),
        *["specialisation", *(f"specialisation_{start}" for start in starts)] * _has_phases(run),
        *(f"{n}_{start}" for start in starts for n in _OF_A_CHANGE),
    ]


def curves_of(run: Run) -> list[str]:
    """The columns of its history."""
    counted = [*FIGURES, *(f"share_{name}" for name in run.settings.motifs)]
    return [*Statistics._fields, *(counted if run.settings.census_every else ())]


@blaming()
def run_trial(package: RunPackage, seed: int) -> Trial:
    run = open_package(package, {"seed": Given(seed, "the experiment")})
    censuses: list[Census] = []
    changes, before = run.search.schedule.starts[1:], {}
    for generation in run.search:
        censuses += filter(None, [generation.census])
        if _has_phases(run) and (number := generation.statistics.generation) + 1 in changes:
            program, cases = (
                run.program(generation.summary.champion),
                run.search.schedule.at(number).fixed,
            )
            before[f"specialisation_{number + 1}"] = _specialisation(run, program, cases)
    history, conclusion = run.search.history, run.conclude()
    champion, result, last = conclusion.champion, conclusion.result, history[-1]
    solving = (s for s in history if s.champion_solved == 1 and s.environment == last.environment)
    is_solved = len(result.solved) == len(result.cases)
    cost = next(solving, last).evaluations if is_solved else math.inf
    totals = int(is_solved), cost, champion.size, last.generation, last.evaluations
    measures = dict(zip(_OF_A_RUN, (*totals, run.search.seconds), strict=True)) | _scores(result)
    if conclusion.test:
        measures |= {f"test_{name}": value for name, value in _scores(conclusion.test).items()}
    measures |= dict(changes_in(history)) | dict(_from_censuses(censuses))
    if _has_phases(run):
        measures |= before | {"specialisation": _specialisation(run, champion, run.cases)}
    rows: list[Sequence[float]] = list(history)
    if censuses:  # each holds until the next
        counts = [(*census[1:5], *census.motifs.values()) for census in censuses]
        rows = [(*row, *counts[row.generation // run.settings.census_every]) for row in history]
    columns = zip(curves_of(run), map(list, zip(*rows, strict=True)), strict=True)
    return Trial(program=show(champion), measures=measures, history=dict(columns))


def _has_phases(run: Run) -> bool:
    return "phase" in run.bound.world.hooks


def _specialisation(run: Run, program: Program, cases: Cases) -> float:
    if not program.definitions:
        return math.nan
    traces = (trace(run.bound, program, case) for case in cases.all[:_CASES_TRACED])
    return specialisation(chain.from_iterable(traces))


def _from_censuses(censuses: Sequence[Census]) -> Iterator[tuple[str, float]]:
    """The means over the later half, and when each motif was first in half of the programs."""
    for name in FIGURES if censuses else ():
        yield name, fmean(getattr(census, name) for census in censuses[len(censuses) // 2 :])
    for name in censuses[0].motifs if censuses else ():
        spread = (census.generation for census in censuses if census.motifs[name] >= 0.5)
        yield f"spread_{name}", next(spread, math.inf)


def changes_in(history: Sequence[Statistics]) -> Iterator[tuple[str, float]]:
    """At each change: the champion's error before it, how much worse that got at once, and the
    generations until it was as good again."""
    eras = [list(era) for _, era in groupby(history, lambda row: row.environment)]
    for before, after in pairwise(eras):
        level, start = before[-1].champion_error, after[0].generation
        recoveries = (row.generation - start for row in after if row.champion_error <= level)
        drop = after[0].champion_error - level if after[0].champion_error != level else 0.0
        values = level, drop, next(recoveries, math.inf)
        yield from zip((f"{name}_{start}" for name in _OF_A_CHANGE), values, strict=True)


def _scores(result: Result) -> dict[str, float]:
    cases = result.cases
    values = (
        result.error,
        result.fitness,
        len(result.solved) / len(cases),
        fmean(case.steps for case in cases),
    )
    own = {name: sum(c.measures[name] for c in cases) / len(cases) for name in cases[0].measures}
    return dict(zip(_OF_A_RESULT, values, strict=True)) | own
