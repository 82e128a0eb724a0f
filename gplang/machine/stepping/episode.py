"""Episodes: one program on one case in the uncompiled interpreter, to be paused and inspected."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from gplang.contract.agent import Agent, Case, fresh
from gplang.contract.scene import Pose, Scene
from gplang.jit.arrays import Floats
from gplang.language.tree import BINDERS, Kind, Node, Program, local_of
from gplang.language.types import ARRAY, Type
from gplang.machine import interpreter, values
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import Cases
from gplang.machine.codec import Codec, SymbolTable
from gplang.machine.genome import Genome
from gplang.machine.instructions import Code, Ending, enlarged, new_code
from gplang.machine.lowering.builder import Unit
from gplang.machine.lowering.translation import begin, lower
from gplang.machine.values import Output
from gplang.machine.values import Value as Value
from gplang.support.random_streams import Stream

ENDLESS = 2**62

Variables = Mapping[str, Value | Floats]


def random_stream(case: Case) -> Stream:
    """The state of `random` as a case starts."""
    return Cases([case]).seeds


class Episode:
    """One run of a program on a case. It takes no short cuts, so its instructions never vary."""

    def __init__(
        self, bound: BoundWorld, program: Program, case: Case, output: Output | None = None
    ) -> None:
        """With no `output`, the program prints nothing."""
        self.bound, self.program, self.agent = bound, program, fresh(case.agent)
        self.ending, self.nodes, self._output = Ending.PAUSED, program.nodes, output
        codec = Codec.of(bound, program)
        table = self._symbol_table(codec)._replace(prints=output is not None)
        self.unit = Unit(codec.encode(program), table, new_code(table.trees))
        interpreter.rewind(self.unit)
        if table.has_random:
            self.unit.code.rng[:] = random_stream(case)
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
        """A copy of each by name. An array is empty until its `var` has run."""
        return {name: self.value_at(*place) for name, place in self._places.items()}

    @property
    def arrays(self) -> dict[str, Floats]:
        """A view of each by name, which costs no copy, and holds until the episode advances."""
        places = ((name, place) for name, place in self._places.items() if place[1] == ARRAY)
        return {name: values.numbers_at(self.unit.code, *place) for name, place in places}

    @property
    def state(self) -> dict[str, Value | Floats]:
        """As `variables`, but with the views that `arrays` gives."""
        arrays, places = self.arrays, self._places.items()
        return {name: arrays[name] if name in arrays else self.value_at(*at) for name, at in places}

    @property
    def locals(self) -> dict[str, Value]:
        """The names from `let` and `for` that the next instruction can see, innermost first."""
        found: dict[str, Value] = {}
        for node, slot in () if self.ended else self.frames(self.upcoming()):
            if node.symbol.kind not in BINDERS:
                break
            found.setdefault(node.symbol.name, self.value_at(slot, local_of(node.symbol).result))
        return found

    def frames(self, at: Any) -> Iterator[tuple[Node, int]]:
        """Each call, `let` and `for` around an instruction, from the innermost, with its slot."""
        while at.frame:
            at = self.unit.code.instructions[at.frame]
            yield self.nodes[int(at.node)], int(at.args)

    def calls(self, at: Any) -> list[str]:
        """The functions that an instruction is in, from the innermost."""
        return [node.symbol.name for node, _ in self.frames(at) if node.symbol.kind is Kind.CALL]

    def advance(self, *, instructions: int = ENDLESS, steps: int = ENDLESS) -> int:
        """Run to the end, or for at most so many instructions or steps. Gives those unused."""
        advance, until = self.bound.plain(interpreter.advance), self.agent.steps + steps
        with np.errstate(all="ignore"):
            while not self.ended:
                ending, instructions = advance(self.unit, self.agent, instructions, until, False)
                if ending is Ending.NEEDS_ROOM:
                    self._make_room()
                elif ending is Ending.PRINTED and self._output:
                    vocabulary = self.bound.vocabulary
                    self._output(values.printed_line(self.unit.code, self.nodes, vocabulary))
                else:
                    self.ending = ending
                    break
        return instructions

    def upcoming(self) -> Any:
        """The instruction that runs next."""
        pc = int(self.unit.code.registers[0].pc)
        while not lower(self.unit, pc):
            self._make_room()
        return self.unit.code.instructions[pc]

    def value_at(self, slot: int, type_: Type) -> Value:
        return values.value_at(self.unit.code, slot, type_, self.bound.vocabulary)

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

    def __init__(self, bound: BoundWorld, program: Program, output: Output | None = None) -> None:
        super().__init__(bound, program, Case("", Agent(limit=0)), output)

    def start(self, agent: Agent, variables: Variables, rng: Stream | None = None) -> None:
        """Make ready to run the body on this very agent, with these values in its variables.

        `random` draws from `rng`, if one is given, and else goes on from the last run.
        """
        self.agent, self.ending = agent, Ending.PAUSED
        interpreter.rewind(self.unit)
        registers = self.unit.code.registers[0]
        registers.pc, registers.steps_at_turn = registers.body, agent.steps
        if rng is not None:
            self.unit = self.unit._replace(code=self.unit.code._replace(rng=rng))
        for name, (slot, type_) in self._places.items():
            value = variables.get(name, () if type_ == ARRAY else 0)
            value = self._allocated(np.ravel(value)) if type_ == ARRAY else value
            self.unit.code.memory[slot : slot + type_.width] = value

    def ask(self, agent: Agent, variables: Variables, rng: Stream | None = None) -> Value:
        """The body's value, which leaves the agent as it was, even if its case has ended."""
        pure = all(n.symbol.primitive is None or n.symbol.primitive.pure for n in self.nodes)
        stand_in = copy.copy(agent) if pure else fresh(agent)
        stand_in.done, stand_in.limit = False, max(agent.limit, agent.steps + 1)
        self.start(stand_in, variables, rng)
        self.advance()
        return self.result()

    def result(self) -> Value:
        return self.value_at(
            int(self.unit.code.registers[0].result), self.program.body.symbol.result
        )

    def _symbol_table(self, codec: Codec) -> SymbolTable:
        return codec.symbol_table._replace(once=True, closing_op=0)

    def _allocated(self, numbers: Floats) -> tuple[float, ...]:
        """The reference to a copy on the heap."""
        registers = self.unit.code.registers[0]
        start, registers.heap_used = int(registers.heap_used), registers.heap_used + len(numbers)
        if registers.heap_used > len(self.unit.code.heap):
            self.unit = self.unit._replace(code=enlarged(self.unit.code, int(registers.heap_used)))
        self.unit.code.heap[start : start + len(numbers)] = numbers
        return start, len(numbers)
