"""The rules of Karel's ten tasks."""

import numpy as np
import pytest

import gplang
from tests.examples.loading import uncompiled

TO_WALL = "(while front-clear? move)"
RIGHT_HAND = "(if right-clear? turn-right (if (not front-clear?) turn-left)) (if front-clear? move)"


def sweep(action, width=6):
    """Do it in every cell of a room, row by row, and end in the north-west corner, facing west."""
    row = f"{action} (repeat {width - 1} move {action})"
    return f"""turn-right {TO_WALL} turn-right {TO_WALL} move
        (repeat 3 {row} turn-left move turn-left {row} turn-right move turn-right)"""


def in_far_room(action):
    """Fetch the key, go through the door, and do it in every cell beyond."""
    column = f"{action} (repeat 5 move {action})"
    return f"""{KEY} turn-left move turn-left (repeat 4 move) turn-left move move
        {column} turn-left move turn-left {column}"""


KEY = sweep("pick-marker", width=3)
SOLUTIONS = {
    "stair-climber": "(while true turn-left move turn-right move)",
    "maze": f"(while true {RIGHT_HAND})",
    "four-corners": f"(repeat 4 {TO_WALL} put-marker turn-left)",
    "top-off": "(while front-clear? move (if marker? put-marker))",
    "harvester": sweep("pick-marker"),
    "clean-house": f"(while true {RIGHT_HAND} pick-marker)",
    "door-key": in_far_room("(if marker? put-marker)"),
    "seeder": sweep("put-marker"),
    # A circuit of all 36 cells: up the east side, along the top, and to and fro on the way down.
    "snake": f"""(if (not left-clear?) [turn-right move turn-left]) {TO_WALL} turn-left
        (while true {TO_WALL} turn-left {TO_WALL}
            (repeat 2 turn-left move turn-left (repeat 4 move) turn-right move turn-right {TO_WALL})
            turn-left move turn-left {TO_WALL} turn-left)""",
}


@pytest.fixture(scope="module")
def karel():
    return uncompiled("examples/karel.py")


def start(karel, task, seed=0, **changes):
    agent = karel.generate(karel.Options(task=task), seed)
    vars(agent).update(changes)
    return agent


def play(karel, agent, commands):
    for command in commands.split():
        assert not agent.done
        getattr(karel, command)(agent)
    return pytest.approx(karel.reward(agent))


@pytest.mark.parametrize("task", SOLUTIONS)
def test_a_task_can_be_done_for_a_reward_of_1(karel, task):
    result = gplang.run(SOLUTIONS[task], karel.world, task=task, cases=10)
    assert result.measures["reward"].tolist() == [1] * 10
    assert result.solved.all()


@pytest.mark.parametrize(
    ("task", "program", "reward"),
    [
        ("four-corners", "put-marker", -1),
        ("four-corners", f"{TO_WALL} put-marker put-marker", 1 / 4 - 1),
        ("four-corners", f"{TO_WALL} put-marker pick-marker pick-marker", 0),
        ("top-off", "put-marker", -1),
        ("top-off", "(while (not marker?) move) pick-marker", -1),
        ("harvester", "pick-marker pick-marker move pick-marker", 2 / 36),
        ("harvester", "pick-marker put-marker move pick-marker", 1 / 36 - 1),
        ("clean-house", "turn-left move pick-marker put-marker", 1 / 11 - 1),
        ("door-key", "put-marker", -1),
        ("door-key", sweep("(if marker? put-marker)", width=3), -1),
        ("door-key", KEY, 1 / 2),
        ("door-key", f"{KEY} put-marker", 1 / 2 - 1),
        ("door-key", in_far_room("(if (not marker?) put-marker)"), 1 / 2 - 1),
        ("door-key", in_far_room("pick-marker"), 1 / 2 - 1),
        ("seeder", "pick-marker put-marker put-marker", 1 / 36 - 1),
        ("seeder", "put-marker pick-marker", 1 / 36 - 1),
    ],
)
def test_rewards_add_up_and_a_fault_costs_1_and_ends_the_case(karel, task, program, reward):
    result = gplang.run(program, karel.world, task=task, cases=10)
    assert result.measures["reward"] == pytest.approx(reward)
    assert result.errors == pytest.approx(1 - reward)


