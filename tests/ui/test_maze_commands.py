from pathlib import Path

from gplang.support import limits
from gplang.ui.screens import screen
from gplang.worlds.mazes.formats.files import open_maze
from tests.worlds.mazes.drawn import in_lines, perfect

GRID = "0100\n0101\n0001\n1100\n"
SETTLED = "--set wall=1 --set start=0,0 --set goal=3,0"


def test_show_says_how_a_drawing_was_read(gplang):
    in_lines(perfect(6, 4, 1), 16, 2).save("m.png")
    said = gplang("maze show m.png").out
    assert "m.png: picture, 6 by 4; solvable" in said
    assert "dark lines, as in the border, 16 pixels to a cell" in said
    assert "the start is 0,0 (an opening); the goal is 5,3 (an opening)" in said


def test_options_settle_an_ambiguous_drawing_in_every_command(gplang):
    Path("m.txt").write_text(GRID)
    refused = gplang("maze show m.txt")
    assert (refused.status, "--set wall=0 or wall=1" in refused.err) == (2, True)
    assert "shortest path 7" in gplang(f"maze show m.txt {SETTLED}").out
    assert gplang(f"maze convert m.txt {SETTLED}").out == "S#.G\n.#.#\n...#\n##..\n"
    assert gplang(f"run right-hand.lisp --on m.txt --json {SETTLED}").json["cases"][0]["solved"]
    assert "are wall, start and goal" in gplang("maze show m.txt --set size=3").err


def test_a_new_maze_that_is_too_large_is_refused_by_its_own_limit(gplang):
    for size in (2896, 3163):
        assert "over the limit of 2,895" in gplang(f"maze new big.txt --size {size}").err
    assert not Path("big.txt").exists()


def test_no_file_is_written_that_could_not_be_read(gplang, monkeypatch):
    gplang("maze new m.txt --size 100 --seed 1")
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    assert "for a file" in gplang("maze convert m.txt big.txt --to netlogo --lossy").err
    assert not Path("big.txt").exists()


def test_a_picture_is_edited_as_a_copy_in_text(gplang, typing, monkeypatch):
    in_lines(perfect(6, 4, 1), 16, 2).save("m.png")
    picture = Path("m.png").read_bytes()
    monkeypatch.setattr(screen, "need_terminal", lambda _: None)
    typing("llswq")
    assert gplang("maze edit m.png").status == 0
    assert (Path("m.png").read_bytes(), open_maze(Path("m.png.txt")).maze.start) == (
        picture,
        (1, 0),
    )
    assert "m.png.txt, which exists" in gplang("maze edit m.png").err
