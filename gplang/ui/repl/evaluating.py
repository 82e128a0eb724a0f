"""Evaluates one REPL entry, either forms or a colon command; also `:help` and `:quit`."""

import re
from itertools import groupby

from rich.table import Table
from rich.text import Text

from gplang.language.scope import SPECIAL_FORMS
from gplang.language.syntax.forms import Form
from gplang.language.syntax.includes import is_declaration, is_include, with_includes
from gplang.language.syntax.reader import Document, read
from gplang.language.types import ARRAY, COMMAND
from gplang.machine.instructions import Ending
from gplang.machine.values import show_value
from gplang.runs.config.programs import bound_world_of
from gplang.support.errors import GplangError, Source, UnfinishedInput, suggestion
from gplang.ui.reference import constant_rows, primitive_rows
from gplang.ui.repl import browsing, debugging, evolving, programs, variables, worlds
from gplang.ui.repl.live_agent import defined_name
from gplang.ui.repl.registry import COMMANDS, Command, command, parse_command
from gplang.ui.repl.session import Session
from gplang.ui.screens.case_view import brief, status_line
from gplang.ui.terminal import out, printable, say

_MOST_NUMBERS = 100
"""A longer array is shortened; `:vars` shows all of it."""
_TOPICS = {
    worlds.__name__: "The world and its cases",
    variables.__name__: "The agent",
    programs.__name__: "The program in hand",
    debugging.__name__: "The debugger",
    evolving.__name__: "Variation and evolution",
    browsing.__name__: "A run",
    __name__: "The REPL",
}
"""The headings of `:help`, by the module that has their commands."""
_FOREIGN_COMMAND = re.compile(
    r"""[\s(]* (?: (?P<leave>exit|quit|q) | (?P<help>help|\?) (?:[\s(]+ (?P<topic>[^\s()]+))? )
    [\s()]*""",
    re.IGNORECASE | re.VERBOSE,
)
"""How other REPLs are left or asked for help: `q`, `exit()`, `(quit)`, `?`, `help forward`."""


def is_command(entry: str) -> bool:
    return entry.lstrip().startswith(":")


def is_unfinished(entry: str) -> bool:
    """Whether a bracket is still open."""
    if is_command(entry) and not re.search(r"\s[(\[]", entry):
        return False
    try:
        read(Source("", entry))
    except GplangError as error:
        return isinstance(error, UnfinishedInput)
    return False


def evaluate(session: Session, entry: Source) -> None:
    if is_command(line := _translated(session, entry.text)):
        found, rest = parse_command(line)
        found.action(session, rest)
        return
    document = read(entry)
    for is_action, forms in groupby(
        document.forms, lambda f: f.head != "world" and not is_declaration(f)
    ):
        if is_action:
            _run(session, list(forms))
            continue
        for form in forms:
            for each in with_includes([form]) if is_include(form) else [form]:
                _declare(session, each, document)


def _translated(session: Session, entry: str) -> str:
    """The colon command for another REPL's `exit` or `help`, unless the word is a name here."""
    if not (foreign := _FOREIGN_COMMAND.fullmatch(entry)):
        return entry
    word = (foreign["leave"] or foreign["help"]).casefold()
    if word in map(str.casefold, vocabulary_rows(session)):
        return entry
    return f":{word} {foreign['topic'] or ''}"


def _declare(session: Session, form: Form, document: Document) -> None:
    if form.head == "world":
        session.enter(bound_world_of(document._replace(forms=[form]), None, {}), ())
        worlds.describe(session)
        return
    before, name = len(session.hand), defined_name(form)
    session.define(form)
    usage, type_, _ = vocabulary_rows(session)[name]
    also = ", also in the program in hand" * (len(session.hand) > before)
    say(Text.assemble(printable(usage), (f" : {type_}{also}", "note")))


def _run(session: Session, forms: list[Form]) -> None:
    """Run commands and print values. All are type-checked before any runs."""
    programs = [session.checked([form]) for form in forms]
    live, ending = session.live, None
    for program in programs:
        type_ = program.body.symbol.result
        if type_ != COMMAND:
            found = live.value_of(program.body, program)
            is_long = type_ == ARRAY and isinstance(found, tuple) and len(found) > _MOST_NUMBERS
            value = brief(found) if is_long else show_value(found)
            say(Text.assemble((value, "code.number"), (f" : {type_}", "note")))
        elif live.ending in (Ending.DONE, Ending.OUT_OF_STEPS):
            if ending is None:
                raise GplangError("this case has ended; :reset starts it again")
        else:
            session.view = None
            ending = live.perform(program)
    if ending is not None:
        pairs = zip(forms, programs, strict=True)
        session.last_command = [form for form, p in pairs if p.body.symbol.result == COMMAND]
        say(status_line(session.bound, live.agent, ending))


def vocabulary_rows(session: Session) -> dict[str, tuple[str, str, str]]:
    """The usage, type and help of every name."""
    vocabulary = session.bound.vocabulary
    rows = {name: (usage, "form", text) for name, (usage, text) in SPECIAL_FORMS.items()}
    primitives = vocabulary.primitives[::-1]
    rows |= zip((p.name for p in primitives), primitive_rows(primitives), strict=True)
    rows |= {row[0]: row for row in constant_rows(vocabulary)}
    rows |= {name: (name, "bool", "") for name in ("true", "false")}
    for each in session.checked([], whole=True).definitions:
        name, types = each.symbol.name, " ".join(map(str, each.symbol.parameters))
        usage = f"({name} {types})" if types else name
        rows[name] = usage, str(each.symbol.result), "Defined here."
    return rows


@command(":help [NAME]", lambda session: [*vocabulary_rows(session), *COMMANDS])
def help_(session: Session, name: str) -> None:
    """List the commands, or explain a command or primitive."""
    rows = vocabulary_rows(session)
    if name in rows:
        usage, type_, text = rows[name]
        out.print(Text.assemble((printable(usage), "heading"), (f" : {type_}\n", "note"), text))
    elif found := COMMANDS.get(f":{name.removeprefix(':')}"):
        out.print(Text.assemble((f"{found.name} {found.usage}\n", "heading"), found.help))
    elif name:
        raise GplangError(f"unknown name {name}{suggestion(name, [*rows, *COMMANDS])}")
    else:
        _list_commands(session)


def commands_by_topic() -> list[tuple[str, list[Command]]]:
    return [
        (title, [each for each in COMMANDS.values() if each.action.__module__ == module])
        for module, title in _TOPICS.items()
    ]


def _list_commands(session: Session) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    for title, commands in commands_by_topic():
        table.add_row(Text(title, "heading"))
        for each in commands:
            table.add_row(
                Text.assemble((f"  {each.name} ", "code.reporter"), (each.usage, "note")), each.help
            )
    out.print(table)
    own = [p.name for p in session.bound.vocabulary.own]
    out.print("\nA PROGRAM is a form, a file, or #N of a run; by default, the one in hand.")
    out.print(Text.assemble(("In this world: ", "heading"), printable(" ".join(own))))


@command(":quit")
def quit_(session: Session, _: str) -> None:
    """Leave, as Ctrl-D does."""
    raise EOFError
