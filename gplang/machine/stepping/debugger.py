"""A reversible debugger, which goes back by replaying from an earlier snapshot."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.contract.agent import Case
from gplang.contract.scene import Pose
from gplang.language.tree import Kind, Node, Program
from gplang.language.types import BOOL, COMMAND
from gplang.machine.bound_world import BoundWorld
from gplang.machine.genome import RAN
from gplang.machine.instructions import PARTIAL, Ending, Op
from gplang.machine.stepping.attribution import Attribution
from gplang.machine.stepping.episode import Episode, Value

_MOVES_BETWEEN_COPIES = 200
_COPIES_PER_DOUBLING = 6
"""Older copies are thinned out, so that their number grows with the logarithm of the time."""

_SEEN = {Kind.PRIMITIVE, Kind.VARIABLE, Kind.PARAMETER, Kind.SET, Kind.LOCAL, Kind.SET_LOCAL}
_UNSEEN_OPS = {Op.JUMP, Op.COPY, Op.TEST, Op.TURN, Op.PASS, Op.FINISH}


class Event(NamedTuple):
    """A node that has just run, with its value."""

    node: Node
    value: Value | None


class _Copy(NamedTuple):
    """A snapshot of the debugger, to replay from."""

    moves: int
    episode: Episode
    last: Event | None
    path_length: int
    lines_printed: int
    attribution: Attribution


class Debugger:
    """A stepper that stands before a node. A *move* runs a primitive, variable, `set` or count.

    An intrinsic or a `print` is a move too. Blocks, `if`, `let`, holes, `and`, `or`, `not` and
    constants do nothing themselves, so it never stands there.
    """

    def __init__(self, bound: BoundWorld, program: Program, case: Case) -> None:
        self.printed: list[str] = []
        """The lines that the program has printed up to where it stands."""
        self.episode = Episode(bound, program, case, self.printed.append)
        self.nodes = self.episode.nodes
        self.moves = 0
        self.halted = False
        """Set it, as from a signal handler, to end a long move between two nodes."""
        self.last: Event | None = None
        self.attribution = Attribution({}, {})
        self._is_drawn = bound.world.is_drawn
        self.path: list[Pose] = [self.episode.pose()] if self._is_drawn else []
        self.episode.advance(instructions=0)
        self.node: Node | None = self._settle()
        """The node that runs next; None once the case has ended."""
        self._copies = [self._copy()]

    @property
    def ran(self) -> NDArray[np.bool_]:
        """For each of `nodes`, whether it has been reached."""
        marks: NDArray[np.bool_] = self.episode.unit.genome.nodes & RAN != 0
        return marks

    def calls(self) -> list[str]:
        """The functions that the next node is in, from the innermost."""
        return self.episode.calls(self.episode.upcoming()) if self.node else []

    def forward(self) -> bool:
        """Make one move, unless the case has ended or `halted` has been set."""
        if self.node is None or self.halted:
            return False
        episode, node = self.episode, self.node
        at, pc = episode.upcoming(), episode.unit.code.registers[0].pc
        is_closing = at.op == episode.unit.symbol_table.closing_op
        steps, type_ = episode.agent.steps, node.symbol.result
        self.attribution.note(episode, at, self.nodes)
        episode.advance(instructions=1)
        value: Value | None = None
        code = episode.unit.code
        if type_ == BOOL:
            is_told = code.yes[pc] != code.no[pc]
            value = bool(code.registers[0].pc == code.yes[pc]) if is_told else None
        elif type_ != COMMAND and not (episode.ending is Ending.OVERSIZED or is_closing):
            value = episode.value_at(int(at.out), type_)
        self.moves, self.last, self.node = self.moves + 1, Event(node, value), self._settle()
        if self._is_drawn and episode.agent.steps > steps:
            self.path.append(episode.pose())
        if self.moves % _MOVES_BETWEEN_COPIES == 0:
            self._keep_copy()
        return True

    def forward_until(self, stop: Callable[[], bool]) -> bool:
        """Move at least once, and on until `stop` holds. Tells whether it came to hold."""
        while self.forward():
            if stop():
                return True
        return False

    def forward_action(self) -> bool:
        """Move on until the agent has taken a step."""
        steps = self.episode.agent.steps
        return self.forward_until(lambda: self.episode.agent.steps > steps)

    def back_action(self, count: int = 1) -> None:
        self.go_to_step(max(0, self.episode.agent.steps - count))

    def go_to(self, moves: int) -> None:
        if moves < self.moves:
            self._restore(lambda copy: copy.moves <= moves)
        while self.moves < moves and self.forward():
            pass

    def go_to_step(self, steps: int) -> None:
        """To just after the agent took that step, or to the start for step 0."""
        if steps <= self.episode.agent.steps:
            self._restore(lambda copy: copy.episode.agent.steps < steps)
        while self.episode.agent.steps < steps and self.forward():
            pass

    def _settle(self) -> Node | None:
        """Run the instructions that stand for no node, up to the next that does."""
        episode = self.episode
        while not episode.ended:
            at = episode.upcoming()
            node, op = self.nodes[int(at.node)], int(at.op)
            is_fetch = op == Op.TEST or (op == Op.COPY and node.symbol.result != BOOL)
            primitive = node.symbol.primitive
            is_partial = primitive and primitive.folds and at.operand == PARTIAL
            is_work = op not in _UNSEEN_OPS and not is_partial
            if is_work or (is_fetch and node.symbol.kind in _SEEN):
                return node
            episode.advance(instructions=1)
        return None

    def _copy(self) -> _Copy:
        lengths = len(self.path), len(self.printed)
        return _Copy(self.moves, self.episode.copy(), self.last, *lengths, self.attribution.copy())

    def _keep_copy(self) -> None:
        def is_kept(copy: _Copy) -> bool:
            age = (self.moves - copy.moves) // (_MOVES_BETWEEN_COPIES * _COPIES_PER_DOUBLING)
            return copy.moves % (_MOVES_BETWEEN_COPIES << age.bit_length()) == 0

        self._copies = [*filter(is_kept, self._copies), self._copy()]

    def _restore(self, is_early_enough: Callable[[_Copy], bool]) -> None:
        while len(self._copies) > 1 and not is_early_enough(self._copies[-1]):
            self._copies.pop()
        self.moves, episode, self.last, path_length, lines, attribution = self._copies[-1]
        self.episode, self.attribution = episode.copy(), attribution.copy()
        del self.path[path_length:], self.printed[lines:]
        self.node = self._settle()
