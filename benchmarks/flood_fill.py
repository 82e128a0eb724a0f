"""python -m benchmarks.flood_fill [FOLDER]: flood-fill.lisp beside its algorithm in Python."""

import sys
import time
from pathlib import Path
from statistics import mean, median
from typing import Any

from benchmarks.common import print_table
from gplang.language.checker import check
from gplang.language.syntax.reader import read
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import cases_for
from gplang.machine.evaluator import Evaluator
from gplang.runs.results import assess
from gplang.support.errors import Source
from gplang.support.files import SHIPPED
from gplang.worlds import load_world

ROUNDS = 7
GENERATED = 300


def flood(walls: list[bool], strides: list[int], goals: list[int], target: int) -> list[int]:
    """Moves to a goal, plus 1, for each cell as far as the target; 0 for the others."""
    distance, queue = [0] * (len(walls) // 4), goals.copy()
    for goal in goals:
        distance[goal] = 1
    for cell in queue:
        if distance[target]:
            break
        sides, further = 4 * cell, distance[cell] + 1
        for side in range(4):
            if not walls[sides + side]:
                beyond = cell + strides[side]
                if not distance[beyond]:
                    distance[beyond] = further
                    queue.append(beyond)
    return distance


def walk(maze: list[int], goals: list[int], width: int, cell: int, heading: int) -> int:
    """The steps to a goal. `maze` has each cell's four walls as bits, which are seen from it."""
    cells, strides = len(maze), [-width, 1, width, -1]
    walls, distance, steps = [False] * (4 * cells), [0] * cells, 0

    def shut(cell: int, side: int) -> None:
        walls[4 * cell + side] = walls[4 * ((cell + strides[side]) % cells) + (side + 2) % 4] = True

    for column in range(width):
        shut(column, 0)
    for first in range(0, cells, width):
        shut(first, 3)
    while cell not in goals:
        for side in ((heading - 1) % 4, heading, (heading + 1) % 4):
            if maze[cell] >> side & 1:
                shut(cell, side)
        for turns in (0, 1, 3, 2):
            side = (heading + turns) % 4
            if (
                not walls[4 * cell + side]
                and 0 < distance[cell + strides[side]] == distance[cell] - 1
            ):
                if turns:
                    heading = (heading + (3 if turns == 3 else 1)) % 4
                else:
                    cell += strides[side]
                steps += 1
                break
        else:
            distance = flood(walls, strides, goals, cell)
    return steps


def as_lists(agent: Any) -> tuple[list[int], list[int], int, int, int]:
    goals = agent.goals.nonzero()[0].tolist()
    return agent.walls.tolist(), goals, int(agent.width), int(agent.cell), int(agent.heading)


def main(paths: list[Path]) -> None:
    world, file = load_world("maze"), SHIPPED / "programs" / "flood-fill.lisp"
    bound = BoundWorld(world, world.options(kind="contest", cases=GENERATED))
    cases, evaluator = cases_for(world, bound.options, paths), Evaluator(bound)
    program = check(read(Source(file.name, file.read_text())), bound.vocabulary)
    mazes = [as_lists(case.agent) for case in cases.all]
    assess(evaluator, program, cases)  # compiles
    plain, compiled = [], []
    for _ in range(ROUNDS):
        started = time.process_time()
        steps = [walk(*maze) for maze in mazes]
        between = time.process_time()
        result = assess(evaluator, program, cases)
        compiled.append(time.process_time() - between)
        plain.append(between - started)
        assert steps == [case.steps for case in result.cases]
    ratio = median(first / second for first, second in zip(plain, compiled, strict=True))
    seconds = f"{median(plain):.3f}", f"{median(compiled):.3f}"
    print_table(
        ["mazes", "mean steps", "Python, s", "gplang, s", "ratio"],
        [[len(mazes), f"{mean(steps):.0f}", *seconds, f"{ratio:.1f}"]],
    )


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
