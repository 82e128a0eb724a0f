"""The maze's senses of position, and the programs that ship which use them."""

import pytest

from gplang.support.files import SHIPPED
from tests.helpers import bound_world, episode_of, result_of
from tests.worlds.test_maze import on

FLOOD_FILL, DEPTH_FIRST = (
    (SHIPPED / "programs" / f"{name}.lisp").read_text() for name in ("flood-fill", "depth-first")
)


def test_the_agent_knows_where_it_is_and_where_the_goal_is():
    bound, cases = on("maze", "#####\n#..G#\n#S###\n#####\n")
    text = """(var seen (array 5)) (var goals 0) (var goal 0)
    (for y 9 (for x 9 (if (goal-at? (- x 2) (- y 2)) [(set goals (+ goals 1)) (set goal (+ x y))])))
    forward turn-right
    (for i 5 (put seen i (get (vector column row heading width height) i)))
    forward forward"""
    variables = episode_of(text, bound, cases.all[0]).variables
    assert variables == {"seen": (1, 1, 1, 5, 4), "goals": 1, "goal": 8}


@pytest.mark.parametrize(
    "options",
    [
        {"kind": "mixed", "cases": 60},
        {"kind": "contest", "size": 32, "cases": 10},
        {"kind": "perfect", "size": 32, "cases": 10},
        {"kind": "mixed", "size": 21, "blocks": True},
        {"kind": "perfect", "size": 2},
    ],
    ids=str,
)
def test_both_solve_every_maze_and_flood_fill_in_fewer_steps(options):
    bound = bound_world("maze", **options)
    flood, depth = (result_of(text, bound) for text in (FLOOD_FILL, DEPTH_FIRST))
    assert len(flood.solved) == len(depth.solved) == len(flood.cases)
    assert flood.error <= depth.error


def test_flood_fill_is_short():
    assert len(FLOOD_FILL.splitlines()) <= 80
