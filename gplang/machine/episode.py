"""One program on one case, uncompiled, so that it can be stopped and looked at anywhere."""

from collections.abc import Iterator

import numpy as np

from gplang.language.tree import Program
from gplang.machine import interpreter
from gplang.machine.agent import Case, fresh
from gplang.machine.codec import Codec
from gplang.machine.instructions import Ending, new_code, roomier
from gplang.machine.linking import Linker
from gplang.machine.lowering import Unit, begin
from gplang.machine.scene import Pose, Scene
from gplang.machine.switch import Switch

_ENDLESS = 2**62


class Episode:
    """A case in progress."""

    def __init__(self, switch: Switch, program: Program, case: Case) -> None:
        self.world, self.agent = switch.world, fresh(case.agent)
        self.ending = Ending.PAUSED
        codec = Codec.of(switch, program)
        self.unit = Unit(codec.encode(program), codec.rules, new_code(codec.rules.trees))
        while not begin(self.unit):
            self._make_room()
        linker = Linker(switch.bindings(), lambda function: function, deep=False)
        self._advance = linker.link(interpreter.advance)

    @property
    def ended(self) -> bool:
        return self.ending is not Ending.PAUSED

    def advance(self, *, instructions: int = _ENDLESS, steps: int = _ENDLESS) -> int:
        """Run to the end, or for at most so many instructions or steps. Gives those unused."""
        until = self.agent.steps + steps
        with np.errstate(all="ignore"):
            while not self.ended:
                ending, instructions = self._advance(
                    self.unit, self.agent, instructions, until, True
                )
                if ending is not Ending.CRAMPED:
                    self.ending = ending
                    break
                self._make_room()
        return instructions

    def scene(self) -> Scene:
        scene: Scene = self.world.hooks["scene"](self.agent)
        return scene

    def poses(self, instructions: int = _ENDLESS) -> Iterator[Pose]:
        """Run on, telling where the agent is now and after each step."""
        yield self.world.hooks["pose"](self.agent)
        while instructions and not self.ended:
            instructions = self.advance(instructions=instructions, steps=1)
            yield self.world.hooks["pose"](self.agent)

    def _make_room(self) -> None:
        self.unit = self.unit._replace(code=roomier(self.unit.code))
