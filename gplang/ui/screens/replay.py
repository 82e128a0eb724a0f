"""The full-screen, animated replay of a program on a case."""

import asyncio
import time
from collections.abc import Callable
from itertools import pairwise

from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from rich.text import Text

from gplang.machine.stepping.skipping import skip
from gplang.ui.screens.case_view import CaseView
from gplang.ui.screens.screen import full_screen, key_help
from gplang.ui.terminal import printable

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)
"""Steps a second."""
_FRAME = 1 / 30
_FASTEST_IN_FULL = 10
"""Up to this speed, an array that is drawn is seen to change between two steps."""

_HELP = key_help(
    ("space", "pause"),
    ("←→", "step"),
    ("↑↓", "node"),
    ("+-", "speed"),
    ("a", "array"),
    ("r", "restart"),
    ("q", "quit"),
)


class Replay:
    """A full-screen application that plays a `CaseView` at an adjustable speed."""

    def __init__(self, view: CaseView) -> None:
        self.view, self.playing, self.speed = view, True, SPEEDS.index(10)
        self._owed = 0.0
        self._app = full_screen(self._draw, self._keys())

    def run(self) -> None:
        if self.view.debugger.can_skip:  # any compile comes before the screen is taken
            skip(self.view.debugger.episode.copy())

        def start() -> None:
            self._app.create_background_task(self._play())

        self._app.run(pre_run=start)

    def tick(self, seconds: float) -> None:
        """Take the steps that are due, but never so many that keys have to wait."""
        debugger, deadline = self.view.debugger, time.monotonic() + 2 * _FRAME
        self._owed += seconds * SPEEDS[self.speed]
        target = debugger.episode.agent.steps + int(self._owed)
        self._owed %= 1
        in_full = self.view.overlay and SPEEDS[self.speed] <= _FASTEST_IN_FULL
        move = debugger.forward_action if debugger.can_skip and not in_full else debugger.forward
        while debugger.episode.agent.steps < target and time.monotonic() < deadline:
            if not move():
                self.playing = False
                return

    async def _play(self) -> None:
        before = time.monotonic()
        while True:
            await asyncio.sleep(_FRAME)
            before, elapsed = time.monotonic(), time.monotonic() - before
            if self.playing:
                self.tick(elapsed)
                self._app.invalidate()

    def _draw(self, columns: int, rows: int) -> Text:
        state = f"{SPEEDS[self.speed]:,} steps a second" if self.playing else "paused"
        title = Text.assemble((printable(self.view.case.name), "heading"), (f" · {state}", "note"))
        return Text("\n").join([title, self.view.view(columns, rows - 2), _HELP])

    def _keys(self) -> KeyBindings:
        keys, debugger = KeyBindings(), self.view.debugger
        moves: dict[str, Callable[[], object]] = {
            "right": debugger.forward_action,
            "left": debugger.back_action,
            "down": debugger.forward,
            "up": debugger.back,
        }

        def move(event: KeyPressEvent) -> None:
            self.playing = False
            moves[event.key_sequence[0].key]()

        for key in moves:
            keys.add(key)(move)

        @keys.add(" ")
        def pause(_: KeyPressEvent) -> None:
            self.playing = not self.playing

        @keys.add("+")
        @keys.add("=")
        @keys.add("-")
        def change_speed(event: KeyPressEvent) -> None:
            self.speed = max(0, min(len(SPEEDS) - 1, self.speed + (-1 if event.data == "-" else 1)))

        @keys.add("a")
        def next_array(_: KeyPressEvent) -> None:
            names = ["", *self.view.overlays()]
            following = dict(pairwise(names))
            self.view.overlay = following.get(self.view.overlay, "")

        @keys.add("r")
        def restart(_: KeyPressEvent) -> None:
            debugger.go_to(0)

        keys.add("q")(lambda event: event.app.exit())
        keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
        return keys
