"""The REPL's commands for mutation, crossover and evolution."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from gplang.evolution.breeding.one_child import one_child
from gplang.evolution.settings import Operators
from gplang.language.checker import check
from gplang.language.diff import change_between
from gplang.language.syntax.reader import read
from gplang.language.tree import Node, Program
from gplang.runs.config.layers import Given, Layer
from gplang.runs.config.schedule import Change
from gplang.runs.config.settings import Setup, set_up
from gplang.runs.run import Run
from gplang.runs.storage.folder import RunFolder
from gplang.runs.storage.saved import SavedRun
from gplang.support.errors import GplangError, Source, counted, suggestion
from gplang.support.files import write_text
from gplang.support.random_streams import derive
from gplang.ui.code import highlighted
from gplang.ui.evolving import explain, print_run_header, run_until_stopped
from gplang.ui.repl.programs import opened, take
from gplang.ui.repl.registry import command, number_in
from gplang.ui.repl.session import ProgramInHand, Session
from gplang.ui.repl.worlds import world_layer
from gplang.ui.results import summary
from gplang.ui.screens.case_view import excerpt
from gplang.ui.terminal import say

_MUTATIONS = [name for name in Operators.model_fields if name not in ("cloning", "crossover")]


def _setup(session: Session, more: Layer | None = None) -> Setup:
    world = {"world": Given(session.bound.world.name, "the REPL"), "on": Given(session.on, ":on")}
    options = {f"options.{key}": given for key, given in world_layer(session).items()}
    return set_up(world | options, session.settings, more or {})


@command(":mutate [OPERATOR]", lambda _: _MUTATIONS)
def mutate(session: Session, text: str) -> None:
    """Mutate the program in hand, and show what changed."""
    name = text.casefold().replace("-", "_")
    chosen = [each for each in _MUTATIONS if each.startswith(name)]
    if not chosen:
        raise GplangError(f"unknown mutation {text}{suggestion(name, _MUTATIONS)}")
    _vary(session, Operators(**dict.fromkeys(chosen, 1)), [opened(session, "")[1]])


@command(":cross PROGRAM [PROGRAM]")
def cross(session: Session, text: str) -> None:
    """Cross the program in hand, or the first, with another, and show what moved."""
    if re.match(r"[(\[]", text):
        parts = [
            text[form.span.start : form.span.end] for form in read(Source("<input>", text)).forms
        ]
    else:
        parts = text.split(maxsplit=1)
    if len(parts) > 2:
        raise GplangError("give one program or two; commands in a row go in [square brackets]")
    _vary(session, Operators(crossover=1), [opened(session, part)[1] for part in ["", *parts][-2:]])


def _vary(session: Session, operators: Operators, parents: Sequence[Program]) -> None:
    settings = _setup(session).settings
    session.children += 1
    settings = settings.model_copy(update={"seed": derive(settings.seed, session.children)})
    child = one_child(session.bound, settings, operators, parents)
    if child is None:
        raise GplangError("that gives no child that differs from its parent")
    source = session.source_of(
        child, "<child>", parents[0].header.evolved_on if parents[0].header else ""
    )
    removed, added = change_between(
        parents[0].without_unused(), check(read(source), session.bound.vocabulary)
    )
    session.hold(session.derived(source))
    code = highlighted(source.text, session.bound.vocabulary)
    for node in added:
        code.stylize("code.added", node.span.start, node.span.end)
    say(code)
    origin = "from the mate" if len(parents) > 1 else "new"
    _say_nodes("- ", removed, "code.removed", "gone")
    _say_nodes("+ ", added, "code.added", origin)
    say(f"In hand: {counted(child.size, 'node')}. :undo takes back the one before.", "note")


def _say_nodes(sign: str, nodes: Sequence[Node], style: str, note: str) -> None:
    if nodes:
        code = " ".join(excerpt(node, 200) for node in nodes[:20])
        say(Text.assemble(sign, (code, style), (f"  ; {note}", "note")))


@command(":evolve [new] [GENERATIONS]", lambda _: ["new"])
def evolve(session: Session, text: str) -> None:
    """Evolve from the program in hand, or go on if that is the last champion; new starts from
    nothing. Ctrl-C stops."""
    is_new = text.startswith("new")
    count = number_in(text.removeprefix("new").strip(), -1)
    held = None if is_new or not session.hand else session.held
    folder = session.evolving
    if folder and held and held.source == session.evolved:
        _go_on(folder.run, _setup(session), count)
    else:
        folder = _start(session, held, count)
        session.end_run()
    session.evolving, session.evolved = folder, held.source if held else None
    conclusion = run_until_stopped(folder)
    session.browsing = SavedRun(folder.path)
    explain(folder.run, conclusion)
    session.evolving = None  # or taking its champion's options would close it
    take(session, ProgramInHand(session.browsing.champion(), origin=session.browsing.origin))
    session.evolving, session.evolved = folder, session.held.source
    say(summary(conclusion.result))
    if conclusion.test:
        say(Text.assemble("On cases that it has not seen: ", summary(conclusion.test)))
    say(f"Saved in {folder.path}.\n:evolve goes on, and :population lists the rest.", "note")


def _start(session: Session, held: ProgramInHand | None, count: int) -> RunFolder:
    more = {"generations": Given(count, ":evolve")} if count >= 0 else {}
    with tempfile.TemporaryDirectory() as scratch:
        if held:
            opened(session, "")
            write_text(seed := Path(scratch, "in-hand.lisp"), held.source.text)
            more["from"] = Given([seed], ":evolve")
        run = Run(_setup(session, more), None, [held.origin if held else None])
    run.check_world()
    print_run_header(run)
    return RunFolder.start(run)


def _go_on(run: Run, setup: Setup, count: int) -> None:
    """New rates go in the schedule, so that the run's settings still repeat it."""
    settings, upcoming = run.settings, len(run.search.history)
    schedule, rates = settings.schedule, setup.settings.operators
    if rates != settings.operators_at(upcoming):
        schedule = (*schedule, Change(generation=max(1, upcoming), operators=rates))
    last = settings.generations
    if count >= 0 or run.search.stopped:
        last = upcoming - 1 + (setup.settings.generations if count < 0 else count)
    solved = run.search.stopped == "solved"
    run.search.amend(
        generations=last,
        schedule=schedule,
        max_evaluations=None,
        max_seconds=None,
        patience=settings.patience
        and settings.patience + upcoming * (run.search.stopped == "stuck"),
        stop_when_solved=settings.stop_when_solved and not solved,
    )
