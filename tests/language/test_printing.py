import pytest
from hypothesis import given
from hypothesis import strategies as st

from gplang.language.checker import check
from gplang.language.infix import infix
from gplang.language.printer import reformat, show
from gplang.language.syntax.forms import quote
from gplang.language.syntax.reader import read, tokens
from gplang.language.tree import Header, Program
from gplang.support.errors import Source
from tests.helpers import bound_world, parse
from tests.scribbler import scribble
from tests.slate import ONCE

SLATE, FORMULA = bound_world(ONCE), bound_world("formula")


def formatted(text):
    document = read(Source("test.lisp", text))
    check(document, SLATE.vocabulary)
    return reformat(document)


def test_printing_then_reading_is_the_identity():
    for seed in range(1500):
        program = parse(scribble(seed), SLATE).without_unused()
        assert parse(show(program), SLATE) == program


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_number_reads_back_exactly(number):
    program = parse(show(parse(f"(say {number!r})", SLATE)), SLATE)
    assert program.body.children[0].value.hex() == number.hex()


@given(st.text(min_size=1))
def test_any_name_and_string_read_back(text):
    name = quote(f"1{text}", "|")
    program = parse(f"(var {name} 1) (say {name})", SLATE)
    program = Program(program.body, program.definitions, Header("slate", {"title": text}))
    assert program.definitions[0].symbol.name == f"1{text}"
    assert parse(show(program), SLATE) == program


def test_names_print_as_declared():
    assert show(parse("(PROGN (HOP) (say (PSQR |body mass|)))", SLATE)) == (
        "[hop (say (Psqr |Body mass|))]\n"
    )


def test_nested_conditions_stand_under_each_other():
    text = "(if even?\n    (if even? slide hop)\n    [slide hop])\n"
    assert show(parse(text.replace("\n", " "), SLATE)) == text


def test_cond_let_and_for_print_as_they_were_written():
    text = """(let ((a 1) (b (+ a 1)))
  (for i b
    (cond (even? hop (print "at" i))
          ((< i a) (hole (if even? hop slide)))
          (else stop)))
  hop)
"""
    assert show(parse(text, SLATE)) == formatted(text.replace("\n", " ")) == text


def test_the_tree_shows_which_locals_are_in_scope():
    body = parse("(let ((a x)) (for i place (hole hop)))", SLATE).body
    scopes = {node.symbol.name: [s.name for s in locals_] for node, locals_ in body.walk_scopes()}
    assert (scopes["x"], scopes["place"], scopes["hole"]) == ([], ["a"], ["a", "i"])


def test_infix_shows_locals_and_choices():
    program = parse("(let ((a x)) (cond ((< a 0) (hole a)) (else [(set a 1) a])))", FORMULA)
    assert infix(program) == "(let a = x in if(a < 0, a, {a := 1; a}))"


def test_formatting_keeps_comments_numerals_and_paragraphs():
    text = "; top\n\n(VAR y 1.50) ;why\n(IF even?   ; ask\n; own line\n"
    text += "(HOP) (progn hop ; last\n))\n;end"
    assert formatted(text) == (
        "; top\n\n(var y 1.50)  ;why\n(if even?  ; ask\n    ; own line\n    hop\n"
        "    [hop  ; last\n    ])\n;end\n"
    )


@pytest.mark.parametrize("seed", range(150))
def test_formatting_keeps_meaning_and_comments_wherever_they_stand(seed):
    text = scribble(seed)
    pieces = [text[start:end] for kind, start, end in tokens(text) if not kind.startswith("_")]
    gaps = [f" ; note {i}\n" if (i * 7 + seed) % 9 == 0 else " " for i in range(len(pieces))]
    commented = "".join(gap + piece for gap, piece in zip(gaps, pieces, strict=True))
    once = formatted(commented)
    assert parse(once, SLATE) == parse(text, SLATE)
    assert [c.text for c in read(Source("", once)).comments] == [
        g.strip() for g in gaps if g != " "
    ]
    assert formatted(once) == once
