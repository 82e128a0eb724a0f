"""The registry of the REPL's colon commands, and parsers for their arguments."""

import re
import shlex
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from gplang.support.errors import GplangError, suggestion
from gplang.ui.repl.session import Session

Action: TypeAlias = Callable[[Session, str], None]
Choices: TypeAlias = Callable[[Session], Iterable[str]]


class Command(NamedTuple):
    """A colon command: a function of the session and the rest of the line, with its usage."""

    name: str
    usage: str
    """FILE, PATH, RUN or PROGRAM in it makes file names complete."""
    action: Action
    choices: Choices | None
    repeats: bool
    """Whether an empty line does it again."""

    @property
    def help(self) -> str:
        return " ".join((self.action.__doc__ or "").split())


COMMANDS: dict[str, Command] = {}
_SYNONYMS = {":?": ":help", ":exit": ":quit"}


def command(
    usage: str, choices: Choices | None = None, *, repeats: bool = False
) -> Callable[[Action], Action]:
    name, _, arguments = usage.partition(" ")

    def register(action: Action) -> Action:
        COMMANDS[name] = Command(name, arguments, action, choices, repeats)
        return action

    return register


def parse_command(line: str) -> tuple[Command, str]:
    """The command on a line, by its name or a start that only it has, and the rest of the line."""
    name, rest = (*line.split(maxsplit=1), "")[:2]
    name = _SYNONYMS.get(name.casefold(), name)
    matches = [each for each in COMMANDS if each.startswith(name.casefold())]
    matches = [name.casefold()] if name.casefold() in matches else matches
    if len(matches) > 1:
        raise GplangError(f"{name} could be {', '.join(matches)}")
    if not matches:
        raise GplangError(f"unknown command {name}{suggestion(name, COMMANDS) or '; see :help'}")
    found = COMMANDS[matches[0]]
    if rest and not found.usage:
        raise GplangError(f"{found.name} takes nothing after it")
    if not rest and found.usage and not found.usage.startswith("["):
        raise GplangError(f"write {found.name} {found.usage}")
    return found, rest.strip()


def words(text: str) -> list[str]:
    """Split as a shell does, but a backslash is only itself, as in a Windows path."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        return text.split()


def path_in(text: str) -> Path:
    """One path, which needs no quotes even if it has spaces."""
    return Path(parts[0] if len(parts := words(text)) == 1 else text).expanduser()


def number_in(text: str, default: int = 1) -> int:
    if text and not re.fullmatch("[0-9]{1,15}", text):
        raise GplangError(f"expected a whole number, not {text}")
    return int(text) if text else default
