"""`gplang run`: scores one program on its cases, and draws or replays it."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gplang.contract.agent import Case
from gplang.machine.cases import Cases, cases_for
from gplang.machine.stepping.episode import Episode
from gplang.runs.config.layers import from_assignments
from gplang.runs.config.programs import Opened, open_document, read_document
from gplang.runs.config.provenance import files_for, known_origin, origin_of
from gplang.runs.single_program import assess_apart, evaluator_for, options_and_settings
from gplang.support.errors import GplangError
from gplang.support.files import write_text
from gplang.support.threads import ThreadPool
from gplang.ui.results import show_curves, show_path, show_result
from gplang.ui.terminal import out, print_json, printable, say


class OutputOptions(NamedTuple):
    """The flags of `gplang run` that choose how the result is shown or saved."""

    each: bool
    watch: bool
    picture: Path | None
    animation: Path | None
    force: bool
    as_json: bool


def run(
    path: Path,
    world: str | None,
    on: Sequence[Path],
    assignments: Sequence[str],
    case: str | None,
    threads: int | None,
    output: OutputOptions,
) -> None:
    document = read_document(path)
    origin = (known_origin if on else origin_of)(path, document, world)
    options, settings = options_and_settings(from_assignments(assignments))
    on = on or files_for(document, origin, options)
    opened = _, program, bound = open_document(document, world, options, on)
    cases = cases_for(bound.world, bound.options, on)
    cases = cases if case is None else Cases([cases.all[cases.index(case)]])
    if output.picture or output.animation:
        _save_pictures(opened, cases.all[0], output)
    if output.watch:
        _watch(opened, cases.all[0], output)
    evaluator = evaluator_for(bound, settings, ThreadPool(threads))
    stream = sys.stderr if output.as_json else sys.stdout
    result = assess_apart(
        evaluator, program, cases, origin, lambda s: print(printable(s), file=stream)
    )
    if output.as_json:
        print_json(result.as_json())
        return
    if len(cases) == 1 and not output.watch:
        show_path(bound, program, cases.all[0], result.cases[0], cases.all[0].name)
    show_curves(evaluator, result, cases, "this program")
    if not show_result(result, each=output.each):
        drawing = ", and --case N draws one" * bound.world.is_drawn
        say(f"--each lists every case{drawing}.", "note")


def _save_pictures(opened: Opened, case: Case, output: OutputOptions) -> None:
    from gplang.ui.graphics.recording import record
    from gplang.ui.graphics.svg import check_svg, svg

    if not opened.bound.world.is_drawn:
        raise GplangError(f"the {opened.bound.world.name} world does not say how it is drawn")
    files = [(f, moving) for f, moving in ((output.picture, False), (output.animation, True)) if f]
    for file, _ in files:
        check_svg(file, force=output.force)
    recording = record(Episode(opened.bound, opened.program, case))
    for file, moving in files:
        write_text(file, svg(recording, case.name, moving=moving))
        if not output.as_json:
            say(f"Wrote {file}, of {case.name}")


def _watch(opened: Opened, case: Case, output: OutputOptions) -> None:
    from gplang.ui.screens.case_view import CaseView
    from gplang.ui.screens.replay import Replay
    from gplang.ui.screens.screen import need_terminal

    if output.as_json:
        raise GplangError("--watch takes the screen, so it cannot go with --json")
    need_terminal("--watch")
    Replay(CaseView(opened.bound, opened.document, case, out.width)).run()
