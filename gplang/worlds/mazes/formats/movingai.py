"""Reads and writes Moving AI's maps, whose starts and goals are in scenario files beside them."""

import re
from pathlib import Path

import numpy as np

from gplang.support.errors import GplangError
from gplang.support.files import read_source
from gplang.support.limits import CASES
from gplang.worlds.mazes.grid import Cell, Maze
from gplang.worlds.text_grids.drawing import Drawing, among

TYPE_ROW = re.compile(r"\s*type\s+\w+", re.IGNORECASE)
SCENARIOS = ".scen"

_SIZE = re.compile(r"\s*(height|width)\s+([0-9]{1,12})", re.IGNORECASE)
_SCENARIO = re.compile(r"\s*[0-9]+\s.*?" + r"\s+([0-9]{1,9})" * 6 + r"\s+[0-9.,]+")


def read_map(drawing: Drawing) -> Maze:
    """`.`, `G` and `S` are open ground; `@`, `O`, `T` and `W` block the way."""
    first = drawing.matching(TYPE_ROW)[0]
    header = drawing.lines[first + 1 : first + 4]
    size = {found[1].lower(): int(found[2]) for line in header if (found := _SIZE.fullmatch(line))}
    if len(size) != 2 or header[-1].strip().lower() != "map":
        raise drawing.fault(first, 0, "expected the lines height, width and map after this one")
    filled = [row for row, line in enumerate(drawing.lines) if line and row > first + 3]
    while len(filled) > size["height"] and " " in drawing.lines[filled[-1]].strip():
        filled.pop()  # a note below the map
    if len(filled) != size["height"] or not filled:
        cause = f"the height is {size['height']:,}, but {len(filled):,} rows follow"
        raise drawing.fault(first + 3, 0, cause)
    body = drawing.rows(filled[0], filled[-1])
    for row, line in enumerate(body.lines):
        if len(line) != size["width"]:
            raise body.fault(
                row, 0, f"the width is {size['width']:,}, but this row has {len(line):,}"
            )
    cells = body.characters()
    body.refuse(
        ~among(cells, ".GS@OTW"), "{} is no terrain; use . G S for open, @ O T W for blocked"
    )
    return Maze.of_blocks(among(cells, "@OTW"))


def write_map(maze: Maze) -> str:
    assert maze.blocks is not None
    rows = ("".join(row) for row in np.where(maze.blocks, "@", "."))
    return "\n".join(
        ["type octile", f"height {maze.height}", f"width {maze.width}", "map", *rows, ""]
    )


def scenario_files(path: Path) -> list[Path]:
    """Those beside a map: `a.map.scen`, `a.scen`, or numbered like `a-random-1.scen`."""
    named = re.compile(rf"({re.escape(path.name)}|{re.escape(path.stem)}(-(even|random)-\d+)?)")
    return sorted(file for file in path.parent.glob(f"*{SCENARIOS}") if named.fullmatch(file.stem))


def read_scenarios(path: Path, maze: Maze) -> list[tuple[Cell, Cell]]:
    """The start and goal of each line of `bucket map width height x y x y length`."""
    drawing, ends = Drawing.of(read_source(path)), []
    assert maze.blocks is not None
    for row, line in enumerate(drawing.lines):
        if not line or line.strip().lower().startswith("version"):
            continue
        if len(line) > 1000 or not (found := _SCENARIO.fullmatch(line)):
            raise drawing.fault(
                row, 0, "expected bucket, map, width, height, start, goal and length"
            )
        width, height, *places = map(int, found.groups())
        if (width, height) != (maze.width, maze.height):
            raise drawing.fault(row, 0, f"this is for another map, of {width} by {height} cells")
        start, goal = (places[0], places[1]), (places[2], places[3])
        if any(x >= width or y >= height or maze.blocks[y, x] for x, y in (start, goal)):
            raise drawing.fault(row, 0, "this start or goal is not on open ground")
        ends.append((start, goal))
    if len(ends) > CASES:
        raise GplangError(f"{path}: its scenarios are over the limit of {CASES:,}")
    return ends
