"""Nested loops: scrub each plate of a pile until it is clean."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from gplang import Agent, World


@dataclass(kw_only=True)
class Sink(Agent):
    grime: Final[np.ndarray]
    plates: int
    taken: int = 0
    holding: bool = False
    dirt: int = 0
    racked: int = 0


world = World("dishes", Sink, about="Get every plate into the rack, clean.", once=True)


@world.generator
def generate(options, seed) -> Sink:
    rng = np.random.default_rng(seed)
    grime, plates = rng.integers(0, 9, 10), int(rng.integers(3, 11))
    return Sink(limit=int(grime[:plates].sum()) + 3 * plates, grime=grime, plates=plates)


@world.reporter("pile?")
def pile(agent: Sink) -> bool:
    """Whether any plate is waiting."""
    return agent.taken < agent.plates


@world.reporter("dirty?")
def dirty(agent: Sink) -> bool:
    """Whether a dirty plate is in hand."""
    return agent.holding and agent.dirt > 0


@world.command()
def take(agent: Sink) -> None:
    """Take the next plate. One that was in hand falls and breaks."""
    agent.holding = pile(agent)
    if agent.holding:
        agent.dirt = agent.grime[agent.taken]
        agent.taken += 1


@world.command()
def scrub(agent: Sink) -> None:
    """Scrub some dirt off the plate in hand."""
    agent.dirt = max(agent.dirt - 1, 0)


@world.command()
def rack(agent: Sink) -> None:
    """Put the plate in hand away, clean or not."""
    agent.racked += agent.holding and agent.dirt == 0
    agent.holding = False


@world.error
def error(agent: Sink) -> float:
    return 1 - agent.racked / agent.plates


@world.solved
def solved(agent: Sink) -> bool:
    return agent.racked == agent.plates
