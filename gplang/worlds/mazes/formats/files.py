"""Opens a maze file, detecting its format from its content, and converts between formats."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gplang.support import limits
from gplang.support.errors import GplangError, choices, counted
from gplang.support.files import decoded, read_bytes
from gplang.worlds.mazes.formats import movingai, numbers, text
from gplang.worlds.mazes.formats.blocks import read_blocks
from gplang.worlds.mazes.formats.lines import line_characters, read_lines
from gplang.worlds.mazes.grid import Cell, Maze, as_blocks, as_thin
from gplang.worlds.text_grids.characters import check_size, find_grid
from gplang.worlds.text_grids.drawing import Drawing

_CONTEST = "the start is the south-west, and the goal is the middle, as in a contest"

NOTES = "the title and notes"
"""The one loss that leaves the maze itself as it was."""


class Format(NamedTuple):
    """A maze format that gplang can write: its writer, and what it can hold."""

    write: Callable[[Maze], str | bytes]
    has_blocks: bool
    has_ends: bool
    """Whether it can say where the start and goals are."""
    has_notes: bool = False


FORMATS = {
    "blocks": Format(text.write_blocks, True, True, True),
    "micromouse": Format(text.write_micromouse, False, True, True),
    "binary": Format(numbers.write_binary, False, False),
    "mms": Format(numbers.write_mms, False, False),
    "movingai": Format(movingai.write_map, True, False),
    "netlogo": Format(numbers.write_netlogo, True, True),
}


class MazeFile(NamedTuple):
    """An opened maze file: the maze, its format, and all else that the file holds."""

    maze: Maze
    format: str
    """One of `FORMATS`, or for a drawing that gplang cannot write: characters, lines, picture."""
    notes: tuple[str, str] = ("", "")
    """The text above the maze, and below it."""
    scenarios: tuple[tuple[Cell, Cell], ...] = ()
    """Starts and goals from files beside it."""
    walls: str = ""
    ends: str = ""
    """In words, what was taken for the walls and for the ends, and why."""

    def with_scenario(self, index: int) -> Maze:
        start, goal = self.scenarios[index]
        return replace(self.maze, start=start, goals=self.maze.only(goal))


def open_maze(path: Path, wall: str | None = None) -> MazeFile:
    """Read a maze. `wall` names the wall characters, or in a picture `dark` or `light`."""
    file = _parse(path, read_bytes(path), wall)
    if file.format != "movingai":
        return file
    ends = (movingai.read_scenarios(each, file.maze) for each in movingai.scenario_files(path))
    scenarios = tuple(each for some in ends for each in some)
    note = "" if scenarios else "no .scen file is beside it"
    return file._replace(scenarios=scenarios, ends=note)


def _parse(path: Path, data: bytes, wall: str | None) -> MazeFile:
    from gplang.worlds.mazes.formats.pictures import read_picture  # Pillow is slow to import

    if numbers.is_binary(data) and not wall:
        return MazeFile(numbers.read_binary(path, data), "binary", ends=_CONTEST)
    if not data.strip():
        raise GplangError(f"{path}: the file is empty")
    if not data.strip(bytes(range(16))):
        raise GplangError(f"{path}: a binary maze has 256 bytes, and this has {len(data):,}")
    if parsed := read_picture(str(path), data, wall):
        return MazeFile(parsed.maze, parsed.format, walls=parsed.walls, ends=parsed.ends)
    source = decoded(path, data)
    if "\0" in source.text:
        raise GplangError(f"{path}: this is no maze: it is neither text nor a whole picture")
    drawing = Drawing.of(source)
    if not wall and drawing.matching(movingai.TYPE_ROW):
        return MazeFile(movingai.read_map(drawing), "movingai")
    if not wall and numbers.is_mms(drawing):
        return MazeFile(numbers.read_mms(drawing), "mms", ends=_CONTEST)
    if not wall and numbers.is_netlogo(drawing):
        return MazeFile(numbers.read_netlogo(drawing), "netlogo")
    if (grid := find_grid(source)) is None:
        raise GplangError(f"{path}: this is no maze: it has no grid of characters")
    lines = "" if wall else line_characters(grid)
    parsed = (read_lines(grid) if lines else None) or read_blocks(grid, wall, lines)
    notes = grid.notes if grid.is_verbatim or not re.search(r"[][{}]", source.text) else ("", "")
    return MazeFile(parsed.maze, parsed.format, notes, (), parsed.walls, parsed.ends)


def format_named(name: str) -> str:
    if name.casefold() not in FORMATS:
        raise GplangError(f"unknown format {name}{choices(name, FORMATS)}")
    return name.casefold()


def converted(file: MazeFile, name: str) -> tuple[bytes, list[str]]:
    """The content of a file in another format, and all that it would lose."""
    target, maze, losses = FORMATS[name], file.maze, []
    if file.scenarios:
        maze = file.with_scenario(0) if target.has_ends else maze
        if lost := len(file.scenarios) - target.has_ends:
            losses.append(counted(lost, "scenario"))
    if target.has_blocks != (maze.blocks is not None):
        maze = as_blocks(maze) if target.has_blocks else as_thin(maze)
    if name == "binary" and maze.walls.shape != (numbers.BINARY_SIDE,) * 2:
        raise GplangError(
            f"a binary maze is 16 by 16 cells, and this is {maze.width} by {maze.height}"
        )
    check_size(f"in the {name} format", maze.width, maze.height)
    content = target.write(maze)
    has_notes = any(note.strip() for note in file.notes)
    if isinstance(content, str):
        content = (content.join(file.notes) if target.has_notes else content).encode()
    return content, losses + _lost(maze, content, name) + [NOTES] * (has_notes > target.has_notes)


def _lost(maze: Maze, content: bytes, name: str) -> list[str]:
    """What a format loses, found by reading it back, so that nothing unreadable is written."""
    if len(content) > limits.FILE_BYTES:
        raise GplangError(
            f"in the {name} format, this maze takes {len(content) / 2**20:,.1f} MiB, which is over "
            f"the limit of {limits.FILE_BYTES >> 20} MiB for a file"
        )
    again = _parse(Path(f"in the {name} format"), content, None).maze
    if not np.array_equal(again.walls, maze.walls):
        raise GplangError(f"in the {name} format, this maze would be read back as another")
    losses = []
    if again.start != maze.start:
        losses.append("where the start is" if maze.start else "that there is no start")
    if not np.array_equal(again.goals, maze.goals):
        losses.append("where the goal is" if maze.goals.any() else "that there is no goal")
    return losses
