from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pytest

from gplang.language.errors import GplangError, SourceError
from gplang.language.primitives import Vector
from gplang.machine.agent import Agent
from gplang.machine.world import Options, World
from tests.helpers import parse, result_of, switch_for
from tests.slate import ONCE


class Sized(Options):
    cases: int = 1
    length: int = 2


@dataclass(kw_only=True)
class Counter(Agent):
    totals: np.ndarray
    diary: object = 0


def counter_world(**traits):
    world = World("counter", Counter, Sized, **traits)
    world.generator(lambda options: Counter(limit=3, totals=np.zeros(options.length), diary=[]))
    world.error(lambda agent: float(agent.totals.sum()) + len(agent.diary))
    return world


def test_a_primitive_gives_its_name_types_and_help():
    world = counter_world()

    @world.command(weight=3)
    def add_up(agent, amount: float, twice: bool) -> None:
        """Add
        it."""

    (primitive,) = world.primitives(Sized())
    assert (primitive.name, primitive.help, primitive.weight) == ("add-up", "Add it.", 3)
    assert [str(t) for t in (*primitive.parameters, primitive.result)] == [
        "number",
        "bool",
        "command",
    ]


def test_after_pass_makes_programs_expressions_and_a_world_may_run_uncompiled():
    world = counter_world(compiled=False)

    @world.after_pass
    def learn(agent, change: Annotated[Vector, "length"]) -> None:
        agent.totals += change
        agent.diary.append({"any": "Python"})

    switch = switch_for(world, length=3)
    assert [result_of("#(1 2 4)", switch).error for _ in range(2)] == [3 * 7 + 3] * 2
    with pytest.raises(SourceError, match=r"expected a vector\[3\]"):
        parse("#(1 2)", switch)


def test_a_new_family_of_names_needs_no_new_code():
    few, other = switch_for(ONCE), switch_for(ONCE, columns=("a", "b"))
    assert few.source == other.source
    assert result_of("(say b)", other).error == result_of("(say X)", few).error


def test_mistakes_in_a_declaration_are_named():
    world = counter_world()

    @world.reporter()
    def guess(agent, text: str) -> float: ...

    with pytest.raises(GplangError, match=r"test_world.py:\d+: guess: annotate text as bool"):
        switch_for(world)
    world = counter_world()
    world.constant("if", 1)
    with pytest.raises(GplangError, match="cannot declare if"):
        switch_for(world)
    with pytest.raises(GplangError, match=r"Counter\.diary must be an int"):
        result_of("[]", switch_for(counter_world()))
