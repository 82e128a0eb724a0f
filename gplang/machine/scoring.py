"""The scoring loop: one thread's share of running programs on cases."""

import math
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gplang.contract.agent import Agent, load_agent, restart, store_agent
from gplang.jit.arrays import Floats, Ints, records
from gplang.machine.codec import SymbolTable
from gplang.machine.externs import describe, error_of, is_solved
from gplang.machine.genome import Genomes, fetch_ahead, genome_at
from gplang.machine.instructions import Code, Ending
from gplang.machine.interpreter import advance, rewind
from gplang.machine.lowering.builder import Unit
from gplang.machine.lowering.translation import begin
from gplang.support.threads import claim

STEPS, ENDING, DESCRIPTION = range(3)
"""Columns of `Scores.details`. The description is the behaviour, the measures and the curve."""

Details: TypeAlias = bool | Literal["curves"]
"""Whether they are wanted, and if so whether with the curves, which are far the largest part."""

NO_SEEDS = np.zeros(0, np.uint64)

_FUEL_PER_CASE = 100
"""Starting a case uses fuel too, so that many empty programs do not keep Ctrl-C waiting."""


class Scores(NamedTuple):
    """The results of scoring, indexed by program and case."""

    errors: Floats
    """A NaN is stored as infinity, so that it ranks worst."""
    solved: NDArray[np.bool_]
    details: Floats
    """Has no columns unless details were asked for."""

    @classmethod
    def joined(cls, groups: Iterable["Scores"]) -> "Scores":
        return cls._make(map(np.concatenate, zip(*groups, strict=True)))

    def mean_errors(self) -> Floats:
        """Each program's error."""
        if self.errors.shape[1] == 1:
            return self.errors[:, 0].copy()
        with np.errstate(over="ignore"):
            means: Floats = self.errors.sum(axis=1) / self.errors.shape[1]
        return means

    def curves(self, ages: int) -> Floats:
        """By program and age, the mean over the cases. What is not finite is infinite."""
        with np.errstate(all="ignore"):
            means = self.details[:, :, self.details.shape[2] - ages :].mean(axis=1)
        return np.where(np.isfinite(means), means, np.inf)

    def take(self, indices: Ints) -> "Scores":
        errors, solved, details = self
        return Scores(errors.take(indices, 0), solved.take(indices, 0), details.take(indices, 0))


class Job(NamedTuple):
    """A work queue that threads claim by the piece: one program on a stretch of the cases."""

    genomes: Genomes
    symbol_table: SymbolTable
    todo: Ints
    stretches: int
    per_claim: int
    """How many pieces are claimed at once."""
    starts: Any
    seeds: NDArray[np.uint64]
    """By case, that of `random`. Empty if no program can ask."""
    scores: Scores
    skip_cycles: bool
    claimed: Ints


CURSOR = records(
    piece=np.int64,
    last_piece=np.int64,
    program=np.int64,
    case=np.int64,
    last_case=np.int64,
    begun=np.bool_,
    running=np.bool_,
)


class ThreadState(NamedTuple):
    """One thread's code buffer, agent and place in the job."""

    code: Code
    cursor: NDArray[Any]
    held: Any
    scratch: Ints


def score(job: Job, state: ThreadState, fuel: int) -> int:
    """Score pieces until none is left (FINISHED), fuel or room is needed, or a line printed."""
    cursor = state.cursor[0]
    while fuel > 0:
        if cursor.case == cursor.last_case and not claim_piece(job, state):
            return Ending.FINISHED.value
        unit = Unit(genome_at(job.genomes, cursor.program), job.symbol_table, state.code)
        if not cursor.begun and not begin(unit):
            return Ending.NEEDS_ROOM.value
        if not cursor.running:
            restart(state.held, job.starts, cursor.case, state.scratch)
            rewind(unit)
            if len(job.seeds):
                state.code.rng[0] = job.seeds[cursor.case]
        cursor.begun = cursor.running = True
        agent = load_agent(state.held)
        ending, fuel = advance(unit, agent, fuel, agent.limit, job.skip_cycles)
        if ending == Ending.PAUSED or ending == Ending.NEEDS_ROOM or ending == Ending.PRINTED:
            store_agent(state.held, agent)
            return ending.value
        write_score(job.scores, cursor.program, cursor.case, agent, ending)
        if job.scores.details.shape[2]:
            detail(job.scores, cursor.program, cursor.case, agent, ending)
            store_agent(state.held, agent)  # the check of a world reads the state that it ends in
        cursor.case, cursor.running = cursor.case + 1, False
        fuel -= _FUEL_PER_CASE + len(state.scratch) // 8
    return Ending.PAUSED.value


def claim_piece(job: Job, state: ThreadState) -> bool:
    cursor, cases = state.cursor[0], len(job.starts)
    if cursor.piece == cursor.last_piece:
        cursor.piece = claim(job.claimed, job.per_claim)
        cursor.last_piece = cursor.piece + job.per_claim
    piece, cursor.piece = cursor.piece, cursor.piece + 1
    if piece >= len(job.todo) * job.stretches:
        return False
    if job.stretches == 1:
        cursor.program, cursor.case, cursor.last_case = job.todo[piece], 0, cases
        fetch_ahead(job.genomes, job.todo[min(piece + 1, len(job.todo) - 1)])
    else:
        cursor.program, stretch = job.todo[piece // job.stretches], piece % job.stretches
        cursor.case = cases * stretch // job.stretches
        cursor.last_case = cases * (stretch + 1) // job.stretches
    cursor.begun = False
    return True


def write_score(scores: Scores, program: int, case: int, agent: Agent, ending: Ending) -> None:
    error = float(1 * error_of(agent))  # Numba has no float() of a bool
    counts = math.isfinite(error) and ending != Ending.OVERSIZED
    scores.errors[program, case] = error if counts else math.inf
    scores.solved[program, case] = counts and ending != Ending.STALLED and is_solved(agent)


def detail(scores: Scores, program: int, case: int, agent: Agent, ending: Ending) -> None:
    row = scores.details[program, case]
    row[STEPS], row[ENDING] = agent.steps, ending.value
    describe(agent, row[DESCRIPTION:])
