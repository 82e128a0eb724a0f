"""What the maze and route worlds share: their mazes, and a walker with three commands."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Final, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from gplang.contract.agent import Agent, Case
from gplang.contract.scene import NORTH, Pose, Scene
from gplang.contract.world import Options, World
from gplang.support import limits
from gplang.support.errors import GplangError
from gplang.worlds.mazes import generators
from gplang.worlds.mazes.formats import movingai
from gplang.worlds.mazes.formats.files import MazeFile, open_maze
from gplang.worlds.mazes.grid import Cell, Mask, Maze, Sides, as_blocks, one_hot, regions, stride


def _as_place(text: object) -> object:
    text = ",".join(map(str, text)) if isinstance(text, list | tuple) else text
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*,\s*[0-9]{1,9}\s*", str(text)):
        raise ValueError("write it as column,row, counting from 0,0 at the top left")
    return text


def _as_text(value: object) -> object:
    return str(value) if type(value) is int else value


Place = Annotated[str, BeforeValidator(_as_place)]
Characters = Annotated[str, Field(min_length=1, max_length=100), BeforeValidator(_as_text)]


class MazeOptions(Options):
    """Options for generating and reading mazes."""

    kind: generators.Kind = Field("contest", description="Which mazes are generated.")
    size: int = Field(16, ge=2, le=limits.GRID_SIDE, description="Cells along each side of them.")
    blocks: bool = Field(
        False, description="Whether their walls are blocks, which count as cells, or thin."
    )
    start: Place | None = Field(None, description="column,row from 0 at the top left.")
    goal: Place | None = Field(None, description="column,row from 0 at the top left.")
    wall: Characters | None = Field(
        None, description="The characters that are walls in a file; in a picture, dark or light."
    )


@dataclass(kw_only=True, eq=False)
class Walker(Agent):
    """Cells are numbered row by row, and index every array but `strides`."""

    cell: int
    heading: int = NORTH
    start: int
    width: int
    walls: Final[Sides]
    goals: Final[Mask]
    blocks: Final[Mask]
    """Empty if the walls are thin."""
    strides: Final[NDArray[np.int64]]


W = TypeVar("W", bound=Walker)


def walker_fields(maze: Maze) -> dict[str, Any]:
    """The fields of a `Walker` at the start of a maze."""
    assert maze.start is not None
    start = maze.start[1] * maze.width + maze.start[0]
    return {
        "cell": start,
        "start": start,
        "width": maze.width,
        "walls": maze.walls.ravel(),
        "goals": maze.goals.ravel(),
        "blocks": np.zeros(0, bool) if maze.blocks is None else maze.blocks.ravel(),
        "strides": np.array([stride(maze.width, heading) for heading in range(4)], np.int64),
    }


def is_blocked(agent: Walker, turns: int) -> bool:
    """Whether there is a wall on the side that is so many right turns away."""
    return bool(agent.walls[agent.cell] >> ((agent.heading + turns) & 3) & 1)


def neighbour(agent: Walker, turns: int) -> int:
    return agent.cell + int(agent.strides[(agent.heading + turns) & 3])


def move(agent: Walker) -> bool:
    """Step into the cell ahead, and tell whether that could be done."""
    if is_blocked(agent, 0):
        return False
    agent.cell = neighbour(agent, 0)
    return True


def turn_left(agent: Walker) -> None:
    """Turn a quarter turn to the left."""
    agent.heading = (agent.heading + 3) & 3


def turn_right(agent: Walker) -> None:
    """Turn a quarter turn to the right."""
    agent.heading = (agent.heading + 1) & 3


def generated(options: MazeOptions, seed: int) -> Maze:
    if options.cases * options.size**2 > limits.CELLS:
        many = f"{options.cases:,} mazes of size {options.size:,}"
        raise GplangError(f"{many} are over the limit of {limits.CELLS:,} cells; lower cases")
    if options.blocks and (options.size < 5 or options.size % 2 == 0):
        raise GplangError(f"size is {options.size}, but a maze of blocks needs an odd size from 5")
    size = options.size // 2 if options.blocks else options.size
    maze = generators.generate(options.kind, size, size, seed)
    return as_blocks(maze) if options.blocks else maze


def furnish(
    world: World[W], enter: Callable[[Any, Maze], W], on_shared_map: Callable[[W, int], W]
) -> None:
    """Give a world mazes, from files and from seeds, and their picture.

    `on_shared_map` completes the copy of an agent that has been given another start and goal
    cell. It may make no array the size of the map, which can have thousands of scenarios.
    """

    @world.generator
    def generate(options: MazeOptions, seed: int) -> W:
        maze = generated(options, seed)
        return enter(options, _with_ends(maze, options, f"a generated {options.kind} maze"))

    @world.companions
    def companions(path: Path) -> list[Path]:
        return movingai.scenario_files(path)

    @world.reader
    def read(options: MazeOptions, path: Path) -> list[Case]:
        if path.suffix == movingai.SCENARIOS:
            _check_has_map(path)
            return []
        file = open_maze(path, options.wall)
        if file.scenarios and not (options.start and options.goal):
            return list(scenarios(options, path, file))
        return [Case(path.name, enter(options, _with_ends(file.maze, options, path, file.ends)))]

    def scenarios(options: MazeOptions, path: Path, file: MazeFile) -> Iterator[Case]:
        maze = file.maze
        assert maze.blocks is not None
        first = enter(options, _with_ends(file.with_scenario(0), options, f"{path} #1"))
        region = regions(~maze.blocks).ravel()
        for index, ends in enumerate(file.scenarios):
            start, goal = (
                row * maze.width + column
                for column, row in map(_cell_or, (options.start, options.goal), ends)
            )
            if region[start] != region[goal]:
                _with_ends(file.with_scenario(index), options, f"{path} #{index + 1}")  # says why
            goals = one_hot(maze.walls.size, goal, bool)
            agent = replace(first, cell=start, start=start, goals=goals)
            yield Case(f"{path.name} #{index + 1}", on_shared_map(agent, goal))

    @world.scene
    def scene(agent: W) -> Scene:
        shape = -1, agent.width
        blocks = agent.blocks.reshape(shape) if len(agent.blocks) else None
        start = agent.start % agent.width, agent.start // agent.width
        return Maze(agent.walls.reshape(shape), agent.goals.reshape(shape), start, blocks).scene()

    @world.pose
    def pose(agent: W) -> Pose:
        return Pose.in_cell(agent.cell % agent.width, agent.cell // agent.width, agent.heading)


def _check_has_map(path: Path) -> None:
    """Scenarios are read with their map, so those without one would go unscored."""
    if not any(path in movingai.scenario_files(file) for file in path.parent.glob("*.map")):
        raise GplangError(f"{path}: no .map file for these scenarios is beside them")


def _cell_or(place: str | None, default: Cell = (0, 0)) -> Cell:
    column, row = map(int, place.split(",")) if place else default
    return column, row


def placed(maze: Maze, options: MazeOptions, name: str | Path) -> Maze:
    """The maze with the start and goal that the options ask for."""

    def cell(role: Literal["start", "goal"], place: str) -> Cell:
        column, row = _cell_or(place)
        if column >= maze.width or row >= maze.height:
            corner = f"{maze.width - 1},{maze.height - 1}"
            raise GplangError(f"{name}: {role} {place} is outside the maze, which ends at {corner}")
        if maze.blocks is not None and maze.blocks[row, column]:
            raise GplangError(f"{name}: {role} {place} is inside a wall")
        return column, row

    if options.start:
        maze = replace(maze, start=cell("start", options.start))
    if options.goal:
        maze = replace(maze, goals=maze.only(cell("goal", options.goal)))
    return maze


def _with_ends(maze: Maze, options: MazeOptions, name: str | Path, why: str = "") -> Maze:
    """As `placed`, and sure to have a way from its start to a goal."""
    maze = placed(maze, options, name)
    if maze.start is None:
        cause = "the maze has no start"
    elif not maze.goals.any():
        cause = "the maze has no goal"
    elif maze.moves is None:
        cause = f"no goal can be reached from the start at {maze.start[0]},{maze.start[1]}"
    else:
        return maze
    why = f" ({why})" if why and not (options.start and options.goal) else ""
    raise GplangError(
        f"{name}: {cause}{why}; mark S and G, or --set start=COLUMN,ROW and goal=COLUMN,ROW"
    )
