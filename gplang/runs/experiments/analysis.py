"""The statistical analysis of an experiment's runs: its tables and curves."""

import math
from collections.abc import Iterator
from itertools import combinations, zip_longest
from typing import Any, NamedTuple

import numpy as np

from gplang.jit.arrays import Floats
from gplang.runs.experiments import statistics
from gplang.runs.experiments.folder import ExperimentFolder
from gplang.support.files import write_table

_POINTS = 300


class Summary(NamedTuple):
    """A table row: one variant's estimate of one measure, with its confidence interval."""

    variant: str
    measure: str
    """`solved` is a rate, `effort` is Koza's, and the rest are medians."""
    runs: int
    estimate: float
    low: float
    high: float


class Comparison(NamedTuple):
    """A table row: a rank test between two variants on one measure."""

    measure: str
    first: str
    second: str
    a12: float
    p: float
    p_holm: float
    """Corrected for the number of pairs compared on this measure."""


class Correlation(NamedTuple):
    """A table row: the rank correlation between two measures over one variant's runs."""

    variant: str
    first: str
    second: str
    rho: float
    p: float


class SignTest(NamedTuple):
    """A table row: a sign test of which of two measures is lower in one variant's runs."""

    variant: str
    first: str
    second: str
    first_lower: int
    second_lower: int
    p: float


class QuartileBand(NamedTuple):
    """The median and quartiles of one statistic over a variant's runs, as they progress."""

    across: Floats
    lower: Floats
    middle: Floats
    upper: Floats
    """The quartiles."""


class Analysis:
    """The summaries, tests and curves of a finished experiment, computed from its folder."""

    def __init__(self, folder: ExperimentFolder) -> None:
        self._folder, self.plan, variants = folder, folder.design.plan, folder.design.variants
        self.results = {name: [t.measures for t in folder.trials(name)] for name in variants}
        self.summaries = [row for name in variants for row in self._summaries(name)]
        self.comparisons = [row for name in self.plan.measures for row in self._comparisons(name)]
        self.correlations = [
            Correlation(name, *pair, *statistics.correlation(self._paired(name, *pair)))
            for pair in self.plan.correlations
            for name in variants
        ]
        self.orders = [
            SignTest(name, first, second, *statistics.sign_test(self._paired(name, first, second)))
            for first, second in self.plan.orders
            for name in variants
        ]
        widths = {variant.run.search.width for variant in variants.values()}
        self.across = "generation" if len(widths) == 1 else "evaluations"
        """What the curves run along."""

    @property
    def tables(self) -> dict[str, list[Any]]:
        paired: dict[str, list[Any]] = {"correlations": self.correlations, "orders": self.orders}
        return {"summary": self.summaries, "comparisons": self.comparisons, **paired}

    def save(self) -> None:
        folder, results, seeds = self._folder, self.results, self.plan.seeds
        columns = list(dict.fromkeys(key for rows in results.values() for r in rows for key in r))
        rows = (
            (name, seed, *map(measures.get, columns))
            for name in results
            for seed, measures in zip(seeds, results[name], strict=True)
        )
        write_table(folder.path / "results.csv", ("variant", "seed", *columns), rows)
        for name, table in self.tables.items():
            (folder.path / f"{name}.csv").unlink(missing_ok=True)
            if table:
                write_table(folder.path / f"{name}.csv", table[0]._fields, table)
        columns = list(
            dict.fromkeys(c for name in results for c in next(folder.trials(name)).history)
        )
        lines = (
            (name, seed, *line)
            for name in results
            for seed, trial in zip(seeds, folder.trials(name), strict=True)
            for line in zip_longest(*(trial.history.get(column, ()) for column in columns))
        )
        write_table(folder.path / "history.csv", ("variant", "seed", *columns), lines)

    def bands(self, variant: str) -> dict[str, QuartileBand]:
        """The quartiles of each curve, by its name. A run that has stopped stays where it ended."""
        last = max(int(measures["generations"]) for measures in self.results[variant])
        edges = [n for start in self.changes(variant) if start <= last for n in (start - 1, start)]
        generations = np.unique([*np.linspace(0, last, _POINTS).round().astype(int), *edges])
        runs = [
            [np.take(trial.history[name], generations, mode="clip") for name in self.plan.curves]
            for trial in self._folder.trials(variant)
        ]
        quartiles = np.array([statistics.quantile(runs, share) for share in (0.25, 0.5, 0.75)])
        width = self._folder.design.variants[variant].run.search.width
        across = generations if self.across == "generation" else (generations + 1) * width
        return {
            name: QuartileBand(across, *quartiles[:, i]) for i, name in enumerate(self.plan.curves)
        }

    def changes(self, variant: str) -> list[int]:
        """The generations at which its environment changes."""
        return self._folder.design.variants[variant].run.search.schedule.starts[1:]

    def values(self, variant: str, measure: str) -> list[float]:
        """Without the runs that did not get as far as to measure it."""
        values = (measures.get(measure, math.nan) for measures in self.results[variant])
        return [value for value in values if not math.isnan(value)]

    def _paired(self, variant: str, first: str, second: str) -> list[tuple[float, float]]:
        pairs = ((m.get(first, math.nan), m.get(second, math.nan)) for m in self.results[variant])
        return [pair for pair in pairs if not any(map(math.isnan, pair))]

    def _summaries(self, variant: str) -> Iterator[Summary]:
        count, solved = len(self.results[variant]), int(sum(self.values(variant, "solved")))
        yield Summary(variant, "solved", count, *statistics.rate(solved, count))
        effort = statistics.effort(self.values(variant, "evaluations_to_solve"))
        yield Summary(variant, "effort", count, *statistics.Estimate(effort))
        for measure in self.plan.measures:
            if measure != "solved":
                values = self.values(variant, measure)
                yield Summary(variant, measure, len(values), *statistics.median(values))

    def _comparisons(self, measure: str) -> Iterator[Comparison]:
        pairs = list(combinations(self.results, 2))
        tests = [statistics.rank_test(*(self.values(v, measure) for v in pair)) for pair in pairs]
        corrected = statistics.holm([test.p for test in tests])
        for pair, test, p in zip(pairs, tests, corrected, strict=True):
            yield Comparison(measure, *pair, *test, p)
