"""An error with a large offset: a depot's daily cost, which is nearly all rent."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from gplang import Agent, World

PARCELS, RENT = 20, 10_000


@dataclass(kw_only=True)
class Depot(Agent):
    weights: Final[np.ndarray]
    broken: Final[np.ndarray]
    van_takes: float
    parcel: int = 0
    sorted_well: int = 0


world = World("depot", Depot, about="Return damaged parcels, and send the rest by van if it can.")


@world.generator
def generate(options, seed) -> Depot:
    rng = np.random.default_rng(seed)
    weights, broken = rng.uniform(1, 40, PARCELS + 1), rng.random(PARCELS + 1) < 0.25
    return Depot(limit=PARCELS, weights=weights, broken=broken, van_takes=rng.uniform(10, 30))


@world.reporter()
def weight(agent: Depot) -> float:
    """Of this parcel, in kilograms."""
    return agent.weights[agent.parcel]


@world.reporter()
def van_limit(agent: Depot) -> float:
    """The heaviest parcel that today's van takes."""
    return agent.van_takes


@world.reporter("damaged?")
def damaged(agent: Depot) -> bool:
    """Whether this parcel is damaged."""
    return agent.broken[agent.parcel]


def dispatch(agent: Depot, is_right: bool) -> None:
    agent.sorted_well += is_right
    agent.parcel += 1


@world.command()
def van(agent: Depot) -> None:
    """Send this parcel by van."""
    dispatch(agent, not damaged(agent) and weight(agent) <= agent.van_takes)


@world.command()
def lorry(agent: Depot) -> None:
    """Send this parcel by lorry."""
    dispatch(agent, not damaged(agent) and weight(agent) > agent.van_takes)


@world.command()
def send_back(agent: Depot) -> None:
    """Return this parcel to its sender."""
    dispatch(agent, damaged(agent))


@world.error
def cost(agent: Depot) -> float:
    return RENT + 0.5 * (PARCELS - agent.sorted_well)


@world.solved
def solved(agent: Depot) -> bool:
    return agent.sorted_well == PARCELS
