"""A run's plots, as SVG."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from markupsafe import Markup

from gplang.evolution.chronicle import Statistics
from gplang.runs.saved import FrontEntry
from gplang.ui.report import plots

_CURVES = {
    "Error": {
        "champion_error": "champion",
        "best_error": "best in training",
        "median_error": "median",
    },
    "Size in nodes": {"champion_size": "champion", "mean_size": "mean"},
    "Diversity": {"distinct_errors": "different errors in the population"},
}


def charts(history: Sequence[Statistics], front: Sequence[FrontEntry]) -> dict[str, Markup]:
    """By title."""
    drawn = {title: _curves(history, curves) for title, curves in _CURVES.items()}
    return drawn | ({"The front of size against error": _front(front)} if front else {})


def _curves(history: Sequence[Statistics], curves: dict[str, str]) -> Markup:
    changes = [
        now.generation for old, now in pairwise(history) if now.environment > old.environment
    ]
    values = [np.array([getattr(row, name) for row in history], float) for name in curves]
    with plots.figure() as (figure, (axes,)):
        for layer, (ys, label) in enumerate(zip(values, curves.values(), strict=True)):
            axes.plot(ys, marker="o" if len(ys) == 1 else "", label=label, zorder=9 - layer)
        plots.mark_changes(axes, changes)
        plots.label(
            axes, "generation" + "; at dotted lines the environment changes" * bool(changes)
        )
        plots.legend(axes)
        plots.scale(axes, values, may_be_log="champion_error" in curves)
        return plots.as_svg(figure)


def _front(front: Sequence[FrontEntry]) -> Markup:
    sizes, errors = np.array(front).T
    with plots.figure() as (figure, (axes,)):
        axes.step(sizes, errors, "o-", where="post", markersize=4)
        plots.label(axes, "size in nodes")
        plots.scale(axes, [errors], may_be_log=True)
        return plots.as_svg(figure)
