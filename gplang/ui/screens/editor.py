"""The full-screen maze editor."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from rich.text import Text

from gplang.contract.scene import Pose
from gplang.support.errors import GplangError
from gplang.support.files import write_bytes
from gplang.ui.graphics.cells import Canvas
from gplang.ui.screens.screen import full_screen, key_help
from gplang.ui.terminal import printable
from gplang.worlds.mazes.editing import EditableMaze, same_maze, solvability
from gplang.worlds.mazes.formats.files import MazeFile, converted
from gplang.worlds.mazes.grid import Cell

_MOVES = {
    ("left", "h"): (-1, 0),
    ("right", "l"): (1, 0),
    ("up", "k"): (0, -1),
    ("down", "j"): (0, 1),
}
_LEAP = 10
_ROWS_ABOVE, _ROWS_BELOW = 1, 2
_LONGEST_PATH_DRAWN = 20_000

_HELP = key_help(
    ("space", "wall"),
    ("s", "start"),
    ("g", "goal"),
    ("u", "undo"),
    ("r", "redo"),
    ("p", "path"),
    ("w", "write"),
    ("q", "quit"),
)
_ASKING = key_help(("y", "write and quit"), ("n", "quit without writing"), ("esc", "go back"))


class Editor:
    """A full-screen application that edits one maze file with keys and mouse."""

    def __init__(self, path: Path, file: MazeFile) -> None:
        self.path, self._file, self.draft = path, file, EditableMaze(file.maze)
        self._saved = file.maze if path.exists() else None
        x, y = file.maze.start or (0, 0)
        self.cursor: Cell = (2 * x + 1, 2 * y + 1) if file.maze.blocks is None else (x, y)
        self.message = "Move with the arrows, or click and drag to build and remove walls."
        self._asking, self._shows_path = False, True
        self._stroke: bool | None = None
        self._focus = self._point(self.cursor)
        self._canvas: Canvas | None = None
        self._app = full_screen(self._draw, self._keys(), self._on_mouse)

    def run(self) -> None:
        self._app.run()

    @property
    def is_changed(self) -> bool:
        return self._saved is None or not same_maze(self._saved, self.draft.maze)

    def write(self) -> bool:
        """Save in the file's own format, unless that would lose something."""
        file = self._file._replace(maze=replace(self.draft.maze), scenarios=())
        try:
            content, losses = converted(file, file.format)
        except GplangError as error:
            self.message = f"Not written: {printable(str(error).splitlines()[0])}."
            return False
        if losses:
            self.message = (
                f"Not written: the {file.format} format cannot hold {' or '.join(losses)}."
            )
            return False
        try:
            write_bytes(self.path, content)
        except OSError as error:
            self.message = f"Not written: {error.strerror}."
            return False
        self._saved, self.message = file.maze, "Written."
        return True

    def _point(self, spot: Cell) -> tuple[float, float]:
        x, y = spot
        return (x / 2, y / 2) if self.draft.maze.blocks is None else (x + 0.5, y + 0.5)

    def _draw(self, columns: int, rows: int) -> Text:
        maze, point = self.draft.maze, self._point(self.cursor)
        scene, rows = maze.scene(), rows - _ROWS_ABOVE - _ROWS_BELOW
        canvas = Canvas(scene, self._focus, columns, rows)
        if not canvas.place(*point):
            self._focus = point
            canvas = Canvas(scene, point, columns, rows)
        path = maze.shortest_path(_LONGEST_PATH_DRAWN) if self._shows_path else []
        canvas.paint([Pose.in_cell(*cell) for cell in path])
        is_block = maze.blocks is not None and self.draft.is_wall(self.cursor)
        canvas.mark(*point, "▒" if is_block else None, "cursor")
        self._canvas = canvas

        cell = self.draft.cell_at(self.cursor)
        title = Text.assemble(
            (printable(self.path.name) + " (changed)" * self.is_changed, "heading"),
            (f" · {maze.width} by {maze.height} · ", "note"),
            (solvability(maze), "bad" if maze.moves is None else "good"),
            (f" · {cell[0]},{cell[1]}" if cell else "", "note"),
        )
        question = Text("Write the changes before quitting?", "bad")
        footer = [question, _ASKING] if self._asking else [Text(self.message), _HELP]
        return Text("\n").join([title, canvas.text(), *footer])

    def _on_mouse(self, event: MouseEvent) -> None:
        """A stroke does to every wall that it passes what it did to the first."""
        if self._asking or not self._canvas:
            return
        if event.event_type in (MouseEventType.SCROLL_UP, MouseEventType.SCROLL_DOWN):
            self._move(0, -3 if event.event_type is MouseEventType.SCROLL_UP else 3)
        elif event.event_type is MouseEventType.MOUSE_UP:
            self._stroke = None
        elif event.button is MouseButton.LEFT and (spot := self._spot_at(self._canvas, event)):
            self.cursor, wall = spot, self.draft.is_wall(spot)
            is_first = self._stroke is None or event.event_type is MouseEventType.MOUSE_DOWN
            if is_first:
                self._stroke = None if wall is None else not wall
            if self._stroke is not None:
                self.draft.set_wall(spot, self._stroke, same_stroke=not is_first)

    def _spot_at(self, canvas: Canvas, event: MouseEvent) -> Cell | None:
        across, _, lines = canvas.scale
        column, row = event.position.x, event.position.y - _ROWS_ABOVE
        x, y = canvas.left + column // across, canvas.top + row
        if lines:
            x, y = 2 * x + (column % across > 0), y + canvas.top
        width, height = self.draft.spots
        return (x, y) if x < width and y < height and canvas.place(*self._point((x, y))) else None

    def _move(self, right: int, down: int) -> None:
        (x, y), (width, height) = self.cursor, self.draft.spots
        self.cursor = max(0, min(width - 1, x + right)), max(0, min(height - 1, y + down))

    def _toggle_wall(self) -> None:
        if (wall := self.draft.is_wall(self.cursor)) is None:
            self.message = "No wall can be built or removed here."
        else:
            self.draft.set_wall(self.cursor, not wall)

    def _mark(self, edit: Callable[[Cell], None]) -> None:
        if cell := self.draft.cell_at(self.cursor):
            edit(cell)
        else:
            self.message = "Move into a cell first."

    def _take_back(self, edit: Callable[[], bool]) -> None:
        if not edit():
            self.message = f"Nothing to {edit.__name__}."

    def _toggle_path(self) -> None:
        self._shows_path = not self._shows_path

    def _quit(self) -> None:
        self._asking = self.is_changed
        if not self._asking:
            self._app.exit()

    def _keys(self) -> KeyBindings:
        keys, asking = KeyBindings(), Condition(lambda: self._asking)

        def bind(names: Iterable[str], action: Callable[..., object], *arguments: object) -> None:
            def handle(_: KeyPressEvent) -> None:
                self.message = ""
                action(*arguments)

            for name in names:
                keys.add(name, filter=~asking)(handle)

        for (arrow, letter), (right, down) in _MOVES.items():
            bind([arrow, letter], self._move, right, down)
            bind([f"s-{arrow}"], self._move, _LEAP * right, _LEAP * down)
        bind([" "], self._toggle_wall)
        bind(["s"], self._mark, self.draft.set_start)
        bind(["g"], self._mark, self.draft.toggle_goal)
        bind(["u", "c-z"], self._take_back, self.draft.undo)
        bind(["r", "c-y"], self._take_back, self.draft.redo)
        bind(["p"], self._toggle_path)
        bind(["w", "c-s"], self.write)
        bind(["q", "c-c"], self._quit)

        @keys.add("y", filter=asking)
        @keys.add("n", filter=asking)
        @keys.add("c-c", filter=asking)
        @keys.add("escape", filter=asking, eager=True)
        def answer(event: KeyPressEvent) -> None:
            self._asking = False
            if event.data == "n" or (event.data == "y" and self.write()):
                self._app.exit()

        return keys
