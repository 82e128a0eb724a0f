"""Differential testing of one program on one case: in Python, compiled, and with short cuts."""

import copy
from random import Random
from typing import NoReturn

from gplang.contract.agent import Case
from gplang.contract.faults import in_function
from gplang.contract.scene import Scene
from gplang.language.printer import one_line
from gplang.language.tree import Program
from gplang.machine import scoring
from gplang.machine.cases import Cases
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import together
from gplang.machine.scoring import Scores
from gplang.machine.stepping.episode import Episode
from gplang.machine.stepping.fast_forward import fast_forward
from gplang.runs.conformance.reporters import check_purity, random_calls
from gplang.runs.conformance.states import changed_field, changed_score, overflowing_field
from gplang.support.errors import GplangError

_WINDOW = 30
"""Instructions that are run both ways at each later point of a compiled episode."""
_LEAK = (
    "State must live in the agent, not in a global or a Final array, and chance must come from "
    "its seed"
)


class CheckedEpisode:
    """One program on one case, run in all the ways that must agree; a mismatch raises."""

    def __init__(self, evaluator: Evaluator, program: Program, case: Case, seed: int) -> None:
        self._evaluator, self._bound, self._seed = evaluator, evaluator.bound, seed
        self._reporters = [primitive for primitive in self._bound.vocabulary.own if primitive.pure]
        self._case, self.start = case, Episode(evaluator.bound, program, case)

    def in_python(self, start: Episode, instructions: int) -> Episode:
        later = start.copy()
        later.advance(instructions=instructions)
        return later

    def check_repeat(self, first: Episode, instructions: int) -> None:
        """Check that a second run in Python ends as the first did."""
        second = self._run_with_reporters(self.start, instructions)
        if name := changed_field(first.agent, second.agent):
            self._run_with_reporters(self.start, instructions, checking=True)
            self._fail(f"a second run ends with another {name}. {_LEAK}")
        if change := changed_score(self._bound, self._scored(first), self._scored(second)):
            self._fail(f"in a second run {change[0]} is {change[2]}, not {change[1]}. {_LEAK}")

    def compiled(self, first_window: int, instructions: int) -> Episode:
        """Run compiled, and against Python for a short window at ever longer intervals."""
        # What cannot be compiled is told first, as the compiler names the cause more exactly.
        fast_forward(self._evaluator, self.start, 0)
        episode, window, stride = self.start, first_window, _WINDOW
        while not episode.ended and instructions > 0:
            self._check_purity(episode)
            plain, later = self._run_with_reporters(episode, window), self._forward(episode, window)
            if changed_field(plain.agent, later.agent, exactly=False):
                self._run_with_reporters(episode, window, checking=True)
                self._compare_each_step(episode, window)
            episode = later if later.ended else self._forward(later, min(stride, instructions))
            window, stride, instructions = _WINDOW, 2 * stride, instructions - stride
        return episode

    def check_end(self, end: Episode, exact: Evaluator | None) -> None:
        """Check the hooks on the last state. `exact` is an evaluator that takes no short cuts."""
        self._check_purity(end)
        hooks, plain = self._bound.world.hooks, self._scored(end)
        if end.ended and plain.errors.min() < 0:
            self._fail(f"the error is {plain.errors.min():g}; it must be 0 or more")
        if self._bound.world.is_drawn:
            if not isinstance(end.scene(), Scene):
                raise in_function(hooks["scene"], "this must give a Scene")
            if not isinstance(pose := end.pose(), tuple) or len(pose) != 3:
                raise in_function(hooks["pose"], "this must give a Pose")
        if "phase" in hooks and not isinstance(hooks["phase"](end.agent), str):
            raise in_function(hooks["phase"], "this must give the phase's name")
        if exact:
            self._check_short_cuts(end, exact)

    def _check_purity(self, episode: Episode) -> None:
        random = Random(self._seed - episode.agent.steps)
        check_purity(episode.agent, random_calls(self._reporters, random))

    def _check_short_cuts(self, end: Episode, exact: Evaluator) -> None:
        world, case = self._bound.world, Case(self._case.name, copy.copy(self._case.agent))
        if not end.ended:
            case.agent.limit = end.agent.steps
        genomes, symbol_table = together([self.start.unit.genome]), self.start.unit.symbol_table
        scores = [
            evaluator.score(genomes, symbol_table, Cases([case]), details="curves")
            for evaluator in (self._evaluator, exact)
        ]
        if change := changed_score(self._bound, *scores):
            name, short, full = change
            if world.lockstep:
                self._fail(f"{name} is {short} in lockstep, but {full} a case at a time")
            cause = f"{name} is {short} when cycles are skipped, but {full} when all steps are run"
            error = in_function(
                world.hooks["situation"], f"the situation must hold all that matters: {cause}"
            )
            raise GplangError(f"{error}\n{self._where()}")

    def _run_with_reporters(
        self, start: Episode, instructions: int, *, checking: bool = False
    ) -> Episode:
        """Run in Python, calling the pure reporters at each step, which must change nothing.

        Checking each call copies the agent, so that waits until something has gone wrong.
        """
        later, random = start.copy(), Random(self._seed + start.agent.steps)
        budget = instructions
        while instructions > 0 and not later.ended:
            calls = random_calls(self._reporters, random)
            if checking:
                check_purity(later.agent, calls)
            for call in calls:
                call.run(later.agent)
            instructions = later.advance(instructions=instructions, steps=1)
            if self._bound.world.compiled and (name := overflowing_field(later.agent)):
                self._forward(start, budget)  # compiled code can name the line
                self._fail(f"{name} overflows at step {later.agent.steps}; an int has 64 bits")
        return later

    def _compare_each_step(self, start: Episode, instructions: int) -> None:
        """Compare compiled code with Python a step at a time, as rounding grows over many."""
        while instructions > 0 and not start.ended:
            plain = start.copy()
            used = instructions - plain.advance(instructions=instructions, steps=1)
            compiled = self._forward(start, max(1, used))
            if name := changed_field(plain.agent, compiled.agent, exactly=False):
                self._fail(
                    f"at step {plain.agent.steps}, {name} differs between compiled code and "
                    "Python. Compiled, a global never changes and an int has 64 bits"
                )
            start, instructions = plain, instructions - max(1, used)

    def _forward(self, start: Episode, instructions: int) -> Episode:
        """Run compiled.

        Compiled code cannot say where it failed, so the last instructions are run in Python.
        """
        try:
            later, scores = fast_forward(self._evaluator, start, instructions)
        except GplangError:
            raise
        except Exception as error:  # a world may raise anything
            if instructions > _WINDOW:
                half = instructions // 2
                return self._forward(self._forward(start, half), instructions - half)
            self._scored(self.in_python(start, instructions))
            self._fail(f"compiled, it raises {type(error).__name__}: {error}")
        if later.ended and (change := changed_score(self._bound, scores, self._scored(later))):
            name, compiled, plain = change
            self._fail(f"{name} is {compiled} compiled, but {plain} in Python")
        return later

    def _scored(self, episode: Episode) -> Scores:
        """The scores of an episode as it stands, computed in Python."""
        scores = self._evaluator.blank_scores(1, Cases([self._case]), details="curves")
        agent = episode.copy().agent
        for function in (scoring.write_score, scoring.detail):
            self._bound.plain(function)(scores, 0, 0, agent, episode.ending)
        return scores

    def _where(self) -> str:
        return f"In {self._case.name}, with: {one_line(self.start.program)}"

    def _fail(self, cause: str) -> NoReturn:
        name = self._bound.world.name
        raise GplangError(f"the {name} world fails its check: {cause}.\n{self._where()}")
