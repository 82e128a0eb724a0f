"""Skips, in compiled code, the long computations that a program makes between two steps."""

from collections.abc import Iterator

from gplang.contract.scene import Pose
from gplang.machine.evaluator import Evaluator
from gplang.machine.stepping.episode import ENDLESS, Episode
from gplang.machine.stepping.fast_forward import fast_forward

WORTH_SKIPPING = 400
"""A program that has run so many instructions with no step is likely to run many more."""
_SHORTEST_SKIP = 32


def can_skip(episode: Episode) -> bool:
    """A program with no arrays stalls too soon to repay a compile."""
    return episode.bound.world.compiled and bool(episode.arrays)


def skip(episode: Episode) -> None:
    """Run on to shortly before the next step, printed line or ending, by exponential search."""
    evaluator, span, is_near = Evaluator(episode.bound), 4 * WORTH_SKIPPING, False
    episode.unit.code.registers[0].printed = 0
    while span >= _SHORTEST_SKIP and not episode.ended:
        later, _ = fast_forward(evaluator, episode, span)
        has_printed = later.unit.code.registers[0].printed and later.unit.symbol_table.prints
        if later.ended or has_printed or later.agent.steps > episode.agent.steps:
            is_near = True
        else:
            episode.agent, episode.unit = later.agent, later.unit
        span = span // 2 if is_near else span * 4


def poses(episode: Episode, instructions: int = ENDLESS) -> Iterator[Pose]:
    """As `Episode.poses`, but instructions that are skipped do not count."""
    if not can_skip(episode):
        yield from episode.poses(instructions)
        return
    yield episode.pose()
    while instructions > 0 and not episode.ended:
        steps = episode.agent.steps
        instructions -= WORTH_SKIPPING - episode.advance(instructions=WORTH_SKIPPING, steps=1)
        if episode.agent.steps > steps:
            yield from [episode.pose()] * (episode.agent.steps - steps)
        elif not episode.ended:
            skip(episode)
