"""What any search has to show, whether of one population or of many, and when it stops."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gplang.evolution.analysis.census import Census, CensusTaker
from gplang.evolution.front import Front
from gplang.evolution.population import Population
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import Snapshot, SnapshotReader
from gplang.jit.arrays import Floats
from gplang.language.tree import Program
from gplang.machine.cases import Cases
from gplang.machine.codec import Codec
from gplang.machine.genome import Genomes, genome_at, joined
from gplang.support.random_streams import derive


class TrainingSet(NamedTuple):
    """The cases that a search may learn from, in one environment."""

    fixed: Cases
    """Champions are chosen on these, and without `draw` they are the training cases too."""
    draw: Callable[[int], Cases] | None = None
    """From a seed, the training cases of one generation."""
    start: int = 0
    """The first generation to meet them."""


class Statistics(NamedTuple):
    """One generation's line in the history."""

    generation: int
    environment: int
    """How many changes of environment there have been."""
    evaluations: int
    """Programs scored so far, whether simulated or known."""
    simulated: int
    """Programs of this generation that had to be run."""
    best_error: float
    median_error: float
    """These two are on this generation's training cases."""
    champion_error: float
    champion_solved: float
    """On the fixed cases: its error, and the share that it solves."""
    best_size: int
    mean_size: float
    champion_size: int
    distinct_errors: int
    non_finite: int


class GenerationSummary(NamedTuple):
    """One population's generation, in a form that adds up with others'."""

    errors: Floats
    nodes: int
    simulated: int
    best: Population
    champion: Population
    sample: Genomes | None
    """Some of its programs, if a census is due."""


def added_up(summaries: Sequence[GenerationSummary]) -> GenerationSummary:
    errors, nodes, simulated, bests, champions, samples = zip(*summaries, strict=True)
    best, champion = min(bests, key=standing), min(champions, key=standing)
    sample = samples[0] and joined(samples)
    return GenerationSummary(
        np.concatenate(errors), sum(nodes), sum(simulated), best, champion, sample
    )


def standing(program: Population) -> tuple[bool, float, int]:
    """One that solves every case beats any that does not, however much smaller that is."""
    return not program.scores.solved.all(), program.ranks[0], program.genomes.sizes[0]


class Generation(NamedTuple):
    statistics: Statistics
    summary: GenerationSummary

    @property
    def best(self) -> Population:
        """Its best program alone, scored on the fixed cases."""
        return self.summary.best


Commit = Callable[[], list[Generation]]


class Progress(ABC):
    """Iterating gives the generations, until a stopping rule holds."""

    champion: Population
    """The best program so far in this environment, alone, scored on its fixed cases."""

    def __init__(
        self, settings: SearchSettings, codec: Codec, training_sets: Sequence[TrainingSet]
    ) -> None:
        self.settings, self.codec, self.training_sets = settings, codec, training_sets
        self._starts = [training_set.start for training_set in training_sets]
        self.front, self._census_taker = Front(), CensusTaker(codec, settings.motifs)
        self.history: list[Statistics] = []
        self.upcoming = 0
        """The number of the next generation."""
        self.seconds = 0.0
        """Spent growing, scoring and breeding."""

    @abstractmethod
    def prepare(self) -> Commit:
        """Make and score what comes next. That is the long part, and it changes nothing.

        The function that it gives makes those generations part of the search.
        """

    @abstractmethod
    def snapshots(self) -> list[Snapshot]:
        """Of each population: all that it needs to go on exactly."""

    @abstractmethod
    def restore(self, snapshots: Sequence[Snapshot], upcoming: int) -> None:
        """Become the search that gave these snapshots, but for its history."""

    @abstractmethod
    def scores_differently(self) -> bool:
        """Whether the world now gives a restored generation other errors than it had."""

    def __iter__(self) -> Iterator[Generation]:
        while not self.stopped:
            yield from self.prepare()()

    @property
    def width(self) -> int:
        """The programs in a generation."""
        return self.settings.population * self.settings.islands

    @property
    def evaluations(self) -> int:
        return self.upcoming * self.width

    @property
    def stopped(self) -> str | None:
        """The rule that ends the search here, if one does."""
        settings = self.settings
        if not self.upcoming:
            return None
        if settings.stop_when_solved and self._is_solved():
            return "solved"
        if self.upcoming > settings.generations:
            return "generations"
        if self.evaluations + self.width > (settings.max_evaluations or np.inf):
            return "evaluations"
        return "seconds" if self.seconds >= (settings.max_seconds or np.inf) else None

    def program(self, population: Population, index: int = 0) -> Program:
        return self.codec.decode(genome_at(population.genomes, index)).without_unused()

    def censuses(self, generations: Sequence[Generation]) -> list[Census]:
        """Those that were due. Taking them is no part of the search."""
        due = ((now.generation, summary.sample, summary.errors) for now, summary in generations)
        return [self._census_taker.census(n, sample, errors) for n, sample, errors in due if sample]

    def environment(self, generation: int | None = None) -> int:
        """The index of a generation's curriculum; by default, of the latest's."""
        generation = max(0, self.upcoming - 1) if generation is None else generation
        return bisect_right(self._starts, generation) - 1

    def training_set(self, generation: int | None = None) -> TrainingSet:
        return self.training_sets[self.environment(generation)]

    def drawn_at(self, generation: int) -> int:
        """The first generation with the same training cases as this one."""
        training_set = self.training_set(generation)
        # Behaviours can be compared only on the same cases, so their methods keep one sample.
        is_fresh = training_set.draw and not self.settings.uses_behaviour
        return generation if is_fresh else training_set.start

    def sample(self, generation: int) -> Cases:
        """The cases that a generation is trained on, with all their steps."""
        fixed, draw, _ = self.training_set(generation)
        seed = derive(self.settings.seed, "cases", self.drawn_at(generation)) if draw else 0
        return draw(seed) if draw else fixed

    def _is_solved(self) -> bool:
        since = self.upcoming - 1 - self.settings.polish
        if since < self._starts[-1]:
            return False
        then, now = self.history[since], self.history[-1]
        return then.champion_solved == 1 and then.champion_size == now.champion_size

    def _recall_champions(self, snapshots: Sequence[Snapshot]) -> None:
        readers = [SnapshotReader(snapshot, self.codec, self.settings) for snapshot in snapshots]
        cases, self.front = len(self.training_set().fixed), Front()
        self.champion = min((s.population("champion", 1, cases) for s in readers), key=standing)
        for reader in readers:
            self.front.admit(reader.population("front", None, cases))

    def _enter(self, summary: GenerationSummary) -> Generation:
        """Put the next generation in the history."""
        errors, best, champion = np.sort(summary.errors), summary.best, summary.champion
        count, solved = len(errors), champion.scores.solved
        statistics = Statistics(
            generation=self.upcoming,
            environment=self.environment(self.upcoming),
            evaluations=self.evaluations + count,
            simulated=summary.simulated,
            best_error=float(errors[0]),
            median_error=float(errors[(count - 1) // 2] / 2 + errors[count // 2] / 2),
            champion_error=float(champion.errors[0]),
            champion_solved=int(np.count_nonzero(solved)) / solved.size,
            best_size=int(best.genomes.sizes[0]),
            mean_size=summary.nodes / count,
            champion_size=int(champion.genomes.sizes[0]),
            distinct_errors=1 + int(np.count_nonzero(errors[1:] != errors[:-1])),
            non_finite=count - int(errors.searchsorted(np.inf)),
        )
        self.champion, self.upcoming = champion, self.upcoming + 1
        self.history.append(statistics)
        return Generation(statistics, summary)
