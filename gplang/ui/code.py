"""Syntax highlighting of programs."""

import sys
from collections.abc import Iterator

from rich.text import Text

from gplang.language.primitives import Vocabulary
from gplang.language.scope import SPECIAL_FORMS
from gplang.language.syntax.reader import tokens
from gplang.language.types import COMMAND
from gplang.ui.terminal import out, printable, say

_BY_TOKEN = {"NUMBER": "number", "STRING": "number", "KEYWORD": "reporter", "COMMENT": "comment"}


def styles(text: str, vocabulary: Vocabulary) -> Iterator[tuple[str, int, int]]:
    """Each token's style, start and end. The text may be unfinished or wrong."""
    names = dict.fromkeys(SPECIAL_FORMS, "special")
    for primitive in vocabulary.primitives:
        names[primitive.name.casefold()] = "command" if primitive.result == COMMAND else "reporter"
    for kind, start, end in tokens(text):
        if kind.startswith(("OPEN", "CLOSE")):
            yield "code.bracket", start, end
        elif style := _BY_TOKEN.get(kind) or names.get(text[start:end].casefold()):
            yield f"code.{style}", start, end


def pieces(text: str, vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """A program's text in stretches, each with its role or none."""
    done = 0
    for style, start, end in styles(text, vocabulary):
        yield from (("", text[done:start]), (style.removeprefix("code."), text[start:end]))
        done = end
    yield "", text[done:].rstrip()


def highlighted(text: str, vocabulary: Vocabulary) -> Text:
    coloured = Text(printable(text.rstrip("\n")))
    for style, start, end in styles(text, vocabulary):
        coloured.stylize(style, start, end)
    return coloured


def print_program(text: str, vocabulary: Vocabulary) -> None:
    """In colour to a terminal, and as UTF-8 to a file or pipe, which may lead to one."""
    if out.is_terminal:
        say(highlighted(text, vocabulary))
    else:
        out.file.flush()
        sys.stdout.buffer.write(printable(text).encode())
