"""A run's plots, as SVG."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from markupsafe import Markup

from gplang.evolution.analysis.census import FIGURES, Census
from gplang.evolution.history import Statistics
from gplang.runs.results import CaseResult
from gplang.runs.storage.saved import FrontRow
from gplang.ui.report import plots

_MOST_LINES = 6
_CURVES = {
    "Error": {
        "champion_error": "champion",
        "best_error": "best in training",
        "median_error": "median",
    },
    "Size in nodes": {"champion_size": "champion", "mean_size": "mean"},
    "Diversity": {"distinct_errors": "different errors in the population"},
}


def charts(history: Sequence[Statistics], front: Sequence[FrontRow]) -> dict[str, Markup]:
    """By title."""
    drawn = {title: _curves(history, curves) for title, curves in _CURVES.items()}
    objectives = [name for name in (front[0].others if front else ()) if name != "test_error"]
    for name in ["size", *objectives] if front else ():
        drawn[f"The front of {name} against error"] = _front(front, name, is_whole=not objectives)
    return drawn


def census_charts(censuses: Sequence[Census], modules: Sequence[str]) -> dict[str, Markup]:
    """The modules are numbered in the legend, as their texts are too long for it."""
    if not censuses:
        return {}
    totals = Counter[str]()
    for census in censuses:
        totals.update(census.pairs)
    pairs = [pair for pair, _ in totals.most_common(_MOST_LINES)]
    panels = {
        "Programs that have each module": {
            f"module {n}": [each.subtrees.get(text, 0) for each in censuses]
            for n, text in enumerate(modules[:_MOST_LINES], 1)
        },
        "Programs that have each pair of symbols": {
            pair: [each.pairs.get(pair, 0) for each in censuses] for pair in pairs
        },
        "Programs that have each motif": {
            name: [each.motifs.get(name, 0) for each in censuses] for name in censuses[0].motifs
        },
        "Entropy in bits": {
            name.replace("_", " "): [getattr(each, name) for each in censuses]
            for name in FIGURES[:3]
        },
        "Modularity": {"share of nodes in modules": [each.modularity for each in censuses]},
    }
    across = [each.generation for each in censuses]
    return {
        title: lines(across, curves, "generation") for title, curves in panels.items() if curves
    }


def lines(
    across: Sequence[int], curves: Mapping[str, Sequence[float]], label: str, *, log: bool = False
) -> Markup:
    with plots.figure() as (figure, (axes,)):
        drawn = [axes.plot(across, ys, marker="o" * (len(ys) == 1))[0] for ys in curves.values()]
        plots.label(axes, label)
        plots.legend(axes, dict(zip(curves, drawn, strict=True)))
        plots.scale(axes, list(curves.values()), may_be_log=log)
        return plots.as_svg(figure)


def scatter(cases: Sequence[CaseResult], across: str, up: str) -> Markup:
    xs, ys = (np.array([case.measures[name] for case in cases], float) for name in (across, up))
    is_drawn = (abs(xs) < 1e100) & (abs(ys) < 1e100)
    with plots.figure() as (figure, (axes,)):
        axes.plot(xs[is_drawn], ys[is_drawn], "o", alpha=0.5, ms=4, mew=0)
        axes.set(xlabel=across, ylabel=up)
        return plots.as_svg(figure)


def _curves(history: Sequence[Statistics], curves: dict[str, str]) -> Markup:
    changes = [
        now.generation for old, now in pairwise(history) if now.environment > old.environment
    ]
    values = [np.array([getattr(row, name) for row in history], float) for name in curves]
    with plots.figure() as (figure, (axes,)):
        for layer, ys in enumerate(values):
            axes.plot(ys, marker="o" if len(ys) == 1 else "", zorder=9 - layer)
        plots.mark_changes(axes, changes)
        plots.label(
            axes, "generation" + "; at dotted lines the environment changes" * bool(changes)
        )
        plots.legend(axes, dict(zip(curves.values(), axes.lines, strict=False)))
        plots.scale(axes, values, may_be_log="champion_error" in curves)
        return plots.as_svg(figure)


def _front(front: Sequence[FrontRow], objective: str, *, is_whole: bool) -> Markup:
    """As steps; but a front of more objectives, seen along two of them, is only points."""
    rows = [(getattr(row, objective), row.error, row.test_error) for row in front]
    across, training, test = np.array(rows, float).T
    curves = {"training": training} | ({} if np.isnan(test).all() else {"test": test})
    with plots.figure() as (figure, (axes,)):
        for errors in curves.values():
            axes.step(across, errors, "o-" if is_whole else "o", where="post", markersize=4)
        plots.label(axes, "size in nodes" if objective == "size" else objective)
        plots.legend(axes, dict(zip(curves, axes.lines, strict=True)))
        plots.scale(axes, list(curves.values()), may_be_log=True)
        return plots.as_svg(figure)
