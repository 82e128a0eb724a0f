"""A world with its options, and what is plugged into the machine to run it."""

import linecache
import math
from collections.abc import Callable
from typing import Any, cast, get_args, get_type_hints

from gplang.language.errors import GplangError
from gplang.language.primitives import Primitive
from gplang.machine import branches, lanes, sockets
from gplang.machine.hints import opaque
from gplang.machine.instructions import Op, Outcome, window
from gplang.machine.linking import Bindings, Linker
from gplang.machine.world import F, Options, World


class Switch:
    """A world with its options: the op of each primitive, and the code that applies it."""

    def __init__(self, world: World[Any], options: Options) -> None:
        if "error" not in world.hooks:
            raise GplangError(f"the {world.name} world declares no error function")
        self.world, self.options, self.vocabulary = world, options, world.vocabulary(options)
        closing, self.yardsticks = world.closing_step(options), world.yardsticks(options)
        primitives = [*self.vocabulary.primitives, *self.yardsticks, *filter(None, [closing])]
        distinct = {primitive.function: primitive for primitive in primitives}
        self._ops = {function: op for op, function in enumerate(distinct, Op.FIRST_PRIMITIVE)}
        self.is_solved: Callable[[Any], bool] = world.hooks.get(
            "solved", _without_error(world.hooks["error"])
        )
        self._plain: dict[object, object] = {}
        self.closing_op = self.op_of(closing) if closing else 0
        behaviour = world.hooks.get("behaviour")
        self.behaviour_size = len(get_args(get_type_hints(behaviour)["return"])) if behaviour else 0
        self.ages = world.ages(options)
        """How many errors its curve has."""
        self.lengths = sorted(
            {t.length for p in primitives for t in (p.result, *p.parameters)} - {0}
        )
        """Of the world's own vectors."""

        by_op = {self.op_of(primitive): primitive for primitive in distinct.values()}
        self.source = "\n".join(
            [
                *branches.apply(by_op, self.lengths),
                *branches.apply_to_block(by_op if world.lockstep else {}, self.lengths),
                *branches.describe(self.behaviour_size, len(world.measures), bool(self.ages)),
            ]
        )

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
        namespace: dict[str, Any] = {**vars(lanes), **hooks, "__name__": __name__}
        namespace |= {"Outcome": Outcome, "window": window, "opaque": opaque}
        namespace |= {f"op_{op}": function for function, op in self._ops.items()}
        namespace |= {f"measure_{i}": f for i, f in enumerate(self.world.measures.values())}
        name = f"<switch of {self.world.name}>"
        linecache.cache[name] = (len(self.source), None, self.source.splitlines(True), name)
        exec(compile(self.source, name, "exec"), namespace)  # numbers and our own words only
        return {
            sockets.apply: namespace["apply"],
            sockets.apply_to_block: namespace["apply_to_block"],
            sockets.describe: namespace["describe"],
            sockets.error_of: hooks["error"],
            sockets.is_solved: self.is_solved,
            sockets.situation: hooks.get("situation", _never_the_same),
        }


def _without_error(error: Callable[[Any], float]) -> Callable[[Any], bool]:
    def solved(agent: Any) -> bool:
        return error(agent) == 0

    return solved


def _never_the_same(agent: Any) -> float:
    return math.nan
