"""The only generated code: the functions through which the interpreter reaches a world."""

import linecache
import math
from collections.abc import Callable, Iterator
from typing import Any, cast, get_args, get_type_hints

from gplang.language.errors import GplangError
from gplang.language.primitives import Primitive
from gplang.language.types import BOOL, COMMAND, Type
from gplang.machine import sockets
from gplang.machine.instructions import Op, Outcome
from gplang.machine.linking import Bindings, Linker
from gplang.machine.world import F, Options, World


class Switch:
    """A world with its options: the op of each primitive, and the code that applies it."""

    def __init__(self, world: World[Any], options: Options) -> None:
        if "error" not in world.hooks:
            raise GplangError(f"the {world.name} world declares no error function")
        self.world, self.options, self.vocabulary = world, options, world.vocabulary(options)
        closing = world.closing_step(options)
        primitives = [*self.vocabulary.primitives, *([closing] if closing else [])]
        distinct = {primitive.function: primitive for primitive in primitives}
        self._ops = {function: op for op, function in enumerate(distinct, Op.FIRST_PRIMITIVE)}
        self.is_solved: Callable[[Any], bool] = world.hooks.get(
            "solved", _without_error(world.hooks["error"])
        )
        self._plain: dict[object, object] = {}
        self.closing_op = self.op_of(closing) if closing else 0
        behaviour = world.hooks.get("behaviour")
        self.behaviour_size = len(get_args(get_type_hints(behaviour)["return"])) if behaviour else 0
        self.source = "\n".join([*self._apply(list(distinct.values())), *self._describe()])

    def op_of(self, primitive: Primitive) -> int:
        return self._ops[primitive.function]

    def plain(self, function: F) -> F:
        """A copy of one of the machine's functions that runs this world uncompiled."""
        if function not in self._plain:
            linker = Linker(self.bindings(), lambda copy: copy, deep=False)
            self._plain[function] = linker.link(function)
        return cast(F, self._plain[function])

    def bindings(self) -> Bindings:
        """What to plug into each of the interpreter's sockets."""
        hooks = self.world.hooks
        namespace: dict[str, Any] = {"__name__": __name__, "Outcome": Outcome, **hooks}
        namespace |= {f"op_{op}": function for function, op in self._ops.items()}
        namespace |= {f"measure_{i}": f for i, f in enumerate(self.world.measures.values())}
        name = f"<switch of {self.world.name}>"
        linecache.cache[name] = (len(self.source), None, self.source.splitlines(True), name)
        exec(compile(self.source, name, "exec"), namespace)  # numbers and our own words only
        return {
            sockets.apply: namespace["apply"],
            sockets.describe: namespace["describe"],
            sockets.error_of: hooks["error"],
            sockets.is_solved: self.is_solved,
            sockets.situation: hooks.get("situation", _never_the_same),
        }

    def _apply(self, primitives: list[Primitive]) -> Iterator[str]:
        yield "def apply(agent, at, memory):"
        yield "    op = at.op"
        for primitive in primitives:
            yield f"    if op == {self.op_of(primitive)}:"
            yield from (f"        {line}" for line in self._branch(primitive))
        yield "    return Outcome.NOT_PRIMITIVE"

    def _branch(self, primitive: Primitive) -> Iterator[str]:
        arguments = ["agent"] * primitive.takes_agent
        arguments += ["int(at.operand)"] * (primitive.operand is not None)
        start = "at.args"
        for parameter in primitive.parameters:
            arguments.append(_read(start, parameter))
            start += f" + {_width(parameter)}"
        result = primitive.result
        arguments += [_read("at.out", result)] * (result.name == "vector")
        call = f"op_{self.op_of(primitive)}({', '.join(arguments)})"
        if result == BOOL:
            yield from (f"if {call}:", "    return Outcome.YES", "return Outcome.NO")
        elif result == COMMAND:
            yield from ["agent.steps += 1"] * primitive.takes_step
            yield from (call, "return Outcome.ACTED")
        else:
            yield call if result.name == "vector" else f"memory[at.out] = {call}"
            yield "return Outcome.YES"

    def _describe(self) -> Iterator[str]:
        yield "def describe(agent, row):"
        yield from ["    traits = behaviour(agent)"] * bool(self.behaviour_size)
        values = [f"traits[{i}]" for i in range(self.behaviour_size)]
        values += [f"measure_{i}(agent)" for i in range(len(self.world.measures))]
        yield from (f"    row[{column}] = {value}" for column, value in enumerate(values))
        yield "    return"


def _width(type_: Type) -> str:
    return "at.operand" if type_.name == "vector" and not type_.length else str(type_.width)


def _read(start: str, type_: Type) -> str:
    if type_.name == "vector":
        return f"memory[{start} : {start} + {_width(type_)}]"
    return f"memory[{start}] != 0" if type_ == BOOL else f"memory[{start}]"


def _without_error(error: Callable[[Any], float]) -> Callable[[Any], bool]:
    def solved(agent: Any) -> bool:
        return error(agent) == 0

    return solved


def _never_the_same(agent: Any) -> float:
    return math.nan
