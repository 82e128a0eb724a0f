"""`gplang repl`: the read-eval-print loop, at a terminal or over a piped script."""

import codecs
import io
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from gplang.contract.faults import blaming
from gplang.language.syntax.reader import bracket_balance
from gplang.runs.config.layers import from_assignments
from gplang.runs.config.programs import bound_world_of, read_document
from gplang.support.errors import MISTAKES, Source
from gplang.support.files import decoded
from gplang.ui.repl import browsing, programs, worlds
from gplang.ui.repl.evaluating import evaluate, is_command, is_unfinished
from gplang.ui.repl.registry import parse_command
from gplang.ui.repl.session import Session
from gplang.ui.terminal import err, print_error, say


def repl(
    path: Path | None, world: str | None, on: Sequence[Path], assignments: Sequence[str]
) -> None:
    session = new_session(world)
    if on and not (path and path.is_dir()):  # a table's columns must be known before a program is
        document = read_document(path) if path else None
        given = from_assignments(assignments)
        names = bound_world_of(document, world, {}).options.names()
        options = {key: each for key, each in given.items() if key in names}
        session.enter(bound_world_of(document, world, options, on), on)
    if path:
        (browsing.open_ if path.is_dir() else programs.load)(session, str(path))
    if assignments:
        worlds.apply(session, from_assignments(assignments))
    if on:
        session.enter(session.bound, on)
    try:
        if sys.stdin.isatty():
            run_interactive(session)
        elif not run_script(session):
            sys.exit(2)
    finally:
        session.end_run()


def new_session(world: str | None = None) -> Session:
    return Session(bound_world_of(None, world, {}))


def run_interactive(session: Session) -> None:
    from prompt_toolkit.patch_stdout import patch_stdout

    from gplang.ui.repl.prompt import Prompt

    prompt, again, warned = Prompt(session), "", False
    say("gplang. Try forward, wall-ahead? and :draw, or :help.", "note")
    while True:
        try:
            with patch_stdout(raw=True):
                entry = prompt.read().strip() or again
            again = ""
            is_ok = _succeeds(partial(evaluate, session, Source("<input>", entry)))
            if is_ok and is_command(entry):
                again = entry if parse_command(entry)[0].repeats else ""
            warned = False
        except KeyboardInterrupt:
            again = ""
        except EOFError:
            if warned or not session.hand or session.held.is_saved:
                return
            warned = True
            say("The program in hand is not saved. :save FILE keeps it; leave again to drop it.")


def run_script(session: Session) -> bool:
    """Run standard input to its end, and tell whether all of it went well."""
    is_ok = True
    try:
        for entry in _entries():
            is_ok &= _succeeds(partial(evaluate, session, entry))
            sys.stdout.flush()
    except EOFError:
        pass
    return is_ok


def _entries() -> Iterator[Source]:
    lines: list[str] = []
    start, depth = 1, 0
    for line in _lines():
        lines.append(line)
        depth += bracket_balance(line) if depth or is_unfinished(line) else 0
        if depth <= 0:
            yield Source("<stdin>", "".join(lines), start)
            lines, start, depth = [], start + len(lines), 0
    yield Source("<stdin>", "".join(lines), start)


def _lines() -> Iterator[str]:
    """Of standard input, each as soon as it has come, and decoded as a file is."""
    for data in sys.stdin.buffer:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            data += sys.stdin.buffer.read()  # its lines do not end at a byte
        yield from io.StringIO(decoded(Path("<stdin>"), data).text)


def _succeeds(action: Callable[[], None]) -> bool:
    """Run an action, print any error, and tell whether there was none. Only quitting raises."""
    try:
        with blaming():
            action()
    except (EOFError, BrokenPipeError):
        raise
    except MISTAKES as error:
        print_error(error)
    except Exception:
        err.print(f"This is a fault in gplang, not in what you typed:\n{traceback.format_exc()}")
    else:
        return True
    return False
