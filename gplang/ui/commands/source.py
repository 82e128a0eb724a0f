"""`gplang check` and `gplang fmt`: type-check and format programs without running them."""

import sys
from collections.abc import Sequence
from pathlib import Path

from gplang.language.checker import check_forms
from gplang.language.header import read_header
from gplang.language.printer import reformat
from gplang.language.syntax.includes import is_declaration
from gplang.language.types import COMMAND
from gplang.runs.config.layers import Layer, from_assignments
from gplang.runs.config.programs import Opened, bound_world_of, open_document, read_document
from gplang.support.errors import MISTAKES, counted
from gplang.support.files import check_local, write_text
from gplang.ui.code import print_program
from gplang.ui.terminal import print_error, say


def _opened(path: Path, world: str | None, options: Layer, on: Sequence[Path]) -> Opened:
    """A program, or a library: a file with definitions and no body."""
    document = read_document(path)
    forms = document.forms[read_header(document) is not None :]
    if not forms or not all(map(is_declaration, forms)):
        return open_document(document, world, options, on)
    bound = bound_world_of(document, world, options, on)
    return Opened(document, check_forms(forms, [], bound.vocabulary, COMMAND), bound)


def check(
    paths: Sequence[Path], world: str | None, on: Sequence[Path], assignments: Sequence[str]
) -> None:
    options, failed = from_assignments(assignments), False
    for path in paths:
        try:
            _, program, bound = _opened(path, world, options, on)
        except MISTAKES as error:
            print_error(error)
            failed = True
        else:
            size = f"{counted(program.size, 'node')}, depth {program.depth}"
            say(f"{path}: ok for the {bound.world.name} world; {size}")
    if failed:
        sys.exit(2)


def fmt(paths: Sequence[Path], world: str | None, on: Sequence[Path], *, write: bool) -> None:
    opened = [_opened(path, world, {}, on) for path in paths]
    for path in paths if write else ():
        check_local(path)
    for path, (document, _, bound) in zip(paths, opened, strict=True):
        text = reformat(document)
        if not write:
            print_program(text, bound.vocabulary)
        elif text != document.source.text:
            write_text(path, text)
            say(f"{path}: reformatted")
