"""Selecting a generation's parents and its elite, by whichever scheme the settings name."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gplang.evolution.population import Population
from gplang.evolution.selection import pareto
from gplang.evolution.selection.schemes import (
    Pairing,
    by_tournament,
    by_turns,
    by_weight,
    selection_of,
)
from gplang.evolution.settings import SearchSettings
from gplang.jit.arrays import Floats, Ints
from gplang.machine.bound_world import BoundWorld
from gplang.support.errors import GplangError

SelectionFunction: TypeAlias = Callable[[Floats, Ints, int, np.random.Generator], Any]
"""A user's own: from errors by program and case, sizes and a count, that many indices."""

SETTINGS = {
    "tournament": {"tournament", "size_breaks_ties", "top", "elite"},
    "roulette": {"top", "elite"},
    "lexicase": {"epsilon", "size_case", "top", "elite"},
    "age": {"tournament", "top", "elite"},
    "turns": {"top", "elite"},
    "pareto": {"objectives"},
    "function": {"selection_function", "elite"},
}
"""Those that each scheme uses."""


class Parents(NamedTuple):
    """What a breeder needs for one generation."""

    population: Population
    pairing: Pairing
    kept: Ints
    """The programs that go on unchanged."""


class Selector:
    """A selection scheme, set up for one run."""

    def __init__(
        self, settings: SearchSettings, bound: BoundWorld, function: SelectionFunction | None
    ) -> None:
        if settings.selection == "age" and not bound.ages:
            raise GplangError("selection: age needs a world that reports an error at each age")
        self._settings, self._bound, self._function = settings, bound, function
        is_pareto = settings.selection == "pareto"
        self.needs_measures = is_pareto and bool(pareto.detail_columns(settings.objectives, bound))

    def parents(self, population: Population, elite: int, seed: int) -> Parents:
        settings, ages = self._settings, self._bound.ages
        if settings.selection == "pareto":
            return self._nsga2(population)
        kept = population.best(min(elite, settings.population // 2))
        if settings.selection == "function":
            chosen = self._call(population, settings.population - len(kept), seed)
            return Parents(population, by_turns(chosen, len(population.errors)), kept)
        pairing = Pairing.of(selection_of(population, settings, ages))
        if settings.top:
            top = population.best(settings.top)
            pairing = Pairing(
                selection_of(population.take(top), settings, ages), pairing.mates, top
            )
        return Parents(population, pairing, kept)

    def _nsga2(self, population: Population) -> Parents:
        """The better half survives, and binary tournaments within it breed the other half."""
        objectives = self._settings.objectives
        values = pareto.objective_values(population, objectives, self._bound)
        order = pareto.crowded_order(pareto.points_of(values, objectives))
        kept, places = order[: len(order) // 2], np.arange(max(1, len(order) // 2), dtype=float)
        # A mate is drawn from the whole population, as likely as it is to win such a tournament.
        chances = np.zeros(len(order))
        chances[order[: len(places)]] = 2 * (len(places) - places) - 1
        firsts = by_tournament(places, 2)
        return Parents(population, Pairing(firsts, by_weight(chances), order[: len(places)]), kept)

    def _call(self, population: Population, count: int, seed: int) -> Ints:
        assert self._function
        errors, sizes = population.scores.errors.copy(), population.genomes.sizes.copy()
        returned = self._function(errors, sizes, count, np.random.default_rng(seed))
        try:
            chosen = np.asarray(returned)
        except ValueError:
            chosen = np.asarray(None)
        if chosen.shape != (count,):
            found = f"the shape {chosen.shape}" if chosen.ndim else type(returned).__name__
            cause = f"must give {count:,} indices, but gave {found}"
        elif chosen.dtype.kind not in "iu":
            cause = f"must give whole numbers, but gave {chosen.dtype}"
        elif len(outside := chosen[(chosen < 0) | (chosen >= len(sizes))]):
            cause = f"gave the index {outside[0]}, but the programs are 0 to {len(sizes) - 1}"
        else:
            return chosen.astype(np.int64)
        raise GplangError(f"the selection {self._settings.selection_function} {cause}")
