"""What each structural operator can make of a small program."""

from tests.evolution.variation.test_variation import children_of

PLAIN = {"primitives": ["hop", "block"], "mutation_depth": 0, "at_end": 0}


def test_insertion_goes_into_a_block_or_makes_one():
    assert children_of(["slide"], "insertion", **PLAIN, without=[]) >= {
        "[hop slide]",
        "[slide hop]",
    }
    assert "[slide hop stop]" in children_of(["[slide stop]"], "insertion", **PLAIN)


def test_for_a_program_that_runs_once_insertion_is_at_the_end():
    children = children_of(["[slide [slide]]"], "insertion", **PLAIN | {"at_end": 1})
    assert children == {"[slide [slide] hop]", "[slide [slide] slide]"}


def test_guarded_insertion_puts_the_new_command_under_a_condition():
    settings = PLAIN | {"primitives": ["hop", "block", "if", "even?"]}
    assert children_of(["hop"], "guarded_insertion", **settings) == {
        "[hop (if even? hop)]",
        "[(if even? hop) hop]",
    }


def test_wrapping_keeps_the_subtree_as_an_argument():
    settings = PLAIN | {"primitives": ["say", "x", "abs"], "attempts": 30}
    assert children_of(["(say x)"], "wrapping", **settings) == {"(say (abs x))"}


def test_hoisting_keeps_a_part_of_the_same_type():
    assert children_of(["(say (+ x (abs X)))"], "hoisting", attempts=40, at_end=0) == {
        "(say x)",
        "(say X)",
        "(say (abs X))",
        "(say (+ x X))",
    }


def test_deletion_leaves_no_block_of_one():
    children = children_of(["[hop [slide hop] slide]"], "deletion", attempts=40, at_end=0)
    assert children == {
        "[[slide hop] slide]",
        "[hop slide]",
        "[hop [slide hop]]",
        "[hop hop slide]",
        "[hop slide slide]",
    }


def test_operators_aim_at_code_that_ran():
    seed, settings = ["(if true (say 1) (say 2))"], {"at_end": 0, "attempts": 40}
    assert all(c.endswith("(say 2))") for c in children_of(seed, "constant_mutation", **settings))
    blind = children_of(seed, "constant_mutation", aim=0, **settings)
    assert not all(child.endswith("(say 2))") for child in blind)
