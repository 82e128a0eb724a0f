"""The REPL's debugger commands: stepping, breakpoints, watches and coverage."""

import re
from collections.abc import Callable

import numpy as np

from gplang.language.tree import Node
from gplang.language.types import COMMAND
from gplang.machine.codec import Codec
from gplang.machine.genome import RAN, together
from gplang.machine.stepping.episode import ENDLESS, Fragment
from gplang.support.errors import GplangError, counted
from gplang.support.interrupts import on_interrupt
from gplang.ui.code import highlighted
from gplang.ui.repl.breakpoints import (
    before_breakpoint,
    changed_breakpoint,
    known_names,
    when_breakpoint,
)
from gplang.ui.repl.programs import opened
from gplang.ui.repl.registry import command, number_in
from gplang.ui.repl.session import Session
from gplang.ui.screens.case_view import CaseView
from gplang.ui.screens.replay import Replay
from gplang.ui.screens.screen import need_terminal
from gplang.ui.terminal import out, say

_ROWS_BESIDES_VIEW = 3


def _new_view(session: Session, text: str) -> CaseView:
    view = CaseView(session.bound, opened(session, text)[0], session.case, out.width)
    view.watches |= session.view.watches if session.view else {}
    return view


def _view(session: Session) -> CaseView:
    session.view = session.view or _new_view(session, "")
    return session.view


def _move(session: Session, move: Callable[[CaseView], object], times: int = 1) -> None:
    """Ctrl-C stops a long move between two nodes, and the view shows how far it came."""
    view = _view(session)
    view.overlay = session.overlay
    with on_interrupt(lambda: setattr(view.debugger, "halted", True)):
        for _ in range(times):
            if move(view) is False:
                break
    if view.debugger.halted:
        view.debugger.halted = False
        say(" Interrupted.", "note")
    say(view.view(out.width, max(8, out.height - _ROWS_BESIDES_VIEW)))


@command(":debug [PROGRAM]")
def debug(session: Session, text: str) -> None:
    """Stand before a program's first node, at the start of the case."""
    session.view = _new_view(session, text)
    _move(session, lambda _: None)


@command(":step [N]", repeats=True)
def step(session: Session, text: str) -> None:
    """Run the next node. An empty line repeats any of these moves."""
    _move(session, lambda view: view.debugger.forward(), number_in(text))


@command(":next [N]", repeats=True)
def next_(session: Session, text: str) -> None:
    """Run until the agent has taken a step."""
    _move(session, lambda view: view.debugger.forward_action(), number_in(text))


@command(":back [N]", repeats=True)
def back(session: Session, text: str) -> None:
    """Go back a node."""
    count = number_in(text)
    _move(session, lambda view: view.debugger.back(count))


@command(":previous [N]", repeats=True)
def previous(session: Session, text: str) -> None:
    """Go back one of the agent's steps."""
    count = number_in(text)
    _move(session, lambda view: view.debugger.back_action(count))


@command(":goto STEP")
def goto(session: Session, text: str) -> None:
    """Go forward or back to a step."""
    steps = number_in(text)
    _move(session, lambda view: view.debugger.go_to_step(steps))


@command(":continue", repeats=True)
def continue_(session: Session, _: str) -> None:
    """Run to a breakpoint, or to the end of the case."""
    if not session.breakpoints:
        _move(session, lambda view: view.debugger.go_to_step(ENDLESS))
        return
    hit: list[str] = []
    _hits(session)  # so that a condition knows how things stand

    def stops() -> bool:
        hit[:] = _hits(session)
        return bool(hit)

    _move(session, lambda view: view.debugger.forward_until(stops))
    _tell_of(hit)


@command(":reverse", repeats=True)
def reverse(session: Session, _: str) -> None:
    """Run backwards to a breakpoint, or to the start of the case."""
    if not session.breakpoints:
        _move(session, lambda view: view.debugger.go_to(0))
        return
    hit: list[str] = []
    _move(session, lambda view: hit.extend(view.debugger.back_until(lambda: _hits(session)) or ()))
    _tell_of(hit)


def _hits(session: Session) -> list[str]:
    return [each.label for each in session.breakpoints if each.is_hit(_view(session))]


def _tell_of(hits: list[str]) -> None:
    if hits:
        say(f"Stopped {' and '.join(hits)}.", "heading")


@command(":break [NAME | when FORM | changed FORM]", lambda s: [*known_names(s), "when", "changed"])
def break_(session: Session, text: str) -> None:
    """Stop before a primitive or function, when a condition becomes true, or a value changes."""
    if condition := re.fullmatch(r"(?si)when\s+(.*)|(\(.*)", text):
        session.breakpoints.append(when_breakpoint(session, condition[1] or condition[2]))
    elif watched := re.fullmatch(r"(?si)changed\s+(.*)", text):
        session.breakpoints.append(changed_breakpoint(session, watched[1]))
    elif text:
        session.breakpoints.append(before_breakpoint(session, text))
    labels = [each.label for each in session.breakpoints]
    say(f":continue stops {', or '.join(labels)}." if labels else "There are no breakpoints.")


@command(":watch FORM", known_names)
def watch(session: Session, text: str) -> None:
    """Show a value at every move, beside the sensors and variables that the program uses."""
    program = session.checked(text)
    if program.body.symbol.result == COMMAND:
        raise GplangError("only a value can be watched; :replay plays the program")
    _view(session).watches[" ".join(text.split())] = Fragment(session.bound, program)
    _move(session, lambda _: None)


@command(":clear")
def clear(session: Session, _: str) -> None:
    """Remove all breakpoints and watches, and the array that is drawn."""
    session.breakpoints, session.overlay = [], ""
    if session.view:
        session.view.watches = {}
    say("Cleared.")


@command(":replay")
def replay(session: Session, _: str) -> None:
    """Play the program full-screen, from where the debugger stands."""
    need_terminal(":replay")
    view = _view(session)
    view.overlay = session.overlay
    Replay(view).run()
    session.overlay = view.overlay
    _move(session, lambda _: None)


@command(":coverage [PROGRAM]")
def coverage(session: Session, text: str) -> None:
    """Show a program with the code dimmed that never runs, in any of the cases."""
    document, program = opened(session, text)
    codec = Codec.of(session.bound, program)
    genomes = together([codec.encode(program)])
    session.evaluator.score(genomes, codec.symbol_table, session.cases)
    ran = genomes.nodes & RAN != 0
    dead: list[Node] = []
    for node, has_run in zip(program.nodes, ran, strict=True):
        is_inside_dead = dead and dead[-1].span.start <= node.span.start < dead[-1].span.end
        if not has_run and not is_inside_dead:
            dead.append(node)
    code = highlighted(document.source.text, session.bound.vocabulary)
    for node in dead:
        code.stylize("code.dead", node.span.start, node.span.end)
    say(code)
    places = [":".join(map(str, document.source.locate(node.span.start))) for node in dead[:12]]
    where = f" Never run: at {', '.join(places)}{' …' * (len(dead) > 12)}" if dead else ""
    cases = counted(len(session.cases), "case")
    out.print(f"{np.count_nonzero(ran):,} of {counted(len(ran), 'node')} ran in {cases}.{where}")
