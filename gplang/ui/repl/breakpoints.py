"""The kinds of breakpoint: before a name, on a condition, and on a change of value."""

import numpy as np

from gplang.language.scope import spellings
from gplang.language.tree import Kind
from gplang.language.types import BOOL, COMMAND
from gplang.machine.stepping.episode import Fragment
from gplang.support.errors import GplangError, suggestion
from gplang.ui.repl.session import Breakpoint, Session
from gplang.ui.screens.case_view import CaseView


def known_names(session: Session) -> list[str]:
    return [*(p.name for p in session.bound.vocabulary.primitives), *session.definitions]


def before_breakpoint(session: Session, text: str) -> Breakpoint:
    names = known_names(session)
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


def when_breakpoint(session: Session, text: str) -> Breakpoint:
    program = session.checked(text)
    if program.body.symbol.result != BOOL:
        raise GplangError(f"a condition is a bool, but this is a {program.body.symbol.result}")
    fragment, held = Fragment(session.bound, program), False

    def is_hit(view: CaseView) -> bool:
        nonlocal held
        episode, before = view.debugger.episode, held
        held = bool(fragment.ask(episode.agent, episode.state))
        return held and not before

    return Breakpoint(f"when {' '.join(text.split())}", is_hit)


def changed_breakpoint(session: Session, text: str) -> Breakpoint:
    """A watchpoint. A variable of the debugger's program is read in place, which is far faster."""
    known = session.view.debugger.episode.state if session.view else session.definitions
    name = next(iter(spellings(text, known)), "")
    fragment, held = None, b""
    if not (name and session.view):
        program = session.checked(text)
        if program.body.symbol.result == COMMAND:
            raise GplangError("only a value can change, and this is a command")
        fragment = Fragment(session.bound, program)

    def is_hit(view: CaseView) -> bool:
        nonlocal held
        episode, before = view.debugger.episode, held
        state = episode.state
        is_asked = fragment and name not in state
        value = fragment.ask(episode.agent, state) if fragment and is_asked else state.get(name, 0)
        held = np.asarray(value, float).tobytes()
        return held != before

    return Breakpoint(f"when {' '.join(text.split())} changes", is_hit)
