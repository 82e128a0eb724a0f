"""The entry points of a world's conformance check, which runs test programs in it.

It counts its work in instructions, so it is the same each time.
"""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from gplang.contract.faults import at_line, blaming, in_function
from gplang.language.tree import Program
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import Cases, generate_cases
from gplang.machine.evaluator import Evaluator
from gplang.machine.stepping.episode import Episode
from gplang.runs.conformance.episodes import CheckedEpisode
from gplang.runs.conformance.programs import Sampler
from gplang.runs.conformance.randomness import unseeded_randomness
from gplang.runs.conformance.reporters import check_laws
from gplang.runs.conformance.states import changed_field

QUICK, THOROUGH = 8, 100
"""How many random programs are tried: before each run, and when the user asks."""

_COMPILED, _FIRST_WINDOW, _UNCOMPILED = 400_000, 100, 600
"""The instructions that a random program gets: compiled; in Python beside that, from the start of
its case; and in a world that is not compiled."""
_STEADY = 10
"""A program that repeats one command, or that the user gave, gets so many times more."""
_STATES_FOR_LAWS = 8

CHECKS = (
    "One seed gives one case, and there is no other chance.",
    "A case goes the same way whatever ran before it.",
    "No error is below 0, asking a pure reporter changes nothing, and its laws hold.",
    "No whole number overflows.",
    "Compiled, and with cycles skipped, it gives the same results.",
)
_CASES_COMPARED = 100


def check_world(
    evaluator: Evaluator, cases: Cases, programs: int, given: Sequence[Program] = ()
) -> None:
    """Run the programs given, each command by itself, and `programs` random ones.

    Raises at the first of `CHECKS` that fails.
    """
    bound = evaluator.bound
    with blaming(), np.errstate(all="ignore"):
        _check_randomness(bound)
        _check_generator(bound)
        sampler = Sampler(bound)
        exact = None
        if "situation" in bound.world.hooks or bound.world.lockstep:
            exact = Evaluator(bound, skip_cycles=False, in_batches=False)
        shares = [(program, _STEADY) for program in (*given, *sampler.steady())]
        shares += [(sampler.mixed(), 1) for _ in range(programs)]
        episodes = [
            (CheckedEpisode(evaluator, program, case, sampler.random.getrandbits(60)), share)
            for (program, share), case in zip(shares, cycle(cases.all), strict=False)
        ]
        if bound.world.compiled:
            ends = [each.compiled(n * _FIRST_WINDOW, n * _COMPILED) for each, n in episodes]
        else:
            ends = _run_twice(episodes, _UNCOMPILED * (1 + programs // 40))
        for (each, _), end in zip(episodes, ends, strict=True):
            each.check_end(end, exact)
        states = [
            end.agent for end in ends[:: 1 + len(ends) // _STATES_FOR_LAWS] if not end.agent.done
        ]
        check_laws(bound, sampler, [cases.all[0].agent, *states])


def check_own_world(evaluator: Evaluator, cases: Cases, *given: Program) -> None:
    """The quick check, before a user's world is trusted with a result."""
    if not evaluator.bound.world.is_built_in:
        check_world(evaluator, cases, QUICK, given)


def _run_twice(episodes: Sequence[tuple[CheckedEpisode, int]], instructions: int) -> list[Episode]:
    """Run the episodes in order, then in reverse, so that each follows other programs."""
    ends = [each.in_python(each.start, share * instructions) for each, share in episodes]
    for (each, share), end in zip(episodes[::-1], ends[::-1], strict=True):
        each.check_repeat(end, share * instructions)
    return ends


def _check_randomness(bound: BoundWorld) -> None:
    for function in bound.functions:
        if use := unseeded_randomness(function):
            cause = f"{use.name} is chance that does not come from the seed"
            hint = "keep a number from the seed in the agent, and step that"
            raise at_line(use.file, use.line, f"{cause}; {hint}")


def _check_generator(bound: BoundWorld) -> None:
    world, generate = bound.world, bound.world.hooks.get("generator")
    if generate is None or "adapter" in world.hooks:
        return
    options = (bound.options.model_copy(update={"seed": seed, "cases": 1}) for seed in (1, 2, 1))
    first, _, second = (generate_cases(world, each).all[:_CASES_COMPARED] for each in options)
    changes = (changed_field(a.agent, b.agent) for a, b in zip(first, second, strict=False))
    if what := next(filter(None, changes), None):
        cause = f"one seed gives two values of {what}; take chance from it"
        raise in_function(generate, f"{cause}, as in random.Random(seed)")
