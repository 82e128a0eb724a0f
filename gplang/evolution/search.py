"""The search: its islands, its history, its stopping rules, and the loop of `ask` and `tell`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from gplang.evolution.analysis.census import CensusTaker
from gplang.evolution.epochs import Epoch, EpochResult
from gplang.evolution.front import Front
from gplang.evolution.history import Generation, GenerationSummary, Statistics
from gplang.evolution.island import Island, Unscored, UserFunctions
from gplang.evolution.member_record import MemberRecord, of_all_islands
from gplang.evolution.population import Population
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import Snapshot
from gplang.evolution.training import TrainingSet
from gplang.jit.arrays import Floats
from gplang.jit.kernel import working_time
from gplang.language.tree import Program
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import genome_at
from gplang.support.interrupts import deferred_interrupts
from gplang.support.random_streams import derive

NO_FUNCTIONS = UserFunctions()
_LEAST_GAIN = 0.001
"""A smaller share of what the champion has gained in all is no reason to go on."""


class Search:
    """One or more populations in a ring. Iterating gives generations until a rule stops it."""

    champion: Population
    """The best program so far in this environment, alone, scored on its fixed cases."""

    def __init__(
        self,
        evaluator: Evaluator,
        settings: SearchSettings,
        training_sets: Sequence[TrainingSet],
        seeds: Sequence[Program] = (),
        functions: UserFunctions = NO_FUNCTIONS,
    ) -> None:
        self.evaluator, self.settings = evaluator, settings
        self._parts = training_sets, seeds, functions
        self._islands = [self.new_island(0)]
        self._snapshots: list[Snapshot] = []
        """The islands' state, while workers have taken it further than they are here."""
        self.codec, self.schedule = self._islands[0].codec, self._islands[0].schedule
        self.history: list[Statistics] = []
        self.tallies: Sequence[MemberRecord] = ()
        """With `method = "auto"`, one for each of the `strategies`."""
        self.upcoming = 0
        """The number of the next generation."""
        self.seconds = self._asked_at = 0.0
        """Spent from each `ask` to the end of its `tell`."""
        self.observers: list[Callable[[list[Generation]], None]] = []
        """Each is called with every new generation, before Ctrl-C can end the `tell`."""
        self.dispatch: Callable[[list[Epoch]], list[EpochResult]] | None = None
        """If set, it has workers run the islands, and a `tell` goes on to the next migration."""
        self._census_taker = CensusTaker(self.codec, settings.motifs)
        self._asked: list[Unscored] = []

    # The loop

    def ask(self) -> list[Unscored]:
        """Each island's next generation. Until `tell`, it gives the same again."""
        if not self._asked:
            self._asked_at, islands, migrates = working_time(), self.islands, self._migrates()
            self._asked = [
                island.ask(islands[number - 1].emigrants().genomes if migrates else None)
                for number, island in enumerate(islands)
            ]
        return self._asked

    def tell(self, errors: Floats | None = None) -> list[Generation]:
        """Go on with the errors of what was asked, by program and case; by default, the world's."""
        if self.dispatch and errors is None:
            self._asked_at, results = working_time(), self.dispatch(self._epochs())
            with self._whole():
                self._snapshots = [result.snapshot for result in results]
                return self._enter(list(zip(*(each.summaries for each in results), strict=True)))
        asked, islands = self.ask(), self.islands
        self._asked = []  # scoring marks the programs, so one that is interrupted breeds them again
        shares = [None] * len(asked) if errors is None else np.split(errors, len(asked))
        scored = list(map(Island.evaluate, islands, asked, shares))
        with self._whole():
            return self._enter([list(map(Island.tell, islands, scored))])

    def __iter__(self) -> Iterator[Generation]:
        while not self.stopped:
            yield from self.tell()

    @property
    def stopped(self) -> str | None:
        """The rule that ends the search here, if one does."""
        settings = self.settings
        if not self.upcoming:
            return None
        if settings.stop_when_solved and self._is_solved():
            return "solved"
        if self._is_stuck():
            return "stuck"
        if self.upcoming > settings.generations:
            return "generations"
        if self.evaluations + self.width > (settings.max_evaluations or np.inf):
            return "evaluations"
        return "seconds" if self.seconds >= (settings.max_seconds or np.inf) else None

    # Its state

    @property
    def islands(self) -> list[Island]:
        self._islands += map(self.new_island, range(len(self._islands), self.settings.islands))
        for island, snapshot in zip(self._islands, self._snapshots, strict=False):
            island.restore(snapshot, self.upcoming)
        self._snapshots = []
        return self._islands

    @property
    def width(self) -> int:
        """The programs in a generation."""
        return self.settings.population * self.settings.islands

    @property
    def evaluations(self) -> int:
        return self.upcoming * self.width

    @property
    def environment(self) -> int:
        """The index of the latest generation's training set."""
        return self.schedule.environment(max(0, self.upcoming - 1))

    @property
    def is_told(self) -> bool:
        """Whether the latest errors came from outside, and not from the world."""
        return self.islands[0].is_told

    @property
    def population(self) -> Population:
        """A copy of the latest generation, island after island."""
        everyone = np.arange(self.settings.population)
        groups = [island.population.take(everyone) for island in self.islands]
        if len({group.scores.errors.shape for group in groups}) > 1:
            groups = [group.averaged() for group in groups]
        return Population.joined(groups)

    @property
    def front(self) -> Front:
        front = Front()
        for member in (member for island in self.islands for member in island.front.members):
            front.admit(member)
        return front

    def program(self, population: Population, index: int = 0) -> Program:
        return self.codec.decode(genome_at(population.genomes, index)).without_unused()

    def new_island(self, number: int, evaluator: Evaluator | None = None, **changes: Any) -> Island:
        """Until migrants come, island 0 goes as a search with no other islands does."""
        seed = derive(self.settings.seed, "island", number) if number else self.settings.seed
        settings = self.settings.model_copy(update={"seed": seed, **changes})
        return Island(evaluator or self.evaluator, settings, *self._parts)

    def amend(self, **changes: object) -> None:
        """Change when it stops, the price of size, or the rates in generations still to come."""
        self.settings = self.settings.model_copy(update=changes)
        for island in self._islands:
            island.settings = island.settings.model_copy(update=changes)

    def snapshots(self) -> list[Snapshot]:
        """Of each island: all that it needs to go on exactly."""
        return self._snapshots or [island.snapshot() for island in self.islands]

    def restore(self, snapshots: Sequence[Snapshot], history: list[Statistics]) -> None:
        """Become the search that had this history and gave these snapshots."""
        self._snapshots, self.history, self.upcoming = list(snapshots), history, len(history)
        self.champion = min((each.champion for each in self.islands), key=Population.standing)
        self.tallies = of_all_islands([island.strategy.tallies for island in self.islands])

    def _whole(self) -> AbstractContextManager[object]:
        """Ctrl-C waits for a generation that is being recorded. Holding it back takes some time."""
        return deferred_interrupts() if self.observers else nullcontext()

    def _migrates(self) -> bool:
        is_due = self.upcoming > 0 and self.upcoming % self.settings.migrate_every == 0
        return is_due and self.settings.migrants_sent > 0

    def _epochs(self) -> list[Epoch]:
        start, settings, every = self.upcoming, self.settings, self.settings.migrate_every
        end = min((start // every + 1) * every, settings.generations + 1)
        end = min(end, (settings.max_evaluations or end * self.width) // self.width)
        snapshots, epochs = self.snapshots() if start else [{}] * settings.islands, []
        for island, snapshot in enumerate(snapshots):
            neighbour = snapshots[island - 1] if self._migrates() else {}
            migrants = {k: v for k, v in neighbour.items() if k.startswith("migrants.")}
            epochs.append(Epoch(island, start, end, snapshot, migrants))
        return epochs

    def _enter(self, summaries: Sequence[Sequence[GenerationSummary]]) -> list[Generation]:
        """Put generations in the history. Each has a summary from every island."""
        generations = []
        for summary in map(GenerationSummary.merged, summaries):
            statistics = summary.statistics(self.upcoming, self.schedule.environment(self.upcoming))
            self.champion, self.upcoming = summary.champion, self.upcoming + 1
            self.history.append(statistics)
            self.tallies = summary.tallies
            generations.append(Generation(statistics, summary, self._census_taker))
        self.seconds += max(0, working_time() - self._asked_at)  # another thread may be loading
        for observe in self.observers:
            observe(generations)
        return generations

    def _is_solved(self) -> bool:
        if not (then := self._row_before(self.settings.polish)):
            return False
        is_settled = self.settings.method != "auto" or not self._has_gained(then)
        is_same_size = then.champion_size == self.history[-1].champion_size
        return then.champion_solved == 1 and is_same_size and is_settled

    def _is_stuck(self) -> bool:
        then = self._row_before(self.settings.patience) if self.settings.patience else None
        return then is not None and not self._has_gained(then)

    def _has_gained(self, then: Statistics) -> bool:
        """Gains are measured against all since the last change, so the error's unit is nothing."""
        first, now = self.history[self.schedule.starts[-1]], self.history[-1]
        gain, total = (each.champion_error - now.champion_error for each in (then, first))
        is_lower = gain > _LEAST_GAIN * total if total < np.inf else gain > 0
        return is_lower or (now.champion_solved == 1) > (then.champion_solved == 1)

    def _row_before(self, generations: int) -> Statistics | None:
        """The row so many before the latest, if it is in the last environment.

        Islands are asked only at a migration, so that workers make no difference.
        """
        settings, since = self.settings, self.upcoming - 1 - generations
        is_midway = settings.islands > 1 and self.upcoming % settings.migrate_every
        return None if is_midway or since < self.schedule.starts[-1] else self.history[since]
