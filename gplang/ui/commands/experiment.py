"""`gplang experiment`: runs variants over many seeds, and prints their comparison."""

from pathlib import Path
from typing import Any

from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from gplang.runs.distributed.remote import workers_for
from gplang.runs.distributed.workers import Workers
from gplang.runs.experiments.analysis import Analysis
from gplang.runs.experiments.design import read_design
from gplang.runs.experiments.folder import ExperimentFolder
from gplang.runs.own_worlds import world_flag
from gplang.runs.results import finite
from gplang.support.errors import MISTAKES, counted
from gplang.support.files import find, write_text
from gplang.support.interrupts import terminable
from gplang.support.threads import available_threads
from gplang.ui.experiment_tables import figure, text_tables
from gplang.ui.terminal import (
    command_line,
    out,
    plain_table,
    print_json,
    print_note,
    printable,
    say,
)


def experiment(
    file: Path,
    world: str | None,
    path: Path | None,
    cluster: str | None,
    threads: int | None,
    *,
    as_json: bool,
) -> None:
    design = read_design(find(file, "experiments"), world)
    with terminable(), ExperimentFolder(design, path or Path("runs", file.stem)) as folder:
        if todo := folder.todo():
            with workers_for(len(todo), threads or available_threads(), cluster) as workers:
                try:
                    _run(folder, workers, quiet=as_json)
                except (KeyboardInterrupt, *MISTAKES):
                    line = ["experiment", str(file), "--out", str(folder.path)]
                    line += ["--cluster", cluster] if cluster else []
                    line += world_flag(next(iter(design.variants.values())).run.bound.world)
                    print_note(f"The runs that ended are kept. To go on: {command_line(*line)}")
                    raise
        analysis = Analysis(folder)
        analysis.save()
        _write_report(folder, analysis)
    if as_json:
        plain = {name: list(map(_as_json, rows)) for name, rows in analysis.tables.items()}
        print_json({"out": str(folder.path), **plain})
    else:
        _print(analysis)
        say(f"\nSaved in {folder.path}: see report.html and results.csv.")


def _run(folder: ExperimentFolder, workers: Workers, *, quiet: bool) -> None:
    plan, variants = folder.design.plan, folder.design.variants
    total = len(plan.seeds) * len(variants)
    done, is_live = total - len(folder.todo()), out.is_terminal and not quiet
    if not quiet:
        so_far = f"; {counted(done, 'run')} done before" * bool(done)
        say(f"{counted(len(variants), 'variant')} × {counted(len(plan.seeds), 'seed')}{so_far}.")
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=out, transient=True, disable=not is_live) as bar:
        task = bar.add_task("runs", total=total, completed=done)
        for count, (name, seed, trial) in enumerate(folder.run(workers), done + 1):
            bar.advance(task)
            if not quiet:
                shown = [m for m in plan.measures[:3] if m in trial.measures]
                values = ", ".join(f"{m} {figure(trial.measures[m])}" for m in shown)
                say(f"{count:>{len(str(total))}}/{total}  {name}, seed {seed}: {values}")


def _write_report(folder: ExperimentFolder, analysis: Analysis) -> None:
    from gplang.ui.report.experiment import curves, page

    drawn = curves(analysis)
    write_text(folder.path / "curves.svg", drawn)
    write_text(folder.path / "report.html", page(folder, analysis, drawn))


def _print(analysis: Analysis) -> None:
    if analysis.plan.question:
        say(f"\n{analysis.plan.question}", "heading")
    for text_table in text_tables(analysis):
        table = plain_table()
        for column in text_table.columns:
            table.add_column(printable(column), overflow="fold")
        for row in text_table.rows:
            table.add_row(*map(printable, row))
        say(f"\n{text_table.title}", "heading")
        out.print(text_table.note, style="note")
        out.print(table)


def _as_json(row: Any) -> dict[str, Any]:
    return {k: finite(v) if isinstance(v, float) else v for k, v in row._asdict().items()}
