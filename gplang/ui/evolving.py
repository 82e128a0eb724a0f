"""Running a search to its end with a display, for the command line and the REPL alike."""

from contextlib import suppress

from gplang.runs.distributed.remote import spread
from gplang.runs.distributed.workers import Workers
from gplang.runs.run import Conclusion, Run
from gplang.runs.storage.folder import RunFolder
from gplang.support.errors import MISTAKES, counted
from gplang.support.interrupts import deferred_interrupts
from gplang.ui.progress import progress, tried_table
from gplang.ui.terminal import out, say

_STOPPED = {
    "solved": "Solved",
    "stuck": "No longer improving",
    "generations": "Finished",
    "evaluations": "Out of evaluations",
    "seconds": "Out of time",
    None: "Interrupted",
}


def print_run_header(run: Run) -> None:
    settings, search = run.settings, run.search
    cases = counted(len(run.cases), "case")
    if settings.method == "auto":
        cases += f", by {', '.join(settings.strategies)}"
    elif search.schedule.sets[search.environment].draw:
        cases = counted(settings.sample, "case")
        cases += " new to each generation" * search.schedule.redraws
    programs = counted(settings.population, "program")
    programs += f" on each of {settings.islands:,} islands" * (settings.islands > 1)
    say(f"Evolving {programs} for {settings.world}, on {cases}.")
    resumed = f" Resumed after generation {search.upcoming - 1:,}." * bool(search.upcoming)
    say(f"Seed {settings.seed}, {counted(run.evaluator.pool.threads, 'thread')}.{resumed}", "note")


def run_until_stopped(
    folder: RunFolder, workers: Workers | None = None, *, quiet: bool = False
) -> Conclusion:
    """Run until a rule or Ctrl-C stops it, and save it. A second Ctrl-C skips simplifying."""
    run, search = folder.run, folder.run.search
    folder.save_settings()
    try:
        with spread(run, workers), progress(run, quiet=quiet) as show:
            for generation in search:
                show(generation.statistics)
    except KeyboardInterrupt:
        if not search.upcoming:
            raise
    except MISTAKES:
        with suppress(OSError):  # it may be the disk that failed
            if search.upcoming:
                folder.save_search()
        raise
    with deferred_interrupts():
        folder.save()
    conclusion = run.conclude()
    with deferred_interrupts():
        folder.save_champion(conclusion)
    return conclusion


def explain(run: Run, conclusion: Conclusion) -> None:
    """How it stopped, what it tried, and what stood in its way."""
    say(how_it_stopped(run))
    if tried := run.tried:
        out.print(tried_table(tried))
    for finding in conclusion.findings:
        say(finding, "heading")


def how_it_stopped(run: Run) -> str:
    search = run.search
    return (
        f"{_STOPPED[search.stopped]} at generation {len(search.history) - 1:,}, after "
        f"{counted(search.evaluations, 'evaluation')} in {search.seconds:.3g} s."
    )
