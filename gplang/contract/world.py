"""`World`: the registry in which a problem declares its primitives, scoring and cases."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from gplang.contract import faults
from gplang.contract.agent import A, Agent, Case
from gplang.contract.declarations import Declaration, Naming, running_script
from gplang.contract.enums import member_names
from gplang.contract.scene import Pose, Scene
from gplang.language.core import CORE
from gplang.language.primitives import Primitive, Vocabulary, declare
from gplang.language.scope import RESERVED_FORMS
from gplang.language.types import COMMAND, outputs
from gplang.support import limits
from gplang.support.errors import GplangError
from gplang.support.introspection import undecorated

F = TypeVar("F", bound=Callable[..., Any])

RESERVED = frozenset({*RESERVED_FORMS, "true", "false", *(p.name for p in CORE if not p.optional)})
"""The names that no world can declare."""

_ARGUMENTS = dict.fromkeys(
    ("error", "solved", "measure", "behaviour", "phase", "situation", "scene", "pose"), ("agent",)
) | {
    "curve": ("agent", "out"),
    "reader": ("options", "path"),
    "adapter": ("options", "path"),
    "companions": ("path",),
}
"""What each kind of function is called with, where that is fixed."""


class Options(BaseModel):
    """The base class of a world's options, which are a pydantic model derived from this one."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
        serialize_by_alias=True,
        validate_default=True,
    )

    seed: int = Field(0, ge=0, lt=2**63, description="Decides which cases are generated.")
    cases: int = Field(20, ge=1, le=limits.CASES, description="How many cases are generated.")
    """A world may give it an alias, such as `teachers`."""
    max_idle_turns: int | None = Field(
        None,
        ge=1,
        le=limits.STEPS,
        description=f"Loop turns in a row with no step that stall a case; by default "
        f"{limits.IDLE_TURNS:,}, or {limits.IDLE_TURNS_WITH_ARRAYS:,} once an array is written.",
    )

    @classmethod
    def names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]


