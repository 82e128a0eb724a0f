"""The REPL's commands that show the agent's state: its variables, and its world."""

from collections.abc import Collection, Iterator

import numpy as np
from rich.table import Table
from rich.text import Text

from gplang.contract.scene import Scene
from gplang.language.scope import spellings
from gplang.machine.values import Value, show_value
from gplang.support.errors import GplangError, counted, suggestion
from gplang.ui.graphics.cells import picture
from gplang.ui.graphics.overlay import Overlay, overlays
from gplang.ui.repl.registry import command
from gplang.ui.repl.session import Session
from gplang.ui.screens.case_view import brief, status_line
from gplang.ui.terminal import out, printable, say

_ROWS_BESIDES_PICTURE, _TRAIL, _NUMBERS_A_ROW = 4, 5000, 10


def _locals(session: Session) -> dict[str, Value]:
    return session.view.debugger.episode.locals if session.view else {}


def _variables(session: Session) -> dict[str, Value]:
    return session.view.debugger.episode.variables if session.view else session.live.variables


def _scene(session: Session) -> Scene:
    if session.view:
        return session.view.debugger.episode.scene()
    scene: Scene = session.bound.world.hooks["scene"](session.live.agent)
    return scene


def _overlays(session: Session) -> dict[str, Overlay]:
    arrays = {n: np.array(v) for n, v in _variables(session).items() if isinstance(v, tuple)}
    return overlays(_scene(session), arrays) if session.bound.world.is_drawn else {}


def _drawable_names(session: Session) -> list[str]:
    """The arrays that fit the grid, and those that the debugger has yet to make."""
    unmade = [name for name, value in _variables(session).items() if session.view and value == ()]
    return [*_overlays(session), *unmade]


def _spelt(text: str, names: Collection[str]) -> str:
    for name in spellings(text, names):
        return name
    raise GplangError(f"there is no variable {text}{suggestion(text, names)}")


@command(":vars [NAME]", lambda session: _variables(session) | _locals(session))
def vars_(session: Session, text: str) -> None:
    """List the variables, and the debugger's local names; or show one in full."""
    variables, locals_ = _variables(session), _locals(session)
    if text:
        name = _spelt(text, variables | locals_)
        value = (variables | locals_)[name]
        grid = None if name in locals_ else _overlays(session).get(name)
        if isinstance(value, tuple) and len(value) > _NUMBERS_A_ROW:
            say("\n".join(_rows(value, grid.numbers.shape[1] if grid else 0)))
        else:
            say(show_value(value), "code.number")
        return
    table = Table.grid(padding=(0, 2))
    for scope, values in (("local", locals_), ("", variables)):
        for name, value in values.items():
            is_long = isinstance(value, tuple) and len(value) > _NUMBERS_A_ROW
            length = counted(len(value), "number") if isinstance(value, tuple) and is_long else ""
            table.add_row(
                Text(printable(name), "code.reporter"),
                Text(printable(brief(value, _NUMBERS_A_ROW) if is_long else show_value(value))),
                Text(", ".join(filter(None, (scope, length))), "note"),
            )
    out.print(table if table.rows else "There are no variables; (var n 0) makes one.")


def _rows(numbers: tuple[float, ...], grid_width: int) -> Iterator[str]:
    """Rows as in the world's grid, or else of ten; each after the index at which it starts."""
    texts, across = list(map(show_value, numbers)), grid_width or _NUMBERS_A_ROW
    width, margin = max(map(len, texts)), len(str(len(texts) - 1))
    for start in range(0, len(texts), across):
        row = " ".join(text.rjust(width) for text in texts[start : start + across])
        yield f"{start:>{margin}} │ {row}"


@command(":draw [ARRAY]", _drawable_names)
def draw(session: Session, text: str) -> None:
    """Draw the world and the path so far. An array is laid over it, in the debugger too."""
    session.overlay = _drawable(session, text) if text else ""
    live, overlay = session.live, _overlays(session).get(session.overlay)
    if session.bound.world.is_drawn:
        rows = max(5, out.height - _ROWS_BESIDES_PICTURE) if out.is_terminal else 100
        out.print(picture(_scene(session), live.path[-_TRAIL:], out.width, rows, overlay=overlay))
    say(status_line(session.bound, live.agent, live.ending))


def _drawable(session: Session, text: str) -> str:
    name = _spelt(text, variables := _variables(session))
    if not session.bound.world.is_drawn or not (scene := _scene(session)).is_grid:
        raise GplangError(f"the {session.bound.world.name} world has no grid to draw {name} over")
    if not isinstance(value := variables[name], tuple):
        raise GplangError(f"{name} is not an array")
    if name in _drawable_names(session):
        return name
    cells = f"{scene.width} by {scene.height} cells"
    raise GplangError(f"{name} has {counted(len(value), 'number')}, but the grid has {cells}")
