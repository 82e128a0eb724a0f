from dataclasses import replace
from pathlib import Path

import pytest

from gplang.machine.cases import read_cases
from gplang.support.errors import GplangError
from gplang.worlds.maze.world import distance
from gplang.worlds.mazes.formats.files import FORMATS, MazeFile, converted, open_maze
from gplang.worlds.mazes.generators import generate
from gplang.worlds.mazes.grid import as_blocks, as_thin
from tests.helpers import bound_world
from tests.worlds.mazes.test_files import AS_SAVED, BLOCKS, POSTS, facts

CONTEST = generate("contest", 16, 16, 1)
MMS = "0 0 0 0 1 1\n0 1 1 1 0 1\n1 0 0 1 1 0\n1 1 1 1 0 1\n"
MAP = "type octile\nheight 2\nwidth 3\nmap\n.G@\nTS.\n"
SCENARIOS = "version 1\n0\tmaps/a b.map\t3\t2\t0\t0\t2\t1\t2.4\n0\tm.map\t3\t2\t1\t1\t1\t0\t1\n"
PATCHES = "-1 1 55\n0 1 105\n-1 0 0\n0 0 15.0\n"


def opened(content, name="m.map"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return open_maze(Path(name))


def cases_in(path):
    bound = bound_world("maze")
    return read_cases(bound.world, bound.options, [Path(path)])


def test_binary_mazes_run_up_columns_from_the_south_west():
    cells = bytearray(256)
    cells[16 * 2 + 0], cells[16 * 2 + 1] = 1, 4  # a wall between (2, 0) and (2, 1)
    maze = opened(bytes(cells)).maze
    assert (maze.walls[15, 2], maze.walls[14, 2], maze.walls[15, 3]) == (1 + 4, 4, 4)
    assert (maze.start, int(maze.goals[7:9, 7:9].sum())) == ((0, 15), 4)


def test_mms_numbers_count_from_the_south_west():
    assert opened(MMS).maze.walls.tolist() == [[11, 11], [12, 6]]


def test_netlogo_patches_have_y_upwards_and_may_be_a_list():
    for text in (PATCHES, "[[-1 1 55] [0 1 105] [0 0 15]]"):
        maze = opened(text).maze
        assert (maze.blocks.tolist(), facts(maze)[1:]) == ([[0, 1], [0, 0]], ((0, 0), [[1, 1]]))


def test_each_scenario_is_a_case_and_g_and_s_are_only_terrain():
    assert opened(MAP).maze.blocks.tolist() == [[0, 0, 1], [1, 0, 0]]
    with pytest.raises(GplangError, match=r"no start \(no .scen file is beside it\)"):
        cases_in("m.map")
    Path("m.map.scen").write_text(SCENARIOS)
    assert [(c.name, distance(c.agent)) for c in cases_in(".").all] == [
        ("m.map #1", 3),
        ("m.map #2", 1),
    ]
    Path("m.map").unlink()
    with pytest.raises(GplangError, match=r"no \.map file for these scenarios"):
        cases_in(".")


@pytest.mark.parametrize("saved", AS_SAVED)
@pytest.mark.parametrize("text", [MMS, MAP, PATCHES], ids=["mms", "movingai", "netlogo"])
def test_a_maze_reads_the_same_however_it_was_saved(text, saved):
    assert facts(opened(AS_SAVED[saved](text)).maze) == facts(opened(text).maze)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(255), "a binary maze has 256 bytes, and this has 255"),
        (b"\1" + bytes(255), "the cell 0 1 and its neighbour disagree"),
        (MMS.replace("1 0 0 1 1 0\n", ""), "the cell 1 0 is missing"),
        (MMS + "1 1 0 1 0 1\n", "entry 4 is given again later"),
        (MMS.replace("0 1 1 1 0 1", "0 1 1 1 0"), "m.map:2:1: expected x y N E S W"),
        (MMS + "99999999 0 1 1 1 1\n", "over the limit"),
        (MAP.replace("height 2", "height 99999999999"), "but 2 rows follow"),
        (MAP.replace("TS.", "TS"), "m.map:6:1: the width is 3, but this row has 2"),
        (MAP.replace("TS.", "T?."), "m.map:6:2: '\\?' is no terrain"),
        (PATCHES + "1 1 55\n", "2 patches are green"),
    ],
)
def test_a_mistake_is_named(content, cause):
    with pytest.raises(GplangError, match=cause):
        opened(content)


@pytest.mark.parametrize("name", FORMATS)
def test_a_conversion_loses_just_what_it_says(name):
    moved = replace(CONTEST, start=(3, 3), goals=CONTEST.only((9, 1)))
    for maze in (CONTEST, moved):
        content, losses = converted(MazeFile(maze, "micromouse"), name)
        file = opened(content)
        expected = as_blocks(maze) if FORMATS[name].has_blocks else maze
        assert (file.format, facts(file.maze)[0]) == (name, facts(expected)[0])
        assert ("where the start is" in losses) == (file.maze.start != expected.start)
        assert ("where the goal is" in losses) == (facts(file.maze)[2] != facts(expected)[2])


def test_blocks_become_thin_walls_without_changing_the_way_through():
    assert facts(as_thin(as_blocks(CONTEST))) == facts(CONTEST)
    irregular = opened("S.#\n#.G\n").maze
    assert facts(as_thin(irregular)) == facts(irregular)


def test_notes_are_kept_where_a_format_has_room_and_missed_where_not():
    file = opened(f"My maze\n\n{BLOCKS}by me\n")
    assert converted(file, "micromouse")[0].decode().split("o---", 1)[0] == "My maze\n\n"
    assert converted(file, "blocks")[0].endswith(b"#####\nby me\n")
    assert converted(file, "netlogo")[1] == ["the title and notes"]
    assert converted(opened(POSTS), "micromouse") == (POSTS.encode(), [])
