"""The REPL's debugger commands: stepping, breakpoints, watches and coverage."""

import re
from collections.abc import Callable

import numpy as np

from gplang.language.scope import spellings
from gplang.language.tree import Kind, Node
from gplang.language.types import BOOL, COMMAND
from gplang.machine.codec import Codec
from gplang.machine.genome import RAN, together
from gplang.machine.stepping.episode import Fragment
from gplang.support.errors import GplangError, counted, suggestion
from gplang.support.interrupts import on_interrupt
from gplang.ui.code import highlighted
from gplang.ui.repl.programs import opened
from gplang.ui.repl.registry import command, number_in
from gplang.ui.repl.session import Breakpoint, Session
from gplang.ui.screens.case_view import CaseView
from gplang.ui.screens.replay import Replay
from gplang.ui.screens.screen import need_terminal
from gplang.ui.terminal import out, say

_ROWS_BESIDES_VIEW = 3


def _names(session: Session) -> list[str]:
    return [*(p.name for p in session.bound.vocabulary.primitives), *session.definitions]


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
    _move(session, lambda view: view.debugger.go_to(view.debugger.moves - count))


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
    hit: list[str] = []
    for each in session.breakpoints:
        each.is_hit(_view(session))  # so that a condition knows how things stand

    def stops(view: CaseView) -> bool:
        hit[:] = [each.label for each in session.breakpoints if each.is_hit(view)]
        return bool(hit)

    _move(session, lambda view: view.debugger.forward_until(lambda: stops(view)))
    if hit:
        say(f"Stopped {' and '.join(hit)}.", "heading")


@command(":break [NAME | when FORM]", _names)
def break_(session: Session, text: str) -> None:
    """Stop before a primitive or function, or when a condition becomes true."""
    if condition := re.fullmatch(r"(?si)when\s+(.*)|(\(.*)", text):
        session.breakpoints.append(_when(session, condition[1] or condition[2]))
    elif text:
        session.breakpoints.append(_before(session, text))
    labels = [each.label for each in session.breakpoints]
    say(f":continue stops {', or '.join(labels)}." if labels else "There are no breakpoints.")


@command(":watch FORM", _names)
def watch(session: Session, text: str) -> None:
    """Show a value at every move, beside the sensors and variables that the program uses."""
    program = session.checked(text)
    if program.body.symbol.result == COMMAND:
        raise GplangError("only a value can be watched; :replay plays the program")
    _view(session).watches[" ".join(text.split())] = Fragment(session.bound, program)
    _move(session, lambda _: None)


@command(":clear")
def clear(session: Session, _: str) -> None:
    """Remove all breakpoints and watches."""
    session.breakpoints = []
    if session.view:
        session.view.watches = {}
    say("Cleared.")


@command(":replay")
def replay(session: Session, _: str) -> None:
    """Play the program full-screen, from where the debugger stands."""
    need_terminal(":replay")
    Replay(_view(session)).run()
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


def _before(session: Session, text: str) -> Breakpoint:
    names = _names(session)
    name = next(iter(spellings(text, names)), None)
    if not name:
        raise GplangError(f"unknown name {text}{suggestion(text, names)}")
    was_inside = False

    def is_hit(view: CaseView) -> bool:
        nonlocal was_inside
        debugger = view.debugger
        is_inside = name in debugger.calls()
        is_entering, was_inside = is_inside and not was_inside, is_inside
        symbol = debugger.node.symbol if debugger.node else None
        return is_entering or bool(
            symbol and symbol.name == name and symbol.kind is not Kind.PARAMETER
        )

    return Breakpoint(f"before {name}", is_hit)


def _when(session: Session, text: str) -> Breakpoint:
    program = session.checked(text)
    if program.body.symbol.result != BOOL:
        raise GplangError(f"a condition is a bool, but this is a {program.body.symbol.result}")
    fragment, held = Fragment(session.bound, program), False

    def is_hit(view: CaseView) -> bool:
        nonlocal held
        episode, before = view.debugger.episode, held
        held = bool(fragment.ask(episode.agent, episode.variables))
        return held and not before

    return Breakpoint(f"when {' '.join(text.split())}", is_hit)
