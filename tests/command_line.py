"""Fixtures that type at the command line, and at full-screen programs."""

import asyncio
import io
import json
import sys
from collections import deque
from typing import NamedTuple

import pytest
from prompt_toolkit.application import Application, create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from gplang.ui import cli


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def gplang(capsys, monkeypatch):
    """Run a command line in this process."""

    def run(line, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        monkeypatch.setattr(
            sys, "argv", ["gplang", *(line.split() if isinstance(line, str) else line)]
        )
        with pytest.raises(SystemExit) as exit_:
            cli.main()
        return Done(exit_.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def typing(monkeypatch, tmp_path):
    """Send real key sequences to whatever prompt-toolkit runs next, on a screen of 80 by 24."""
    monkeypatch.setattr("typer.get_app_dir", lambda name: str(tmp_path / "config" / name))
    screen = io.StringIO()
    output = Vt100_Output(screen, lambda: Size(24, 80), term="xterm", enable_cpr=False)
    texts, run = deque(), Application.run

    async def send():
        """Each text waits for the one before to have been drawn, however busy the machine is."""
        while True:
            for _ in range(10):  # turns of the application's own loop, not just time
                await asyncio.sleep(0.025)
            if not texts:
                return keys.close()
            keys.send_text(texts.popleft())

    def run_with_a_typist(app, *arguments, **keywords):
        app.pre_run_callables.append(lambda: app.create_background_task(send()))
        return run(app, *arguments, **keywords)

    def type_(*more):
        texts.extend(more)
        return screen

    monkeypatch.setattr(Application, "run", run_with_a_typist)
    with create_pipe_input() as keys, create_app_session(keys, output):
        yield type_
