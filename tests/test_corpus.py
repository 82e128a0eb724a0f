"""Each file in corpus/ states in its comments what it says, or what is wrong with it."""

import re
from pathlib import Path

import pytest

from gplang.support.errors import SourceError
from gplang.support.limits import IDLE_TURNS
from tests.helpers import bound_world, cases_of, episode_of, parse, result_of
from tests.oracle import Walker
from tests.slate import ONCE

CORPUS = Path(__file__).parent / "corpus"
SLATE = bound_world(ONCE)


def files(folder):
    return pytest.mark.parametrize(
        "path", sorted((CORPUS / folder).iterdir()), ids=lambda p: p.stem
    )


@files("results")
def test_a_program_says_what_its_comment_states(path):
    text = path.read_text()
    says = [float(word) for word in re.search("; says:(.*)", text)[1].split()]
    ends = found[1] if (found := re.search("; ends: (.*)", text)) else "finished"
    naive = Walker(ONCE, parse(text, SLATE), cases_of(SLATE).all[0], IDLE_TURNS)
    for run in (naive, episode_of(text, SLATE)):
        assert run.agent.written[: run.agent.count].tolist() == says
        assert str(run.ending) == ends
    (compiled,) = result_of(text, SLATE).cases
    assert (compiled.error, str(compiled.ending)) == (ONCE.hooks["error"](naive.agent), ends)


@files("errors")
def test_a_mistake_is_reported_as_its_comment_states(path):
    text = path.read_text()
    line, column, cause = re.match(r"; error at (\d+):(\d+): (.*)", text).groups()
    with pytest.raises(SourceError) as caught:
        parse(text, SLATE)
    assert (caught.value.line, caught.value.column) == (int(line), int(column))
    assert cause in caught.value.cause
