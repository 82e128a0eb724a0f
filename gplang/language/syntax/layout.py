"""The formatter: breaks S-expressions into indented lines, in the one style."""

from collections.abc import Sequence

from gplang.language.syntax.forms import BRACKETS, Form, Shape, quote
from gplang.language.syntax.reader import is_plain_name
from gplang.support.recursion import Recursive, unwind

WIDTH = 80
DEEPEST_INDENT = 120
"""Indentation stops growing here, so that text grows in proportion to the program."""

_CONTROL = {"if", "cond", "repeat", "while", "for", "let", "define"}
_WITH_BODY = {"repeat", "while", "for", "let", "define", "var", "set"}


def lay_out(forms: Sequence[Form], width: int = WIDTH) -> str:
    """The text of top-level forms, which may have comments among them at any depth."""
    page = _Page(width)
    for form in forms:
        unwind(page.measure(form))
    for index, form in enumerate(forms):
        if index and not page.trails(form):
            page.new_line(0)
            if _set_apart(forms[index - 1], form):
                page.new_line(0)
        unwind(page.write(form))
    return "".join(page.pieces) + "\n"


def _set_apart(before: Form, form: Form) -> bool:
    """Whether a blank line belongs between two top-level forms."""
    if before.head in ("world", "define") or before.head in {"var", "include"} - {form.head}:
        return True
    return form.span.source.text.count("\n", before.span.end, form.span.start) > 1


def _spell(atom: Form) -> str:
    if atom.shape is Shape.STRING:
        return quote(atom.text, '"')
    if atom.shape is Shape.NAME and not is_plain_name(atom.text):
        return quote(atom.text, "|")
    return atom.text.rstrip()


class _Page:
    """An output buffer. A form takes one line if it fits and nests no control in control."""

    def __init__(self, width: int) -> None:
        self.pieces: list[str] = []
        self._width = width
        self._column = 0
        self._in_comment = False
        self._lengths: dict[Form, int] = {}

    def measure(self, form: Form) -> Recursive[bool]:
        """Note the length of each form on one line, and tell whether it holds control."""
        if form.shape not in BRACKETS:
            self._lengths[form] = self._width if form.shape is Shape.COMMENT else len(_spell(form))
            return False
        inner_control = False
        for part in form.parts:
            inner_control |= yield self.measure(part)
        length = len(BRACKETS[form.shape][0]) + sum(self._lengths[p] + 1 for p in form.parts)
        is_control = form.head in _CONTROL
        must_break = inner_control and (is_control or form.shape is Shape.BLOCK)
        self._lengths[form] = length + (self._width if must_break else 0)
        return inner_control or is_control

    def new_line(self, indent: int) -> None:
        self._column = min(indent, DEEPEST_INDENT)
        self._in_comment = False
        self.pieces.append("\n" + " " * self._column)

    def trails(self, form: Form) -> bool:
        """Make way for a comment that followed code on its line, and tell whether this is one."""
        if form.shape is not Shape.COMMENT or self._in_comment:
            return False
        text, start = form.span.source.text, form.span.start
        if not text[text.rfind("\n", 0, start) + 1 : start].strip():
            return False
        self._put("  ")
        return True

    def write(self, form: Form, one_line: bool = False) -> Recursive[None]:
        if form.shape not in BRACKETS:
            self._put(_spell(form))
            self._in_comment = form.shape is Shape.COMMENT
            return
        opener, closer = BRACKETS[form.shape]
        one_line = one_line or self._fits(form)
        start = self._column
        self._put(opener)
        indent = self._column
        if form.head:
            indent = start + 2 if form.head in _WITH_BODY else indent + len(form.head) + 1
        fills = not form.head or not (form.head in _CONTROL or any(p.parts for p in form.parts))
        on_first_line = bool(form.head) + (form.head == "for")
        for index, part in enumerate(form.parts):
            if self.trails(part):
                pass
            elif self._in_comment or part.shape is Shape.COMMENT:
                self.new_line(indent)
            elif index > 0:
                before = form.parts[index - 1]
                stays = index <= on_first_line or before.shape is Shape.KEYWORD
                both_atoms = not before.parts and not part.parts
                if one_line or stays or (fills and both_atoms and self._fits(part)):
                    self._put(" ")
                else:
                    self.new_line(indent)
            yield self.write(part, one_line)
        if self._in_comment:
            self.new_line(start)
        self._put(closer)

    def _fits(self, form: Form) -> bool:
        """Whether a form can end this line. Deep in a program it is allowed half the width."""
        length = self._lengths[form]
        return self._column + length < self._width or (
            bool(form.parts) and length < self._width // 2
        )

    def _put(self, text: str) -> None:
        self.pieces.append(text)
        self._column += len(text)
