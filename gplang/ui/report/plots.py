"""Matplotlib style and helpers shared by the reports' plots."""

import io
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

_COLOURS = ["#a21caf", "#0891b2", "#94a3b8", "#d97706", "#15803d", "#dc2626", "#1e3a8a", "#713f12"]
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "gplang",
    "font.size": 9,
    "text.parse_math": False,
    "axes.prop_cycle": cycler(color=_COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#94a3b8",
    "axes.grid": True,
    "grid.color": "#e2e8f0",
    "legend.frameon": False,
}


@contextmanager
def figure(panels: int = 1, height: float = 2.9) -> Iterator[tuple[Figure, list[Axes]]]:
    """A styled figure and its axes, two abreast."""
    columns, rows = max(1, min(2, panels)), max(1, -(-panels // 2))
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with its own fonts
        drawing = Figure(figsize=(5.4 * columns, height * rows), layout="constrained")
        yield drawing, [drawing.add_subplot(rows, columns, 1 + i) for i in range(panels)]


def label(axes: Axes, across: str, up: str = "") -> None:
    """Name the axes. The horizontal one is a count, so it gets whole-number ticks."""
    axes.set(xlabel=across, ylabel=up)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.xaxis.set_major_formatter("{x:,.0f}")


def legend(axes: Axes, lines: Mapping[str, Any]) -> None:
    names = [f" {name}" if name.startswith("_") else name for name in lines]  # or it is left out
    axes.legend(
        lines.values(), names, loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0.2
    )


def mark_changes(axes: Axes, generations: Iterable[int]) -> None:
    for generation in generations:
        axes.axvline(generation, color="#475569", linestyle=":", linewidth=1)


def scale(axes: Axes, curves: Sequence[Any], *, may_be_log: bool) -> None:
    values = np.concatenate(curves)
    finite = values[np.isfinite(values)]
    if may_be_log and len(finite) and finite.max() > 20 * finite.min() > 0:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(bottom=min(0, finite.min(initial=0)))


def as_svg(drawing: Figure) -> Markup:
    text, nothing = io.StringIO(), dict.fromkeys(("Date", "Creator", "Format", "Type"))
    drawing.savefig(text, format="svg", metadata=nothing)
    svg = text.getvalue()[text.getvalue().index("<svg") :]
    return Markup(svg.replace(">*{", ">#figure_1 *{", 1))  # or its style would rule the whole page
