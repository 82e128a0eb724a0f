import json
from pathlib import Path

import numpy as np
import pytest

from gplang.runs.storage import checkpoint
from gplang.support.errors import GplangError
from tests.helpers import parse, run_for

SEED = """
(var n 0.25) (define (f a idle) (set n (+ n a))) (define (unused) forward)
(f 1 2) (if (< n 3) forward turn-left)
"""


@pytest.fixture
def run():
    Path("seed.lisp").write_text(SEED)
    run = run_for(**{"from": ["seed.lisp"]}, world="ant", population=40, generations=3, seed=1)
    list(run.search)
    checkpoint.save(Path("c.npz"), run, {})
    return run


def test_a_checkpoint_holds_the_population_and_the_history(run):
    saved, population = checkpoint.load(Path("c.npz")), run.search.population
    assert np.array_equal(saved.errors(), population.errors)
    for index in range(len(population.errors)):
        program = parse(saved.text(index), run.bound).without_unused()
        assert program == run.program(population, index)
    assert (saved.about.generation, saved.history()) == (3, run.search.history)


def test_a_cut_off_or_foreign_file_gets_a_clear_error(run):
    whole = Path("c.npz").read_bytes()
    np.savez("pickled.npz", about=np.array([{}], object))
    for content in (b"", whole[:10], whole[:-30], b"(world ant)", Path("pickled.npz").read_bytes()):
        Path("c.npz").write_bytes(content)
        with pytest.raises(GplangError, match="not a gplang checkpoint"):
            checkpoint.load(Path("c.npz"))


def test_a_later_version_is_refused_by_name():
    about = json.dumps({"format": "gplang checkpoint", "version": checkpoint.VERSION + 1})
    np.savez("c.npz", about=np.frombuffer(about.encode(), np.uint8))
    with pytest.raises(GplangError, match="a later gplang wrote this"):
        checkpoint.load(Path("c.npz"))
