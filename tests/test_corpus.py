"""Each file in corpus/ states in its comments what it says, or what is wrong with it."""

import math
import re
from pathlib import Path

import pytest

from gplang.language.printer import show
from gplang.machine.evaluator import Evaluator
from gplang.runs.results import assess
from gplang.support.errors import SourceError
from tests.helpers import bound_world, cases_of, episode_of, parse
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
    naive = Walker(ONCE, parse(text, SLATE), cases_of(SLATE).all[0])
    for run in (naive, episode_of(text, SLATE)):
        assert run.agent.written[: run.agent.count].tolist() == says
        assert str(run.ending) == ends
    program, printed = parse(text, SLATE), []
    error = math.inf if ends == "oversized" else ONCE.hooks["error"](naive.agent)
    for output in (None, printed.append):
        (compiled,) = assess(Evaluator(SLATE), program, cases_of(SLATE), output).cases
        assert (compiled.error, str(compiled.ending)) == (error, ends)
    assert printed == re.findall("; prints: (.*)", text)
    assert parse(show(program), SLATE) == program


@files("errors")
def test_a_mistake_is_reported_as_its_comment_states(path):
    text = path.read_text()
    line, column, cause = re.match(r"; error at (\d+):(\d+): (.*)", text).groups()
    with pytest.raises(SourceError) as caught:
        parse(text, SLATE)
    assert (caught.value.line, caught.value.column) == (int(line), int(column))
    assert cause in caught.value.cause
