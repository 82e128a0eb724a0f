"""The vectorised interpreter: one thread's loop that scores expressions on batches of 64 cases.

The code and the primitives are the interpreter's. Each instruction is applied to every lane before
the next, so this serves only programs that never branch; it leaves the others to the interpreter.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.contract.agent import load_agent, restart
from gplang.jit.arrays import Floats
from gplang.jit.lanes import LANES, each_lane, in_lane
from gplang.machine.externs import apply_to_batch
from gplang.machine.genome import genome_at
from gplang.machine.instructions import Code, Ending, Op, new_code
from gplang.machine.lowering.builder import Unit
from gplang.machine.lowering.linearize import LinearCode, linearize, new_linear_code
from gplang.machine.scoring import Job, Scores, ThreadState, claim_piece, detail, write_score
from gplang.support.threads import private

_SLOTS = 8192
_FUEL_PER_INSTRUCTION = 4


class Lanes(NamedTuple):
    """One thread's working memory for the vectorised interpreter."""

    memory: Floats
    """By slot and lane."""
    linear: LinearCode
    left_over: NDArray[np.bool_]
    """By program, whether it is left to the interpreter."""


def batch_code(trees: int) -> Code:
    """Its memory is NaN but for the constants of the program that is being lowered."""
    code = new_code(trees, _SLOTS)
    code.memory.fill(math.nan)
    return code


def new_lanes() -> Lanes:
    memory = private(_SLOTS * LANES, np.float64).reshape(_SLOTS, LANES)
    return Lanes(memory, new_linear_code(_SLOTS), np.zeros(0, bool))


def score_batches(job: Job, state: ThreadState, fuel: int, lanes: Lanes) -> int:
    """As `scoring.score`. The job's cases are batches."""
    cursor = state.cursor[0]
    while fuel > 0:
        if cursor.case == cursor.last_case and not claim_piece(job, state):
            return Ending.FINISHED.value
        unit = Unit(genome_at(job.genomes, cursor.program), job.symbol_table, state.code)
        fits = cursor.begun or linearize(unit, lanes.linear)
        if not cursor.begun:
            _spread_constants(unit.code, lanes.memory)
        restart(state.held, job.starts, cursor.case, state.scratch)
        batch = load_agent(state.held)
        if fits and _run(lanes.linear, batch, lanes.memory):
            first = cursor.case * LANES
            count = min(LANES, job.scores.errors.shape[1] - first)
            ending = Ending.FINISHED if batch.steps < batch.limit else Ending.OUT_OF_STEPS
            each_lane(_write_score, count, (job.scores, cursor.program, first, batch, ending), 1)
            for lane in range(count if job.scores.details.shape[2] else 0):
                detail(job.scores, cursor.program, first + lane, in_lane(batch, lane), ending)
            cursor.case, cursor.begun = cursor.case + 1, True
        else:
            lanes.left_over[cursor.program], cursor.case = True, cursor.last_case
        fuel -= _FUEL_PER_INSTRUCTION * unit.code.registers[0].instructions * (1 + batch.steps)
    return Ending.PAUSED.value


def _spread_constants(code: Code, memory: Floats) -> None:
    for slot in range(min(code.registers[0].slots, _SLOTS)):
        constant, code.memory[slot] = code.memory[slot], math.nan
        if constant == constant:
            for lane in range(LANES):
                memory[slot, lane] = constant


def _run(linear: LinearCode, batch: Any, memory: Floats) -> bool:
    """Whether every move could be applied to a batch."""
    index = 0
    while linear.moves[index].op != Op.FINISH:
        at, index = linear.moves[index], index + 1
        if at.op == Op.COPY:
            for i in range(at.operand):
                each_lane(_copy, LANES, (memory[at.args + i], memory[at.out + i]), 8)
        elif at.op == Op.PASS:
            if batch.steps >= batch.limit:
                break
            index = int(at.operand)
        elif not apply_to_batch(batch, at, memory):
            return False
    return True


def _copy(lane: int, source: Floats, target: Floats) -> None:
    target[lane] = source[lane]


def _write_score(
    lane: int, scores: Scores, program: int, first: int, batch: Any, ending: Ending
) -> None:
    write_score(scores, program, first + lane, in_lane(batch, lane), ending)
