"""A world bound to its options: assigns an opcode to each primitive and generates dispatch code."""

import linecache
import math
from collections.abc import Callable
from typing import Any, NamedTuple, cast, get_args

from gplang.contract import returns
from gplang.contract.faults import in_function
from gplang.contract.world import F, Options, World
from gplang.jit import lanes
from gplang.jit.arrays import window
from gplang.jit.hints import opaque
from gplang.jit.linking import Bindings, Linker, digest_of
from gplang.language.primitives import Primitive, hints_of, members_of
from gplang.language.types import BOOL, NUMBER
from gplang.machine import codegen, externs
from gplang.machine.instructions import Op, Outcome
from gplang.support import limits
from gplang.support.errors import GplangError

_RUNNING_HOOKS = "error", "solved", "situation", "behaviour", "curve"


class IdleTurns(NamedTuple):
    """The limit on loop turns without a step, before and after a case has written to an array.

    Evolved programs often loop for ever, so the first is low by default. One that keeps arrays
    may be searching a map.
    """

    plain: int = limits.IDLE_TURNS
    with_arrays: int = limits.IDLE_TURNS_WITH_ARRAYS


class BoundWorld:
    """A world with its options, an opcode for each primitive, and the dispatch code."""

    def __init__(self, world: World[Any], options: Options) -> None:
        if "error" not in world.hooks:
            raise GplangError(f"the {world.name} world declares no error function")
        self.world, self.options, self.vocabulary = world, options, world.vocabulary(options)
        closing, self.yardsticks = world.closing_step(options), world.yardsticks(options)
        primitives = [*self.vocabulary.primitives, *self.yardsticks, *filter(None, [closing])]
        distinct = {primitive.function: primitive for primitive in primitives}
        self._ops = {function: op for op, function in enumerate(distinct, Op.FIRST_PRIMITIVE)}
        self.functions = [
            *(function for function, primitive in distinct.items() if primitive.takes_agent),
            *(world.hooks[role] for role in _RUNNING_HOOKS if role in world.hooks),
            *world.measures.values(),
        ]
        """Those of the world's that run and score a case."""
        self.is_solved: Callable[[Any], bool] = world.hooks.get(
            "solved", _without_error(world.hooks["error"])
        )
        given = options.max_idle_turns
        self.idle_turns = IdleTurns(given, given) if given else IdleTurns()
        self._plain: dict[object, object] = {}
        self.closing_op = self.op_of(closing) if closing else 0
        behaviour = world.hooks.get("behaviour")
        self.behaviour_size = _tuple_length(behaviour) if behaviour else 0
        self.ages = world.ages(options)
        """How many errors its curve has."""
        self.lengths = sorted(
            {t.length for p in primitives for t in (p.result, *p.parameters)} - {0}
        )
        """Of the world's own vectors."""

        by_op = {self.op_of(primitive): primitive for primitive in distinct.values()}
        self._primitives = by_op
        self._digest = digest_of(self.functions) if world.compiled and not world.is_built_in else ""
        self.source = self._source(by_op)
        """Equal sources share compiled code, so this holds a digest of the world's code too."""

    def op_of(self, primitive: Primitive) -> int:
        return self._ops[primitive.function]

    def plain(self, function: F) -> F:
        """A copy of one of the interpreter's functions that runs this world uncompiled."""
        if function not in self._plain:
            linker = Linker(self.bindings(), lambda copy: copy, deep=False)
            self._plain[function] = linker.link(function)
        return cast(F, self._plain[function])

    def bindings(self, *, extended: bool = True) -> Bindings:
        """The world's definition of each of the interpreter's externs.

        Unless `extended`, they leave out the optional primitives.
        """
        hooks = dict(self.world.hooks)
        for role, subject, expected in (
            ("error", "the error", returns.NUMBER),
            ("solved", "solved", returns.TRUTH),
            ("situation", "the situation", returns.SITUATION),
            ("behaviour", "the behaviour", returns.numbers(self.behaviour_size)),
        ):
            if role in hooks:
                hooks[role] = self._checked(hooks[role], subject, expected)
        namespace: dict[str, Any] = {**vars(lanes), **hooks, "__name__": __name__}
        namespace |= {"Outcome": Outcome, "window": window, "opaque": opaque}
        namespace |= {"whole": codegen.whole, "place_in": codegen.place_in}
        for op, primitive in self._primitives.items():
            wanted = {BOOL: returns.CONDITION, NUMBER: returns.NUMBER}.get(primitive.result)
            for place, members in enumerate(map(members_of, primitive.annotations)):
                namespace[f"members_{op}_{place}"] = members
            if members := members_of(primitive.annotations[-1]):
                wanted = returns.one_of(members)
            namespace[f"op_{op}"] = self._checked(
                primitive.function, "this reporter", wanted if primitive.takes_agent else None
            )
        for index, measure in enumerate(self.world.measures.values()):
            namespace[f"measure_{index}"] = self._checked(measure, "a measure", returns.NUMBER)
        name = f"<dispatch of {self.world.name}{'' if extended else ', basic'}>"
        source = self._source(
            {o: p for o, p in self._primitives.items() if extended or not p.optional}
        )
        linecache.cache[name] = (len(source), None, source.splitlines(True), name)
        exec(compile(source, name, "exec"), namespace)  # numbers and our own words only
        return {
            externs.apply: namespace["apply"],
            externs.apply_to_batch: namespace["apply_to_batch"],
            externs.describe: namespace["describe"],
            externs.error_of: hooks["error"],
            externs.is_solved: hooks.get("solved", self.is_solved),
            externs.situation: hooks.get("situation", _never_the_same),
        }

    def _source(self, by_op: dict[int, Primitive]) -> str:
        lines = [
            *codegen.apply(by_op, self.lengths),
            *codegen.apply_to_batch(by_op if self.world.lockstep else {}, self.lengths),
            *codegen.describe(self.behaviour_size, len(self.world.measures), bool(self.ages)),
            f"# {self._digest}",
            *(f"# {type_.name!a}: {names!a}" for type_, names in self.vocabulary.enums.items()),
        ]
        return "\n".join(lines)

    def _checked(
        self, function: Callable[..., Any], subject: str, expected: returns.Expected | None
    ) -> Callable[..., Any]:
        if expected is None or self.world.is_built_in:
            return function
        return returns.Checked(function, subject, expected)


def _tuple_length(function: Callable[..., Any]) -> int:
    hint = hints_of(function).get("return")
    if length := len(getattr(hint, "_fields", get_args(hint))):
        return length
    raise in_function(function, "annotate each number that it gives, as in -> tuple[int, float]")


def _without_error(error: Callable[[Any], float]) -> Callable[[Any], bool]:
    def solved(agent: Any) -> bool:
        return error(agent) == 0

    return solved


def _never_the_same(agent: Any) -> float:
    return math.nan
