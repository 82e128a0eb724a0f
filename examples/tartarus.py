"""Teller's Tartarus: a bulldozer that sees only its neighbours pushes six boxes to the walls.

gplang evolve --world tartarus.py
"""

from dataclasses import dataclass

import numpy as np

from gplang import Agent, Ink, Operand, Pose, Scene, Tiles, World

EMPTY, BOX, WALL = range(3)
SIDES = "ahead ahead-right right behind-right behind behind-left left ahead-left".split()
DX, DY = np.array([0, 1, 1, 1, 0, -1, -1, -1]), np.array([-1, -1, 0, 1, 1, 1, 0, -1])
"""To the eight neighbours, clockwise from north."""


@dataclass(kw_only=True)
class Bulldozer(Agent):
    grid: np.ndarray
    """Six by six cells, in a ring of wall."""
    x: int
    y: int
    heading: int
    pushes: int = 0


world = World(
    "tartarus",
    Bulldozer,
    about="Push six boxes to the walls in 80 moves. The error is 10 less the score.",
)


@world.generator
def generate(options, seed) -> Bulldozer:
    rng = np.random.default_rng(seed)
    while True:
        places = rng.permutation(16).reshape(4, 4)
        boxes = places < 6
        if not (boxes[1:, 1:] & boxes[1:, :-1] & boxes[:-1, 1:] & boxes[:-1, :-1]).any():
            break
    grid = np.pad(np.pad(boxes.astype(np.int8), 1), 1, constant_values=WALL)
    y, x = (np.argwhere(places == 6)[0] + 2).tolist()
    return Bulldozer(limit=80, grid=grid, x=x, y=y, heading=int(rng.integers(4)))


@world.command()
def forward(agent: Bulldozer) -> None:
    """Step ahead, pushing a box if the cell beyond it is empty."""
    dx, dy = DX[2 * agent.heading], DY[2 * agent.heading]
    x, y = agent.x + dx, agent.y + dy
    if agent.grid[y, x] == BOX and agent.grid[y + dy, x + dx] == EMPTY:
        agent.grid[y, x], agent.grid[y + dy, x + dx] = EMPTY, BOX
        agent.pushes += 1
    if agent.grid[y, x] == EMPTY:
        agent.x, agent.y = x, y


@world.command()
def turn_left(agent: Bulldozer) -> None:
    """Turn a quarter turn to the left."""
    agent.heading = (agent.heading + 3) % 4


@world.command()
def turn_right(agent: Bulldozer) -> None:
    """Turn a quarter turn to the right."""
    agent.heading = (agent.heading + 1) % 4


def neighbour(agent: Bulldozer, side: int) -> int:
    direction = (2 * agent.heading + side) % 8
    return agent.grid[agent.y + DY[direction], agent.x + DX[direction]]


@world.reporter(lambda options: [f"box-{side}?" for side in SIDES])
def box(agent: Bulldozer, side: Operand) -> bool:
    """Whether that neighbour is a box."""
    return neighbour(agent, side) == BOX


@world.reporter(lambda options: [f"wall-{side}?" for side in SIDES])
def wall(agent: Bulldozer, side: Operand) -> bool:
    """Whether that neighbour is a wall."""
    return neighbour(agent, side) == WALL


@world.measure
def score(agent: Bulldozer) -> int:
    """1 for each box on an edge, and 2 for each in a corner."""
    total = 0
    for along in range(1, 7):
        total += agent.grid[1, along] + agent.grid[6, along]
        total += agent.grid[along, 1] + agent.grid[along, 6]
    return total


@world.error
def error(agent: Bulldozer) -> float:
    return 10 - score(agent)


@world.situation
def situation(agent: Bulldozer) -> tuple[int, int, int, int]:
    return agent.x, agent.y, agent.heading, agent.pushes


@world.scene
def scene(agent: Bulldozer) -> Scene:
    return Scene(8, 8, [Tiles(agent.grid == WALL, Ink.WALL), Tiles(agent.grid == BOX, Ink.FOOD)])


@world.pose
def pose(agent: Bulldozer) -> Pose:
    return Pose.in_cell(agent.x, agent.y, agent.heading)
