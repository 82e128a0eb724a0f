from pathlib import Path

import pytest

from gplang.ui.screens.editor import Editor
from gplang.worlds.mazes.formats.files import MazeFile, converted, open_maze
from gplang.worlds.mazes.generators import generate
from tests.worlds.mazes.test_files import POSTS

RIGHT, UP, ESCAPE = "\x1b[C", "\x1b[A", "\x1b"
ROOM = "A room\n\n#####\n#..G#\n#...#\n#S..#\n#####\n"


def mouse(button, column, row, end="M"):
    """An xterm report, for a place on the screen counted from 0."""
    return f"\x1b[<{button};{column + 1};{row + 1}{end}"


@pytest.fixture
def edit(typing):
    def run(content, *keys):
        path = Path("m.txt")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        editor, screen = Editor(path, open_maze(path)), typing(*keys)
        editor.run()
        return path.read_bytes().decode(), screen.getvalue()

    return run


def test_keys_build_walls_move_the_ends_and_keep_the_title(edit):
    text, screen = edit(ROOM, UP + " ", RIGHT + "s", RIGHT + "g", "wq")
    assert text == "A room\n\n#####\n#..G#\n##SG#\n#...#\n#####\n"
    assert "solvable, shortest path 4" in screen


def test_the_verdict_follows_each_edit(edit):
    _, screen = edit(ROOM, UP + " ", "jl ", "q", "n")
    assert "not solvable" in screen


def test_undo_and_redo(edit):
    assert edit(ROOM, "k l uurwq")[0] == ROOM.replace("#...#", "##..#")


def test_a_drag_builds_walls_and_is_undone_as_one(edit):
    drag = mouse(0, 2, 3) + mouse(32, 4, 3) + mouse(32, 5, 3) + mouse(0, 5, 3, "m")
    assert edit(ROOM, drag, mouse(0, 4, 2) + mouse(0, 4, 2, "m"), "uwq")[0] == ROOM.replace(
        "#...#", "###.#"
    )


def test_a_click_on_a_thin_wall_removes_it(edit):
    text, _ = edit(POSTS, mouse(0, 4, 4), mouse(0, 4, 4, "m") + mouse(0, 1, 3), "wq")
    assert text.splitlines()[2:4] == ["o---o   o   o", "| S         |"]


@pytest.mark.parametrize(
    ("keys", "is_written"),
    [(["qn"], False), (["qy"], True), (["\x03", ESCAPE, "", "", "", "wq"], True)],
)
def test_quitting_asks_before_losing_changes(edit, keys, is_written):
    text, _ = edit(ROOM, "k ", *keys)
    assert (text != ROOM) == is_written


def test_what_a_format_cannot_hold_is_not_silently_dropped(edit):
    binary, _ = converted(MazeFile(generate("contest", 16, 16, 1), "micromouse"), "binary")
    text, screen = edit(binary, "kks", "qy", "qn")
    assert text.encode() == binary
    assert "cannot hold where the start is" in screen
