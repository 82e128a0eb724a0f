import json
import re
from pathlib import Path

from gplang.language.checker import check
from gplang.machine.cases import generate_cases
from gplang.machine.stepping.debugger import Debugger
from gplang.machine.stepping.episode import Episode
from gplang.runs.config.layers import from_assignments
from gplang.runs.config.programs import bound_world_of, read_document
from gplang.ui.graphics.recording import record
from gplang.ui.report import overlay

SMALL = ":set size=4 cases=1 kind=perfect\n"
COUNTER = (
    SMALL
    + "(var a (array 16))\n(var n 0)\n"
    + ":program [(for i 3 (put a i (+ n 1)) (set n (+ n 1))) turn-left]\n"
)


def flood_fill():
    document = read_document(Path("flood-fill.lisp"))
    bound = bound_world_of(document, None, from_assignments(["size=5", "cases=1", "kind=perfect"]))
    case = generate_cases(bound.world, bound.options).all[0]
    return bound, check(document, bound.vocabulary), case


def test_an_array_is_listed_shown_in_rows_and_drawn_as_numbers_or_shades(gplang):
    script = "(var a (array 16))\n(for i 16 (put a i (+ i 100)))\n:vars\n:vars A\n:draw a\n"
    done = gplang("repl", SMALL + script + "(put a 0 5000)\n:draw a\n(var b (array 3))\n:draw b")
    assert "108 109 …)  16 numbers" in done.out
    assert " 4 │ 104 105 106 107\n" in done.out
    assert re.search("│104.105.106.107│", done.out)
    assert "a: ▁ 101 to █ 5000" in done.out
    assert "b has 3 numbers, but the grid has 4 by 4 cells" in done.err


def test_a_watchpoint_stops_after_a_change_in_both_directions(gplang):
    def after(script):
        done = gplang("repl", f"{COUNTER}{script}\n:vars")
        assert done.status == 0, done.err
        return " ".join(done.out.rsplit("changes.\n")[-1].split())

    assert after(":break changed (get a 1)\n:continue").startswith("i 1 local a #(1 2 0 ")
    assert after(":debug\n:break changed n\n:continue\n:continue").endswith("n 2")
    assert "a #(4 2 3 " in after(":goto 2\n:break changed a\n:reverse\n:reverse\n:reverse")


def test_skipping_ahead_and_going_back_reach_the_states_that_single_moves_do():
    def state(debugger):
        episode = debugger.episode
        return episode.agent.steps, debugger.node, episode.variables, episode.locals, debugger.path

    quick, slow = Debugger(*(task := flood_fill())), Debugger(*task)
    quick.go_to_step(8)
    slow.forward_until(lambda: slow.episode.agent.steps == 8)
    assert quick.moves < slow.moves
    for count in (0, 1, 300, 1500, 10**6):
        assert quick.back(count) == slow.back(count)
        assert state(quick) == state(slow)


def test_a_replays_changes_rebuild_the_array_and_are_bounded(monkeypatch):
    def recorded():
        history = overlay.ArrayHistory(episode := Episode(*flood_fill()))
        record(episode, None, history.note)
        return episode, json.loads(json.dumps(history.as_json()))

    (episode, data), cells = recorded(), [0] * 25
    for _, places, texts in dict(data["arrays"])["distance"]:
        for place, text in zip(places, texts.split(), strict=True):
            cells[place] = float(text)
    assert tuple(cells) == episode.variables["distance"]
    assert [name for name, _ in data["arrays"]] == ["distance", "queue"]
    monkeypatch.setattr(overlay, "_MOST_CHANGES", 50)
    assert recorded()[1]["lastStep"] < data["lastStep"] == episode.agent.steps


def test_a_library_with_no_body_is_checked_and_formatted(gplang):
    Path("lib.lisp").write_text("(var   n 0)\n(define (f) (set n 1))")
    Path("bad.lisp").write_text("(define (f) oops)")
    assert "ok for the maze world" in gplang("check lib.lisp").out
    assert gplang("fmt lib.lisp").out.startswith("(var n 0)\n")
    assert "bad.lisp:1:13: unknown name oops" in gplang("check bad.lisp").err
