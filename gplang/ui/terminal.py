"""Terminal output. Whatever a user wrote is printed as text, never as markup or control codes."""

import errno
import io
import json
import logging
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

THEME = Theme(
    {
        "good": "green",
        "bad": "red",
        "heading": "bold",
        "note": "dim",
        "code.special": "bold magenta",
        "code.command": "green",
        "code.reporter": "cyan",
        "code.number": "yellow",
        "code.comment": "dim italic",
        "code.bracket": "dim",
        "code.current": "reverse bold not dim yellow",
        "code.dead": "dim strike",
        "code.removed": "red underline",
        "code.added": "green underline",
        "cursor": "reverse bold yellow",
        "ink.wall": "blue",
        "ink.start": "bold green",
        "ink.goal": "bold red",
        "ink.food": "green",
        "ink.body": "magenta",
        "ink.path": "yellow",
        "ink.array": "cyan",
        "ink.agent": "bold magenta",
    }
)

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class _Console(Console):
    """A rich console that falls silent when its pipe or terminal closes."""

    def on_broken_pipe(self) -> None:
        """With no one left to read, as after `| head`, the work still goes on and is saved."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())

    def print(self, *objects: Any, **keywords: Any) -> None:
        """Windows tells of a closed pipe, and any system of a closed terminal, in its own way."""
        try:
            super().print(*objects, **keywords)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.EIO):
                raise
            self.on_broken_pipe()


def _console(*, stderr: bool) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        # Redirected, Windows would write its legacy code page, which has no walls to draw with.
        is_redirected = os.name == "nt" and not stream.isatty()
        stream.reconfigure(encoding="utf-8" if is_redirected else None, errors="replace")
    return _Console(stderr=stderr, theme=THEME, markup=False, emoji=False, highlight=False)


out, err = _console(stderr=False), _console(stderr=True)


def printable(text: object) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(text))


def say(text: str | Text = "", style: str | None = None) -> None:
    """Print without wrapping, so that a path or a line of code can be copied."""
    out.print(printable(text) if isinstance(text, str) else text, style=style, soft_wrap=True)


def command_line(*words: str | Path) -> str:
    """A gplang command, quoted for this system's shell."""
    line = ["gplang", *map(str, words)]
    return subprocess.list2cmdline(line) if os.name == "nt" else shlex.join(line)


def plain_table(*columns: str, expand: bool = False) -> Table:
    return Table(*columns, box=None, pad_edge=False, header_style="heading", expand=expand)


def print_error(error: BaseException) -> None:
    message = str(error)
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}"
    elif isinstance(error, MemoryError):
        message = "there is not enough memory; lower population, max_size or the number of cases"
    err.print(Text.assemble(("error: ", "bold red"), printable(message)), soft_wrap=True)


def print_json(values: dict[str, Any]) -> None:
    print(json.dumps(values, allow_nan=False))


def print_note(text: str) -> None:
    """Print a note on standard error, which leaves standard output to the result."""
    on_one_screen = out.file.isatty() and err.file.isatty()  # only `out` avoids its live display
    (out if on_one_screen else err).print(printable(text), style="note", soft_wrap=True)


class _LogHandler(logging.Handler):
    """A logging handler that prints each distinct message of the lower layers once."""

    def __init__(self) -> None:
        super().__init__()
        self._told: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage() not in self._told:
            self._told.add(record.getMessage())
            print_note(record.getMessage())


logging.getLogger("gplang").addHandler(_LogHandler())
logging.getLogger("gplang").setLevel(logging.INFO)
