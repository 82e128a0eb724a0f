"""Generational genetic programming: each generation breeds the next."""

from collections.abc import Set

from gplang.evolution.population import Population
from gplang.evolution.selection.selector import SETTINGS, Parents
from gplang.evolution.snapshot import SnapshotReader
from gplang.evolution.strategy import VARIATION, Strategy
from gplang.jit.arrays import Ints


class Generational(Strategy):
    """Parents and an elite are selected from the latest generation."""

    selections = tuple(SETTINGS)
    population: Population | None = None

    @classmethod
    def uses(cls, selection: str) -> Set[str]:
        return VARIATION | SETTINGS[selection]

    def ask(self, seed: int) -> Parents | None:
        return self.population and self.selector.parents(self.population, self.settings.elite, seed)

    def tell(self, population: Population, origins: Ints) -> bool:
        self.population = population
        return False

    def restore(self, population: Population, reader: SnapshotReader) -> None:
        self.population = population


STRATEGY = Generational
