import html
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gplang.machine.cases import generate_cases
from gplang.runs.config.layers import from_assignments
from gplang.runs.config.programs import open_document, read_document
from gplang.ui.screens.case_view import CaseView
from gplang.ui.screens.replay import SPEEDS, Replay
from tests.worlds.mazes.test_files import BLOCKS, POSTS

NAME = "<b>[red]x"
SVG = "{http://www.w3.org/2000/svg}"


def view_of(program, *assignments):
    document, _, bound = open_document(
        read_document(Path(program)), None, from_assignments(assignments)
    )
    return CaseView(bound, document, generate_cases(bound.world, bound.options).all[0], 80)


def test_the_view_follows_the_agent_through_a_maze_larger_than_the_screen():
    view = view_of("least-visited.lisp", "size=120", "cases=1", "kind=perfect")
    for steps in (0, 400, 1500):
        view.debugger.go_to_step(steps)
        lines = view.view(80, 22).plain.splitlines()
        assert len(lines) <= 22
        assert max(map(len, lines)) <= 80
        assert len(re.findall("[▲▶▼◀]", "".join(lines))) == 1


def test_a_replay_plays_pauses_steps_and_changes_speed(typing):
    replay = Replay(view_of("ant-koza.lisp"))
    screen = typing("++", " ", "r", "\x1b[C" * 3 + "\x1b[D", "q")
    replay.run()
    assert replay.view.debugger.episode.agent.steps == 2
    assert (replay.playing, SPEEDS[replay.speed]) == (False, 50)
    assert "10 steps a second" in screen.getvalue()
    replay.tick(0.1)
    assert replay.view.debugger.episode.agent.steps > 2


def test_an_animation_has_a_place_for_each_step_and_each_pellet_goes(gplang):
    gplang("run ant-quick.lisp --picture still.svg --animation moving.svg")
    assert "<animate" not in Path("still.svg").read_text()
    moving = ElementTree.parse("moving.svg")
    places = moving.find(f".//{SVG}animateTransform[@type='translate']").get("values").split(";")
    assert (len(places), places[0], places[-1]) == (386, "0.5 0.5", "23.5 23.5")
    assert len(moving.findall(f".//{SVG}animate[@attributeName='opacity']")) == 89
    assert "still.svg exists" in gplang("run ant-quick.lisp --picture still.svg").err


def test_a_name_shows_as_typed_everywhere(gplang):
    Path(NAME).write_text(BLOCKS)
    Path("m.txt").write_text(POSTS)
    evolve = ["evolve", "--on", "m.txt", "--test", NAME, "--population", "20", "--generations", "1"]
    for line in (
        ["run", "right-hand.lisp", "--on", NAME, "--picture", "p.svg"],
        ["maze", "show", NAME],
        [*evolve, "--out", "r"],
        ["repl", "--on", NAME],
    ):
        assert NAME in gplang(line, ":reset").out
    assert ElementTree.parse("p.svg").find(f"{SVG}title").text == NAME
    gplang("report r")
    page = Path("r/report.html").read_text()
    assert NAME not in page
    assert html.escape(NAME) in page


@pytest.mark.parametrize("world", ["maze --set unseen=4 --set cases=4", "ant", "route"])
def test_a_report_is_whole_in_itself(gplang, world):
    gplang(f"evolve --world {world} --population 40 --generations 3 --seed 1 --out r")
    assert gplang("report r").out == "Wrote r/report.html\n"
    page = Path("r/report.html").read_text()
    assert all(
        part in page for part in ("Diversity", "front of size", 'class="tree"', "animateTransform")
    )
    assert ("has not seen" in page) == world.startswith("maze")
    assert not re.search(r'(src|href)="(?!#|data:)', page)


def test_a_run_that_was_cut_off_still_has_a_report(gplang):
    gplang("evolve --world ant --population 40 --generations 3 --out r")
    for name in ("best.lisp", "front.csv", "checkpoint.npz"):
        Path("r", name).unlink()
    assert gplang("report r").status == 0
    Path("r/history.csv").write_text(Path("r/history.csv").read_text() + "4,0,200,oops\n")
    assert "history.csv:6: simulated is missing or wrong" in gplang("report r").err
    assert "no run folder" in gplang("report .").err


def test_maze_new_is_repeated_by_its_title_and_never_overwrites(gplang):
    gplang("maze new a.txt --kind looped --size 7 --blocks")
    title = Path("a.txt").read_text().splitlines()[0]
    assert gplang(title.removeprefix("gplang ")).out == Path("a.txt").read_text()
    assert "blocks, 7 by 7; solvable" in gplang("maze show a.txt --solution").out
    assert "a.txt exists" in gplang("maze new a.txt").err


def test_maze_show_draws_thin_walls(gplang):
    Path("m.txt").write_text(POSTS)
    assert gplang("maze show m.txt").out.splitlines() == [
        "┌───────┬───┐",
        "│       │ G │",
        "│   ╷   ╵   │",
        "│ S │       │",
        "└───┴───────┘",
        "m.txt: micromouse, 3 by 2; solvable, shortest path 5",
        "Walls: lines, 4 by 2 characters to a cell.",
        "Ends: the start is 0,1 ('S'); the goal is 2,0 ('G').",
    ]


def test_a_conversion_that_would_lose_something_says_so(gplang):
    Path("m.txt").write_text(POSTS)
    refused = gplang("maze convert m.txt m.num")
    assert (refused.status, Path("m.num").exists()) == (2, False)
    assert "the mms format would lose where the goal is" in refused.err
    assert "Lost where the goal is" in gplang("maze convert m.txt m.num --lossy").err
    assert Path("m.num").read_text().startswith("0 0 0 1 1 1\n")


def test_dropping_only_a_title_is_told_but_allowed(gplang):
    gplang("maze new m.txt")
    done = gplang("maze convert m.txt m.maz")
    assert (done.status, "Lost the title and notes" in done.err) == (0, True)


def test_simplify_labels_its_stages_and_changes_a_file_only_when_asked(gplang):
    text = "; mine\n(world route :size 5)\n[[turn-left turn-right] []]\n"
    Path("p.lisp").write_text(text)
    assert "Pruned" not in gplang("simplify p.lisp --exact").out
    printed = gplang("simplify p.lisp").out
    assert re.match("; mine\n; Rewritten from 5 to 3 nodes.*\n; Pruned from 3 to 1 node:", printed)
    assert Path("p.lisp").read_text() == text
    gplang("simplify p.lisp --write")
    assert Path("p.lisp").read_text() == printed
