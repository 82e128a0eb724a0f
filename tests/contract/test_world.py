from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pytest

from gplang.contract.agent import Agent
from gplang.contract.world import Options, World
from gplang.language.primitives import Vector
from gplang.support.errors import GplangError, SourceError
from tests.helpers import bound_world, parse, result_of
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

    bound = bound_world(world, length=3)
    assert [result_of("#(1 2 4)", bound).error for _ in range(2)] == [3 * 7 + 3] * 2
    with pytest.raises(SourceError, match=r"expected a vector\[3\]"):
        parse("#(1 2)", bound)


def test_a_new_family_of_names_needs_no_new_code():
    few, other = bound_world(ONCE), bound_world(ONCE, columns=("a", "b"))
    assert few.source == other.source
    assert result_of("(say b)", other).error == result_of("(say X)", few).error


CELL = """
@world.command()
def add(agent) -> None:
    agent.totals[0] += {}
"""


def test_a_declaration_that_is_run_again_replaces_the_old_one():
    world, errors = counter_world(compiled=False), []
    for name, text in (("<cell 1>", 1), ("<cell 2>", 2), ("<cell 2>", "3\n")):
        exec(compile(CELL.format(text), name, "exec"), {"world": world})
        errors.append(result_of("add", bound_world(world)).error)
    assert errors == [3, 6, 9]


def test_two_functions_in_one_file_cannot_claim_one_name():
    world = counter_world()
    exec(compile(CELL.format(1) + CELL.format(2), "<file>", "exec"), {"world": world})
    with pytest.raises(GplangError, match=r"<file>:6: .* cannot declare add: the name is taken"):
        bound_world(world)


def rest(agent) -> None: ...


def no_vector(agent, out: float) -> None: ...


@pytest.mark.parametrize(
    ("role", "function", "cause"),
    [
        ("curve", no_vector, "a curve fills its last parameter"),
        ("behaviour", lambda agent: (1, 2), "annotate each number"),
        ("error", lambda: 0, r"must take \(agent\)"),
        ("error", lambda agent: (1, 2), "the error must give a number, but gives a tuple of 2"),
        ("error", lambda agent: agent.totals, "but gives an array"),
        ("solved", lambda agent: None, "true or false, but gives None"),
        ("measure", lambda agent: "far", "but gives text"),
        ("situation", lambda agent: (1, agent.totals), "a tuple that holds an array"),
    ],
)
def test_a_function_that_does_not_fit_its_role_is_refused_at_its_line(role, function, cause):
    def use():
        world = counter_world(compiled=False)
        world.command()(rest)
        getattr(world, role)(function)
        result_of("rest", bound_world(world))

    with pytest.raises(SourceError, match=cause) as refusal:
        use()
    assert refusal.value.line == function.__code__.co_firstlineno


def test_mistakes_in_a_declaration_are_named():
    world = counter_world()

    @world.reporter()
    def guess(agent, text: str) -> float: ...

    with pytest.raises(GplangError, match=r"test_world.py:\d+: guess: annotate text as bool"):
        bound_world(world)
    world = counter_world()
    world.constant("if", 1)
    with pytest.raises(GplangError, match="cannot declare if"):
        bound_world(world)
    with pytest.raises(GplangError, match=r"Counter\.diary must be an int"):
        result_of("[]", bound_world(counter_world()))