def test_a_blocked_move_turns_round_and_a_cell_holds_ten_markers(karel):
    agent = start(karel, "maze", heading=2)
    play(karel, agent, "move" + " put_marker" * 12)
    assert (agent.row, agent.column, agent.heading, agent.markers[10, 1]) == (10, 1, 0, 10)


def test_leaving_the_stairs_forfeits_only_that_step(karel):
    agent = start(karel, "stair-climber", row=8, column=3, goal_row=4, goal_column=7, full=8)
    assert play(karel, agent, "turn_right turn_right move") == -1 / 8
    assert play(karel, agent, "move") == -1 / 8 - 1
    assert agent.done


def test_topping_off_can_be_undone_but_not_overdone(karel):
    agent = start(karel, "top-off", full=4)
    agent.markers[10, 2] = 1
    assert play(karel, agent, "move put_marker pick_marker") == 0
    assert play(karel, agent, "put_marker put_marker") == 1 / 4 - 1


def test_one_stroke_walls_its_trail_and_is_solved_by_35_moves(karel):
    agent = start(karel, "one-stroke", row=1, column=1)
    assert play(karel, agent, "move turn_left turn_left move") == 1 / 36
    spiral = "".join("move " * n + "turn_right " for n in (4, 5, 5, 4, 4, 3, 3, 2, 2, 1))
    assert play(karel, agent, f"{spiral} move") == 35 / 36
    assert karel.error(agent) == 0


@pytest.mark.parametrize(("eaten", "is_fault"), [(0, False), (1, False), (2, True)])
def test_a_snake_of_four_cells_meets_its_tail_in_a_tight_turn(karel, eaten, is_fault):
    agent = start(karel, "snake", row=1, column=2, goal_row=6, points=eaten)
    assert play(karel, agent, "move turn_right " * 3 + "move") == eaten / 20 - is_fault


def test_a_snake_cannot_turn_back_and_its_next_food_is_anywhere_but_at_its_head(karel):
    places = set()
    for draw in range(35):
        agent = start(karel, "snake", row=3, column=2, goal_row=3, goal_column=3, draws=[draw] * 2)
        assert play(karel, agent, "move") == 1 / 20
        places.add((agent.goal_row, agent.goal_column))
        assert play(karel, agent, "turn_left turn_left move") == 1 / 20 - 1
    assert places == set(karel.cells(~agent.walls, but=(3, 3)))


@pytest.mark.parametrize(
    ("task", "shape", "open_cells", "markers", "rows", "columns"),
    [
        ("stair-climber", (12, 12), 83, {1}, range(2, 11), range(1, 10)),
        ("maze", (12, 12), 49, {1}, [10], [1]),
        ("four-corners", (12, 12), 100, {0}, [10], range(2, 10)),
        ("top-off", (12, 12), 100, range(1, 9), [10], [1]),
        ("harvester", (8, 8), 36, {36}, [6], range(2, 6)),
        ("clean-house", (14, 22), 190, {11}, [7], [1]),
        ("door-key", (8, 8), 30, {2}, range(1, 7), range(1, 4)),
        ("one-stroke", (8, 8), 36, {0}, range(1, 7), range(1, 7)),
        ("seeder", (8, 8), 36, {0}, range(1, 7), range(2, 6)),
        ("snake", (8, 8), 36, {1}, range(1, 7), range(2, 6)),
    ],
)
def test_the_starts(karel, task, shape, open_cells, markers, rows, columns):
    agents = [start(karel, task, seed) for seed in range(100)]
    assert {(a.walls.shape, np.sum(~a.walls), a.heading) for a in agents} == {
        (shape, open_cells, 1)
    }
    assert {a.markers[~a.walls].sum() for a in agents} == set(markers)
    assert ({a.row for a in agents}, {a.column for a in agents}) == (set(rows), set(columns))
    assert {karel.marker(a) for a in agents} == {task == "harvester"}
