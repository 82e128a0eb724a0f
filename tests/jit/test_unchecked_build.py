"""The suite compiles with bounds checks. Users get other machine code, which is tested here."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from gplang.jit.kernel import Kernel
from tests.helpers import run_for, story_of

WORLDS = {
    "maze": {},  # in the interpreter
    "learner": {},  # in lanes, on vectors
    "formula": {"example": "quartic"},  # in lanes, with constants optimised
}


def checks_bounds():
    """The index is past the end of the view, but within the array under it."""
    try:
        Kernel(lambda numbers: numbers[3], cache=False)(np.arange(5)[:2])
    except IndexError:
        return True
    return False


def stories():
    """As text, in which a float keeps every bit and a NaN equals itself."""
    lines = []
    for world, options in WORLDS.items():
        run = run_for(world=world, seed=1, population=60, generations=4, **options)
        history, programs, errors = story_of(run.search)
        assert len(history) == 5
        lines += [f"{world}: {each!r}" for each in (*history, *programs, *errors)]
    return lines


def test_a_run_without_bounds_checks_is_exactly_the_run_with_them():
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    del environment["NUMBA_BOUNDSCHECK"]
    command = [sys.executable, "-m", __name__]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as unchecked:
        expected = stories()  # meanwhile, as both may have to compile
        out, _ = unchecked.communicate()
    assert unchecked.returncode == 0
    checked_there, found = json.loads(out)
    assert checks_bounds() and not checked_there
    assert found == expected


if __name__ == "__main__":
    print(json.dumps([checks_bounds(), stories()]))
