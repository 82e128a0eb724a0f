"""The parse tree: S-expressions with their source spans, before names and types are resolved."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from gplang.support.errors import Source, Span

NOWHERE = Span(Source("<program>", ""), 0, 0)


class Shape(Enum):
    """The syntactic category of a form."""

    CALL = auto()
    BLOCK = auto()
    VECTOR = auto()
    NUMBER = auto()
    NAME = auto()
    STRING = auto()
    KEYWORD = auto()
    COMMENT = auto()


BRACKETS = {Shape.CALL: ("(", ")"), Shape.BLOCK: ("[", "]"), Shape.VECTOR: ("#(", ")")}


@dataclass(slots=True, eq=False, repr=False)
class Form:
    """An S-expression: an atom with its text, or brackets with their parts."""

    shape: Shape
    text: str = ""
    parts: list["Form"] = field(default_factory=list)
    span: Span = NOWHERE

    @property
    def head(self) -> str:
        """The name that a call starts with, in lower case; empty for anything else."""
        if self.shape is Shape.CALL and self.parts and self.parts[0].shape is Shape.NAME:
            return self.parts[0].text.casefold()
        return ""


def quote(text: str, mark: str) -> str:
    """A string or an odd name, between its marks."""
    escaped = text.replace("\\", "\\\\").replace(mark, "\\" + mark).replace("\n", "\\n")
    return f"{mark}{escaped}{mark}"


def unquote(text: str) -> str:
    """The inverse of `quote`. Any other backslash, as in a Windows path, stands for itself."""
    escapes = {"\\": "\\", text[0]: text[0], "n": "\n"}
    return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[0]), text[1:-1])
