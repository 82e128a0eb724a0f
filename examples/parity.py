"""Koza's even parity: tell whether an even number of the bits are set.

gplang evolve --world parity.py
gplang evolve --world parity.py --set functions=0
"""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import Field

import gplang
from gplang import Agent, Case, Operand, World


class Options(gplang.Options):
    bits: int = Field(6, ge=2, le=12, description="6 makes even-6-parity.")


@dataclass(kw_only=True)
class Row(Agent):
    bits: int
    wanted: bool
    is_right: bool = False


world = World(
    "parity",
    Row,
    Options,
    about="Give true if an even number of bits are set. A case is a row of the truth table.",
    once=True,
    settings={
        "without": ["if", "not"],
        "functions": 2,
        "arguments": 2,
        # Functions are of use only if they are made of their arguments, and not of the bits.
        "weights": {"a1": 50, "a2": 50, "f1": 4, "f2": 4},
        "selection": "lexicase",
        "epsilon": 0,
        "size_case": False,
        "stop_when_solved": True,
    },
)


@world.generator
def generate(options: Options) -> Iterator[Case]:
    for bits in range(2**options.bits):
        yield Case(f"row {bits}", Row(limit=2, bits=bits, wanted=bits.bit_count() % 2 == 0))


@world.reporter(lambda options: [f"d{i}" for i in range(options.bits)])
def bit(agent: Row, index: Operand) -> bool:
    """That bit, where d0 is the lowest."""
    return agent.bits >> index & 1 == 1


@world.reporter()
def nand(agent: Row, a: bool, b: bool) -> bool:
    """Whether at least one is false."""
    return not (a and b)


@world.reporter()
def nor(agent: Row, a: bool, b: bool) -> bool:
    """Whether both are false."""
    return not (a or b)


@world.after_pass
def answer(agent: Row, value: bool) -> None:
    agent.is_right = value == agent.wanted


@world.error
def error(agent: Row) -> float:
    return 0 if agent.is_right else 1
