"""Episodes: one program on one case in the uncompiled interpreter, to be paused and inspected."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from gplang.contract.agent import Agent, Case, fresh
from gplang.contract.scene import Pose, Scene
from gplang.jit.arrays import Floats
from gplang.language.tree import Kind, Program
from gplang.language.types import BOOL, NUMBER, Type
from gplang.machine import interpreter
from gplang.machine.bound_world import BoundWorld
from gplang.machine.codec import Codec, SymbolTable
from gplang.machine.genome import Genome
from gplang.machine.instructions import Code, Ending, enlarged, new_code
from gplang.machine.lowering.builder import Unit
from gplang.machine.lowering.translation import begin, lower

Value: TypeAlias = bool | float | tuple[float, ...]

ENDLESS = 2**62


class Episode:
    """One run of a program on a case. It takes no short cuts, so its instructions never vary."""

    def __init__(self, bound: BoundWorld, program: Program, case: Case) -> None:
        self.bound, self.program, self.agent = bound, program, fresh(case.agent)
        self.ending = Ending.PAUSED
        codec = Codec.of(bound, program)
        self.unit = Unit(
            codec.encode(program), self._symbol_table(codec), new_code(codec.symbol_table.trees)
        )
        while not begin(self.unit):
            self._make_room()
        self._places: dict[str, tuple[int, Type]] = {}
        slot = 0
        for symbol in (d.symbol for d in program.definitions if d.symbol.kind is Kind.VARIABLE):
            self._places[symbol.name], slot = (slot, symbol.result), slot + symbol.result.width

    @property
    def ended(self) -> bool:
        return self.ending is not Ending.PAUSED

    @property
    def variables(self) -> dict[str, Value]:
        return {name: self.value_at(*place) for name, place in self._places.items()}

    def advance(self, *, instructions: int = ENDLESS, steps: int = ENDLESS) -> int:
        """Run to the end, or for at most so many instructions or steps. Gives those unused."""
        advance, until = self.bound.plain(interpreter.advance), self.agent.steps + steps
        with np.errstate(all="ignore"):
            while not self.ended:
                ending, instructions = advance(self.unit, self.agent, instructions, until, False)
                if ending is not Ending.NEEDS_ROOM:
                    self.ending = ending
                    break
                self._make_room()
        return instructions

    def upcoming(self) -> Any:
        """The instruction that runs next."""
        pc = int(self.unit.code.registers[0].pc)
        while not lower(self.unit, pc):
            self._make_room()
        return self.unit.code.instructions[pc]

    def value_at(self, slot: int, type_: Type) -> Value:
        numbers: Floats = self.unit.code.memory[slot : slot + type_.width]
        if type_ == BOOL:
            return bool(numbers[0])
        return float(numbers[0]) if type_ == NUMBER else tuple(numbers.tolist())

    def copy(self) -> "Episode":
        duplicate = copy.copy(self)
        genome, code = self.unit.genome, Code._make(map(np.copy, self.unit.code))
        duplicate.agent = fresh(self.agent)
        duplicate.unit = Unit(
            Genome(genome.nodes.copy(), genome.values), self.unit.symbol_table, code
        )
        return duplicate

    def scene(self) -> Scene:
        scene: Scene = self.bound.world.hooks["scene"](self.agent)
        return scene

    def pose(self) -> Pose:
        pose: Pose = self.bound.world.hooks["pose"](self.agent)
        return pose

    def poses(self, instructions: int = ENDLESS) -> Iterator[Pose]:
        """Run on, telling where the agent is now and after each step."""
        yield self.pose()
        while instructions and not self.ended:
            steps = self.agent.steps
            instructions = self.advance(instructions=instructions, steps=1)
            yield from [self.pose()] * (self.agent.steps - steps)

    def _symbol_table(self, codec: Codec) -> SymbolTable:
        return codec.symbol_table

    def _make_room(self) -> None:
        self.unit = self.unit._replace(code=enlarged(self.unit.code))


class Fragment(Episode):
    """An episode whose body, of any type, runs once on an agent that is already under way."""

    def __init__(self, bound: BoundWorld, program: Program) -> None:
        super().__init__(bound, program, Case("", Agent(limit=0)))

    def start(self, agent: Agent, variables: Mapping[str, Value]) -> None:
        """Make ready to run the body on this very agent, with these values in its variables."""
        self.agent, self.ending = agent, Ending.PAUSED
        interpreter.rewind(self.unit.code)
        registers = self.unit.code.registers[0]
        registers.pc, registers.steps_at_turn = registers.body, agent.steps
        for name, (slot, type_) in self._places.items():
            self.unit.code.memory[slot : slot + type_.width] = variables.get(name, 0)

    def ask(self, agent: Agent, variables: Mapping[str, Value]) -> Value:
        """The body's value, which leaves the agent as it was, even if its case has ended."""
        pure = all(
            n.symbol.primitive is None or n.symbol.primitive.pure for n in self.program.nodes
        )
        stand_in = copy.copy(agent) if pure else fresh(agent)
        stand_in.done, stand_in.limit = False, max(agent.limit, agent.steps + 1)
        self.start(stand_in, variables)
        self.advance()
        return self.result()

    def result(self) -> Value:
        return self.value_at(
            int(self.unit.code.registers[0].result), self.program.body.symbol.result
        )

    def _symbol_table(self, codec: Codec) -> SymbolTable:
        return codec.symbol_table._replace(once=True, closing_op=0)
