"""The REPL's interactive agent, and type-checking of the forms that are typed for it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gplang.contract.agent import Agent, Case, fresh
from gplang.contract.scene import Pose
from gplang.language.checker import check_forms
from gplang.language.syntax.forms import Form
from gplang.language.tree import Kind, Node, Program
from gplang.language.types import COMMAND, Unknown
from gplang.machine.bound_world import BoundWorld
from gplang.machine.instructions import Ending
from gplang.machine.stepping.episode import Fragment, Value, random_stream
from gplang.support.errors import GplangError
from gplang.ui.terminal import say

Definitions = Mapping[str, Form]
"""`var` and `define` forms, by the name that each defines."""


def defined_name(form: Form) -> str:
    heading = form.parts[1] if len(form.parts) > 1 else form
    return (heading.parts or [heading])[0].text


def checked(
    bound: BoundWorld, definitions: Definitions, body: Sequence[Form], *, whole: bool = False
) -> Program:
    """A body of any type, with the definitions that it uses, or if `whole` with all."""
    program = check_forms(list(definitions.values()), body, bound.vocabulary, Unknown())
    return program if whole else program.without_unused()


class LiveAgent:
    """The agent on which typed forms act at once, with its variables and its path so far."""

    def __init__(self, bound: BoundWorld, case: Case) -> None:
        self.bound, self.case = bound, case
        self.agent: Agent = fresh(case.agent)
        self.variables: dict[str, Value] = {}
        self.rng = random_stream(case)
        self.path: list[Pose] = (
            [bound.world.hooks["pose"](self.agent)] if bound.world.is_drawn else []
        )
        self.ending = Ending.DONE if self.agent.done else Ending.PAUSED

    def start_variables(self, definitions: Definitions, names: Sequence[str]) -> None:
        """Give these variables their first values, as things stand."""
        forms = [form for form in definitions.values() if form.head == "var"]
        program = check_forms(forms, [], self.bound.vocabulary, COMMAND)
        for definition in program.definitions:
            if definition.symbol.kind is Kind.VARIABLE and definition.symbol.name in names:
                self.variables[definition.symbol.name] = self.value_of(definition.body, program)

    def value_of(self, expression: Node, program: Program) -> Value:
        fragment = Fragment(self.bound, replace(program, body=expression).without_unused(), say)
        acts = any(node.symbol.result == COMMAND for node in fragment.nodes)
        if not acts or self.ending is not Ending.PAUSED:
            return fragment.ask(self.agent, self.variables, self.rng)
        if self._run(fragment) is not Ending.PAUSED:
            raise GplangError(f"there is no value, as the case ended first: {fragment.ending}")
        return fragment.result()

    def perform(self, program: Program) -> Ending:
        """Run a command. What it has done stays done, even if it is interrupted."""
        return self._run(Fragment(self.bound, program, say))

    def _run(self, fragment: Fragment) -> Ending:
        fragment.start(self.agent, self.variables, self.rng)
        try:
            if self.bound.world.is_drawn:
                poses = fragment.poses()
                next(poses)
                self.path.extend(poses)
            fragment.advance()
        finally:
            self.variables |= fragment.variables
        if fragment.ending in (Ending.DONE, Ending.OUT_OF_STEPS):
            self.ending = fragment.ending
        return self.ending if fragment.ending is Ending.FINISHED else fragment.ending
