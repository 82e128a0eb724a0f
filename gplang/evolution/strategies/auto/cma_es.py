"""CMA-ES on the numbers of one program, whose shape stays as it is."""

from typing import Any

import numpy as np

from gplang.evolution.evaluation.constant_optimization import free_numbers
from gplang.evolution.population import Population
from gplang.evolution.selection.schemes import by_turns
from gplang.evolution.selection.selector import Parents
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import Damaged, SnapshotReader, State
from gplang.evolution.strategy import Strategy
from gplang.evolution.variation.frame import FramedCodec
from gplang.jit.arrays import Floats, Ints
from gplang.language.tree import Program
from gplang.machine.genome import Genomes, take, together
from gplang.machine.scoring import Scores

FEWEST_PROGRAMS = 4
"""In a generation, for the optimiser to learn from."""
_MOST_NUMBERS, _MOST_GENERATIONS = 64, 300
_DIGITS = 4
"""Significant digits of a tuned number."""


class CmaEs(Strategy):
    """Each generation is copies of a template, with numbers that the `cmaes` library draws.

    Its state is the order in which each generation finished, from which the optimiser is rebuilt.
    """

    _template: Genomes | None = None
    """Without one, generations are grown at random."""

    @property
    def has_begun(self) -> bool:
        return self._template is not None

    def begin(self, template: Genomes, seed: int) -> None:
        """Steps start at about half of each number's own size."""
        from cmaes import CMA

        self._template, self._seed, self._ranks = template, seed, list[Ints]()
        self._places = _numbers_in(template, self.codec)[:_MOST_NUMBERS]
        numbers = template.values[self._places]
        self._units = np.where(numbers == 0, 2.0, abs(numbers))
        count = self.settings.population
        self._optimizer: Any = CMA(
            numbers / self._units, 0.5, seed=seed % 2**32, population_size=count
        )
        self._draw()

    def ask(self, seed: int) -> Parents | None:
        if self._template is None:
            return None
        count = self.settings.population
        copies = take(self._template, np.zeros(count, np.int64))
        numbers = _rounded(self._points * self._units, self._template.values[self._places])
        if self.settings.clamp:
            numbers = numbers.clip(*self.settings.constants)
        copies.values.reshape(count, -1)[:, self._places] = numbers
        every = np.arange(count)
        return Parents(self._unscored(copies), by_turns(every, count), every)

    def tell(self, population: Population, origins: Ints) -> bool:
        if self._template and len(self._ranks) < _MOST_GENERATIONS:
            self._learn(np.unique(population.errors, return_inverse=True)[1])
        return False

    def state(self) -> State:
        if self._template is None:
            return {}
        ranks = np.array(self._ranks, np.int32).reshape(-1, self.settings.population)
        template = self._unscored(self._template)
        return {"template": template, "seed": np.array(self._seed), "ranks": ranks}

    def restore(self, population: Population, reader: SnapshotReader) -> None:
        if "ranks" not in reader.arrays:
            return
        template = reader.genomes("template", 1)
        if not len(_numbers_in(template, self.codec)):
            raise Damaged("template")
        self.begin(template, int(reader.array("seed", np.int64)))
        for ranks in reader.array("ranks", np.int64, None, self.settings.population):
            self._learn(ranks)

    def _learn(self, ranks: Ints) -> None:
        self._ranks.append(ranks)
        if not self._optimizer.should_stop():
            self._optimizer.tell(list(zip(self._points, ranks + len(self._ranks), strict=True)))
        self._draw()

    def _draw(self) -> None:
        self._points = np.array([self._optimizer.ask() for _ in range(self.settings.population)])

    def _unscored(self, genomes: Genomes) -> Population:
        shape = len(genomes.sizes), 1
        scores = Scores(np.zeros(shape), np.zeros(shape, bool), np.zeros((*shape, 0)))
        return Population.of(genomes, scores, self.settings)


def _rounded(numbers: Floats, fallback: Floats) -> Floats:
    with np.errstate(all="ignore"):
        scales = 10.0 ** (_DIGITS - 1 - np.floor(np.log10(abs(numbers))))
        rounded = np.round(numbers * scales) / scales
    return np.where(np.isfinite(rounded), rounded, fallback)


def _numbers_in(template: Genomes, codec: FramedCodec) -> Ints:
    return free_numbers(template, codec.symbol_table, codec.regions[0].start)


def template_of(program: Program, codec: FramedCodec, settings: SearchSettings) -> Genomes | None:
    """As a genome, if it has numbers to tune, and the run could have bred it."""
    is_within = program.size <= settings.max_size and program.depth <= settings.max_depth
    if not is_within or any(node.symbol not in codec.numbers for node in program.nodes):
        return None
    template = together([codec.encode(program)])
    return template if codec.has_frame(template) and len(_numbers_in(template, codec)) else None
