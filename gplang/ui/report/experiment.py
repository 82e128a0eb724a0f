"""An experiment's HTML report: its tables, its curves and the spread of each measure."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes

from gplang.runs.experiments.analysis import Analysis, QuartileBand
from gplang.runs.experiments.folder import ExperimentFolder
from gplang.ui.experiment_tables import text_tables
from gplang.ui.report import plots
from gplang.ui.report.templates import render


def page(folder: ExperimentFolder, analysis: Analysis, drawn: Markup) -> str:
    return render(
        "experiment.html",
        name=analysis.plan.question or folder.path.resolve().name,
        text_tables=text_tables(analysis),
        curves=drawn,
        spreads=_spreads(analysis),
        design=folder.design.source.text,
    )


def curves(analysis: Analysis) -> Markup:
    """Each variant's median, in the band between its quartiles."""
    bands = {variant: analysis.bands(variant) for variant in analysis.results}
    changes = {start for variant in bands for start in analysis.changes(variant)}
    with plots.figure(len(analysis.plan.curves)) as (figure, panels):
        for axes, name in zip(panels, analysis.plan.curves, strict=True):
            _draw_bands(axes, {variant: each[name] for variant, each in bands.items()}, name)
            if analysis.across == "generation":
                plots.mark_changes(axes, changes)
            plots.label(axes, analysis.across, name.replace("_", " "))
        if panels:
            handles, names = panels[0].get_legend_handles_labels()
            figure.legend(handles, names, loc="outside upper center", ncols=min(4, len(names)))
        return plots.as_svg(figure)


def _draw_bands(axes: Axes, bands: Mapping[str, QuartileBand], curve: str) -> None:
    """A quartile that is infinite is drawn at the edge, and such a median is dashed there."""
    for number, (variant, (across, lower, middle, upper)) in enumerate(bands.items()):
        marker = "o" * int(np.isfinite(middle).sum() == 1)
        axes.plot(across, middle, color=f"C{number}", marker=marker, label=variant)
        axes.update_datalim([*zip(across, lower, strict=True), *zip(across, upper, strict=True)])
    values = [ys for band in bands.values() for ys in (band.middle, band.lower[band.lower < 0])]
    plots.scale(axes, values, may_be_log=curve.endswith("error"))
    bottom, top = axes.set_ylim(axes.get_ylim())
    for number, (across, lower, middle, upper) in enumerate(bands.values()):
        colour, edges = f"C{number}", np.clip([lower, upper], bottom, top)
        axes.fill_between(across, *edges, color=colour, alpha=0.18, lw=0)
        if np.isinf(middle).any():
            at_edge = np.where(np.isinf(middle), middle.clip(bottom, top), np.nan)
            axes.plot(across, at_edge, "--", color=colour, clip_on=False)
            axes.set_title("dashed at the edge: infinite", loc="right", fontsize="small")


def _spreads(analysis: Analysis) -> Markup:
    """A dot for every run, or an arrowhead at the edge if its value is infinite."""
    variants = list(analysis.results)
    with plots.figure(len(analysis.plan.measures), 1 + 0.35 * len(variants)) as (figure, panels):
        for axes, measure in zip(panels, analysis.plan.measures, strict=True):
            for number, variant in enumerate(variants):
                values = np.array(analysis.values(variant, measure), float)
                heights = number + (np.arange(len(values)) * 0.618 % 1 - 0.5) / 2
                style: dict[str, Any] = {"color": f"C{number}", "alpha": 0.6, "mew": 0}
                axes.plot(values, heights, "o", ms=4, **style)
                style |= {"transform": axes.get_yaxis_transform(), "clip_on": False}
                for edge, infinity, marker in ((0, -math.inf, "<"), (1, math.inf, ">")):
                    if len(beyond := heights[values == infinity]):
                        axes.plot([edge] * len(beyond), beyond, marker, **style)
                        axes.set_title("arrowheads: infinite", loc="right", fontsize="small")
            axes.set_yticks(range(len(variants)), variants)
            axes.set_ylim(len(variants) - 0.5, -0.5)
            axes.set_xlabel(measure)
        return plots.as_svg(figure)
