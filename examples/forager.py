from dataclasses import dataclass

import numpy as np

from gplang import Agent, Ink, Pose, Scene, Tiles, World

@dataclass(kw_only=True)
class Forager(Agent):
    food: np.ndarray
    x: int = 0
    y: int = 0

world = World("forager", Forager, about="Eat the food on a field that wraps.")

@world.generator
def generate(options, seed) -> Forager:
    return Forager(limit=60, food=np.random.default_rng(seed).random((10, 10)) < 0.3)

@world.command()
def east(agent: Forager) -> None:
    """Step east, and eat what is there."""
    agent.x = (agent.x + 1) % 10
    agent.food[agent.y, agent.x] = False

@world.command()
def south(agent: Forager) -> None:
    """Step south, and eat what is there."""
    agent.y = (agent.y + 1) % 10
    agent.food[agent.y, agent.x] = False

@world.reporter("food-south?")
def food_south(agent: Forager) -> bool:
    """Whether there is food to the south."""
    return agent.food[(agent.y + 1) % 10, agent.x]

world.error(lambda agent: agent.food.sum())
world.scene(lambda agent: Scene(10, 10, [Tiles(agent.food, Ink.FOOD)]))
world.pose(lambda agent: Pose(agent.x + 0.5, agent.y + 0.5, heading=1))
