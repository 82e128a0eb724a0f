import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core import event

from gplang.machine import scoring
from gplang.machine.compiler import Kernel
from gplang.machine.machine import Machine
from gplang.machine.native import caching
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


@pytest.mark.parametrize("nth_step", [1, 20, 40])
def test_ctrl_c_stops_a_compile_even_if_it_comes_where_exceptions_are_lost(nth_step):
    """Much of a compile goes on in LLVM's callbacks and finalisers."""

    class Interrupting:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    class Steps(event.Listener):
        count = 0

        def on_start(self, _):
            self.count += 1
            if self.count == nth_step:
                Interrupting()

        def on_end(self, _):
            pass

    def doubled(number):
        return 2 * number

    def entry(number):
        return doubled(number) + 1

    kernel = Kernel(entry, cache=False)
    with (
        event.install_listener("numba:run_pass", Steps()) as steps,
        pytest.raises(KeyboardInterrupt),
    ):
        kernel(3)
    assert steps.count <= nth_step + 1
    assert kernel(3) == 7


HELPER = "FACTOR = 10\ndef scaled(x):\n    return x * FACTOR\n"


def launch(helper=HELPER, **variables):
    for path, text in ((Path("user.py"), USER), (Path("helper.py"), helper)):
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")} | variables
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-B", "user.py"], env=environment, **pipes)


def outcome(process):
    """What it printed, and whether it had to compile."""
    out, err = process.communicate()
    return out.split(), "Compiling" in err


def test_the_cache_serves_a_second_start_but_never_stale_code():
    assert outcome(launch()) == (["20", "caught"], True)
    assert outcome(launch()) == (["20", "caught"], False)
    assert outcome(launch(HELPER.replace("10", "11"))) == (["22", "caught"], True)
    assert outcome(launch(HELPER.replace("*", "+"))) == (["12", "caught"], True)


def test_the_cache_survives_two_first_starts_at_once_and_damage():
    assert [outcome(each)[0] for each in (launch(), launch())] == [["20", "caught"]] * 2
    for file in Path("__pycache__").iterdir():
        data = bytearray(file.read_bytes())
        data[len(data) // 2] ^= 1
        file.write_bytes(data)
    assert outcome(launch()) == (["20", "caught"], True)
    assert outcome(launch()) == (["20", "caught"], False)


def test_the_cache_drops_the_entries_that_were_longest_unused():
    outcome(launch())
    (used,) = Path("__pycache__").iterdir()
    others = [used.with_name(f"{n}.gplang.nbc") for n in range(caching.MOST_ENTRIES - 1)]
    for age, file in enumerate([used, *others]):
        file.touch()
        os.utime(file, (age, age))
    outcome(launch())
    outcome(launch(HELPER.replace("10", "11")))
    assert [file for file in (used, *others) if not file.exists()] == others[:1]


def test_a_negative_index_counts_from_the_end_in_a_users_code():
    def entry(numbers, index):
        return numbers[index]

    assert Kernel(entry, cache=False)(np.arange(5), -2) == 3


def test_a_read_only_install_is_cached_elsewhere_or_not_at_all():
    """A file in a folder's place stops even root from writing there."""
    Path("__pycache__").touch()
    homes = {"HOME": str(Path("home").resolve()), "XDG_CACHE_HOME": str(Path("home/c").resolve())}
    assert [outcome(launch(**homes))[1] for _ in range(2)] == [True, False]
    nowhere = dict.fromkeys(homes, str(Path("__pycache__").resolve()))
    assert outcome(launch(**nowhere)) == (["20", "caught"], True)


def test_a_failure_on_one_thread_stops_the_others():
    def shift(thread):
        if thread == 1:
            raise KeyboardInterrupt
        return bool(np.zeros(1).any())

    with pytest.raises(KeyboardInterrupt):
        Crew(3).run(shift)
