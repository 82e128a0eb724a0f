"""An experiment's statistics as tables of text, for the terminal and the HTML report alike."""

import math
from typing import NamedTuple

from gplang.runs.experiments.analysis import Analysis, Comparison, Summary

_SIGNIFICANT = 0.05


class TextTable(NamedTuple):
    """A table of formatted cells, with a title and an explanatory note."""

    title: str
    note: str
    columns: list[str]
    rows: list[list[str]]


def text_tables(analysis: Analysis) -> list[TextTable]:
    cells = {(row.measure, row.variant): _estimate(row) for row in analysis.summaries}
    measures, variants = dict.fromkeys(measure for measure, _ in cells), list(analysis.results)
    summary = TextTable(
        f"Over {len(analysis.plan.seeds):,} seeds",
        "Medians and rates, with 95% intervals. A run is solved if its champion solves every fixed "
        "case; effort is the evaluations needed for a 99% chance of that.",
        ["", *variants],
        [[measure, *(cells[measure, variant] for variant in variants)] for measure in measures],
    )
    comparisons = TextTable(
        "Rank tests",
        "A12 is the chance that a run of the first gives the greater value. p is from Mann and "
        "Whitney's test, with Holm's correction.",
        ["measure", "first", "second", "A12", "p", "lower"],
        [_comparison(row) for row in analysis.comparisons],
    )
    correlations = TextTable(
        "Correlations",
        "Spearman's, over a variant's runs. p is not corrected for the number of tests.",
        ["variant", "of", "with", "rho", "p"],
        [[*row[:3], figure(round(row.rho, 2)), _p(row.p)] for row in analysis.correlations],
    )
    orders = TextTable(
        "Which is lower",
        "Counts of runs, ties left out, with the sign test.",
        ["variant", "first", "second", "the first", "the second", "p"],
        [[*map(str, row[:5]), _p(row.p)] for row in analysis.orders],
    )
    return [table for table in (summary, comparisons, correlations, orders) if table.rows]


def figure(value: float) -> str:
    if math.isnan(value):
        return "none"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.3g}"


def _estimate(row: Summary) -> str:
    show = "{:.0%}".format if row.measure == "solved" else figure
    interval = "" if math.isnan(row.low) else f" ({show(row.low)} to {show(row.high)})"
    return show(row.estimate) + interval


def _comparison(row: Comparison) -> list[str]:
    lower = (row.first if row.a12 < 0.5 else row.second) if row.p_holm < _SIGNIFICANT else "unclear"
    a12 = "none" if math.isnan(row.a12) else f"{row.a12:.2f}"
    return [row.measure, row.first, row.second, a12, _p(row.p_holm), lower]


def _p(p: float) -> str:
    return "none" if math.isnan(p) else f"{p:.2g}"
