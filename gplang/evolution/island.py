"""One population's step from a generation to the next: `ask`, `evaluate` and `tell`.

Its strategy chooses parents, its breeder makes children, and its evaluator scores them.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gplang.evolution.breeding.breeder import Breeder
from gplang.evolution.breeding.offspring import Offspring, invalidate
from gplang.evolution.breeding.user_operators import OperatorFunction
from gplang.evolution.evaluation.constant_optimization import tune
from gplang.evolution.evaluation.deduplication import fill_distinct
from gplang.evolution.evaluation.racing import race
from gplang.evolution.front import Front, undominated
from gplang.evolution.history import GenerationSummary, census_sample
from gplang.evolution.population import Population
from gplang.evolution.selection.selector import SelectionFunction, Selector
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import Snapshot, SnapshotReader, snapshot_of
from gplang.evolution.strategy import Plan, Strategy, strategy_of
from gplang.evolution.training import TrainingSchedule, TrainingSet, some_of
from gplang.jit.arrays import Floats, Ints
from gplang.language.tree import Program
from gplang.machine.cases import Cases
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import RAN, Genomes, joined, take, unmarked
from gplang.machine.scoring import Details, Scores
from gplang.support.random_streams import derive

_FRONT_EVERY = 20
"""With a sample, how often its own front is tried on the fixed cases, which is costly."""


class UserFunctions(NamedTuple):
    """The Python functions that the settings name."""

    selection: SelectionFunction | None = None
    operators: Mapping[str, OperatorFunction] = {}


class Unscored(NamedTuple):
    """A generation that has been bred, and has yet to be scored."""

    offspring: Offspring
    parent_scores: Scores | None
    """If the children that are `known` inherit them."""
    restarts: bool
    plan: Plan


class Scored(NamedTuple):
    """A generation that is ready to become the current one."""

    population: Population
    origins: Ints
    simulated: int
    finalists: Population
    """Those of it that may become champion, scored on the fixed cases."""
    restarts: bool
    is_told: bool
    champions: Population | None = None
    archive: Population | None = None
    """If earlier errors no longer hold: what is kept of the past, scored again."""


class Island:
    """A population that evolves. Only `tell` changes it, so the rest may be interrupted."""

    population: Population
    champion: Population
    """The best program so far in this environment, alone, scored on its fixed cases."""

    def __init__(
        self,
        evaluator: Evaluator,
        settings: SearchSettings,
        training_sets: Sequence[TrainingSet],
        seeds: Sequence[Program],
        functions: UserFunctions,
    ) -> None:
        bound = evaluator.bound
        self.evaluator = evaluator
        self.breeder = Breeder(bound, settings, seeds, evaluator.pool, functions.operators)
        self.codec, self.schedule = self.breeder.codec, TrainingSchedule(settings, training_sets)
        self.settings = self.codec.widened(settings)
        taken = strategy_of(settings).selections
        scheme = settings.selection if settings.selection in taken else "tournament"
        chosen = settings.model_copy(update={"selection": scheme})
        self._selector = Selector(chosen, bound, functions.selection)
        self.strategy, self.front = self._new_strategy(), Front()
        described = self.strategy.needs_behaviour or self._selector.needs_measures
        self.details: Details = "curves" if settings.selection == "age" else described
        """Which of a case's details the search needs."""
        self.upcoming = 0
        """The number of the next generation."""
        self.is_told = False
        """Whether the latest generation's errors came from outside, and not from the world."""
        self._record, self._last_progress = np.inf, 0

    def ask(self, migrants: Genomes | None = None) -> Unscored:
        """Breed the next generation. Migrants take the places of its last children."""
        number, settings = self.upcoming, self.settings
        stagnates = number - self._last_progress > (settings.restart_after or np.inf)
        restarts = stagnates and number != self.schedule.at(number).start
        seed = derive(settings.seed, "generation", number)
        parents = None if restarts else self.strategy.ask(seed)
        fixed, draw, _ = self.schedule.at(number)
        plan = self.strategy.plan(len(fixed))
        plan, migrants = plan if draw else plan._replace(sample=None), migrants or plan.newcomers
        is_same = plan.sample is not None or self.schedule.drawn_at(number) < number
        inherit = settings.short_cuts and is_same and plan.inherits
        inherit &= bool(parents) and not self.is_told
        if plan.restriction:
            self.breeder.restrict(plan.restriction)
        if parents is None:
            offspring = self.breeder.initial(seed, with_seeds=plan.with_seeds or not number)
        else:
            if settings.schedule:
                self.breeder.set_rates(settings.operators_at(number))
            genomes, (_, pairing, kept) = parents.population.genomes, parents
            offspring = self.breeder.breed(seed, genomes, pairing, kept, inherit=inherit)
        if migrants:
            natives = settings.population - len(migrants.sizes)
            offspring.known[natives:] = False
            children = joined([take(offspring.children, np.arange(natives)), unmarked(migrants)])
            offspring = offspring._replace(children=children)
        scores = parents.population.scores if parents and inherit else None
        return Unscored(offspring, scores, restarts, plan)

    def evaluate(self, unscored: Unscored, errors: Floats | None = None) -> Scored:
        """Have the world score a generation, or else take its errors, by program and case."""
        number, (offspring, _, restarts, plan) = self.upcoming, unscored
        fixed, draw, start = self.schedule.at(number)
        if errors is None:
            self._optimize_constants(offspring, plan)
            population, simulated = self._simulated(unscored)
            finalists = self._finalists(population, plan) if draw else population
        else:
            population, simulated = self._told(unscored, errors)
            finalists = self._given(population.genomes, population.errors[:, None])
        is_told = errors is not None
        scored = Scored(population, offspring.origins, simulated, finalists, restarts, is_told)
        if not number or (number != start and is_told == self.is_told):
            return scored
        if is_told or self.is_told:
            return scored._replace(champions=finalists)
        archive = self.strategy.archive
        archive = archive and self.scored(
            archive.genomes, self.schedule.cases(number), self.details
        )
        champions = self.scored(self._champions().genomes, fixed)
        return scored._replace(champions=champions, archive=archive)

    def tell(self, scored: Scored) -> GenerationSummary:
        """Make a scored generation the current one."""
        number, population, origins = self.upcoming, scored.population, scored.origins
        self.breeder.accept()
        self.population, self.is_told, best = population, scored.is_told, scored.finalists.leader()
        if scored.restarts or scored.champions or not number:
            self.strategy, self._record = self._new_strategy(), np.inf
            self._last_progress, origins = number, origins[:0]
        if scored.champions or not number:
            champions = scored.champions or best
            self.champion, self.front = champions.leader(), Front()
            self.front.admit(scored.champions or scored.finalists)
        if scored.archive:
            self.strategy.tell(scored.archive, origins)
        self.front.admit(scored.finalists)
        is_heard = not (scored.champions and self.strategy.chooses_cases)  # it chose no such cases
        if (is_heard and self.strategy.tell(population, origins)) or best.errors[0] < self._record:
            self._last_progress, self._record = number, min(self._record, best.errors[0])
        self.champion, self.upcoming = min(self.champion, best, key=Population.standing), number + 1
        if is_heard:
            self.strategy.review(best, self.champion)
        nodes, is_due = int(population.genomes.sizes.sum()), self.settings.is_census(number)
        sample = census_sample(population.genomes, self.settings.islands) if is_due else None
        totals = population.errors, nodes, scored.simulated
        return GenerationSummary(*totals, best, self.champion, sample, [*self.strategy.tallies])

    def emigrants(self) -> Population:
        return self.population.take(self.population.best(self.settings.migrants_sent))

    def scored(self, genomes: Genomes, cases: Cases, details: Details = False) -> Population:
        """Copies of some programs, as the world scores them."""
        genomes = unmarked(genomes)
        scores = self.evaluator.score(genomes, self.codec.symbol_table, cases, details=details)
        return Population.of(genomes, scores, self.settings)

    def snapshot(self) -> Snapshot:
        """All that it needs to go on exactly."""
        state = {
            "population": self.population,
            "migrants": self.emigrants(),
            "champion": self.champion,
            "front": self._champions().take(np.arange(1, 1 + len(self.front.members))),
            "record": np.array(self._record),
            "last_progress": np.array(self._last_progress),
            **({"told": np.array(True)} if self.is_told else {}),
        }
        return snapshot_of(state | self.strategy.state(), self.codec)

    def restore(self, snapshot: Snapshot, upcoming: int) -> None:
        """Become the island that gave this snapshot."""
        fixed, draw, _ = self.schedule.at(upcoming - 1)
        reader, settings = SnapshotReader(snapshot, self.codec, self.settings), self.settings
        self.upcoming, self.is_told, self.front = upcoming, "told" in snapshot, Front()
        judged = 1 if self.is_told else len(fixed)
        is_any = self.is_told or self.strategy.chooses_cases
        cases = None if is_any else settings.sample if draw else len(fixed)
        columns = self.evaluator.columns(self.details)
        self.population = reader.population("population", settings.population, cases, columns)
        self.champion = reader.population("champion", 1, judged)
        self.front.admit(reader.population("front", None, judged))
        self._record = float(reader.array("record", np.float64))
        self._last_progress = int(reader.array("last_progress", np.int64))
        self.strategy.restore(self.population, reader)

    def _new_strategy(self) -> Strategy:
        return strategy_of(self.settings)(self.settings, self.codec, self._selector)

    def _cases(self, sample: Ints | None) -> Cases:
        """Some of the fixed cases, or by default the next generation's from the schedule."""
        if sample is None:
            return self.schedule.cases(self.upcoming)
        fixed = self.schedule.at(self.upcoming).fixed
        return some_of(fixed, sample, compiled=self.evaluator.bound.world.compiled)

    def _optimize_constants(self, offspring: Offspring, plan: Plan) -> None:
        """Of the first children, which are the elite and then any."""
        if count := min(self.settings.tune, len(offspring.known)) * self.codec.has_numbers:
            table, cases = self.codec.symbol_table, self._cases(plan.sample)
            fixed = self.codec.regions[0].start
            tune(self.evaluator, offspring.children, np.arange(count), table, cases, 2, fixed)
            for child in np.flatnonzero(offspring.known[:count]):
                invalidate(offspring, int(child))

    def _simulated(self, unscored: Unscored) -> tuple[Population, int]:
        """The generation as the world scores it, and how many of it had to be run."""
        (offspring, inherited, _, plan), evaluator = unscored, self.evaluator
        children, cases = offspring.children, self._cases(plan.sample)
        if inherited:
            scores = inherited.take(offspring.origins)
        else:
            scores = evaluator.blank_scores(len(children.sizes), cases, details=self.details)
        # Making cases is Python, for one thread only, so the next are made while others score.
        meanwhile = partial(self.schedule.cases, self.upcoming + 1) if plan.sample is None else None
        known = offspring.known if self.settings.short_cuts else None
        table = self.codec.symbol_table
        simulated = fill_distinct(evaluator, scores, known, children, table, cases, meanwhile)
        return Population.of(children, scores, self.settings), simulated

    def _told(self, unscored: Unscored, errors: Floats) -> tuple[Population, int]:
        """The world still runs the programs if the strategy needs their behaviour or measures."""
        if not self.details:
            children = take(unscored.offspring.children, np.arange(len(errors)))
            children.nodes[:] |= RAN  # nothing shows which code ran, so operators may aim at any
            return self._given(children, errors), 0
        (children, scores, *_), simulated = self._simulated(unscored)
        if errors.shape != scores.errors.shape:
            errors = self._given(children, errors).errors[:, None].repeat(scores.errors.shape[1], 1)
        return self._given(children, errors, scores.details), simulated

    def _given(self, genomes: Genomes, errors: Floats, details: Floats | None = None) -> Population:
        """Errors from outside have no known best, so they solve no case."""
        details = np.empty((*errors.shape, 0)) if details is None else details
        scores = Scores(errors, np.zeros(errors.shape, bool), details)
        return Population.of(genomes, scores, self.settings)

    def _finalists(self, population: Population, plan: Plan) -> Population:
        """The most promising of a sampled generation, scored on the fixed cases."""
        chosen, fixed = population.best(self.settings.finalists), self.schedule.at(self.upcoming)[0]
        if plan.sample is not None and plan.leader and not self.is_told:
            rng = np.random.default_rng(derive(self.settings.seed, "race", self.upcoming))
            winner = race(
                population.take(chosen),
                plan.sample,
                plan.leader,
                rng.permutation(len(fixed)),
                lambda genomes, sample: self.scored(genomes, self._cases(sample)),
            )
            return self.scored(winner, fixed) if winner else plan.leader
        if plan.sample is not None:
            seeds = np.arange(len(self.breeder.seeds.sizes) * (not self.upcoming))
            chosen = np.union1d(chosen[:1], seeds)
        elif self.upcoming % _FRONT_EVERY == 0:
            chosen = np.union1d(chosen, undominated(population.genomes.sizes, population.errors))
        return self.scored(take(population.genomes, chosen), fixed)

    def _champions(self) -> Population:
        """The champion, and then the front."""
        return Population.joined([each.plain() for each in (self.champion, *self.front.members)])
