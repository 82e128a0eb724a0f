"""The portfolio, which gives each generation to one of its members."""

from collections.abc import Set

import numpy as np

from gplang.evolution.member_record import MemberRecord, read_tallies
from gplang.evolution.population import Population
from gplang.evolution.selection.selector import Parents, Selector
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import SnapshotReader, State
from gplang.evolution.strategies.auto.cma_es import FEWEST_PROGRAMS, CmaEs, template_of
from gplang.evolution.strategies.auto.members import Member
from gplang.evolution.strategies.auto.templates import linear_models, weighted
from gplang.evolution.strategy import VARIATION, Plan, Strategy
from gplang.evolution.variation.frame import FramedCodec
from gplang.evolution.variation.wide_set import Restriction, reads_numbers
from gplang.jit.arrays import Ints
from gplang.machine.genome import Genomes, genome_at
from gplang.support.random_streams import derive

_LEAST_SHARE, _NEW_CREDIT = 0.2, 0.25
"""A member's share of the work is the least, plus its credit. A better champion moves so much of
all credit to the member that found it."""
_CREDIT_SPENT = 0.02
"""The share of its credit that a member loses in any other generation."""
_MOST_LINEAR = 3
"""Attempts of CMA-ES in a world that has no numbers of its own."""
_LINEAR_EVERY = 4
"""One in so many attempts of CMA-ES starts from a linear controller, and not the champion."""


class Portfolio(Strategy):
    """Stride scheduling: the member that is furthest behind its share of the work goes next.

    Work is counted in cases, and errors are only ever compared, so neither the clock nor the
    error's unit decides anything.
    """

    chooses_cases = True

    def __init__(self, settings: SearchSettings, codec: FramedCodec, selector: Selector) -> None:
        super().__init__(settings, codec, selector)
        self._members = [Member(name, settings, codec) for name in settings.strategies]
        self.needs_behaviour = any(member.strategy.uses_behaviour for member in self._members)
        self._has_memory = any(member.design.memory for member in self._members)
        self._passes, self._credits = np.zeros((2, len(self._members)))
        """By member: its work over its share, and its credit."""
        self.tallies: list[MemberRecord] = [MemberRecord()] * len(self._members)
        models = (template_of(each, codec, settings) for each in linear_models(codec))
        self._linear = list(filter(None, models))
        self._choose_turn(None)

    @classmethod
    def uses(cls, selection: str) -> Set[str]:
        return VARIATION - {"siblings"} | {"strategies", "magnitudes"}

    def plan(self, cases: int) -> Plan:
        member, settings = self._members[self._turn], self.settings
        rng = np.random.default_rng(derive(member.seed, member.age))
        is_sampled, sampling = 0 < settings.sample < cases, member.design.sampling
        is_informed = is_sampled and sampling == "informed"
        is_new = is_informed or sampling == "fresh"
        return Plan(
            sample=member.sample(cases),
            leader=member.leader,
            inherits=member.on_sample > 0 and not is_new,
            with_seeds=not member.attempts,
            newcomers=member.leader.genomes if member.leader and is_informed else None,
            restriction=Restriction(
                room=member.room,
                magnitude=int(rng.choice(settings.magnitudes)),
                memory=member.design.memory or not self._has_memory,
            ),
        )

    def ask(self, seed: int) -> Parents | None:
        return self._members[self._turn].strategy.ask(seed)

    def tell(self, population: Population, origins: Ints) -> bool:
        self._members[self._turn].tell(population, origins)
        share = _LEAST_SHARE + self._credits[self._turn]
        self._passes[self._turn] += population.scores.errors.shape[1] / share
        return False

    def review(self, best: Population, champion: Population) -> None:
        turn, member = self._turn, self._members[self._turn]
        is_record = best.standing()[:2] < min(self.tallies)[:2]
        generation = sum(each.generations for each in self.tallies)
        latest = MemberRecord.of(best, generation, is_first=member.age == 1)
        self.tallies[turn] = MemberRecord.merged([self.tallies[turn], latest])
        if member.review(best, champion) and is_record:
            self._credits *= 1 - _NEW_CREDIT
            self._credits[turn] += _NEW_CREDIT
        else:
            self._credits[turn] *= 1 - _CREDIT_SPENT
        self._choose_turn(champion)

    def state(self) -> State:
        state = {"passes": self._passes.copy(), "credits": self._credits.copy()}
        for member in self._members:
            state |= {f"{member.name}.{key}": value for key, value in member.state().items()}
        return state | {"tallies": np.array(self.tallies, float)}

    def restore(self, population: Population, reader: SnapshotReader) -> None:
        count, champion = len(self._members), reader.population("champion", 1, None)
        self._passes = reader.array("passes", float, count).copy()
        self._credits = reader.array("credits", float, count).clip(0, 1)
        self.tallies = read_tallies(reader.arrays, count)
        judged, columns = champion.scores.errors.size, population.scores.details.shape[2]
        for member in self._members:
            member.restore(reader.within(member.name), judged, columns)
        self._choose_turn(champion)

    def _choose_turn(self, champion: Population | None) -> None:
        """A member that has nothing to work on loses its turn."""
        for turn in np.argsort(self._passes, kind="stable").tolist():
            self._turn: int = turn
            if self._is_ready(self._members[turn], champion):
                break
        self._passes = np.maximum(self._passes, self._passes[self._turn])

    def _is_ready(self, member: Member, champion: Population | None) -> bool:
        """Starts an attempt of CMA-ES, if one is due and there are numbers to tune."""
        if not isinstance(member.strategy, CmaEs) or member.strategy.has_begun:
            return True
        if self.settings.population < FEWEST_PROGRAMS:
            return False
        templates: list[Genomes | None] = []
        series, place = divmod(member.attempts, _LINEAR_EVERY)
        if not reads_numbers(self.codec.bound.vocabulary):  # a champion's numbers then only count
            templates += (self._linear * 2)[member.attempts : _MOST_LINEAR]
        elif self._linear and not place:
            templates.append(self._linear[series % len(self._linear)])
        elif champion:
            program = self.codec.decode(genome_at(champion.genomes, 0))
            choices = [weighted(program, self.codec)] * (place % 2) + [program]
            templates += [template_of(each, self.codec, self.settings) for each in choices]
        if template := next(filter(None, templates), None):
            member.strategy.begin(template, member.seed)
        return bool(template)
