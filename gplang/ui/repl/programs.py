"""The REPL's commands for the current program, which is "in hand": load, edit, score, simplify."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from gplang.evolution.simplify.factoring import factored, factoring_label
from gplang.language.checker import check
from gplang.language.header import read_header
from gplang.language.infix import infix
from gplang.language.printer import show, show_header
from gplang.language.syntax.reader import Document, read
from gplang.language.tree import Program
from gplang.runs.config.programs import header_for
from gplang.runs.config.provenance import Origin, known_origin, pruning_cases, tell_if_not_its_own
from gplang.runs.single_program import assess_apart, simplified
from gplang.support.errors import GplangError, Source, counted
from gplang.support.files import check_free, find, read_source, write_text
from gplang.ui.code import highlighted
from gplang.ui.graphics.trees import terminal_tree
from gplang.ui.repl.live_agent import checked
from gplang.ui.repl.registry import command, path_in, words
from gplang.ui.repl.session import ProgramInHand, Session
from gplang.ui.results import show_curves, show_result
from gplang.ui.terminal import out, say

_MOST_LINES, _MOST_NODES_DRAWN = 60, 300
_EDITOR = "notepad" if os.name == "nt" else "vi"


def source_in(session: Session, text: str) -> Source:
    """The program that an argument means: forms, a file, #N of a run, or else the one in hand."""
    if not text:
        return session.held.source
    if re.fullmatch("#[0-9]{1,9}", text):
        if not session.browsing:
            raise GplangError(f"{text} is a place in a run's population; :open or :evolve one")
        return session.browsing.ranked(int(text[1:]))
    if text[0] not in "([" and (text.endswith(".lisp") or path_in(text).exists()):
        return read_source(find(path_in(text), "programs"))
    return session.source_of(session.checked(text), "<input>")


def origin_in(session: Session, text: str, source: Source) -> Origin | None:
    """The run that evolved the program that an argument means."""
    if not text:
        return session.held.origin
    if text.startswith("#"):
        return session.browsing.origin if session.browsing else None
    return known_origin(Path(source.name), read(source))


def opened(session: Session, text: str) -> tuple[Document, Program]:
    document = read(source_in(session, text))
    return document, check(document, session.bound.vocabulary)


def take(session: Session, held: ProgramInHand) -> None:
    """Take a program in hand, and show it."""
    program = session.hold(held)
    print_source(session, held.source, _MOST_LINES)
    if program.size <= _MOST_NODES_DRAWN and (formula := infix(program)):
        say(f"In infix: {formula}")
    say(
        f"In hand: {counted(program.size, 'node')}, for the {session.bound.world.name} world.",
        "note",
    )


def print_source(session: Session, source: Source, most: int | None = None) -> None:
    lines = source.text.rstrip().split("\n")
    say(highlighted("\n".join(lines[:most]), session.bound.vocabulary))
    if most and len(lines) > most:
        say(f"… and {counted(len(lines) - most, 'more line')}; :program shows them.", "note")


@command(":program [PROGRAM]")
def program(session: Session, text: str) -> None:
    """Show the program in hand, or take another."""
    if text:
        source = source_in(session, text)
        origin = origin_in(session, text, source)
        take(session, ProgramInHand(source, is_saved=text[0] not in "([", origin=origin))
    else:
        print_source(session, session.held.source)


@command(":keep")
def keep(session: Session, _: str) -> None:
    """Take the last command that you ran as the program in hand."""
    if not session.last_command:
        raise GplangError("run a command first, such as (if wall-ahead? turn-left forward)")
    kept = session.checked(session.last_command)
    take(session, ProgramInHand(session.source_of(kept, "<input>"), is_saved=False))


@command(":undo")
def undo(session: Session, _: str) -> None:
    """Take back the program that was in hand before."""
    if len(session.hand) < 2:
        raise GplangError("there is no earlier program")
    take(session, session.hand[-2])
    del session.hand[-3:-1]


@command(":load FILE")
def load(session: Session, text: str) -> None:
    """Take a file's program in hand, with its world, variables and functions."""
    path = path_in(text)
    source = read_source(find(path, "programs"))
    origin = known_origin(path, read(source))
    take(session, ProgramInHand(source, path if path.exists() else None, origin=origin))
    session.on_disk[path] = source.text


@command(":save [--force] [FILE]")
def save(session: Session, text: str) -> None:
    """Write the program in hand; by default, back to its file."""
    held, name = session.held, text.replace("--force", "").strip()
    path = path_in(name) if name else held.file
    if path is None:
        raise GplangError("this program has no file yet; write :save FILE")
    is_as_left = (
        path == held.file and path.exists() and read_source(path).text == session.on_disk.get(path)
    )
    check_free(path, force=is_as_left or "--force" in text)
    content = held.source.text
    if not read_header(read(held.source)):
        content = f"{show_header(header_for(session.bound, generated=False))}\n{content}"
    write_text(path, content)
    session.hand[-1] = ProgramInHand(Source(str(path), content), path, origin=held.origin)
    session.on_disk[path] = content
    say(f"Wrote {path}")


@command(":edit")
def edit(session: Session, _: str) -> None:
    """Edit the program in hand in $VISUAL or $EDITOR."""
    blank = session.source_of(checked(session.bound, {}, []), "<edit>")
    held = session.hand[-1] if session.hand else ProgramInHand(blank)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or _EDITOR
    name, *flags = words(editor) or [_EDITOR]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.lisp")
        write_text(path, session.draft or held.source.text)
        if subprocess.run([shutil.which(name) or name, *flags, path], check=False).returncode:
            raise GplangError(f"{editor} failed, so the program is as it was")
        session.draft = read_source(path).text
    if session.draft == held.source.text:
        session.draft = None
        say("Nothing changed.")
        return
    try:
        take(session, ProgramInHand(Source("<edit>", session.draft), held.file, False, held.origin))
    except GplangError as error:
        raise GplangError(f"{error}\nYour text is kept: :edit again to mend it.") from None


@command(":tree [PROGRAM]")
def tree(session: Session, text: str) -> None:
    """Draw a program as a tree."""
    out.print(terminal_tree(opened(session, text)[1], _MOST_NODES_DRAWN))


@command(":score [PROGRAM]")
def score(session: Session, text: str) -> None:
    """Run a program on all the cases."""
    (document, program), evaluator = opened(session, text), session.evaluator
    origin = origin_in(session, text, document.source)
    if not session.on:
        tell_if_not_its_own(document, origin)
    result = assess_apart(evaluator, program, session.cases, origin, say)
    show_curves(evaluator, result, session.cases, "this program")
    show_result(result)


@command(":simplify [exact]", lambda _: ["exact"])
def simplify(session: Session, text: str) -> None:
    """Rewrite the program in hand and, unless exact, prune what the cases do not need."""
    if text not in ("", "exact"):
        raise GplangError("write :simplify, or :simplify exact")
    (document, before), origin = opened(session, ""), session.held.origin
    sets = [] if text else pruning_cases(document, origin, session.bound, session.on)
    result = simplified(session.evaluator, before, sets)
    say("\n".join(result.labels()) or "Nothing to simplify.")
    if result.pruned.size < before.size:
        take(session, session.derived(Source("<simplified>", show(result.pruned))))


@command(":factor")
def factor(session: Session, _: str) -> None:
    """Make a `define` of each part that the program in hand repeats."""
    before = opened(session, "")[1]
    after = factored(before, session.bound.vocabulary)
    say(factoring_label(before, after) if after.size < before.size else "Nothing is worth a name.")
    if after.size < before.size:
        take(session, session.derived(Source("<factored>", show(after))))
