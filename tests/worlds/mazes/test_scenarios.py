import random
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from gplang.machine.cases import Cases, read_cases
from gplang.support.errors import GplangError
from gplang.worlds.mazes.formats.movingai import write_map
from gplang.worlds.mazes.generators import generate
from gplang.worlds.mazes.grid import as_blocks
from tests.helpers import bound_world, result_of

GREEDY = (
    "(if (< (+ goal-ahead (* 3 visits-ahead)) (+ goal-here (* 3 visits-here))) forward turn-left)"
)


def save(rows, ends):
    width, height = len(rows[0]), len(rows)
    header = f"type octile\nheight {height}\nwidth {width}\nmap\n"
    Path("m.map").write_text(header + "\n".join(rows))
    lines = (f"0 m.map {width} {height} {x} {y} {u} {v} 1\n" for (x, y), (u, v) in ends)
    Path("m.map.scen").write_text("version 1\n" + "".join(lines))


def cases(world, **options):
    bound = bound_world(world, **options)
    return read_cases(bound.world, bound.options, [Path("m.map")])


@pytest.mark.parametrize(
    ("world", "program", "compiled"),
    [
        ("maze", GREEDY, True),
        ("maze", GREEDY, False),
        ("route", "forward forward turn-right forward", False),
    ],
)
def test_a_scenario_scores_as_the_same_maze_does_alone(world, program, compiled):
    maze, rng = as_blocks(generate("looped", 7, 5, 1)), random.Random(1)
    ends = [rng.choices(np.argwhere(~maze.blocks.T).tolist(), k=2) for _ in range(40)]
    save(write_map(maze).splitlines()[4:], [*ends, [(1, 1), (1, 1)]])
    alone = [cases(world, steps=80, start=s, goal=g).all[0] for s, g in [*ends, [(1, 1), (1, 1)]]]
    shared, alone = (
        [case[1:] for case in result_of(program, bound_world(world), each, compiled=compiled).cases]
        for each in (cases(world, steps=80), Cases(alone))
    )
    assert shared == alone
    assert len({error for error, *_ in shared}) > 10


@pytest.mark.parametrize("world", ["maze", "route"])
def test_scenarios_take_no_memory_for_their_map(world):
    save(["." * 512] * 512, [((n % 512, n // 512), (n // 512, n % 512)) for n in range(2000)])
    cases(world)
    tracemalloc.start()
    packed = cases(world).packed
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(packed.words) == 2000
    assert held < 30_000_000


def test_a_scenario_with_no_way_through_is_named():
    save([".@.", ".@."], [((0, 0), (0, 1)), ((0, 0), (2, 0))])
    with pytest.raises(GplangError, match="#2: no goal can be reached from the start at 0,0"):
        cases("maze")
    with pytest.raises(GplangError, match="start 1,0 is inside a wall"):
        cases("maze", start="1,0")
