import math
from pathlib import Path

import pytest

from gplang.machine.cases import read_cases
from gplang.support.errors import GplangError
from gplang.support.files import SHIPPED
from gplang.worlds.maze import world as maze
from tests.helpers import bound_world, episode_of, result_of

BEND = "#####\n#..G#\n#.###\n#S..#\n#####\n"
RIGHT_HAND = (SHIPPED / "programs" / "right-hand.lisp").read_text()
WALL = 1_000_000


def on(world, drawing=BEND, **options):
    Path("m.txt").write_text(drawing)
    bound = bound_world(world, **options)
    return bound, read_cases(bound.world, bound.options, [Path("m.txt")])


def test_a_solved_maze_scores_the_share_of_steps_used():
    (case,) = result_of("(if wall-ahead? turn-right forward)", *on("maze")).cases
    assert (case.solved, case.steps, case.error) == (True, 5, 5 / (20 * 7))


def test_an_unsolved_maze_scores_how_near_the_agent_came():
    (case,) = result_of("[forward turn-left turn-left]", *on("maze", steps=50)).cases
    assert (case.solved, case.steps, case.error, case.measures) == (
        False,
        50,
        1.75,
        {"distance": 3},
    )


def test_the_senses_after_going_there_and_back():
    bound, cases = on("maze", steps=5)
    agent = episode_of("forward turn-left turn-left forward forward", bound, cases.all[0]).agent
    senses = {p.name: p.function(agent) for p in bound.vocabulary.own if p.pure and not p.optional}
    assert senses == {
        "wall-ahead?": True,
        "wall-left?": False,
        "wall-right?": True,
        "visits-here": 2,
        "visits-ahead": WALL,
        "visits-left": 0,
        "visits-right": WALL,
        "visits-behind": 1,
        "wear-ahead": WALL,
        "wear-left": 0,
        "wear-right": WALL,
        "wear-behind": 1,
        "goal-here": 4,
        "goal-ahead": WALL,
        "goal-left": 3,
        "goal-right": WALL,
    }


def test_a_dead_end_is_known_only_once_the_agent_has_come_back_from_it():
    there = "turn-right forward forward"
    for text, steps, wear in (
        (there, 1, 0),
        (f"{there} turn-left turn-left forward forward", 7, WALL),
    ):
        bound, cases = on("maze", steps=steps)
        agent = episode_of(text, bound, cases.all[0]).agent
        agent.heading = 1
        assert maze.wear_ahead(agent) == wear
    assert maze.visits_ahead(agent) == 2


def test_counting_visits_is_not_mistaken_for_a_cycle():
    text = (
        "(if (< visits-here 9) [forward turn-left turn-left] (if wall-ahead? turn-right forward))"
    )
    skipping, plain = (
        result_of(text, *on("maze", steps=900), skip_cycles=s) for s in (True, False)
    )
    assert skipping == plain
    assert skipping.solved


def test_the_outside_is_a_wall():
    (case,) = result_of("[forward forward turn-left]", *on("maze", "S.#\n.G#\n")).cases
    assert (case.solved, case.steps) == (True, 10)


def test_start_and_goal_can_be_moved():
    assert result_of("forward", *on("maze", start="1,2", goal="1, 1")).cases[0].steps == 1
    assert result_of("forward", *on("maze", goal="1,3")).error == 0


@pytest.mark.parametrize(
    ("drawing", "options", "cause"),
    [
        (BEND.replace("S", "."), {}, "m.txt: the maze has no start.*--set start="),
        (BEND.replace("G", "."), {}, "m.txt: the maze has no goal.*goal="),
        (BEND.replace("#.###", "#####"), {}, "m.txt: no goal can be reached"),
        (BEND, {"start": "0,0"}, "start 0,0 is inside a wall"),
        (BEND, {"goal": "5,1"}, "goal 5,1 is outside the maze, which ends at 4,4"),
    ],
)
def test_a_maze_without_a_way_through_is_refused(drawing, options, cause):
    with pytest.raises(GplangError, match=cause):
        on("maze", drawing, **options)


@pytest.mark.parametrize(
    ("kind", "least", "most"), [("perfect", 200, 200), ("looped", 60, 199), ("contest", 10, 60)]
)
def test_the_right_hand_rule_solves_perfect_mazes_but_few_contest_ones(kind, least, most):
    solved = result_of(RIGHT_HAND, bound_world("maze", kind=kind, cases=200)).solved
    assert least <= len(solved) <= most


def test_a_route_is_scored_where_it_ends():
    there = "forward forward turn-right forward forward"
    assert result_of(there, *on("route")).solved
    assert result_of(f"{there} turn-left turn-left forward", *on("route")).error == 1
    assert result_of("forward", *on("route")).error == math.sqrt(5)
