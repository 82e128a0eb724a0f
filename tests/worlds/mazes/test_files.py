from pathlib import Path

import numpy as np
import pytest

from gplang.machine.cases import read_cases
from gplang.support.errors import GplangError
from gplang.worlds.mazes.formats.files import open_maze
from gplang.worlds.mazes.formats.text import write_blocks, write_micromouse
from gplang.worlds.mazes.generators import generate
from gplang.worlds.mazes.grid import UNREACHED, as_blocks
from tests.helpers import bound_world

POSTS = "o---o---o---o\n|       | G |\no   o   o   o\n| S |       |\no---o---o---o\n"
BLOCKS = "#####\n#  G#\n# ###\n#S  #\n#####\n"

AS_SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no last newline": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "blank lines": lambda text: f"\n\n{text}\n \n",
    "title and notes": lambda text: f"My maze, no. 3\n{text}Drawn by me\n",
    "heading": lambda text: f"# My maze\n\n{text}",
    "indented": lambda text: "".join("    " + line for line in text.splitlines(True)),
    "other case": str.swapcase,
}


def maze_of(text):
    Path("m.txt").write_bytes(text.encode())
    return open_maze(Path("m.txt")).maze


def facts(maze):
    return maze.walls.tolist(), maze.start, np.argwhere(maze.goals).tolist()


def test_micromouse_text_gives_wall_bits_start_and_goal():
    assert facts(maze_of(POSTS)) == ([[9, 3, 11], [14, 12, 6]], (0, 1), [[0, 2]])
    assert facts(maze_of(POSTS.replace("o", "+"))) == facts(maze_of(POSTS))


def test_micromouse_text_without_marks_follows_the_contest_rule():
    maze = maze_of(POSTS.replace("S", " ").replace("G", " "))
    assert facts(maze)[1:] == ((0, 1), [[0, 1], [1, 1]])


def test_mazelib_has_its_ends_in_the_border_and_marks_a_solution():
    maze = maze_of("#S###\n#+++#\n###E#\n")
    assert (maze.start, maze.open_cells, maze.distances[0, 1]) == ((1, 0), 5, 4)


@pytest.mark.parametrize("saved", AS_SAVED)
@pytest.mark.parametrize("text", [POSTS, BLOCKS], ids=["posts", "blocks"])
def test_a_maze_reads_the_same_however_it_was_saved(text, saved):
    assert facts(maze_of(AS_SAVED[saved](text))) == facts(maze_of(text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BLOCKS.replace("# ###", "#x###"), "m.txt:3:2: nothing shows whether 'x' is a wall"),
        ("##x##" + BLOCKS[5:], "m.txt:1:3: nothing shows whether 'x'"),
        (BLOCKS.replace("#  G", "#\tG"), "m.txt:2:2: nothing shows how many cells this tab"),
        (BLOCKS.replace("#  G", "#S G"), "m.txt:4:2: this is a second start"),
        (BLOCKS + "\n" + BLOCKS, "m.txt:6:1: a blank line splits the drawing"),
        (POSTS.replace("| S |  ", "| S  | "), r"m.txt:4:6: '\|' does not belong here"),
        (POSTS.replace("o   o   o   o", "o   o-- o   o"), "m.txt:3:6: a wall between two posts"),
        (POSTS[:-14], "must start and end with a row of posts"),
        ("hello\n", "m.txt: this is no maze"),
        ("", "m.txt: the file is empty"),
        ("#" * 5000, "over the limit of 4,096"),
    ],
)
def test_a_mistake_in_a_maze_is_located(text, cause):
    with pytest.raises(GplangError, match=cause):
        maze_of(text)


def test_a_folder_is_read_whole_but_for_its_readme_and_hidden_files():
    bound = bound_world("maze")
    Path("set/more").mkdir(parents=True)
    files = {"b.txt": POSTS, "more/a.txt": BLOCKS, "README.md": "Mazes", ".DS_Store": "\0"}
    for name, text in files.items():
        Path("set", name).write_text(text)
    cases = read_cases(bound.world, bound.options, [Path("set")])
    assert [case.name for case in cases.all] == ["b.txt", "a.txt"]
    Path("set/c.txt").write_text("oops")
    with pytest.raises(GplangError, match=r"c\.txt"):
        read_cases(bound.world, bound.options, [Path("set")])


@pytest.mark.parametrize("kind", ["perfect", "looped", "contest"])
@pytest.mark.parametrize("size", [2, 5, 6, 7, 16])
def test_generated_mazes_are_connected_repeatable_and_can_be_written(kind, size):
    for seed in range(20):
        maze = generate(kind, size + 1, size, seed)
        assert UNREACHED not in maze.distances
        assert maze.distances[maze.start[::-1]] > 0
        passages = (4 * maze.walls.size - int(np.bitwise_count(maze.walls).sum())) // 2
        assert (passages == maze.walls.size - 1) == (kind == "perfect")
        assert facts(generate(kind, size + 1, size, seed)) == facts(maze)
        assert facts(maze_of(write_micromouse(maze))) == facts(maze)
        assert facts(maze_of(write_blocks(as_blocks(maze)))) == facts(as_blocks(maze))
