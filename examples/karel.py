"""Karel the robot, in the ten tasks of Trivedi and others (2021) and Liu and others (2023).

gplang evolve --world karel.py --set task=door-key
"""

import random
from dataclasses import dataclass
from typing import Final, Literal

import numpy as np

import gplang
from gplang import Agent, Ink, Pose, Scene, Tiles, World

TASKS = (
    "stair-climber", "maze", "four-corners", "top-off", "harvester",
    "clean-house", "door-key", "one-stroke", "seeder", "snake",
)  # fmt: skip
STAIRS, MAZE, CORNERS, TOP_OFF, HARVESTER, HOUSE, DOOR_KEY, ONE_STROKE, SEEDER, SNAKE = range(10)
DOWN, ACROSS = np.array([-1, 0, 1, 0]), np.array([0, 1, 0, -1])
MOST_MARKERS = 10
FLAT = """
######################
#......#......#......#
#......#......#......#
#......#......#......#
#......#......#......#
###.######.######.####
#....................#
#....................#
####.######.######.###
#......#......#......#
#......#......#......#
#......#......#......#
#......#......#......#
######################
"""


class Options(gplang.Options):
    task: Literal[TASKS] = "stair-climber"


@dataclass(kw_only=True)
class Karel(Agent):
    task: int
    walls: np.ndarray
    markers: np.ndarray
    row: int
    column: int
    heading: int = 1
    points: int = 0
    full: int
    """The points that make a reward of 1."""
    faulted: bool = False
    goal_row: int = 0
    """Of the marker to reach, or of the snake's food."""
    goal_column: int = 0
    changes: int = 0
    """How often anything but the robot's place and heading has changed."""
    moves: int = 0
    left_at: np.ndarray
    """For each cell, the number of the snake's latest move out of it, or 0."""
    draws: Final[np.ndarray]
    """Each later food's place among the 35 cells where the snake's head is not."""


world = World(
    "karel",
    Karel,
    Options,
    about="Karel's ten tasks. The error is how far the reward falls short of the task's best.",
    once=True,
)


@world.generator
def generate(options: Options, seed: int) -> Karel:
    task, chance = TASKS.index(options.task), random.Random(seed)
    side = 12 if task in (STAIRS, MAZE, CORNERS, TOP_OFF) else 8
    walls = np.pad(np.zeros((side - 2, side - 2), bool), 1, constant_values=True)
    start, goal, marked, full = (chance.randint(1, 6), chance.randint(2, 5)), (0, 0), [], 36
    if task == STAIRS:
        for i in range(1, 10):
            walls[11 - i, i + 1 : i + 3] = True
        low = chance.randint(1, 9)
        high = chance.randint(low + 1, 10)
        start, goal = (11 - low, low), (11 - high, high)
    elif task == MAZE:
        walls, start = carved_maze(chance), (10, 1)
        goal = chance.choice(cells(~walls, but=start))
    elif task == CORNERS:
        start, full = (10, chance.randint(2, 9)), 4
    elif task == TOP_OFF:
        start, full = (10, 1), chance.randint(1, 8)
        marked = [(10, column) for column in chance.sample(range(2, 11), full)]
    elif task == HARVESTER:
        start, marked = (6, chance.randint(2, 5)), cells(~walls)
    elif task == HOUSE:
        walls = np.array([[cell == "#" for cell in row] for row in FLAT.split()])
        beside = np.any([np.roll(walls, by, axis) for by in (-1, 1) for axis in (0, 1)], axis=0)
        beside[6:8, 1] = False
        start, marked, full = (7, 1), [(6, 1), *chance.sample(cells(beside & ~walls), 10)], 11
    elif task == DOOR_KEY:
        walls[:, 4] = True
        start, key = chance.sample(cells(~walls[:, :4]), 2)
        marked, full = [key, (chance.randint(1, 6), chance.randint(5, 6))], 2
    elif task == ONE_STROKE:
        start = chance.choice(cells(~walls))
    elif task == SNAKE:
        goal, full = chance.choice(cells(~walls, but=start)), 20
    if task in (STAIRS, MAZE):
        full = abs(start[0] - goal[0]) + abs(start[1] - goal[1])
    markers = np.zeros(walls.shape, np.int8)
    for cell in [goal] if task in (STAIRS, MAZE, SNAKE) else marked:
        markers[cell] = 1
    return Karel(
        limit=2000,
        task=task,
        walls=walls,
        markers=markers,
        row=start[0],
        column=start[1],
        full=full,
        goal_row=goal[0],
        goal_column=goal[1],
        left_at=np.zeros((8, 8), np.int16),
        draws=np.array(chance.choices(range(35), k=20)),
    )


def cells(mask: np.ndarray, but: tuple[int, int] | None = None) -> list[tuple[int, int]]:
    return [(row, column) for row, column in np.argwhere(mask).tolist() if (row, column) != but]


def carved_maze(chance: random.Random) -> np.ndarray:
    """The newest room opens a way to every closed room beside it, as in the benchmark's mazes."""
    walls, rooms = np.ones((12, 12), bool), [(10, 1)]
    walls[10, 1] = False
    while rooms:
        row, column = rooms.pop()
        for heading in chance.sample(range(4), 4):
            down, across = DOWN[heading], ACROSS[heading]
            room = row + 2 * down, column + 2 * across
            if 0 < min(room) <= max(room) < 11 and walls[room]:
                walls[room] = walls[row + down, column + across] = False
                rooms.append(room)
    return walls


def best(agent: Karel) -> int:
    """The most points that can be had. One stroke through 36 cells is 35 moves."""
    return 35 if agent.task == ONE_STROKE else agent.full


