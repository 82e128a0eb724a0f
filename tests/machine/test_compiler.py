import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gplang.machine import scoring
from gplang.machine.compiler import Kernel
from gplang.machine.machine import Machine
from gplang.machine.threads import Crew
from tests.helpers import cases_of, result_of, switch_for

USER = """
import logging, numpy as np, helper
from gplang.machine.compiler import Kernel
logging.basicConfig(level=logging.INFO)
def entry(numbers, index):
    return helper.scaled(numbers[index])
kernel = Kernel(entry, check_world=True)
print(kernel(np.arange(3), 2))
try:
    kernel(np.arange(3), 3)
except IndexError:
    print("caught")
"""


def test_the_interpreter_counts_no_references(monkeypatch):
    switch = switch_for("ant")
    layout = cases_of(switch).packed.layout
    kernel = Kernel(scoring.score, switch.bindings(), layout=layout, cache=False)
    monkeypatch.setattr(Machine, "kernel", lambda *_: kernel)
    assert result_of("forward", switch).error == 86
    (code,) = kernel.dispatcher.inspect_llvm().values()
    assert not re.search(r"call .*@NRT_(incref|decref)", code)
    assert not re.search(r"call .*@_ZN6gplang7machine11interpreter", code), "advance is inlined"


def test_the_cache_serves_a_second_start_but_never_stale_code():
    def start(helper):
        Path("helper.py").write_text(helper)
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
        done = subprocess.run(
            [sys.executable, "-B", "user.py"], capture_output=True, text=True, env=environment
        )
        return done.stdout.split(), "Compiling" in done.stderr

    Path("user.py").write_text(USER)
    helper = "FACTOR = 10\ndef scaled(x):\n    return x * FACTOR\n"
    assert start(helper) == (["20", "caught"], True)
    assert start(helper) == (["20", "caught"], False)
    assert start(helper.replace("10", "11")) == (["22", "caught"], True)
    assert start(helper.replace("*", "+")) == (["12", "caught"], True)


def test_a_failure_on_one_thread_stops_the_others():
    def shift(thread):
        if thread == 1:
            raise KeyboardInterrupt
        return bool(np.zeros(1).any())

    with pytest.raises(KeyboardInterrupt):
        Crew(3).run(shift)
