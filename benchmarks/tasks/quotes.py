"""One bit of memory: copy what stands between quotation marks."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from gplang import Agent, World

LENGTH = 30


@dataclass(kw_only=True)
class Reader(Agent):
    marks: Final[np.ndarray]
    quoted: Final[np.ndarray]
    place: int = 0
    right: int = 0


world = World("quotes", Reader, about="Keep the quoted letters. Skip the marks and all the rest.")


@world.generator
def generate(options, seed) -> Reader:
    marks = np.random.default_rng(seed).random(LENGTH) < 0.2
    return Reader(limit=LENGTH, marks=marks, quoted=(marks.cumsum() % 2 == 1) & ~marks)


@world.reporter("mark?")
def mark(agent: Reader) -> bool:
    """Whether this character is a quotation mark."""
    return agent.place < LENGTH and agent.marks[agent.place]


def decide(agent: Reader, keeps: bool) -> None:
    agent.right += agent.quoted[agent.place] == keeps
    agent.place += 1


@world.command()
def keep(agent: Reader) -> None:
    """Copy this character, and go on to the next."""
    decide(agent, True)


@world.command()
def skip(agent: Reader) -> None:
    """Leave this character out, and go on to the next."""
    decide(agent, False)


@world.error
def error(agent: Reader) -> float:
    return LENGTH - agent.right


@world.solved
def solved(agent: Reader) -> bool:
    return agent.right == LENGTH