def earn(agent: Karel, points: int, is_allowed: bool = True) -> None:
    """Add a step's points. A step that is not allowed is a fault instead, and ends the case."""
    if is_allowed:
        agent.points += points
    agent.faulted = not is_allowed
    agent.done = agent.faulted or agent.points == best(agent)


def is_clear(agent: Karel, turn: int) -> bool:
    heading = (agent.heading + turn) % 4
    return not agent.walls[agent.row + DOWN[heading], agent.column + ACROSS[heading]]


@world.command()
def move(agent: Karel) -> None:
    """Step ahead; or turn round, if a wall is there."""
    if not is_clear(agent, 0):
        agent.heading = (agent.heading + 2) % 4
        return
    row, column = agent.row, agent.column
    agent.row += DOWN[agent.heading]
    agent.column += ACROSS[agent.heading]
    if agent.task in (STAIRS, MAZE):
        distance = abs(agent.row - agent.goal_row) + abs(agent.column - agent.goal_column)
        is_on_stairs = 10 <= agent.row + agent.column <= 11
        earn(agent, agent.full - distance - agent.points, agent.task == MAZE or is_on_stairs)
    elif agent.task == ONE_STROKE:
        agent.walls[row, column] = True
        agent.changes += 1
        earn(agent, 1)
    elif agent.task == SNAKE:
        move_snake(agent, row, column)


def move_snake(agent: Karel, from_row: int, from_column: int) -> None:
    """The tail gives way only after the head has moved, so entering it is a fault too.

    As in the benchmark, only the first food is a marker that `marker?` sees, and it stays.
    """
    left_at = agent.left_at[agent.row, agent.column]
    is_body = left_at > 0 and agent.moves - left_at <= agent.points
    agent.moves += 1
    agent.changes += 1
    agent.left_at[from_row, from_column] = agent.moves
    eats = agent.row == agent.goal_row and agent.column == agent.goal_column
    if eats:
        draw, head = agent.draws[agent.points], 6 * (agent.row - 1) + agent.column - 1
        cell = draw + 1 if draw >= head else draw
        agent.goal_row, agent.goal_column = 1 + cell // 6, 1 + cell % 6
    earn(agent, 1 if eats else 0, not is_body)


@world.command()
def turn_left(agent: Karel) -> None:
    """Turn a quarter turn to the left."""
    agent.heading = (agent.heading + 3) % 4


@world.command()
def turn_right(agent: Karel) -> None:
    """Turn a quarter turn to the right."""
    agent.heading = (agent.heading + 1) % 4


@world.command()
def pick_marker(agent: Karel) -> None:
    """Pick up a marker from this cell, if it has one."""
    had = agent.markers[agent.row, agent.column]
    if had == 0:
        return
    agent.markers[agent.row, agent.column] = had - 1
    agent.changes += 1
    if agent.task in (HARVESTER, HOUSE):
        earn(agent, 1)
    elif agent.task == CORNERS:
        earn(agent, -1)
    elif agent.task == TOP_OFF:
        earn(agent, -1, had == 2)
    elif agent.task == DOOR_KEY:
        agent.walls[2, 4] = agent.walls[3, 4] = False
        earn(agent, 1, agent.column < 4)
    elif agent.task == SEEDER:
        earn(agent, 0, False)


@world.command()
def put_marker(agent: Karel) -> None:
    """Put a marker in this cell, unless it has ten."""
    had = agent.markers[agent.row, agent.column]
    if had == MOST_MARKERS:
        return
    agent.markers[agent.row, agent.column] = had + 1
    agent.changes += 1
    if agent.task in (HARVESTER, HOUSE):
        earn(agent, 0, False)
    elif agent.task == CORNERS:
        earn(agent, 1, had == 0 and agent.row in (1, 10) and agent.column in (1, 10))
    elif agent.task == TOP_OFF:
        earn(agent, 1, had == 1)
    elif agent.task == DOOR_KEY:
        earn(agent, 1, had == 1 and agent.column > 4)
    elif agent.task == SEEDER:
        earn(agent, 1, had == 0)


@world.reporter("front-clear?")
def front_clear(agent: Karel) -> bool:
    """Whether the cell ahead is no wall."""
    return is_clear(agent, 0)


@world.reporter("left-clear?")
def left_clear(agent: Karel) -> bool:
    """Whether the cell on the left is no wall."""
    return is_clear(agent, 3)


@world.reporter("right-clear?")
def right_clear(agent: Karel) -> bool:
    """Whether the cell on the right is no wall."""
    return is_clear(agent, 1)


@world.reporter("marker?")
def marker(agent: Karel) -> bool:
    """Whether this cell has a marker."""
    return agent.markers[agent.row, agent.column] > 0


@world.measure
def reward(agent: Karel) -> float:
    """The sum of the steps' rewards. A fault's is -1."""
    return agent.points / agent.full - agent.faulted


@world.error
def error(agent: Karel) -> float:
    return best(agent) / agent.full - reward(agent)


@world.situation
def situation(agent: Karel) -> tuple[int, int, int, int]:
    return agent.row, agent.column, agent.heading, agent.changes


@world.scene
def scene(agent: Karel) -> Scene:
    height, width = agent.walls.shape
    shapes = [Tiles(agent.markers == 1, Ink.FOOD), Tiles(agent.markers > 1, Ink.GOAL)]
    if agent.task == SNAKE:
        food = np.zeros_like(agent.walls)
        food[agent.goal_row, agent.goal_column] = True
        body = agent.left_at >= max(1, agent.moves - agent.points)
        shapes = [Tiles(body, Ink.BODY), Tiles(food, Ink.FOOD)]
    return Scene(width, height, [Tiles(agent.walls, Ink.WALL), *shapes])


@world.pose
def pose(agent: Karel) -> Pose:
    return Pose.in_cell(agent.column, agent.row, agent.heading)
