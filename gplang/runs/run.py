"""A run: a search, with the cases that it learns from and those that it is tested on."""

import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gplang.evolution.front import undominated
from gplang.evolution.population import Population
from gplang.evolution.rewriting import rewritten
from gplang.evolution.search import Curriculum, Search
from gplang.evolution.simplifying import Simplified, simplify
from gplang.language.checker import check
from gplang.language.tree import Program
from gplang.machine.agent import Cases
from gplang.machine.cases import cases_for, generate_cases, read_cases
from gplang.machine.machine import Machine
from gplang.machine.randomness import derive
from gplang.machine.switch import Switch
from gplang.machine.threads import Crew
from gplang.runs.programs import header_for, read_document
from gplang.runs.results import Result, assess
from gplang.runs.settings import Setup

_TRAINING_CASES_CHECKED = 1000


class Conclusion(NamedTuple):
    simplified: Simplified
    result: Result
    """On the fixed cases."""
    test: Result | None

    @property
    def champion(self) -> Program:
        return self.simplified.pruned


class Run:
    """Reads and checks everything at once, so that no mistake comes to light at the end."""

    def __init__(self, setup: Setup, threads: int = 1) -> None:
        self.settings, self.switch = settings, switch = setup
        world, options = switch.world, switch.options
        self.machine = Machine(switch, Crew(threads), skip_cycles=settings.short_cuts)
        self.header = header_for(switch, generated=not settings.on)
        self.seeds = [read_document(path) for path in settings.seeds]
        seeds = [check(document, switch.vocabulary) for document in self.seeds]

        on = settings.on
        self.cases = cases_for(world, options, on)
        self.test_cases = unseen_cases(setup) if settings.test or not on else None
        can_sample = settings.sample < len(self.cases) if on else world.is_seeded
        curriculum = Curriculum(self.cases, self._draw if settings.sample and can_sample else None)
        self.search = Search(self.machine, settings, curriculum, seeds)

    def amend(self, **changes: object) -> None:
        """Change when the run stops, or what its schedule holds for generations still to come."""
        self.settings = self.search.settings = self.settings.model_copy(update=changes)

    def program(self, population: Population, index: int = 0) -> Program:
        """One of the search's programs, with the `world` form that scores it the same way."""
        return replace(self.search.program(population, index), header=self.header)

    def conclude(self) -> Conclusion:
        """The champion so far, simplified, and how it does."""
        champion = self.program(self.search.champion)
        simplified = Simplified(champion, champion, champion, 0)
        if self.settings.simplify:
            simplified = simplify(self.machine, champion, [self.cases, *self._cases_trained_on()])
        champion = simplified.pruned
        test = assess(self.machine, champion, self.test_cases) if self.test_cases else None
        return Conclusion(simplified, assess(self.machine, champion, self.cases), test)

    def front(self, conclusion: Conclusion) -> list[tuple[Program, float]]:
        """Each program that no smaller one matches, with its error on the fixed cases."""
        members = self.search.front.members
        entries = [(rewritten(self.program(each)), float(each.errors[0])) for each in members]
        entries.append((conclusion.champion, conclusion.result.error))
        sizes, errors = np.array([(program.size, error) for program, error in entries]).T
        return [entries[index] for index in undominated(sizes, errors)]

    def _cases_trained_on(self) -> list[Cases]:
        """The latest generated samples, as one set. Samples of files are among the fixed cases."""
        search = self.search
        if self.settings.on or not search.curriculum.draw:
            return []
        generations = range(len(search.history) if search.has_fresh_cases else 1)
        latest = generations[-max(1, _TRAINING_CASES_CHECKED // self.settings.sample) :]
        return [Cases(case for number in latest for case in search.sample(number).all)]

    def _draw(self, seed: int) -> Cases:
        if not self.settings.on:
            return _generated(self.switch, seed, self.settings.sample)
        chance = random.Random(seed).random  # the one method that Python promises to keep the same
        return Cases(sorted(self.cases.all, key=lambda _: chance())[: self.settings.sample])


def unseen_cases(setup: Setup) -> Cases | None:
    """Cases that a run never meets: those given for testing, or else generated ones."""
    settings, switch = setup
    if settings.test:
        return read_cases(switch.world, switch.options, settings.test)
    if settings.unseen and switch.world.is_seeded:
        return _generated(switch, derive(settings.seed, "unseen"), settings.unseen)
    return None


def further_cases(switch: Switch) -> list[Cases]:
    """More generated cases to check pruning on, if programs are meant for more than one."""
    options = switch.options
    if not switch.world.is_seeded or options.cases == 1:
        return []
    return [
        _generated(
            switch, derive(options.seed, "further"), min(5 * options.cases, _TRAINING_CASES_CHECKED)
        )
    ]


def _generated(switch: Switch, seed: int, count: int) -> Cases:
    options = switch.options.model_copy(update={"seed": seed, "cases": count})
    return generate_cases(switch.world, options)
