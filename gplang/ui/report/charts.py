"""The report's plots, as SVG."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from gplang.evolution.search import Statistics
from gplang.runs.saved import FrontEntry

_COLOURS = ("#a21caf", "#0891b2", "#94a3b8")
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "gplang",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#94a3b8",
    "axes.grid": True,
    "grid.color": "#e2e8f0",
    "legend.frameon": False,
}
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
    drawn = {}
    with matplotlib.rc_context(_STYLE):
        for title, curves in _CURVES.items():
            axes = _axes("generation")
            values = [np.array([getattr(row, name) for row in history], float) for name in curves]
            for layer, (ys, label) in enumerate(zip(values, curves.values(), strict=True)):
                marker = "o" if len(ys) == 1 else ""
                axes.plot(ys, marker=marker, label=label, color=_COLOURS[layer], zorder=9 - layer)
            axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0.2)
            drawn[title] = _finished(axes, np.concatenate(values), may_be_log=title == "Error")
        if front:
            axes, (sizes, errors) = _axes("size in nodes"), np.array(front).T
            axes.step(sizes, errors, "o-", where="post", color=_COLOURS[0], markersize=4)
            drawn["The front of size against error"] = _finished(axes, errors, may_be_log=True)
    return drawn


def _axes(across: str) -> Axes:
    axes = Figure(figsize=(5.4, 2.9), layout="constrained").subplots()
    axes.set_xlabel(across)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return axes


def _finished(axes: Axes, values: np.typing.NDArray[np.float64], *, may_be_log: bool) -> Markup:
    finite = values[np.isfinite(values)]
    if may_be_log and len(finite) and finite.max() > 20 * finite.min() > 0:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    else:
        axes.set_ylim(bottom=0)
    text, figure = io.StringIO(), axes.get_figure(root=True)
    assert figure
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
    )
    return Markup(text.getvalue()[text.getvalue().index("<svg") :])
