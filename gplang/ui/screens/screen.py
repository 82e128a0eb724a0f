"""Helpers for full-screen applications: rich draws, and prompt-toolkit takes the keys."""

import sys
from collections.abc import Callable

from prompt_toolkit.application import Application, get_app
from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples, to_formatted_text
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.mouse_events import MouseEvent
from rich.console import Console
from rich.text import Text

from gplang.support.errors import GplangError
from gplang.ui.terminal import THEME

_painter = Console(theme=THEME, force_terminal=True, color_system="standard", markup=False)


def fragments(text: Text) -> StyleAndTextTuples:
    with _painter.capture() as captured:
        _painter.print(text, end="", soft_wrap=True)
    return to_formatted_text(ANSI(captured.get()))


def key_help(*pairs: tuple[str, str]) -> Text:
    return Text("  ").join(
        Text.assemble((key, "heading"), (f" {does}", "note")) for key, does in pairs
    )


def need_terminal(what: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise GplangError(f"{what} needs a terminal")


def full_screen(
    draw: Callable[[int, int], Text],
    keys: KeyBindings,
    on_mouse: Callable[[MouseEvent], None] | None = None,
) -> Application[None]:
    """`draw` is given the columns and rows that it may fill."""

    def content() -> StyleAndTextTuples:
        rows, columns = get_app().output.get_size()
        drawn = fragments(draw(columns, rows))
        return [(style, text, on_mouse) for style, text, *_ in drawn] if on_mouse else drawn

    window = Window(FormattedTextControl(content, show_cursor=False))
    return Application(
        Layout(window), key_bindings=keys, full_screen=True, mouse_support=bool(on_mouse)
    )
