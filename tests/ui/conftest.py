import json
import sys
from typing import NamedTuple

import pytest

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

    def run(line):
        monkeypatch.setattr(
            sys, "argv", ["gplang", *(line.split() if isinstance(line, str) else line)]
        )
        with pytest.raises(SystemExit) as exit_:
            cli.main()
        return Done(exit_.value.code or 0, *capsys.readouterr())

    return run
