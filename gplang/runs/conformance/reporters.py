"""Checks that a world's reporters are pure and obey their laws, as the simplifier assumes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from gplang.contract.agent import Agent, fresh
from gplang.contract.faults import in_function
from gplang.evolution.simplify.laws import by_law
from gplang.evolution.variation.primitive_set import catalogue
from gplang.language.primitives import Primitive, members_of
from gplang.language.printer import one_line
from gplang.language.syntax.forms import Form, Shape
from gplang.language.syntax.reader import read
from gplang.language.tree import Node, Program
from gplang.language.types import BOOL, Type
from gplang.machine.bound_world import BoundWorld
from gplang.machine.stepping.episode import Fragment
from gplang.runs.conformance.programs import Sampler
from gplang.runs.conformance.states import are_close, changed_field
from gplang.support.errors import GplangError, Source

_ARGUMENTS = 0.0, 1.0, -1.0, 0.5, -0.5, 2.0, 3.0, -3.0, 10.0, -10.0, 100.0, 1000.0
_INSTANCES_OF_A_LAW, _MOST_AT_ONCE = 12, 16


class ReporterCall(NamedTuple):
    """A call of a pure reporter with test arguments."""

    reporter: Primitive
    arguments: Sequence[object]

    def run(self, agent: Agent) -> None:
        """Programs may never give it these arguments in this state, so it is free to fail."""
        with suppress(Exception):
            self.reporter.function(agent, *self.arguments)


def random_calls(pure: Sequence[Primitive], random: Random) -> list[ReporterCall]:
    """A call of each pure reporter, or of some of them if there are very many."""

    def value(type_: Type, annotation: object) -> object:
        if members := members_of(annotation):
            return random.choice(members)
        if annotation is int:
            return int(random.choice(_ARGUMENTS))
        if type_.length:
            return np.array(random.choices(_ARGUMENTS, k=type_.length))
        return random.random() < 0.5 if type_ == BOOL else random.choice(_ARGUMENTS)

    found = []
    for reporter in random.sample(pure, min(len(pure), _MOST_AT_ONCE)):
        operand = [] if reporter.operand is None else [reporter.operand]
        out = [np.zeros(reporter.result.length)] * bool(reporter.result.length)
        found.append(
            ReporterCall(
                reporter, [*operand, *map(value, reporter.parameters, reporter.annotations), *out]
            )
        )
    return found


def check_purity(agent: Agent, calls: Sequence[ReporterCall]) -> None:
    duplicate = fresh(agent)
    for call in calls:
        call.run(duplicate)
        if name := changed_field(duplicate, agent):
            cause = f"this reporter changes {name}; declare pure=False"
            raise in_function(call.reporter.function, cause)


def check_laws(bound: BoundWorld, sampler: Sampler, agents: Sequence[Agent]) -> None:
    for reporter in bound.vocabulary.own:
        for law in reporter.laws:
            for left, right in _instances(bound, sampler, reporter, law):
                fragments = [Fragment(bound, Program(side)) for side in (left, right)]
                for agent in agents:
                    values = [fragment.ask(agent, {}) for fragment in fragments]
                    if left.symbol.result != right.symbol.result or not are_close(*values):
                        cause = f"{one_line(Program(left))} is {values[0]}, not {values[1]}"
                        raise in_function(reporter.function, f"the law {law} is false: {cause}")


def _instances(
    bound: BoundWorld, sampler: Sampler, reporter: Primitive, law: str
) -> Iterator[tuple[Node, Node]]:
    """Both sides of a law, with constants for its variables."""
    known = list(catalogue(bound.vocabulary, (), ()))

    def instance(form: Form, type_: Type, values: dict[str, Node]) -> Node:
        if form.shape is Shape.NUMBER:
            return sampler.constant(type_, float(form.text))
        if form.text.startswith("?"):
            return values.setdefault(form.text, sampler.constant(type_))
        name, *parts = form.parts or [form]
        for _, symbol, types, *_ in known:
            if (symbol.name, symbol.result, len(types)) == (name.text, type_, len(parts)):
                return Node(symbol, tuple(map(instance, parts, types, [values] * len(parts))))
        return sampler.constant(type_)  # the law matches no such program

    try:
        for pattern in read(Source("a law", law)).forms[:1]:
            for _ in range(_INSTANCES_OF_A_LAW):
                left = instance(pattern, reporter.result, {})
                if right := by_law(law, left):
                    yield left, right
    except GplangError as error:
        raise in_function(reporter.function, f"{law}: {getattr(error, 'cause', error)}") from None
