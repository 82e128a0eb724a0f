from pathlib import Path

import pytest

from gplang.support.errors import GplangError
from gplang.support.files import SHIPPED
from gplang.worlds.ant.trails import read_trail, santa_fe
from tests.helpers import bound_world, result_of

ANT = bound_world("ant")


def trail_of(text):
    Path("t.txt").write_text(text)
    trail = read_trail(Path("t.txt"))
    return trail.food.astype(int).tolist(), trail.start


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(("name", "steps"), [("koza", 545), ("sweeper", 597), ("quick", 385)])
def test_known_programs_take_their_known_steps(name, steps, compiled):
    text = (SHIPPED / "programs" / f"ant-{name}.lisp").read_text()
    (case,) = result_of(text, ANT, compiled=compiled).cases
    assert (case.solved, case.steps, case.measures) == (True, steps, {"food": 89})


def test_the_grid_wraps_and_the_error_is_the_food_left():
    assert santa_fe().food.shape == (32, 32)
    westwards = "(var turned false) (if turned forward [turn-left turn-left (set turned true)])"
    assert result_of(westwards, bound_world("ant", steps=2 + 29)).error == 88


def test_under_a_size_rows_may_be_short_or_missing():
    assert trail_of("3 4\n #\n\n#.\n") == ([[0, 1, 0], [0, 0, 0], [1, 0, 0], [0, 0, 0]], (0, 0))


def test_without_a_size_a_space_is_no_cell():
    assert trail_of("A title\n.S#\n. #.\n") == ([[0, 0, 1], [0, 1, 0]], (1, 0))


@pytest.mark.parametrize(
    "text",
    [
        "3 2\n011\n001\n",
        "2 3\n0 1 1\n0 0 1\n",
        "0,1,1\n0,0,1\n",
        "[[0, 1, 1], [0, 0, 1]]",
        ".XX\n..X\n",
    ],
)
def test_a_trail_may_be_drawn_in_other_characters(text):
    assert trail_of(text) == ([[0, 1, 1], [0, 0, 1]], (0, 0))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 2\n..#\n", "t.txt:2:3: '#' is outside the trail's 2 by 2 cells"),
        ("99999999 9\n#\n", "t.txt:1:1: the width and height must be from 1 to 4,096"),
        ("S#.\n...\n.#\n", "t.txt:3:1: this row has 2 cells, but most have 3"),
        ("S#.\n.x.\n...\n", "t.txt:2:2: 'x' is not part of a trail"),
        ("S#.\n...\n#x#\n", "t.txt:3:2: 'x' is not part of a trail"),
        ("#x#\n...\nS#.\n", "t.txt:1:2: 'x' is not part of a trail"),
        ("0110\n0070\n0011\n", "t.txt:2:3: '7' is neither food"),
        ("3 2\n0110\n0010\n0011\n", "the trail is 4 by 3, but the line above says 3 2"),
        ("S..\n", "the trail has no food"),
    ],
)
def test_a_mistake_in_a_trail_is_located(text, cause):
    with pytest.raises(GplangError, match=cause):
        trail_of(text)
