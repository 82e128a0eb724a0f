"""Carrying a run on, for the command line and the REPL alike."""

from gplang.language.errors import counted
from gplang.runs.folder import RunFolder
from gplang.runs.run import Conclusion, Run
from gplang.ui.interrupts import patience
from gplang.ui.progress import progress
from gplang.ui.terminal import say

_STOPPED = {
    "solved": "Solved",
    "generations": "Finished",
    "evaluations": "Out of evaluations",
    "seconds": "Out of time",
    None: "Interrupted",
}


def introduce(run: Run) -> None:
    settings, search = run.settings, run.search
    cases = counted(len(run.cases), "case")
    if search.curriculum.draw:
        cases = (
            counted(settings.sample, "case") + " new to each generation" * search.has_fresh_cases
        )
    threads = counted(run.machine.crew.threads, "thread")
    say(f"Evolving {counted(settings.population, 'program')} for {settings.world}, on {cases}.")
    say(f"Seed {settings.seed}, {threads}.", "note")


def carry_on(folder: RunFolder, *, quiet: bool = False) -> Conclusion:
    """Run until a rule or Ctrl-C stops it, and save it. A second Ctrl-C skips simplifying."""
    run = folder.run
    try:
        with progress(run, quiet=quiet) as tell:
            while not run.search.stopped:
                outcome = run.search.prepare()
                with patience():
                    folder.record(run.search.commit(outcome))
                tell()
    except KeyboardInterrupt:
        if not run.search.history:
            raise
    with patience():
        folder.save_search()
    conclusion = run.conclude()
    with patience():
        folder.save_champion(conclusion)
    return conclusion


def how_it_stopped(run: Run) -> str:
    search = run.search
    return (
        f"{_STOPPED[search.stopped]} at generation {len(search.history) - 1:,}, after "
        f"{counted(search.evaluations, 'evaluation')} in {search.seconds:.3g} s."
    )
