"""The rules of Tartarus."""

import numpy as np
import pytest
from scipy.signal import convolve2d

import gplang
from tests.examples.loading import uncompiled


@pytest.fixture(scope="module")
def tartarus():
    return uncompiled("examples/tartarus.py")


def board(tartarus, boxes, x=1, y=1, heading=1):
    grid = np.pad(np.zeros((6, 6), np.int8), 1, constant_values=tartarus.WALL)
    for column, row in boxes:
        grid[row, column] = tartarus.BOX
    return tartarus.Bulldozer(limit=80, grid=grid, x=x, y=y, heading=heading)


@pytest.mark.parametrize(
    ("before", "stops_at", "after"), [([], 6, []), ([3], 5, [6]), ([2, 5], 3, [4, 5])]
)
def test_it_pushes_one_box_and_never_two(tartarus, before, stops_at, after):
    agent = board(tartarus, [(x, 1) for x in before])
    for _ in range(8):
        tartarus.forward(agent)
    assert (agent.x, np.flatnonzero(agent.grid[1] == tartarus.BOX).tolist()) == (stops_at, after)


def test_a_box_scores_1_on_an_edge_and_2_in_a_corner(tartarus):
    assert tartarus.score(board(tartarus, [(3, 3), (1, 4), (6, 6)])) == 3
    assert tartarus.error(board(tartarus, [(1, 1), (1, 6), (6, 1), (6, 6), (3, 1), (6, 4)])) == 0


def test_its_senses_turn_with_it(tartarus):
    agent = board(tartarus, [(2, 4)], x=1, y=3)

    def sides(sense):
        return {name for side, name in enumerate(tartarus.SIDES) if sense(agent, side)}

    assert sides(tartarus.box) == {"ahead-right"}
    assert sides(tartarus.wall) == {"behind-left", "behind", "behind-right"}
    tartarus.turn_right(agent)
    assert sides(tartarus.box) == {"ahead-left"}
    assert sides(tartarus.wall) == {"ahead-right", "right", "behind-right"}


def test_all_start_in_the_middle_with_no_block_of_four(tartarus):
    for seed in range(300):
        agent = tartarus.generate(None, seed)
        inner = agent.grid[2:6, 2:6]
        assert (inner.sum(), tartarus.score(agent), agent.grid[agent.y, agent.x]) == (6, 0, 0)
        assert {agent.x, agent.y} <= {2, 3, 4, 5}
        assert convolve2d(inner, np.ones((2, 2))).max() < 4


def test_a_case_lasts_80_moves(tartarus):
    result = gplang.run("forward forward turn-left", tartarus.world)
    assert set(result.steps) == {80}
    assert (result.errors == 10 - result.measures["score"]).all()
    assert result.measures["score"].any()
