"""Fast-forwarding: continues an episode that has no output in compiled code."""

import numpy as np

from gplang.contract.agent import Case
from gplang.machine import scoring
from gplang.machine.cases import Cases
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import together
from gplang.machine.instructions import Ending, enlarged
from gplang.machine.scoring import CURSOR, ENDING, NO_SEEDS, Job, Scores, ThreadState
from gplang.machine.stepping.episode import Episode
from gplang.support.threads import counter, private


def fast_forward(
    evaluator: Evaluator, episode: Episode, instructions: int
) -> tuple[Episode, Scores]:
    """A copy that is so many instructions on, with no cycle skipped, and its scores if it ended."""
    later = episode.copy()
    agent, unit = later.agent, later.unit
    cases = Cases([Case("", agent)])
    packed, scores = cases.packed, evaluator.blank_scores(1, cases, details="curves")

    # The scorer takes up a paused case, with none after it, and works on the agent's own arrays.
    cursor, held, claimed = private(1, CURSOR), packed.words[0].copy(), counter()
    cursor[0].last_case, cursor[0].begun, cursor[0].running, claimed[0] = 1, True, True, 1
    genomes, todo = together([unit.genome]), np.arange(1)
    job = Job(
        genomes, unit.symbol_table, todo, 1, 1, packed.words, NO_SEEDS, scores, False, claimed
    )
    state = ThreadState(unit.code, cursor, held, private(0, np.int64))
    kernel = evaluator.kernel(scoring.score, packed, unit.symbol_table)
    if kernel(job, state, instructions) == Ending.NEEDS_ROOM:
        code = enlarged(episode.unit.code, int(unit.code.registers[0].heap_needed))
        episode.unit = episode.unit._replace(code=code)
        return fast_forward(evaluator, episode, instructions)

    arrays = iter(packed.arrays)
    for slot in packed.layout:
        word = held[slot.word]
        number = word.view(np.float64) if slot.dtype == "float64" else word.astype(slot.dtype)
        setattr(agent, slot.name, next(arrays) if slot.ndim else number.item())
    if not cursor[0].running:
        later.ending = Ending(int(scores.details[0, 0, ENDING]))
    return later, scores
