"""An experiment's report."""

from markupsafe import Markup

from gplang.runs.experiments.findings import Findings
from gplang.runs.experiments.folder import ExperimentFolder
from gplang.ui.findings import sheets
from gplang.ui.report import plots
from gplang.ui.report.templates import filled


def page(folder: ExperimentFolder, findings: Findings, drawn: Markup) -> str:
    return filled(
        "experiment.html",
        name=findings.plan.question or folder.path.resolve().name,
        sheets=sheets(findings),
        curves=drawn,
        spreads=_spreads(findings),
        design=folder.design.source.text,
    )


def curves(findings: Findings) -> Markup:
    """Each variant's median, in the band between its quartiles."""
    bands = {variant: findings.bands(variant) for variant in findings.results}
    changes = {start for variant in bands for start in findings.changes(variant)}
    with plots.figure(len(findings.plan.curves)) as (figure, panels):
        for axes, name in zip(panels, findings.plan.curves, strict=True):
            for number, (variant, by_name) in enumerate(bands.items()):
                across, lower, middle, upper = by_name[name]
                axes.plot(across, middle, color=f"C{number}", label=variant)
                axes.fill_between(across, lower, upper, color=f"C{number}", alpha=0.18, lw=0)
            if findings.across == "generation":
                plots.mark_changes(axes, changes)
            values = [band[name].middle for band in bands.values()]
            plots.label(axes, findings.across, name.replace("_", " "))
            plots.scale(axes, values, may_be_log=name.endswith("error"))
        if panels:
            handles, names = panels[0].get_legend_handles_labels()
            figure.legend(handles, names, loc="outside upper center", ncols=min(4, len(names)))
        return plots.as_svg(figure)


def _spreads(findings: Findings) -> Markup:
    """A dot for every run."""
    variants = list(findings.results)
    with plots.figure(len(findings.plan.measures), 1 + 0.35 * len(variants)) as (figure, panels):
        for axes, measure in zip(panels, findings.plan.measures, strict=True):
            for number, variant in enumerate(variants):
                values = findings.values(variant, measure)
                heights = [number + (i * 0.618 % 1 - 0.5) / 2 for i in range(len(values))]
                axes.plot(values, heights, "o", color=f"C{number}", alpha=0.6, ms=4, mew=0)
            axes.set_yticks(range(len(variants)), variants)
            axes.set_ylim(len(variants) - 0.5, -0.5)
            axes.set_xlabel(measure)
        return plots.as_svg(figure)
