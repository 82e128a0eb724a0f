from pathlib import Path

import pytest

from gplang.machine.cases import read_cases
from gplang.support.errors import GplangError
from gplang.worlds.mazes.formats.files import open_maze
from tests.helpers import bound_world
from tests.worlds.mazes.drawn import BLOCK_STYLES, LINE_STYLES, perfect, with_doors
from tests.worlds.mazes.test_files import AS_SAVED, facts, maze_of

MAZES = [perfect(4, 3, 1), perfect(6, 5, 2), perfect(10, 10, 3), perfect(13, 7, 4, "looped")]
SAVED = {name: saved for name, saved in AS_SAVED.items() if name != "other case"} | {
    "as it is": str,
    "trimmed": lambda text: "\n".join(map(str.rstrip, text.splitlines())),
    "size": lambda text: f"11 13\n{text}",
    "size and ends": lambda text: f"21\n0 1\n20 19\n{text}",
    "underlined title": lambda text: f"Level 1\n=======\n{text}",
    "legend": lambda text: f"{text}\n# = wall\nS = start, E = end\n1: wall\n",
    "fenced": lambda text: f"```\n{text}\n```\n",
    "double-spaced": lambda text: text.replace("\n", "\r\r\n"),
}
NO_BORDER = "0100010\n0101010\n0001000\n1101011\n0001000\n"


def summary(text, wall=None):
    Path("m.txt").write_bytes(text.encode())
    maze = open_maze(Path("m.txt"), wall).maze
    return maze.width, maze.height, maze.start, maze.moves


@pytest.mark.parametrize("style", BLOCK_STYLES | LINE_STYLES)
def test_a_maze_reads_the_same_however_it_was_drawn_and_saved(style):
    for maze in MAZES:
        drawn = (BLOCK_STYLES | LINE_STYLES)[style](maze)
        expected = facts(with_doors(maze) if style in BLOCK_STYLES else maze)
        for name, saved in SAVED.items():
            assert facts(maze_of(saved(drawn))) == expected, name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#######\n#S#\n# # ###\n#     #\n#######\n", (7, 5, (1, 1), 9)),
        ("#####\n   G#\n#####\n#####\n", (5, 4, (0, 1), 3)),
        ("#####\n# #  \n  # #\n#   #\n#####\n", (5, 5, (0, 2), 7)),
        ("# ###\n#S  #\n### #\n", (5, 3, (1, 1), 3)),
        ("##    #\n## ## #\n#B #  #\n# ## ##\n     ##\nA######\n", (7, 6, (0, 5), 4)),
        ("%%%%%%%%\n%.. G o%\n% %%%% %\n%.   P %\n%%%%%%%%\n", (8, 5, (5, 3), 4)),
        ("S0100\n10101\n10001\n1110E\n", (5, 4, (0, 0), 7)),
        ("S.X.\n..X.\n..XG\n....\n", (4, 4, (0, 0), 7)),
        ("#######\n#S>>v #\n### v #\n#E<<< #\n#######\n", (7, 5, (1, 1), 6)),
        ("##########\n#S\t #\n########G#\n", (10, 3, (1, 1), 8)),
        ("+-----+\n|S.#..|\n|..#.G|\n|.....|\n+-----+\n", (7, 5, (1, 1), 7)),
        ("+--+--+\n|B  A |\n+--+--+\n", (2, 1, (1, 0), 1)),
        ("+--+--+\n|S     \n+--+--+\n", (2, 1, (0, 0), 1)),
        ("1 0 1 1 1 1\n1 0 0 0 0 1\n1 1 1 1 0 1\n", (6, 3, (1, 0), 5)),
        ("0 0 1 1 1\n1 0 0 0 1\n1 1 1 0 1\n1 1 1 0 1\n1 1 1 0 1\n", (5, 5, (1, 0), 6)),
        (",0,1,2,3,4,5\n0,1,0,1,1,1,1\n1,1,0,0,0,0,1\n2,1,1,1,1,0,1\n", (6, 3, (1, 0), 5)),
        ("1111111\n1200001\n1111101\n1200001\n1111111\n", (7, 5, (1, 1), 10)),
        (
            "      +--+--+\nin ->       |\n      +--+  +\n      |       -> out\n      +--+--+",
            (2, 2, (0, 0), 2),
        ),
        ("1 0 1\n1 0 1\n1 0 1\n1 0 1\n", (3, 4, (1, 0), 3)),
        ("##########\n# Maze 1 #\n##########\n\n#####\n#S G#\n#####\n", (5, 3, (1, 1), 2)),
    ],
)
def test_walls_and_ends_are_worked_out(text, expected):
    assert summary(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# ### #\n# #   #\n#   # #\n##### #\n", "no start or goal is marked.* 3 openings"),
        ("+  +--+\n|     |\n+  +  +\n|  |  |\n+--+--+\n", "no start or goal is marked.* 1 opening"),
        (" _ _ _\n|_  | |\n|_ _ _|\n", "no start or goal is marked.* 0 openings"),
        (
            "1,0,1,1\n1,NA,0,1\n1,1,0,1\n",
            "2:3: a cell of a grid is one character, but this is 'NA'",
        ),
        ("1,0,1,1,1\n1,0,0,0,1\n1,1,,0,1\n", "a digit is missing in this row"),
        ("NaN,0,1,1,1\n1,0,0,0,1\n1,1,1,0,1\n", "1:1: a cell of a grid is one character"),
        (NO_BORDER, "whether '0' or '1' is the wall, or where the ends are; --set wall=0"),
        ("0000100\n" * 6, "whether '0' or '1' is the wall"),
        ("######\n#S ~ #\n# ~~G#\n######\n", "2:4: nothing shows whether '~' is a wall"),
        ("%%%%%%\n%P G %\n%%%%%%\n%.%%%%\n%%%%%%\n", "no goal can be reached"),
        ("3\n1 10 15\n2 13 10\n3 13 12\n2\n1 2\n2 3\n", "no maze: it lists a graph's nodes"),
        ("1 10 11\n2 13 10\n3 13 12\n", "no maze.*none is a wall"),
        ("PNG\0\0\0 broken", "neither text nor a whole picture"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, cause):
    Path("m.txt").write_text(text)
    bound = bound_world("maze")
    with pytest.raises(GplangError, match=cause):
        read_cases(bound.world, bound.options, [Path("m.txt")])


def test_the_wall_option_settles_it():
    assert summary("######\n#S ~ #\n# ~~G#\n######\n", "#")[3] == 4
    assert summary("######\n#S ~ #\n# ~~G#\n######\n", "#~")[3] is None
    Path("m.txt").write_text(NO_BORDER)
    bound = bound_world("maze", wall=1, start="0,0", goal="0,3")
    with pytest.raises(GplangError, match="goal 0,3 is inside a wall"):
        read_cases(bound.world, bound.options, [Path("m.txt")])
    bound = bound_world("maze", wall=1, start="0,0", goal="6,2")
    assert read_cases(bound.world, bound.options, [Path("m.txt")]).all[0].agent.closest == 12
    with pytest.raises(GplangError, match="wall is 'x', but the maze has no such character"):
        summary(NO_BORDER, "x")
