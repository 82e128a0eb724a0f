"""The cases that each generation is trained on."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gplang.evolution.settings import SearchSettings
from gplang.evolution.strategy import strategy_of
from gplang.jit.arrays import Ints
from gplang.machine.cases import Cases
from gplang.support.random_streams import derive


class TrainingSet(NamedTuple):
    """The cases that a search may learn from, in one environment."""

    fixed: Cases
    """Champions are chosen on these, and without `draw` they are the training cases too."""
    draw: Callable[[int], Cases] | None = None
    """From a seed, the training cases of one generation."""
    start: int = 0
    """The first generation to meet them."""


def some_of(cases: Cases, indices: Ints, *, compiled: bool) -> Cases:
    """Some of a set. Compiled code reads them from the whole set's arrays, which stay packed."""
    some = Cases(cases.all[index] for index in indices.tolist())
    if compiled:
        some.packed = cases.packed._replace(words=cases.packed.words[indices])
    return some


class TrainingSchedule:
    """For each generation of one population, its training set and its sample of that."""

    def __init__(self, settings: SearchSettings, sets: Sequence[TrainingSet]) -> None:
        self.sets, self.starts, self._settings = sets, [each.start for each in sets], settings
        self.redraws = not strategy_of(settings).uses_behaviour
        self._latest: dict[int, Cases] = {}

    def environment(self, generation: int) -> int:
        """The index of a generation's training set."""
        return bisect_right(self.starts, generation) - 1

    def at(self, generation: int) -> TrainingSet:
        return self.sets[self.environment(generation)]

    def drawn_at(self, generation: int) -> int:
        """The first generation with the same training cases as this one."""
        _, draw, start = self.at(generation)
        return generation if draw and self.redraws else start

    def sample(self, generation: int) -> Cases:
        """The cases that a generation is trained on, with all their steps."""
        fixed, draw, _ = self.at(generation)
        seed = derive(self._settings.seed, "cases", self.drawn_at(generation)) if draw else 0
        return draw(seed) if draw else fixed

    def cases(self, generation: int) -> Cases:
        """Those cases with their share of the steps. The latest two sets are kept."""
        first = self.drawn_at(generation)
        if first not in self._latest:
            share = self._settings.sample_steps if self.at(first).draw else 1
            self._latest = {n: each for n, each in self._latest.items() if n >= generation - 1}
            self._latest[first] = self.sample(first).shortened(share)
        return self._latest[first]
