"""A reversible debugger, which goes back by replaying from an earlier snapshot."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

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
from gplang.machine.stepping.skipping import WORTH_SKIPPING, can_skip, skip

T = TypeVar("T")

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
    skipped: "_Skip | None"


class _Skip(NamedTuple):
    """An action whose moves were not all counted, so that no replay by count may cross it."""

    steps_before: int
    after: _Copy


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
        self._skipped: _Skip | None = None
        """The latest."""
        # Attribution has to see where the arguments of an action were computed.
        actions = (n for n in self.nodes if n.symbol.primitive and n.symbol.primitive.takes_step)
        self.can_skip = can_skip(self.episode) and not any(node.children for node in actions)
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
        """Move on until the agent has taken a step. A long computation is skipped."""
        steps, start, has_skipped = self.episode.agent.steps, self.moves, False
        while self.forward() and self.episode.agent.steps == steps:
            if self.can_skip and self.node and (self.moves - start) % WORTH_SKIPPING == 0:
                skip(self.episode)
                self.node, has_skipped = self._settle(), True
        if has_skipped:
            self._copies = [copy for copy in self._copies if copy.moves <= start]
            if self.node and self.episode.agent.steps == steps:  # halted where no replay can go
                self._restore(lambda _: True)
            else:
                self._skipped = _Skip(steps, self._copy()._replace(skipped=None))
        return self.episode.agent.steps > steps

    def back(self, count: int = 1) -> int:
        """Go back so many moves, or to the start. Gives how many it was."""
        left = count
        while (skipped := self._skipped) and left > self.moves - skipped.after.moves:
            left -= self.moves - skipped.after.moves
            self.go_to_step(skipped.steps_before)
            while self.episode.agent.steps == skipped.steps_before and self.forward():
                pass
        last_stretch = min(left, self.moves)
        self.go_to(self.moves - last_stretch)
        return count - left + last_stretch

    def back_until(self, stop: Callable[[], T]) -> T | None:
        """Go back to the last move after which `stop` held, and give what it said; or to the start.

        Ever longer stretches are replayed, and `stop` is first asked at the start of each.
        """
        span = _MOVES_BETWEEN_COPIES
        self.back()
        while not self.halted and (count := self.back(span)):
            start, span = self.moves, 2 * span
            stop()
            hits = [(self.moves, said) for _ in range(count) if self.forward() and (said := stop())]
            self.go_to(hits[-1][0] if hits else start)
            if hits and not self.halted:
                return hits[-1][1]
        return None

    def back_action(self, count: int = 1) -> None:
        self.go_to_step(max(0, self.episode.agent.steps - count))

    def go_to(self, moves: int) -> None:
        """To the start, or to a value that `moves` has had since the last skip."""
        if moves < self.moves:
            if self._skipped and moves >= (after := self._skipped.after).moves:
                known = {each.moves: each for each in self._copies}
                known[after.moves] = after._replace(skipped=self._skipped)
                self._copies = [known[each] for each in sorted(known)]
            self._restore(lambda copy: copy.moves <= moves)
        while self.moves < moves and self.forward():
            pass

    def go_to_step(self, steps: int) -> None:
        """To just after the agent took that step, or to the start for step 0."""
        if steps <= self.episode.agent.steps:
            self._restore(lambda copy: copy.episode.agent.steps < steps)
        while self.episode.agent.steps < steps and self.forward_action():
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
        episode, attribution = self.episode.copy(), self.attribution.copy()
        return _Copy(self.moves, episode, self.last, *lengths, attribution, self._skipped)

    def _keep_copy(self) -> None:
        def is_kept(copy: _Copy) -> bool:
            age = (self.moves - copy.moves) // (_MOVES_BETWEEN_COPIES * _COPIES_PER_DOUBLING)
            return copy.moves % (_MOVES_BETWEEN_COPIES << age.bit_length()) == 0

        self._copies = [*filter(is_kept, self._copies), self._copy()]

    def _restore(self, is_early_enough: Callable[[_Copy], bool]) -> None:
        while len(self._copies) > 1 and not is_early_enough(self._copies[-1]):
            self._copies.pop()
        self.moves, episode, self.last, path_length, lines, attribution, skipped = self._copies[-1]
        self._skipped = skipped
        self.episode, self.attribution = episode.copy(), attribution.copy()
        del self.path[path_length:], self.printed[lines:]
        self.node = self._settle()
