"""`gplang evolve`: starts or resumes a run, and prints its champion."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from gplang.language.infix import infix
from gplang.language.printer import show
from gplang.runs.config.layers import Given, Layer, from_assignments
from gplang.runs.config.settings import read_settings, set_up
from gplang.runs.distributed.remote import workers_for
from gplang.runs.distributed.workers import Workers
from gplang.runs.own_worlds import world_flag
from gplang.runs.results import finite
from gplang.runs.run import Conclusion, Run
from gplang.runs.storage.folder import RunFolder
from gplang.support.errors import MISTAKES, GplangError, counted
from gplang.support.interrupts import terminable
from gplang.support.threads import available_threads
from gplang.ui.code import highlighted
from gplang.ui.evolving import explain, print_run_header, run_until_stopped
from gplang.ui.results import show_curves, show_path, summary
from gplang.ui.terminal import command_line, print_json, print_note, say


class RunLocation(NamedTuple):
    """Where a run is written, and where it is computed."""

    out: Path | None
    resume: Path | None
    threads: int | None
    cluster: str | None


def evolve(
    file: Path | None,
    flags: Mapping[str, Any],
    assignments: Sequence[str],
    place: RunLocation,
    *,
    as_json: bool,
) -> None:
    named = {k: Given(v, f"--{k.replace('_', '-')}") for k, v in flags.items() if v is not None}
    layers = read_settings(file) if file else {}, from_assignments(assignments), named
    with terminable(), ExitStack() as held:
        folder, workers = _begin(layers, place, held)
        run = folder.run
        if not as_json:
            print_run_header(run)
        try:
            conclusion = run_until_stopped(folder, workers, quiet=as_json)
        except (KeyboardInterrupt, *MISTAKES):
            _say_how_to_resume(folder, place)
            raise
        if as_json:
            print_json(_as_json(run, conclusion, folder.path))
        else:
            _report(run, conclusion, folder.path)
        if not run.search.stopped:
            _say_how_to_resume(folder, place)
            raise KeyboardInterrupt


def _begin(
    layers: Sequence[Layer], place: RunLocation, held: ExitStack
) -> tuple[RunFolder, Workers | None]:
    """No new folder is made until the settings and the cluster have proved good."""
    threads = place.threads or available_threads()
    if place.resume and place.out:
        raise GplangError("a resumed run goes on in its own folder; to keep it as it is, copy it")
    folder = None
    if place.resume:
        folder = held.enter_context(RunFolder.resume(place.resume, layers, threads))
    run = folder.run if folder else Run(set_up(*layers), threads)
    if not folder:
        run.check_world()
    elif run.search.is_told:
        cause = "its errors came from Python; go on there, with gplang.Evolution(resume=...)"
        raise GplangError(f"{folder.path}: {cause}")
    workers = None
    if place.cluster is not None:
        if run.settings.islands == 1:
            raise GplangError("--cluster shares out islands, so give --islands N too")
        workers = held.enter_context(workers_for(run.settings.islands, threads, place.cluster))
    return folder or held.enter_context(RunFolder.start(run, place.out)), workers


def _say_how_to_resume(folder: RunFolder, place: RunLocation) -> None:
    cluster = ["--cluster", place.cluster] if place.cluster else []
    flags = ["--resume", str(folder.path), *world_flag(folder.run.bound.world), *cluster]
    print_note(f"To go on: {command_line('evolve', *flags)}")


def _report(run: Run, conclusion: Conclusion, path: Path) -> None:
    champion, (simplified, result, test, _) = conclusion.champion, conclusion
    explain(run, conclusion)
    say(f"\nThe champion, {counted(champion.size, 'node')}:", "heading")
    for label in simplified.labels():
        say(f"; {label}", "code.comment")
    say(highlighted(show(champion), run.bound.vocabulary))
    if formula := infix(champion):
        say(f"\nIn infix: {formula}")
    say()
    cases = run.test_cases or run.cases
    case, outcome = cases.all[0], (test or result).cases[0]
    show_curves(run.evaluator, test or result, cases, "champion")
    show_path(
        run.bound, champion, case, outcome, f"Its path in {'unseen ' * bool(test)}{case.name}"
    )
    say("\n" * (not formula) + "On the cases that it was chosen on:", "heading")
    say(summary(result))
    if test:
        say("On cases that it has not seen:", "heading")
        say(summary(test))
    say(f"\nSaved in {path}. To run the champion:")
    say(f"  {command_line('run', path / 'best.lisp', *world_flag(run.bound.world))}")


def _as_json(run: Run, conclusion: Conclusion, path: Path) -> dict[str, Any]:
    search, champion, (_, result, test, findings) = run.search, conclusion.champion, conclusion
    return {
        "error": finite(result.error),
        "test_error": finite(test.error) if test else None,
        "fitness": result.fitness,
        "solved": len(result.solved) == len(result.cases),
        "size": champion.size,
        "program": show(champion),
        "infix": infix(champion),
        "generations": len(search.history) - 1,
        "evaluations": search.evaluations,
        "mean_size": sum(each.mean_size for each in search.history) / len(search.history),
        "seconds": search.seconds,
        "stopped": search.stopped or "interrupted",
        "tried": [row.as_json() for row in run.tried],
        "findings": findings,
        "seed": run.settings.seed,
        "out": str(path),
        "test": test.as_json() if test else None,
    }
