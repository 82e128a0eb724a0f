"""The REPL's line editor: highlighting, multi-line entries, history, completion and hints."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import typer
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.processors import HighlightMatchingBracketProcessor
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style
from rich.text import Text

from gplang.language.syntax.reader import tokens
from gplang.support.errors import GplangError
from gplang.support.files import SHIPPED
from gplang.ui.code import highlighted
from gplang.ui.repl.evaluating import is_command, is_unfinished, vocabulary_rows
from gplang.ui.repl.registry import COMMANDS, parse_command
from gplang.ui.repl.session import Session
from gplang.ui.screens.screen import fragments
from gplang.ui.terminal import printable

_WORD = re.compile(r"[^\s()\[\]]*\Z")
_STYLE = Style.from_dict(
    {
        "prompt": "bold ansigreen",
        "bottom-toolbar": "noreverse ansibrightblack",
        "matching-bracket.cursor": "bold underline bg:default ansiyellow",
        "matching-bracket.other": "bold underline bg:default ansiyellow",
    }
)


class Prompt:
    """A prompt-toolkit session that reads one REPL entry at a time."""

    def __init__(self, session: Session) -> None:
        self._session, self._names = session, _NameCompleter(session)
        self._editor: PromptSession[str] = PromptSession(
            multiline=True,
            lexer=_Highlighter(session),
            completer=self._names,
            complete_while_typing=False,
            history=_history(),
            auto_suggest=AutoSuggestFromHistory(),
            key_bindings=_keys(),
            input_processors=[HighlightMatchingBracketProcessor("()[]")],
            prompt_continuation=lambda width, *_: "… ".rjust(width),
            bottom_toolbar=self._hint,
            style=_STYLE,
            reserve_space_for_menu=5,
        )

    def read(self) -> str:
        session = self._session
        self._names.forget()
        label = f"{session.bound.world.name}{' debug' * bool(session.view)}> "
        return self._editor.prompt([("class:prompt", label)])

    def _hint(self) -> str:
        """Help on the word at the cursor, or else on the command or call that it is in."""
        document = self._editor.default_buffer.document
        before = document.text_before_cursor
        calls = [re.match(r"\(?([^\s()\[\]]*)", before[start:]) for start in _open_brackets(before)]
        for word in (_word_before(before), *(call[1] for call in reversed(calls) if call)):
            if word in self._names.rows:
                usage, type_, text = self._names.rows[word]
                return printable(f"{usage} : {type_}   {text}")
        if first := COMMANDS.get((before.split() or [""])[0]):
            return f"{first.name} {first.usage}   {first.help}"
        return "Tab completes · :help lists the commands · Ctrl-D leaves"


def _word_before(text: str) -> str:
    found = _WORD.search(text[-200:])
    return found[0] if found else ""


def _open_brackets(text: str) -> list[int]:
    starts = []
    for kind, start, _ in tokens(text):
        if kind.startswith("OPEN"):
            starts.append(start)
        elif kind.startswith("CLOSE") and starts:
            starts.pop()
    return starts


def _history() -> History:
    path = Path(typer.get_app_dir("gplang"), "history")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("a").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def enter(event: KeyPressEvent) -> None:
        """Take the completion, go on to a new line under the open bracket, or run the entry."""
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif is_unfinished(buffer.text):
            new_line(event)
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        before, indent = event.current_buffer.document.text_before_cursor, 0
        for start in _open_brackets(before)[-1:]:
            column = start - before.rfind("\n", 0, start) - 1
            indent = column + (
                4 if before.startswith("(if ", start) else 1 + (before[start] == "(")
            )
        event.current_buffer.insert_text("\n" + " " * indent)

    return keys


class _Highlighter(Lexer):
    """A prompt-toolkit lexer that colours the entry as it is typed."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        def line(number: int) -> StyleAndTextTuples:
            text = document.lines[number]
            if not text.isprintable():
                return [("", text)]
            coloured: Text = highlighted(text, self._session.bound.vocabulary)
            return fragments(coloured)

        return line


class _NameCompleter(Completer):
    """Tab completion of primitives, definitions, colon commands and their arguments."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._rows: dict[str, tuple[str, str, str]] | None = None

    @property
    def rows(self) -> dict[str, tuple[str, str, str]]:
        self._rows = self._rows or vocabulary_rows(self._session)
        return self._rows

    def forget(self) -> None:
        self._rows = None

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        word = _word_before(before)

        def matching(entries: Iterable[tuple[str, str]]) -> Iterator[Completion]:
            for name, about in entries:
                if name.casefold().startswith(word.casefold()):
                    yield Completion(name, -len(word), display_meta=about)

        if is_command(before) and before.strip() == word:
            yield from matching((name, each.help) for name, each in COMMANDS.items())
        elif not is_command(before) or _open_brackets(before):
            rows = sorted(self.rows.items())
            yield from matching((name, f"{type_} · {text}") for name, (_, type_, text) in rows)
        else:
            with suppress(GplangError):
                found, _ = parse_command(f"{before.split()[0]} x")
                yield from matching(
                    (c, "") for c in (found.choices(self._session) if found.choices else ())
                )
                if re.search("FILE|PATH|RUN|PROGRAM", found.usage):
                    yield from PathCompleter(expanduser=True).get_completions(Document(word), event)
                    folder = {":on": "mazes", ":save": "", ":open": ""}.get(found.name, "programs")
                    shipped = sorted((SHIPPED / folder).glob("*.*")) if folder else []
                    yield from matching((file.name, "ships with gplang") for file in shipped)
