from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gplang.language.printer import show
from gplang.support import limits
from gplang.support.errors import SourceError, UnfinishedInput
from gplang.support.files import read_source, write_text
from tests.helpers import bound_world, parse, result_of
from tests.slate import ONCE

SLATE = bound_world(ONCE, steps=10**6)
WORDS = [
    *'()[]|";:\n\x00',
    *"#( if var define set world repeat progn hop say x f 1 + p. :a".split(),
    *"let cond else for hole print include array get put".split(),
]


def test_an_error_shows_file_place_and_underlined_source():
    with pytest.raises(SourceError) as caught:
        parse("hop\n(if\tevn? hop)", SLATE)
    assert str(caught.value) == (
        "test.lisp:2:5: unknown name evn?; did you mean even?\n"
        "   2 | (if evn? hop)\n"
        "     |     ^^^^"
    )


def test_an_error_in_a_long_line_shows_only_its_neighbourhood():
    with pytest.raises(SourceError) as caught:
        parse("hop " * 5000 + "oops" + " hop" * 5000, SLATE)
    _, line, marks = str(caught.value).split("\n")
    assert len(line) < 120
    assert line[marks.index("^") :].startswith("oops")


def test_an_open_bracket_is_unfinished_input():
    with pytest.raises(UnfinishedInput):
        parse("(if even? [hop", SLATE)


@given(st.lists(st.sampled_from(WORDS), max_size=14))
def test_any_text_is_a_program_or_a_located_error(words):
    with suppress(SourceError):
        assert parse(" ".join(words), SLATE).size > 0


def test_size_counts_every_node_and_a_leaf_has_depth_0():
    leaf, nested = parse("hop", SLATE), parse("(var y 0) [hop [(say 1)]]", SLATE)
    assert (leaf.size, leaf.depth, nested.size, nested.depth) == (1, 0, 6, 3)


def test_the_deepest_program_reads_prints_and_runs():
    text = "[hop " * limits.NESTING + "]" * limits.NESTING
    program = parse(text, SLATE)
    assert parse(show(program), SLATE) == program
    assert result_of(text, SLATE).cases[0].steps == limits.NESTING
    with pytest.raises(SourceError, match="nest deeper than the limit"):
        parse(f"[{text}]", SLATE)


def test_a_block_of_100_000_commands_runs():
    assert result_of("hop " * 100_000, SLATE).cases[0].steps == 100_000


@pytest.mark.parametrize(
    "step", ["(define (f{n} c) (f{m} c) (f{m} c))", "(define (f{n} c) (f{m} (f{m} c)))"]
)
def test_functions_that_expand_exponentially_are_refused(step):
    chain = " ".join(step.format(n=m + 1, m=m) for m in range(80))
    with pytest.raises(SourceError, match="with its calls written out"):
        parse(f"(define (f0 c) c c) {chain} (f80 hop)", SLATE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    Path("a.lisp").write_text("; café\nhop\n", encoding, newline=newline)
    assert read_source(Path("a.lisp")).text == "; café\nhop\n"


def test_a_file_that_is_not_utf_8_is_cp1252():
    Path("a.lisp").write_text("hop\n; café – m²\n", "cp1252")
    assert read_source(Path("a.lisp")).text == "hop\n; café – m²\n"


def test_a_failed_write_leaves_the_old_file():
    write_text(Path("a.lisp"), "hop")
    with pytest.raises(UnicodeError):
        write_text(Path("a.lisp"), "\ud800")
    assert [(p.name, p.read_text()) for p in Path().iterdir()] == [("a.lisp", "hop")]
