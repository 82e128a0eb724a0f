"""Koza's Boolean multiplexer: give the data bit that the address bits pick out.

gplang evolve --world multiplexer.py
gplang evolve --world multiplexer.py --set address_bits=2
"""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import Field

import gplang
from gplang import Agent, Case, Operand, World


class Options(gplang.Options):
    address_bits: int = Field(3, ge=1, le=3, description="3 makes the 11-multiplexer.")


@dataclass(kw_only=True)
class Row(Agent):
    bits: int
    """The address in the lowest bits, and the data above it."""
    wanted: bool
    is_right: bool = False


world = World(
    "multiplexer",
    Row,
    Options,
    about="Give the addressed data bit. A case is a row of the truth table.",
    once=True,
)


def names(options: Options) -> list[str]:
    count = options.address_bits
    return [f"a{i}" for i in range(count)] + [f"d{i}" for i in range(2**count)]


@world.generator
def generate(options: Options) -> Iterator[Case]:
    for bits in range(2 ** len(names(options))):
        data, address = divmod(bits, 2**options.address_bits)
        yield Case(f"row {bits}", Row(limit=2, bits=bits, wanted=bool(data >> address & 1)))


@world.reporter(names)
def bit(agent: Row, index: Operand) -> bool:
    """That bit of the address, where a0 is the lowest, or of the data."""
    return agent.bits >> index & 1 == 1


@world.after_pass
def answer(agent: Row, value: bool) -> None:
    agent.is_right = value == agent.wanted


@world.error
def error(agent: Row) -> float:
    return 0 if agent.is_right else 1
