"""Checking that a world keeps the promises on which every score rests."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields

import numpy as np

from gplang.evolution.breeder import Breeder
from gplang.evolution.settings import SearchSettings
from gplang.language.errors import GplangError
from gplang.language.printer import one_line
from gplang.language.tree import Node, Program, primitive_symbol
from gplang.machine.agent import Agent, Case, fresh
from gplang.machine.cases import Cases
from gplang.machine.episode import Episode, Errand
from gplang.machine.faults import at_line, blaming
from gplang.machine.genome import genome_at
from gplang.machine.instructions import Ending
from gplang.machine.machine import Machine
from gplang.machine.switch import Switch
from gplang.runs.results import assess

_CASES, _STEPS, _INSTRUCTIONS = 3, 40, 400
QUICK, THOROUGH = 8, 100
"""How many random programs are tried: before each run, and when the user asks."""

CHECKS = (
    "One seed gives one case.",
    "A case goes the same way whatever ran before it.",
    "No error is below 0, and asking a pure reporter changes nothing.",
    "Compiled, and with cycles skipped, it gives the same errors.",
)


def check_world(machine: Machine, cases: Cases, programs: int) -> None:
    """Raises at the first broken promise."""
    switch = machine.switch
    with blaming(), np.errstate(all="ignore"):
        _check_generator(switch)
        few = [Case(name, fresh(agent)) for name, agent in cases.all[:_CASES]]
        for _, agent in few:
            agent.limit = min(agent.limit, agent.steps + _STEPS)
        pairs = [(program, case) for program in _random_programs(machine, programs) for case in few]
        firsts = [_played(switch, *pair) for pair in pairs]
        halfway = [_played(switch, *pair, _STEPS // 2).agent for pair in pairs[:: 1 + len(few)]]
        _check_reporters(switch, [*(case.agent for case in few), *halfway])
        for (program, case), first in reversed(list(zip(pairs, firsts, strict=True))):
            second = _played(switch, program, case)
            what = _difference(first.agent, second.agent)
            if what or not _is_same(_error(first), _error(second)):
                raise _broken(
                    first,
                    case,
                    f"a second run ends with another {what or 'error'}. State must live in the "
                    "agent, not in a global or a Final array, and chance must come from its seed",
                )
            _check_ending(first, case)
            if first.ended and switch.world.compiled:
                _check_compiled(machine, first, case)


def _check_generator(switch: Switch) -> None:
    world, generate = switch.world, switch.world.hooks.get("generator")
    if generate is None or "adapter" in world.hooks:
        return
    first, _, second = (generate(*(switch.options, s)[: 1 + world.is_seeded]) for s in (1, 2, 1))
    if what := _difference(first, second):
        cause = f"one seed gives two values of {what}; take chance from it"
        raise _in_function(generate, f"{cause}, as in random.Random(seed)")


def _random_programs(machine: Machine, count: int) -> Iterator[Program]:
    """And each primitive that is a program by itself."""
    switch = machine.switch
    settings = SearchSettings(population=count, first_depth=(1, 3), max_size=25, constants=(-3, 3))
    breeder = Breeder(switch, settings, [], machine.crew)
    genomes = breeder.found(1, with_seeds=False).children
    yield from (breeder.codec.decode(genome_at(genomes, index)) for index in range(count))
    for symbol in map(primitive_symbol, switch.vocabulary.primitives):
        if symbol.result == switch.vocabulary.result and not symbol.parameters:
            yield Program(Node(symbol))


def _played(switch: Switch, program: Program, case: Case, steps: int = _STEPS) -> Episode:
    episode = Episode(switch, program, case)
    episode.advance(instructions=_INSTRUCTIONS, steps=steps)
    return episode


def _check_ending(episode: Episode, case: Case) -> None:
    switch = episode.switch
    if _error(episode) < 0:
        raise _broken(episode, case, f"the error is {_error(episode):g}; it must be 0 or more")
    if switch.world.is_drawn:
        episode.scene(), episode.pose()


def _check_reporters(switch: Switch, agents: Sequence[Agent]) -> None:
    for primitive in switch.vocabulary.own:
        if primitive.pure and not primitive.parameters:
            errand = Errand(switch, Program(Node(primitive_symbol(primitive))))
            for agent in agents:
                errand.start(asked := fresh(agent), {})
                errand.advance()
                if what := _difference(asked, agent):
                    cause = f"this reporter changes {what}; declare pure=False"
                    raise _in_function(primitive.function, cause)


def _check_compiled(machine: Machine, episode: Episode, case: Case) -> None:
    (outcome,) = assess(machine, episode.program, Cases([case])).cases
    error = math.inf if episode.ending is Ending.OVERSIZED else _error(episode)
    if not _is_same(outcome.error, error) or outcome.steps != episode.agent.steps:
        hint = "Compiled, a global never changes and an int has 64 bits"
        hint += ", and a situation must hold all that matters" * (
            "situation" in machine.switch.world.hooks
        )
        cause = f"the error is {outcome.error:g} compiled, but {error:g} uncompiled. {hint}"
        raise _broken(episode, case, cause)


def _error(episode: Episode) -> float:
    error = float(episode.switch.world.hooks["error"](episode.agent))
    return error if math.isfinite(error) else math.inf


def _is_same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-6, abs_tol=1e-9)


def _difference(first: Agent, second: Agent) -> str | None:
    """The name of a field that differs, of those that are numbers or arrays."""
    for name in (field.name for field in fields(first) if field.compare):
        values: Sequence[np.ndarray] = getattr(first, name), getattr(second, name)
        is_plain = isinstance(values[0], int | float | np.generic | np.ndarray)
        if is_plain and np.asarray(values[0]).tobytes() != np.asarray(values[1]).tobytes():
            return name
    return None


def _in_function(function: Callable[..., object], cause: str) -> GplangError:
    return at_line(function.__code__.co_filename, function.__code__.co_firstlineno, cause)


def _broken(episode: Episode, case: Case, cause: str) -> GplangError:
    program = one_line(episode.program)
    name = episode.switch.world.name
    return GplangError(
        f"the {name} world fails its check: {cause}.\nIn {case.name}, with: {program}"
    )
