"""Reads a text maze in which each character is a cell: a wall, open ground, or a mark."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from gplang.support.errors import GplangError
from gplang.worlds.mazes.formats.ends import (
    Mark,
    ParsedMaze,
    Places,
    border,
    choose_marks,
    find_marks,
    mark,
    maze_of_blocks,
)
from gplang.worlds.mazes.formats.lattice import runs
from gplang.worlds.mazes.grid import Mask, regions
from gplang.worlds.text_grids.characters import CharacterGrid, check_size
from gplang.worlds.text_grids.drawing import among

SOLID = "#█▓■⬛🧱"
"""Characters that are walls even where no border shows it."""
_BLANK = " .·"
_OPEN = _BLANK + "-_░□⬜"
_ARROWS = "<>^V←↑→↓"
_GHOSTS_AND_CAPSULES = "GO1234"


def read_blocks(grid: CharacterGrid, wall: str | None, lines: str = "") -> ParsedMaze:
    """Parse a grid. `wall` is the user's choice of characters; `lines` are any that draw lines."""
    name, cells = grid.source.name, grid.cells
    if wall and not set(wall) & grid.symbols:
        raise GplangError(f"{name}: wall is {wall!r}, but the maze has no such character")
    if wall:
        walls, why = wall, "as given"
    elif lines:
        walls, why = lines + "".join(sorted(grid.symbols & set(SOLID))), "as they draw lines"
    else:
        walls, why = _wall(grid)
    blocks = among(cells, walls)
    repeats = 1 if "." in grid.symbols and walls == "#" else _repeats(blocks)
    blocks = np.ascontiguousarray(blocks[:, ::repeats])
    check_size(name, blocks.shape[1], len(blocks))

    floor = _floor(grid, walls)
    if walls.isdigit() and floor[-1].isdigit():
        for row in (row for row, each in enumerate(grid.rows) if " " in each.text):
            raise grid.fault(row, grid.rows[row].text.index(" "), "a digit is missing in this row")
    found = find_marks(grid, walls + floor, lambda places: places // repeats)
    start, goal, others = _marks(grid, walls, found, repeats)
    maze, ends = maze_of_blocks(blocks, start, goal)

    unknown = np.zeros_like(blocks)
    for symbol in others if wall is None else "":
        unknown.flat[found[symbol]] = True
    if unknown.any():
        path = unknown | maze.goals | maze.only(*[maze.start] if maze.start else [])
        is_solution = len(set(others) - set(_ARROWS)) < 2 and regions(path).max() == 1
        if not (maze.start and maze.goals.any() and is_solution):
            grid.refuse(
                unknown.repeat(repeats, axis=1) & ~among(cells, floor),
                "nothing shows whether {} is a wall; name all the characters that are, as in "
                f"--set wall='{walls}', and the rest are open",
            )
    said = f"{' '.join(map(repr, walls))}, {why}" if walls else "none"
    said += f", {repeats} characters to a cell" * (repeats > 1)
    is_ours = grid.is_verbatim and repeats == 1 and grid.symbols <= set("#.+SGEsge ")
    return ParsedMaze(maze, "blocks" if is_ours and walls in "#" else "characters", said, ends)


def _wall(grid: CharacterGrid) -> tuple[str, str]:
    """The character that is the wall, and what shows it."""
    cells, counts = grid.cells, grid.counts
    common = [s for s, count in counts.most_common() if count > 2 and s not in "SGEsge"]
    edge = Counter(symbol for symbol in border(cells).tolist() if symbol in common)
    for symbol, count in edge.most_common(1):
        gaps = len(runs(border(cells) != symbol)[0])
        least = (0.7 if gaps <= 3 else 0.8) * edge.total()
        is_border = min(cells.shape) > 2 and count >= min(least, edge.total() - 2)
        is_beaten = symbol == " " or (symbol in _OPEN + "+" and counts["#"])
        if is_border and not is_beaten and (symbol in SOLID or _leaves_ways(among(cells, symbol))):
            if symbol not in _BLANK or (set(common) == {symbol, " "} and _is_thin(cells == symbol)):
                return symbol, "as in the border"
    if counts["#"]:
        return "#", "by convention"
    drawn = [symbol for symbol in common if symbol not in _OPEN]
    if len(drawn) == 1 and (len(common) > 1 or drawn[0] in SOLID + "+"):
        return drawn[0], "as the rest is blank"
    if not drawn and all(s in _BLANK + "SGEsge" for s in grid.symbols):
        return "", ""
    if len(drawn) != 2:
        raise GplangError(
            f"{grid.source.name}: this is no maze, for no character forms a border or stands out "
            "as the wall; if it is one, name that character with --set wall=CHARACTER"
        )
    rare = {s.upper()[0]: np.flatnonzero(among(cells, s)) for s, n in counts.items() if n == 1}
    start, goal = (mark(rare, symbols) for symbols in choose_marks(rare))
    if start and goal:
        joined = [s for s in drawn if _joins(regions(~among(cells, s)), start, goal)]
        if len(joined) == 1:
            return joined[0], "as only then is there a way through"
    first, second = sorted(drawn)
    ends, options = ", or where the ends are", ", with start=COLUMN,ROW and goal=COLUMN,ROW"
    raise GplangError(
        f"{grid.source.name}: no border shows whether {first!r} or {second!r} is the wall"
        f"{ends * (not (start and goal))}; --set wall={first} or wall={second}"
        f"{options * (not (start and goal))}"
    )


def _joins(labels: NDArray[np.int32], start: Mark, goal: Mark) -> bool:
    return bool(labels.flat[start.places[0]] in labels.flat[goal.places])


def _leaves_ways(blocks: Mask) -> bool:
    """Whether these could be a maze's walls. They might be the ground around some obstacles."""
    if blocks[1:-1, 1:-1].mean() > 0.65:
        return False
    sizes = np.bincount(regions(~blocks).ravel())[1:]
    return bool(2 * sizes.max() >= sizes.sum())


def _is_thin(blocks: Mask) -> bool:
    """Whether they are nowhere two cells thick, in a grid that is large enough to tell."""
    squares = blocks[1:, 1:] & blocks[1:, :-1] & blocks[:-1, 1:] & blocks[:-1, :-1]
    return min(blocks.shape) > 4 and not squares.any()


def _repeats(blocks: Mask) -> int:
    """How many characters wide a cell is drawn, to look square."""
    if min(blocks.shape) < 5 or border(blocks).mean() < 0.75 or (blocks[0] == blocks[1]).all():
        return 1
    changes = np.flatnonzero((blocks[:, 1:] != blocks[:, :-1]).any(axis=0)) + 1
    repeats = int(np.gcd.reduce([*changes, blocks.shape[1]]))
    return repeats if repeats <= 3 and blocks.shape[1] >= 5 * repeats else 1


def _floor(grid: CharacterGrid, walls: str) -> str:
    """The characters that are open ground. Dots may be marks, so they are left for later."""
    counts = grid.counts
    blanks = sum(counts[symbol] for symbol in _BLANK)
    floor = " ·" + "+" * (walls == "#")
    for symbol, count in counts.most_common():
        if symbol not in walls + "#SGEsge":
            is_floor = symbol in _OPEN + "0Oo" or count > 4 * blanks
            is_pac_man = walls == "%" and symbol == "." and counts["P"] == 1
            return floor + symbol * (is_floor and count > 1 and not is_pac_man)
    return floor


def _marks(
    grid: CharacterGrid, walls: str, found: dict[str, Places], repeats: int
) -> tuple[Mark | None, Mark | None, list[str]]:
    """The start, the goal, and the characters that remain to be explained."""
    if len(found.get("S", ())) > 1:
        row, column = divmod(int(found["S"][1]) * repeats, grid.cells.shape[1])
        raise grid.fault(row, column, "this is a second start; keep one")
    if walls == "%" and len(found.get("P", ())) == 1 and "S" not in found and "." in found:
        others = [symbol for symbol in found if symbol not in "P." + _GHOSTS_AND_CAPSULES]
        return mark(found, "P"), Mark("a dot, as in Pac-Man", found["."]), others
    has_arrows = sum(len(found.get(symbol, ())) for symbol in _ARROWS) > 2
    marks = {s: places for s, places in found.items() if s not in "." + _ARROWS * has_arrows}
    start, goals = choose_marks(marks)
    if not (start or goals) and [len(places) for places in marks.values()] == [2]:
        ((symbol, places),) = marks.items()
        return Mark(f"one {symbol!r}", places[:1]), Mark("the other", places[1:]), []
    if start and not goals and len(found.get(".", ())) == 1:
        goals = "."
    others = [symbol for symbol in found if symbol not in start + goals + "."]
    return mark(found, start), mark(found, goals), others
