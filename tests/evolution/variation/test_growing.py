from collections import Counter

import pytest

from gplang.language.printer import show
from gplang.language.tree import Kind
from gplang.support.errors import GplangError
from tests.helpers import bound_world, programs_of, run_for, search_for, step
from tests.slate import ONCE

SLATE, ANT = bound_world(ONCE), bound_world("ant")


def founders(bound, seeds=(), **settings):
    search = search_for(bound, seeds, **{"population": 300, **settings})
    step(search)
    return programs_of(search)


def names_in(programs):
    return Counter(node.symbol.name for program in programs for node, _ in program.walk())


def test_generation_0_is_ramped_over_the_depths():
    assert {p.depth for p in founders(ANT, first_depth=(2, 5), max_size=10**4)} == {2, 3, 4, 5}


def test_full_trees_have_their_commands_at_one_depth():
    for program in founders(ANT, first_depth=(3, 3), full_trees=1):
        assert {depth for node, depth in program.walk() if node.symbol.name == "forward"} <= {3}


@pytest.mark.parametrize(("max_size", "max_depth"), [(1, 17), (2, 17), (7, 17), (200, 0), (200, 2)])
def test_limits_hold_in_generation_0(max_size, max_depth):
    programs = founders(SLATE, max_size=max_size, max_depth=max_depth, first_depth=(4, 9))
    assert max(p.size for p in programs) <= max_size
    assert max(p.depth for p in programs) <= max_depth


def test_a_type_with_no_leaves_is_grown_as_deep_as_it_needs():
    programs = founders(SLATE, primitives=["note", "<", "place"], first_depth=(0, 0))
    assert {show(p) for p in programs} == {"(note (< place place))\n"}


def test_a_type_with_only_leaves_is_grown():
    assert {show(p) for p in founders(SLATE, primitives=["hop", "slide"])} == {"hop\n", "slide\n"}


def test_primitives_are_picked_by_weight():
    names = names_in(founders(ANT, weights={"forward": 6, "TURN-LEFT": 3}, population=1000))
    assert names["forward"] / names["turn-right"] == pytest.approx(6, rel=0.1)
    assert names["turn-left"] / names["turn-right"] == pytest.approx(3, rel=0.1)


def test_new_numbers_are_rounded_and_span_their_range():
    programs = founders(SLATE, primitives=["say", "constant"], constants=(-0.2, 0.2), decimals=1)
    assert {p.body.children[0].value for p in programs} == {-0.2, -0.1, 0, 0.1, 0.2}


def test_what_is_left_out_never_appears():
    names = names_in(founders(bound_world("maze", cases=1), without=["wall-left?", "and"]))
    assert "wall-right?" in names
    assert not {"wall-left?", "and"} & set(names)


def test_a_list_of_only_core_forms_keeps_the_inputs_of_an_expression():
    learner, core = bound_world("learner", teachers=2, examples=4), ["ev*", "+", "constant"]
    assert {"S", "J", "h"} <= set(names_in(founders(learner, primitives=core)))
    assert "J" not in names_in(founders(learner, primitives=core, without=["J"]))
    assert set(names_in(founders(learner, primitives=[*core, "S"]))) == {*core, "S"}


def test_sondahls_blocks_are_two_blocks_or_three_commands():
    search = run_for(preset="sondahl", seed=1).search
    step(search)
    blocks = [n for p in programs_of(search) for n, _ in p.walk() if n.symbol.kind is Kind.BLOCK]
    shapes = {tuple(child.symbol.kind for child in block.children) for block in blocks}
    assert shapes == {(Kind.BLOCK,) * 2, (Kind.PRIMITIVE,) * 3}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"primitives": ["hop", "if"]}, "if needs a bool, and none can be made"),
        ({"primitives": ["hop", "say", "+"]}, r"(say|\+) needs a number"),
        ({"primitives": ["hop", "even?", "not"]}, "gives a bool, and none of those chosen takes"),
        ({"primitives": ["block"]}, "block needs a command"),
        ({"primitives": ["even?"]}, "a program is a command, and none of those chosen is one"),
        ({"primitives": ["say", "x"], "max_size": 1}, "the shallowest has depth 1 and 2 nodes"),
        ({"primitives": ["hopp"]}, "primitives: unknown primitive hopp; did you mean hop?"),
        ({"weights": {"sai": 2}}, "weights: unknown primitive sai"),
    ],
)
def test_an_impossible_set_is_refused_by_name(settings, cause):
    with pytest.raises(GplangError, match=cause):
        search_for(SLATE, **settings)
