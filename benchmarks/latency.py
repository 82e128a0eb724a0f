"""How soon the REPL, the editor and a replay answer, in a terminal. Part of benchmarks.speed."""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.common import print_table

_REPEATS = 20


class Terminal:
    def __init__(self, folder: str, line: str = "") -> None:
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (40, 120))
        environment = {"TERM": "xterm", "XDG_CONFIG_HOME": folder, "PROMPT_TOOLKIT_NO_CPR": "1"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        command = [sys.executable, "-m", "gplang", *line.split()]
        self.process = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, **streams
        )

    def seconds_until(self, wanted: str, keys: str = "") -> float:
        """From typing the keys until the text appears. Then wait for the screen to rest."""
        started, seen = time.perf_counter(), b""
        os.write(self._ours, keys.encode())
        while wanted.encode() not in seen:
            if not select.select([self._ours], [], [], 60)[0]:
                sys.exit(f"no {wanted!r} after {keys!r}")
            seen += os.read(self._ours, 2**16)
        seconds = time.perf_counter() - started
        while select.select([self._ours], [], [], 0.1)[0]:
            os.read(self._ours, 2**16)
        return seconds


def _rows(folder: str) -> Iterator[tuple[str, str, str]]:
    terminal = Terminal(folder)
    yield "the first prompt", f"{1000 * terminal.seconds_until('maze>'):.0f}", ""
    Path(folder, "long.lisp").write_text("[forward turn-right forward turn-left] " * 1000)
    for setting, entry in (
        ("", ":load least-visited.lisp"),
        (", 4,000 commands, 512 by 512", ":set cases=1 size=512\r:load long.lisp"),
    ):
        terminal.seconds_until("In hand", f"{entry}\r")
        for line in ("turn-left", ":step", ":next", ":back"):
            if line == ":step":
                terminal.seconds_until("facing", ":next 700\r" * bool(setting) or ":debug\r")
            times = [1000 * terminal.seconds_until("facing", f"{line}\r") for _ in range(_REPEATS)]
            yield f"`{line}`{setting}", f"{median(times):.0f}", f"{max(times):.0f}"
    terminal.process.kill()
    for size in (16, 512):
        for name, line, first, key in (
            ("the editor, a wall", f"maze edit m.txt --size {size}", "k", " "),
            (
                "a replay, a step",
                f"run least-visited.lisp --watch --set size={size} --set cases=1",
                " ",
                "\x1b[C",
            ),
        ):
            terminal = Terminal(folder, line)
            terminal.seconds_until("quit"), terminal.seconds_until("\x1b", first)
            times = [1000 * terminal.seconds_until("\x1b", key) for _ in range(_REPEATS)]
            yield f"{name}, {size} by {size}", f"{median(times):.0f}", f"{max(times):.0f}"
            terminal.process.kill()


def latency() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(("", "median ms", "most ms"), _rows(folder))
