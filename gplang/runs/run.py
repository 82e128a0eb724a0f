"""A run: a search, with the cases that it learns from and those that it is tested on."""

import random
from dataclasses import replace
from typing import NamedTuple

from gplang.evolution.population import Population
from gplang.evolution.search import Curriculum, Search
from gplang.language.checker import check
from gplang.language.tree import Program
from gplang.machine.agent import Cases
from gplang.machine.cases import generate_cases, read_cases
from gplang.machine.machine import Machine
from gplang.machine.randomness import derive
from gplang.machine.threads import Crew
from gplang.runs.programs import header_for, read_document
from gplang.runs.results import Result, assess
from gplang.runs.settings import Setup


class Conclusion(NamedTuple):
    champion: Program
    result: Result
    """On the fixed cases."""
    test: Result | None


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
        self.cases = read_cases(world, options, on) if on else generate_cases(world, options)
        self.test_cases = read_cases(world, options, settings.test) if settings.test else None
        if settings.unseen and world.is_seeded and not (on or settings.test):
            self.test_cases = self._generated(derive(settings.seed, "unseen"), settings.unseen)
        can_sample = settings.sample < len(self.cases) if on else world.is_seeded
        curriculum = Curriculum(self.cases, self._draw if settings.sample and can_sample else None)
        self.search = Search(self.machine, settings, curriculum, seeds)

    def program(self, population: Population, index: int = 0) -> Program:
        """One of the search's programs, with the `world` form that scores it the same way."""
        return replace(self.search.program(population, index), header=self.header)

    def conclude(self) -> Conclusion:
        """The champion so far, and how it does."""
        champion = self.program(self.search.champion)
        test = assess(self.machine, champion, self.test_cases) if self.test_cases else None
        return Conclusion(champion, assess(self.machine, champion, self.cases), test)

    def _draw(self, seed: int) -> Cases:
        if not self.settings.on:
            return self._generated(seed, self.settings.sample)
        chance = random.Random(seed).random  # the one method that Python promises to keep the same
        return Cases(sorted(self.cases.all, key=lambda _: chance())[: self.settings.sample])

    def _generated(self, seed: int, count: int) -> Cases:
        options = self.switch.options.model_copy(update={"seed": seed, "cases": count})
        return generate_cases(self.switch.world, options)
