"""Opening a maze file, whose format is told by its content, and saving one."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gplang.language.errors import GplangError, choices, counted
from gplang.language.files import decoded, read_bytes
from gplang.worlds.drawing import Drawing
from gplang.worlds.mazes import movingai, numbers, text
from gplang.worlds.mazes.grid import Cell, Maze, as_blocks, as_thin, by_contest_rule

NOTES = "the title and notes"
"""The one loss that leaves the maze itself as it was."""


class Format(NamedTuple):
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
    maze: Maze
    format: str
    notes: tuple[str, str] = ("", "")
    """The text above the maze, and below it."""
    scenarios: tuple[tuple[Cell, Cell], ...] = ()
    """Starts and goals from files beside it."""

    is_marked: bool = False
    """Whether the file itself shows a goal."""

    def with_scenario(self, index: int) -> Maze:
        start, goal = self.scenarios[index]
        return replace(self.maze, start=start, goals=self.maze.only(goal))


def open_maze(path: Path) -> MazeFile:
    data = read_bytes(path)
    if numbers.is_binary(data):
        return MazeFile(numbers.read_binary(path, data), "binary")
    if not data.strip():
        raise GplangError(f"{path}: the file is empty")
    if max(data) < 16:
        raise GplangError(f"{path}: a binary maze has 256 bytes, and this has {len(data):,}")
    drawing = Drawing.of(decoded(path, data))
    if drawing.matching(movingai.TYPE_ROW):
        maze = movingai.read_map(drawing)
        ends = (movingai.read_scenarios(file, maze) for file in movingai.scenario_files(path))
        return MazeFile(maze, "movingai", scenarios=tuple(each for some in ends for each in some))
    if body := text.micromouse_in(drawing):
        is_marked = any("G" in line.upper() for line in body.lines)
        return MazeFile(
            text.read_micromouse(body), "micromouse", body.surroundings(), (), is_marked
        )
    if body := text.blocks_in(drawing):
        return MazeFile(text.read_blocks(body), "blocks", body.surroundings())
    if 2 * len(drawing.matching(numbers.MMS_ROW)) > len(drawing.matching(numbers.PATCH_ROW)):
        return MazeFile(numbers.read_mms(drawing), "mms")
    if drawing.matching(numbers.PATCH_ROW):
        return MazeFile(numbers.read_netlogo(drawing), "netlogo")
    raise GplangError(f"{path}: this is no maze in any of the formats {', '.join(FORMATS)}")


def format_named(name: str) -> str:
    if name.casefold() not in FORMATS:
        hint = choices(name, FORMATS)
        raise GplangError(f"unknown format {name}{hint}")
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
    losses += _lost_ends(maze, target)
    content = target.write(maze)
    if any(note.strip() for note in file.notes) and not target.has_notes:
        losses.append(NOTES)
    if isinstance(content, str):
        content = (content.join(file.notes) if target.has_notes else content).encode()
    return content, losses


def _lost_ends(maze: Maze, target: Format) -> list[str]:
    """Thin-walled formats put an end that they do not state where a contest would."""
    rule = by_contest_rule(maze.walls)
    if target.has_blocks:
        rule = replace(rule, start=None, goals=maze.only())
    start = maze.start if target.has_ends and maze.start else rule.start
    goals = maze.goals & ~maze.only(*[maze.start] if maze.start else [])
    goals = goals if target.has_ends and goals.any() else rule.goals
    losses = []
    if start != maze.start:
        losses.append("where the start is" if maze.start else "that there is no start")
    if not np.array_equal(goals, maze.goals):
        losses.append("where the goal is" if maze.goals.any() else "that there is no goal")
    return losses