class World(Generic[A]):
    """A problem domain for programs to run in. Its methods are decorators for plain functions.

    Primitives and the functions that score run compiled, with any helpers that they call: they
    use numbers, tuples and the agent's arrays, and allocate nothing. The functions that make
    and draw cases may use any Python.
    """

    def __init__(
        self,
        name: str,
        agent: type[A],
        options: type[Options] = Options,
        *,
        about: str = "",
        once: bool = False,
        lockstep: bool = False,
        settings: Path | Mapping[str, Any] | None = None,
        compiled: bool = True,
        bounds_checks: bool = True,
    ) -> None:
        """
        once: a case ends with the program, which otherwise runs again and again.
        lockstep: programs are expressions and no case ends early, so many can run side by side.
        settings: the search that suits this world, as a dict or a TOML file.
        compiled: false for a world that needs more Python than Numba has.
        bounds_checks: false to trust every index, divisor and int, once the world is tested.
        """
        if not isinstance(name, str) or not re.fullmatch(r"[^\W\d][\w:./-]*", name):
            raise ValueError(
                f"name the world with a letter, then letters, digits and -: not {name!r}"
            )
        if not isinstance(agent, type) or not issubclass(agent, Agent) or not _is_dataclass(agent):
            raise TypeError("the agent must be a class derived from Agent, under @dataclass")
        if not isinstance(options, type) or not issubclass(options, Options):
            raise TypeError("the options must be a class derived from Options")
        self.origin = ""
        """What the user typed, if that must be typed again: a file, or a module to import."""
        self.sources: Mapping[str, bytes] = {}
        """For a world from a file: that, and then the modules beside it that it imports."""
        self.name, self.agent, self.options = name, agent, options
        self.about, self.once, self.lockstep, self.settings = about, once, lockstep, settings
        self.compiled, self.bounds_checks = compiled, bounds_checks
        self.hooks: dict[str, Callable[..., Any]] = {}
        self.measures: dict[str, Callable[[A], float]] = {}
        self.plots: list[tuple[str, str]] = []
        self._yardsticks: dict[str, Callable[..., Any]] = {}
        self._constants: dict[str, float] = {}
        self._declarations: list[Declaration] = []

    # What programs can say

    def command(
        self,
        name: Naming = None,
        *,
        weight: float = 1,
        takes_step: bool = True,
    ) -> Callable[[F], F]:
        """A primitive that acts. It takes one step unless it is told to be free."""
        return self._primitive(name, weight=weight, takes_step=takes_step, pure=False)

    def reporter(
        self,
        name: Naming = None,
        *,
        weight: float = 1,
        pure: bool = True,
        laws: Sequence[str] = (),
        optional: bool = False,
    ) -> Callable[[F], F]:
        """A primitive that gives a value. It is not pure if asking changes what happens later.

        For a family, such as a table's columns, `name` is a function from the options to the
        names, and an `Operand` after the agent tells the reporter which of them was used.
        `laws` are rewrites for the simplifier, such as `"(distance ?a ?a) => 0"`.
        An `optional` one enters a search only if asked for, and a program may take its name.
        """
        return self._primitive(name, weight=weight, pure=pure, laws=tuple(laws), optional=optional)

    def constant(self, name: str, value: float) -> None:
        """A named number."""
        self._constants[name] = value

    def after_pass(self, function: F) -> F:
        """A step that follows each pass of the program, such as a tick of the physics.

        If it takes arguments after the agent, programs are expressions that give those values.
        """
        return self._hook("after_pass", function)

    # How a case is scored

    def error(self, function: Callable[[A], float]) -> Callable[[A], float]:
        """The error of a case that has ended: 0 or more, and lower is better. Required."""
        return self._hook("error", function)

    def solved(self, function: Callable[[A], bool]) -> Callable[[A], bool]:
        """Whether a case that has ended is solved. By default, whether its error is 0."""
        return self._hook("solved", function)

    def measure(self, function: Callable[[A], float]) -> Callable[[A], float]:
        """A further number to report for each case, under the function's name."""
        self.measures[function.__name__] = _accepted(function, "measure")
        return function

    def curve(self, function: F) -> F:
        """Fills the vector `out` with a case's error at each age, for selection and for drawing."""
        return self._hook("curve", function)

    def yardstick(self, name: str) -> Callable[[F], F]:
        """A reporter that programs cannot name. As a whole program, it is drawn beside theirs."""

        def register(function: F) -> F:
            self._yardsticks[name] = _accepted(function)
            return function

        return register

    def behaviour(self, function: F) -> F:
        """A tuple of numbers that says what the agent did. Whole numbers tell niches apart."""
        return self._hook("behaviour", function)

    def phase(self, function: Callable[[A], str]) -> Callable[[A], str]:
        """Names the part of the task that the agent is at, which modules may specialise in."""
        return self._hook("phase", function)

    def situation(self, function: F) -> F:
        """A tuple that is the same at two moments only if all that can follow them is the same.

        It lets the rest of a cycle be skipped. Leave `steps` out, unless a primitive uses it.
        """
        return self._hook("situation", function)

    # Where cases come from

    def generator(self, function: F) -> F:
        """From the options and a seed, the agent at the start of one case.

        A generator that takes no seed gives the world's only case, or yields a `Case` for each.
        """
        return self._hook("generator", function)

    def reader(self, function: Callable[[Any, Path], Iterable[Case]]) -> Callable[..., Any]:
        """From the options and a file, the cases in that file."""
        return self._hook("reader", function)

    def adapter(self, function: F) -> F:
        """From the options and the first file, the options that it decides, such as columns."""
        return self._hook("adapter", function)

    def companions(self, function: Callable[[Path], Iterable[Path]]) -> Callable[..., Any]:
        """The files beside a file that the reader also opens, which a run must keep too."""
        return self._hook("companions", function)

    # How it looks

    def scene(self, function: Callable[[A], Scene]) -> Callable[[A], Scene]:
        """All that there is to see but the agent."""
        return self._hook("scene", function)

    def pose(self, function: Callable[[A], Pose]) -> Callable[[A], Pose]:
        """Where the agent is in the scene."""
        return self._hook("pose", function)

    def plot(self, across: str, up: str) -> None:
        """Have the report plot one measure against another, with a dot for each case."""
        self.plots.append((across, up))

    # What the rest of gplang asks

    @property
    def is_built_in(self) -> bool:
        return self.agent.__module__.startswith("gplang.worlds.") and not self.sources

    @property
    def is_seeded(self) -> bool:
        """Whether it generates different cases from different seeds."""
        return "generator" in self.hooks and self.hooks["generator"].__code__.co_argcount > 1

    @property
    def is_drawn(self) -> bool:
        return "scene" in self.hooks and "pose" in self.hooks

    def primitives(self, options: Options) -> list[Primitive]:
        """The world's own primitives."""
        chosen: dict[str, tuple[Declaration, int | None]] = {}
        for declaration in self._declarations:
            for name, operand in declaration.names(options):
                if declaration.traits.get("optional") and name in self._constants:
                    continue
                is_rival = name in chosen and not declaration.replaces(chosen[name][0])
                if is_rival or name in RESERVED or name in self._constants:
                    raise faults.in_function(declaration.function, self._taken(name))
                chosen[name] = declaration, operand
        if reserved := sorted(RESERVED & self._constants.keys()):
            raise GplangError(self._taken(reserved[0]))
        return [
            declare(d.function, name, takes_agent=True, options=options, operand=i, **d.traits)
            for name, (d, i) in chosen.items()
        ]

    def closing_step(self, options: Options) -> Primitive | None:
        """The `after_pass` function, as a command that programs cannot name."""
        if "after_pass" not in self.hooks:
            return None
        step = declare(self.hooks["after_pass"], takes_agent=True, options=options, takes_step=True)
        if step.result != COMMAND:
            raise faults.in_function(step.function, "after_pass is a command, so it gives None")
        return step

    def yardsticks(self, options: Options) -> list[Primitive]:
        named = self._yardsticks.items()
        return [declare(f, name, takes_agent=True, options=options) for name, f in named]

    def ages(self, options: Options) -> int:
        if "curve" not in self.hooks:
            return 0
        curve = declare(self.hooks["curve"], takes_agent=True, options=options)
        if not curve.result.length:
            cause = "a curve fills its last parameter, as in out: Annotated[Vector, 10]"
            raise faults.in_function(curve.function, cause)
        return curve.result.length

    def vocabulary(self, options: Options) -> Vocabulary:
        closing = self.closing_step(options)
        taken = closing.parameters if closing else ()
        result = outputs(taken) if len(taken) > 1 else taken[0] if taken else COMMAND
        primitives = *self.primitives(options), *CORE
        firm = [*RESERVED, *self._constants, *(p.name for p in primitives if not p.optional)]
        enums = member_names([*primitives, *filter(None, [closing])], firm)
        firm += (name for names in enums.values() for name in names)

        hidden, visible = set(map(str.casefold, firm)), []
        for primitive in primitives:
            if not primitive.optional or primitive.name.casefold() not in hidden:
                visible.append(primitive)
                hidden.add(primitive.name.casefold())
        several = taken if len(taken) > 1 else ()
        return Vocabulary(tuple(visible), dict(self._constants), result, several, enums)

    def _taken(self, name: str) -> str:
        return f"the {self.name} world cannot declare {name}: the name is taken"

    def _hook(self, role: str, function: F) -> F:
        self.hooks[role] = _accepted(function, role)
        return function

    def _primitive(self, name: Naming, **traits: Any) -> Callable[[F], F]:
        if inspect.isfunction(name) and _is_primitive(name):
            raise TypeError("this decorator needs its brackets, as in @world.command()")

        def register(function: F) -> F:
            declaration = Declaration(_accepted(function), name, traits, running_script())
            self._declarations.append(declaration)
            return function

        return register


def _accepted(given: Callable[..., Any], role: str = "") -> Callable[..., Any]:
    """The Python function itself, if it can be called as its role needs."""
    function: Callable[..., Any] = undecorated(given)
    if not hasattr(function, "__code__"):
        raise TypeError(f"this takes a function made by def or lambda, not {type(given).__name__}")
    faults.note_world_file(function.__code__.co_filename)
    if arguments := _ARGUMENTS.get(role):
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError:
            cause = f"the {role} function must take ({', '.join(arguments)})"
            raise faults.in_function(function, cause) from None
    return function


def _is_dataclass(agent: type) -> bool:
    """Deriving from one does not make a class's own fields count."""
    return "__dataclass_fields__" in vars(agent) or not inspect.get_annotations(agent)


def _is_primitive(function: Callable[..., Any]) -> bool:
    """As against a function that gives the names of a family."""
    return function.__annotations__.get("return", "") in (None, bool, int, float)
