"""A world for tests, which uses all of the contract and writes down what a program does."""

import math
from dataclasses import dataclass, field
from enum import Enum
from typing import Annotated, Final

import numpy as np

from gplang.contract.agent import Agent
from gplang.contract.world import Options, World
from gplang.language.primitives import Operand, Vector

LINES = 24


class Colour(Enum):
    RED = 5
    GREEN = 7
    BLUE = 2


COLOURS = tuple(Colour)


class SlateOptions(Options):
    cases: int = 1
    steps: int = 40
    columns: tuple[str, ...] = ("x", "X", "Body mass")


@dataclass(kw_only=True, eq=False)
class Slate(Agent):
    row: Final[np.ndarray]
    written: np.ndarray = field(default_factory=lambda: np.zeros(LINES))
    count: int = 0
    place: int = 0
    rolls: int = 0
    checksum: float = 0.0


def write(slate, number):
    slate.written[slate.count % LINES] = number
    slate.count += 1
    mark = number % 97 if abs(number) < 1e12 else 98.0 if number == number else 99.0
    slate.checksum = (slate.checksum * 3 + mark + 1) % 1009


def make_slate(*, once):
    world = World("slate", Slate, SlateOptions, once=once)
    world.constant("blue", 105)

    @world.generator
    def generate(options, seed):
        row = np.array([seed % 5, -1.5, 70.0])
        return Slate(limit=options.steps, row=row, place=seed % 7)

    @world.command()
    def say(slate, number: float) -> None:
        write(slate, number)

    @world.command(takes_step=False)
    def note(slate, truth: bool) -> None:
        write(slate, 1.0 if truth else 0.0)

    @world.command()
    def say_all(slate, numbers: Annotated[Vector, 3]) -> None:
        for number in numbers:
            write(slate, number)

    @world.command()
    def hop(slate) -> None:
        slate.place = (slate.place + 1) % 7

    @world.command(takes_step=False)
    def slide(slate) -> None:
        slate.place = (slate.place + 3) % 7

    @world.command()
    def stop(slate) -> None:
        slate.done = True

    @world.reporter("even?")
    def even(slate) -> bool:
        return slate.place % 2 == 0

    @world.reporter()
    def place(slate) -> int:
        return slate.place

    @world.reporter(pure=False)
    def roll(slate) -> int:
        slate.rolls += 1
        return slate.rolls

    @world.reporter()
    def senses(slate, out: Annotated[Vector, 3]) -> None:
        for i in range(3):
            out[i] = slate.place + i

    @world.reporter(lambda options: options.columns)
    def column(slate, index: Operand) -> float:
        return slate.row[index]

    @world.reporter(optional=True)
    def shade(slate) -> Colour:
        return COLOURS[slate.place % 3]

    @world.reporter(optional=True)
    def dim(slate, colour: Colour, times: int) -> int:
        return colour.value + times % 4

    @world.error
    def error(slate) -> float:
        """NaN for a program that has written one, and otherwise a digest of what it did."""
        for number in slate.written:
            if number != number:
                return math.nan
        return abs(slate.checksum - 500) + slate.place

    @world.solved
    def solved(slate) -> bool:
        return slate.place == 0

    @world.situation
    def situation(slate) -> tuple[int, int, int]:
        return slate.place, slate.count, slate.rolls

    @world.behaviour
    def behaviour(slate) -> tuple[int, float]:
        return slate.place, slate.checksum

    @world.measure
    def lines(slate) -> int:
        return slate.count

    @world.measure
    def rolled(slate) -> int:
        return slate.rolls

    return world


ONCE, AGAIN = make_slate(once=True), make_slate(once=False)
