"""Attribution: a dynamic analysis of which function is behind each of the agent's actions."""

import inspect
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from gplang.contract.agent import Case
from gplang.language.tree import Node, Program
from gplang.language.types import COMMAND
from gplang.machine.bound_world import BoundWorld
from gplang.machine.instructions import Op
from gplang.machine.stepping.episode import Episode


class Attribution(NamedTuple):
    """Which function drives each *motor*: a command's argument, or the choice of one with none."""

    makers: dict[int, str]
    """By slot, the innermost function in which its value was computed."""
    motors: dict[str, str]
    """The function that had each motor at the latest step."""

    def note(self, episode: Episode, at: Any, nodes: Sequence[Node]) -> None:
        """An instruction that is about to run."""
        symbol, function = nodes[int(at.node)].symbol, next(iter(episode.calls(at)), "")
        if symbol.result != COMMAND:
            self.makers[int(at.out)] = function if symbol.result.name != "bool" else ""
        elif symbol.primitive and symbol.primitive.takes_step and at.op >= Op.FIRST_PRIMITIVE:
            names = list(inspect.signature(symbol.primitive.function).parameters)
            self.motors.clear()
            self.motors.update({} if symbol.parameters else {"command": function})
            slot = int(at.args)
            for name, type_ in zip(
                names[-len(symbol.parameters) :], symbol.parameters, strict=False
            ):
                self.motors[name] = self.makers.get(slot) or function
                slot += type_.width

    def copy(self) -> "Attribution":
        return Attribution(dict(self.makers), dict(self.motors))


class Step(NamedTuple):
    """One step of a trace: the task's phase, and the function that had each motor."""

    phase: str
    motors: dict[str, str]


def trace(bound: BoundWorld, program: Program, case: Case) -> Iterator[Step]:
    """Each step of a case, in a world that has phases."""
    episode, attribution = Episode(bound, program, case), Attribution({}, {})
    nodes, agent, phase = program.nodes, episode.agent, bound.world.hooks["phase"]
    while not episode.ended:
        steps, before = agent.steps, phase(agent)
        attribution.note(episode, episode.upcoming(), nodes)
        episode.advance(instructions=1)
        yield from [Step(before, dict(attribution.motors))] * (agent.steps - steps)


def specialisation(steps: Iterable[Step]) -> float:
    """How much knowing who has a motor tells of the phase, from 0 to 1; the mean over the motors.

    It is their mutual information over the phase's entropy, and NaN if there was only one phase.
    """
    steps = list(steps)
    phases = _entropy(step.phase for step in steps)
    if not phases:
        return math.nan
    shares = []
    for motor in sorted({motor for step in steps for motor in step.motors}):
        pairs = [(step.motors.get(motor) or "", step.phase) for step in steps]
        shares.append((phases + _entropy(who for who, _ in pairs) - _entropy(pairs)) / phases)
    return max(0.0, sum(shares) / len(shares))


def _entropy(things: Iterable[object]) -> float:
    counts = Counter(things)
    return sum(n / counts.total() * math.log2(counts.total() / n) for n in counts.values())
