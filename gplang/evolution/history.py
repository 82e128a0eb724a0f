"""What is recorded of each generation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gplang.evolution.analysis.census import Census, CensusTaker
from gplang.evolution.member_record import MemberRecord, of_all_islands
from gplang.evolution.population import Population
from gplang.jit.arrays import Floats
from gplang.machine.genome import Genomes, joined, take

_CENSUS_FEWEST, _CENSUS_MOST, _CENSUS_NODES = 20, 500, 40_000
"""A census takes evenly spaced programs: about so many nodes of them, within these bounds."""


class Statistics(NamedTuple):
    """A row of the history: the figures of one generation."""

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
    """One island's generation, in a form that can be merged with the other islands'."""

    errors: Floats
    nodes: int
    simulated: int
    best: Population
    """Its best program alone, scored on the fixed cases."""
    champion: Population
    sample: Genomes | None
    """Some of its programs, if a census is due."""
    tallies: Sequence[MemberRecord]

    @classmethod
    def merged(cls, summaries: Sequence["GenerationSummary"]) -> "GenerationSummary":
        if len(summaries) == 1:
            return summaries[0]
        errors, nodes, simulated, bests, champions, samples, tallies = zip(*summaries, strict=True)
        best, champion = (min(each, key=Population.standing) for each in (bests, champions))
        sample = samples[0] and joined(samples)
        totals = np.concatenate(errors), sum(nodes), sum(simulated)
        return cls(*totals, best, champion, sample, of_all_islands(tallies))

    def statistics(self, generation: int, environment: int) -> Statistics:
        errors, champion = np.sort(self.errors), self.champion
        count, solved = len(errors), champion.scores.solved
        return Statistics(
            generation=generation,
            environment=environment,
            evaluations=(generation + 1) * count,
            simulated=self.simulated,
            best_error=float(errors[0]),
            median_error=float(errors[(count - 1) // 2] / 2 + errors[count // 2] / 2),
            champion_error=float(champion.errors[0]),
            champion_solved=int(np.count_nonzero(solved)) / solved.size,
            best_size=int(self.best.genomes.sizes[0]),
            mean_size=self.nodes / count,
            champion_size=int(champion.genomes.sizes[0]),
            distinct_errors=1 + int(np.count_nonzero(errors[1:] != errors[:-1])),
            non_finite=count - int(errors.searchsorted(np.inf)),
        )


@dataclass
class Generation:
    """A generation that the search has finished."""

    statistics: Statistics
    summary: GenerationSummary
    census_taker: CensusTaker

    @property
    def best(self) -> Population:
        return self.summary.best

    @cached_property
    def census(self) -> Census | None:
        """If one is due. Taking it is no part of the search."""
        number, sample = self.statistics.generation, self.summary.sample
        return self.census_taker.census(number, sample, self.summary.errors) if sample else None


def census_sample(genomes: Genomes, islands: int) -> Genomes:
    """One island's share of the programs that a census looks at."""
    count, nodes = len(genomes.sizes), int(genomes.sizes.sum())
    wanted = max(_CENSUS_FEWEST, min(_CENSUS_MOST, count * _CENSUS_NODES // nodes))
    size = min(count, -(-wanted // islands))
    return take(genomes, (2 * np.arange(size) + 1) * count // (2 * size))
