"""A name that a program, a world or a table declares wins over an optional one."""

from dataclasses import replace

import pytest

from gplang.evolution.settings import SearchSettings
from gplang.evolution.simplify.rewriting import rewritten
from gplang.evolution.variation.primitive_set import primitive_set
from gplang.language.printer import one_line, show
from gplang.language.tree import Kind
from gplang.support.errors import SourceError
from tests.helpers import bound_world, parse
from tests.slate import ONCE

MAZE = bound_world("maze")
NAMES = "let cond else for hole print include array get put fill length random outputs floor pow"


@pytest.mark.parametrize("name", NAMES.split())
@pytest.mark.parametrize("spelling", [str.lower, str.title])
def test_a_world_or_a_table_keeps_its_own_name(name, spelling):
    for bound, text in (
        (bound_world(ONCE, columns=(spelling(name),)), f"(say ({name}))"),
        (bound_world("formula", columns=spelling(name)), f"(abs {name.upper()})"),
    ):
        program = parse(text, bound)
        (leaf,) = program.body.children
        assert (leaf.symbol.name, leaf.symbol.primitive.takes_agent) == (spelling(name), True)
        assert parse(show(program), bound) == program


@pytest.mark.parametrize("name", ["row", "Width", "mod", "Random", "let"])
def test_a_seed_that_declares_an_optional_name_does_not_bring_in_the_primitive(name):
    seed = parse(f"(var {name} 1) (if (< {name.lower()} 2) forward)", MAZE)
    settings = SearchSettings(primitives=["forward", name.lower()])
    members = primitive_set(MAZE.vocabulary, settings, [seed], seed.definitions)
    kinds = {m.symbol.kind for m in members if m.name.lower() == name.lower()}
    assert kinds == {Kind.VARIABLE, Kind.SET}


def test_optional_primitives_enter_a_search_only_when_asked_for():
    def names(**settings):
        return {m.name for m in primitive_set(MAZE.vocabulary, SearchSettings(**settings), [], [])}

    optional = {"row", "goal-at?", "mod", "random"}
    assert not names() & optional
    assert names(primitives=["forward", *optional]) >= optional


def test_a_law_is_not_applied_to_a_function_of_the_same_name():
    bound = bound_world("formula")
    assert one_line(rewritten(parse("(floor (floor x))", bound))) == "(floor x)"
    own = parse("(define (floor n) (* n n)) (floor (floor x))", bound)
    assert rewritten(own) == own


@pytest.mark.parametrize(
    ("declarations", "text", "printed"),
    [
        ("(var Row 1)", "(repeat row forward)", "(var Row-2 1) (repeat row forward)"),
        ("(var let 1)", "(let ((a 1)) forward)", "(var let-2 1) (let ((a 1)) forward)"),
        ("(var Forward 1)", "forward", "(var Forward 1) forward"),
    ],
)
def test_a_declaration_is_printed_under_another_name_if_it_would_capture(
    declarations, text, printed
):
    definitions = parse(f"{declarations} []", MAZE).definitions
    assert one_line(replace(parse(text, MAZE), definitions=definitions)) == printed


def test_a_local_that_would_capture_a_variable_is_renamed():
    program = parse("(var n 1) (repeat n (let ((n 2)) (repeat n (repeat n forward))))", MAZE)
    variable, let = program.body.children
    let.children[1].children[0].symbol = variable.symbol
    assert "(let ((n-2 2)) (repeat n (repeat n-2 forward)))" in one_line(program)


def test_names_in_scope_and_clauses_have_limits():
    with pytest.raises(SourceError, match="more than 1,000 local names"):
        parse(f"(let ({'(a 1) ' * 1001}) forward)", MAZE)
    with pytest.raises(SourceError, match="over 30,000 levels deep"):
        parse(f"(cond {'(true []) ' * 30_001})", MAZE)
