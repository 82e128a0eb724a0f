"""HTML fragments that show programs, results and runs in a notebook, with no style sheet."""

from collections.abc import Mapping

from markupsafe import Markup

from gplang.language.primitives import Vocabulary
from gplang.ui.code import pieces
from gplang.ui.terminal import printable

_COLOURS = {
    "special": "#c026d3",
    "command": "#16a34a",
    "reporter": "#0891b2",
    "number": "#d97706",
    "comment": "#64748b",
    "bracket": "#64748b",
}
"""They can be read on light and on dark."""


def cell(*parts: str) -> str:
    """Join fragments as a plain string: `Markup` would escape any HTML that a user adds to it."""
    return "".join(parts)


def code(text: str, vocabulary: Vocabulary) -> Markup:
    span = Markup('<span style="color: {}">{}</span>')
    parts = (
        span.format(_COLOURS[role], piece) if role else piece
        for role, piece in pieces(printable(text), vocabulary)
    )
    return Markup("<pre>{}</pre>").format(Markup().join(parts))


def paragraph(text: str) -> Markup:
    return Markup('<p style="white-space: pre-line">{}</p>').format(printable(text))


def figures(drawings: Mapping[str, Markup]) -> Markup:
    one = Markup('<div style="background: white; color: black; padding: 6px"><b>{}</b><br>{}</div>')
    row = Markup('<div style="display: flex; flex-wrap: wrap; gap: 8px">{}</div>')
    return row.format(Markup().join(one.format(printable(t), d) for t, d in drawings.items()))
