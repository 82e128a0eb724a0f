"""gplang evolve"""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gplang.language.errors import counted
from gplang.language.printer import show
from gplang.machine.threads import available_threads
from gplang.runs.folder import RunFolder
from gplang.runs.given import Given, from_assignments
from gplang.runs.results import finite
from gplang.runs.run import Conclusion, Run
from gplang.runs.settings import read_settings, set_up
from gplang.ui.code import highlighted
from gplang.ui.evolving import carry_on, how_it_stopped, introduce
from gplang.ui.outcomes import show_path, summary
from gplang.ui.terminal import print_json, say


def evolve(
    file: Path | None,
    flags: Mapping[str, Any],
    assignments: Sequence[str],
    *,
    out: Path | None,
    threads: int | None,
    as_json: bool,
) -> None:
    named = {k: Given(v, f"--{k.replace('_', '-')}") for k, v in flags.items() if v is not None}
    setup = set_up(read_settings(file) if file else {}, from_assignments(assignments), named)
    run = Run(setup, threads or available_threads())
    folder = RunFolder(run, out)
    if not as_json:
        introduce(run)
    conclusion = carry_on(folder, quiet=as_json)
    if as_json:
        print_json(_as_json(run, conclusion, folder.path))
    else:
        _report(run, conclusion, folder.path)
    if not run.search.stopped:
        raise KeyboardInterrupt


def _report(run: Run, conclusion: Conclusion, path: Path) -> None:
    champion, (simplified, result, test) = conclusion.champion, conclusion
    say(how_it_stopped(run) + "\n")
    say(f"The champion, {counted(champion.size, 'node')}:", "heading")
    for label in simplified.labels():
        say(f"; {label}", "code.comment")
    say(highlighted(show(champion), run.switch.vocabulary))
    say()
    case, outcome = (run.test_cases or run.cases).all[0], (test or result).cases[0]
    show_path(
        run.switch, champion, case, outcome, f"Its path in {'unseen ' * bool(test)}{case.name}"
    )
    say("\nOn the cases that it was chosen on:", "heading")
    say(summary(result))
    if test:
        say("On cases that it has not seen:", "heading")
        say(summary(test))
    on = [part for path in run.settings.on for part in ("--on", str(path))]
    say(f"\nSaved in {path}. To run the champion:")
    say(f"  {shlex.join(['gplang', 'run', str(path / 'best.lisp'), *on])}")


def _as_json(run: Run, conclusion: Conclusion, path: Path) -> dict[str, Any]:
    search, champion, (_, result, test) = run.search, conclusion.champion, conclusion
    return {
        "error": finite(result.error),
        "fitness": result.fitness,
        "solved": len(result.solved) == len(result.cases),
        "size": champion.size,
        "program": show(champion),
        "generations": len(search.history) - 1,
        "evaluations": search.evaluations,
        "mean_size": sum(each.mean_size for each in search.history) / len(search.history),
        "seconds": search.seconds,
        "stopped": search.stopped or "interrupted",
        "seed": run.settings.seed,
        "out": str(path),
        "test": test.as_json() if test else None,
    }
