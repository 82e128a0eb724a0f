import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core import event
from numba.core.codegen import JITCodeLibrary

from gplang.contract import returns
from gplang.jit.kernel import Kernel
from gplang.jit.linking import digest_of
from gplang.jit.numba import caching
from gplang.machine import interpreter, scoring
from gplang.machine.evaluator import Evaluator
from gplang.support.errors import GplangError
from gplang.support.threads import ThreadPool
from tests.helpers import bound_world, cases_of, result_of

USER = """
import logging, numpy as np, helper
from gplang.jit.kernel import Kernel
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


def test_the_interpreter_is_inlined_and_counts_no_references(monkeypatch):
    """Each pattern is first shown to match, so that no change of names can make it idle."""
    counts_references = re.compile(r"call .*@\"?NRT_(incref|decref)").search
    calls_interpreter = re.compile(rf"call .*@\"?_ZN\w*\d{interpreter.advance.__name__}_").search
    unoptimised, add = [], JITCodeLibrary.add_ir_module

    def recording(library, module):
        unoptimised.append(str(module))
        add(library, module)

    monkeypatch.setattr(JITCodeLibrary, "add_ir_module", recording)
    numba.njit(lambda numbers: numbers)(np.arange(3))
    assert any(map(counts_references, unoptimised))

    bound = bound_world("ant")
    layout = cases_of(bound).packed.layout
    kernel = Kernel(scoring.score, bound.bindings(), layout=layout, cache=False)
    monkeypatch.setattr(Evaluator, "kernel", lambda *_: kernel)
    assert result_of("forward", bound).error == 86
    assert any(map(calls_interpreter, unoptimised))

    (code,) = kernel.dispatcher.inspect_llvm().values()
    assert not counts_references(code)
    assert not calls_interpreter(code)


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


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("@numba.njit\ndef g(): return 1\ndef f(): return g()", "1", "2"),
        ("@numba.vectorize\ndef g(x): return x + 1\ndef f(): return g(0)", "1", "2"),
        ("@numba.extending.register_jitable\ndef g(): return 1\ndef f(): return g()", "1", "2"),
        ("G = (numba.njit(lambda: 1),)\ndef f(): return G[0]()", "1", "2"),
        ("m = type(np)('m')\nm.g = numba.njit(lambda: 1)\ndef f(): return m.g()", "1", "2"),
        ("f = (lambda n: lambda: n)(1)", "1", "2"),
        ("def g(): return 1\ndef f(h=g): return h()", "1", "2"),
        ("def f(*, n=1): return n", "1", "2"),
        ("A = np.zeros(5000)\nA[2500] = 1\ndef f(): return A.sum()", "1", "2"),
        ("class E(enum.Enum):\n A = 1\n __repr__ = lambda _: ''\ndef f(): return E.A", "1", "2"),
        ("class P(typing.NamedTuple):\n x: int = 1\ndef f(): return P().x", "1", "2"),
        ("from math import floor\ndef f(x): return floor(x)", "math", "numpy"),
        ("T = numba.int8\ndef f(x): return T(x)", "int8", "int16"),
        ("a, b = lambda: 1, lambda: 2\nc = a\ndef f(): return a(), b(), c()", "c = a", "c = b"),
    ],
)
def test_any_change_to_what_a_function_reaches_changes_its_digest(text, old, new):
    def digest(source):
        exec(f"import enum, typing, numba.extending, numpy as np\n{source}", space := {})
        return digest_of([space["f"]])

    assert digest(text) == digest(text) != digest(text.replace(old, new))


def test_a_helper_under_numba_keeps_its_signature_and_is_never_stale():
    head = "import numba\n@numba.njit('uint8(int64)', cache=True)\n"
    helper = head + "def scaled(x):\n    return x * {}\n"
    assert [outcome(launch(helper.format(n)))[0][0] for n in (10, 130)] == ["20", "4"]


def test_whole_numbers_never_wrap_unless_they_are_masked():
    halved = numba.vectorize(["float64(float64)"])(lambda x: x / 2)

    def entry(kind, x):
        if kind == 0:
            mixed = x * 6364136223846793005 + 1
            return (mixed & 0xFFFF) + (x << 62) % 2**8 + int(halved(x))
        if kind == 1:
            return x * x % 1000
        return 1 << x if kind == 2 else 3**x if kind == 3 else -x - x

    kernel = Kernel(entry, check_world=True, cache=False)
    power = 39 if numba.version_info.short >= (0, 68) else 33  # 0.61 rounds one past 2**53
    for fitting in ((0, 12345), (1, 2**31), (2, 62), (3, power), (4, 2**62)):
        assert kernel(*fitting) == entry(*fitting)
    for kind, x in ((1, 2**32), (2, 63), (2, 64), (3, 40), (4, 2**62 + 1)):
        line = entry.__code__.co_firstlineno + (5 if kind == 1 else 6)
        with pytest.raises(GplangError, match=rf"test_kernel.py:{line}:\d+: .* overflows"):
            kernel(kind, x)


@pytest.mark.parametrize(
    ("function", "cause"),
    [(lambda x: (x, x), "a tuple of 2"), (lambda x: None, "None"), (lambda x: "far", "text")],
)
def test_a_compiled_function_that_gives_no_number_is_refused_at_its_line(function, cause):
    checked = returns.Checked(function, "it", returns.NUMBER)
    with pytest.raises(GplangError, match=rf"test_kernel.py:\d+:\d+: .* but gives {cause}"):
        Kernel(lambda x: 1 if checked(x) else 0, cache=False)(1)


def test_numba_turned_off_is_refused(monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    with pytest.raises(GplangError, match="NUMBA_DISABLE_JIT is set"):
        Kernel(lambda x: x, cache=False)(1)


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
    def time_slice(thread):
        if thread == 1:
            raise KeyboardInterrupt
        return bool(np.zeros(1).any())

    with pytest.raises(KeyboardInterrupt):
        ThreadPool(3).run(time_slice)
