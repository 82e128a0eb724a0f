import os

# Compiled code checks every index here, in the built-in worlds and the engine too.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

import signal
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import settings

from gplang import worlds
from gplang.machine import evaluator
from gplang.support import random_streams
from tests.command_line import gplang, typing  # noqa: F401

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    worlds.admitted.clear()


@pytest.fixture(autouse=True)
def _even_small_jobs_are_shared_out(monkeypatch):
    monkeypatch.setattr(evaluator, "_FUEL_ALONE", 150)


@pytest.fixture(autouse=True)
def _random_seeds_are_the_same_each_time(monkeypatch):
    monkeypatch.setattr(random_streams, "secrets", SimpleNamespace(randbelow=Random(0).randrange))


@pytest.fixture(autouse=True)
def _ctrl_c_is_heard():
    """Started with `&`, the suite and the commands that it launches would ignore it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
