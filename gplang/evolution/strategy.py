"""The interface of a search strategy, which holds the search's state and chooses parents."""

from collections.abc import Set
from importlib import import_module
from typing import ClassVar

import numpy as np

from gplang.evolution.population import Population
from gplang.evolution.selection.selector import Parents, Selector
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import SnapshotReader, State
from gplang.jit.arrays import Floats, Ints
from gplang.machine.bound_world import BoundWorld
from gplang.machine.scoring import DESCRIPTION
from gplang.support.errors import GplangError

VARIATION = frozenset(
    """operators operator_functions aim at_end inner_points crossover_types attempts siblings
    atom_mutation atom_rates number_mutation mutation_depth""".split()
)
"""The settings that have an effect only if a strategy gives parents."""


class Strategy:
    """What a search remembers of its generations, and offers as parents of the next."""

    selections: ClassVar[tuple[str, ...]] = ()
    """The values of `selection` that it takes. Any other acts as the first, `tournament`."""
    uses_behaviour: ClassVar[bool] = False
    """If so, it keeps one sample of cases, as behaviours can be compared only on the same."""

    archive: Population | None = None
    """Programs that it keeps, which are scored again if the environment changes."""

    def __init__(self, settings: SearchSettings, bound: BoundWorld, selector: Selector) -> None:
        if self.uses_behaviour and not bound.behaviour_size:
            raise GplangError(f"method: {settings.method} needs a world that reports a behaviour")
        self.settings, self.selector, self.traits = settings, selector, bound.behaviour_size

    @classmethod
    def uses(cls, selection: str) -> Set[str]:
        """The settings of selection and variation that have an effect, with one of `selections`."""
        return set()

    def ask(self, seed: int) -> Parents | None:
        """The parents of the next generation; with None, that is grown at random."""
        return None

    def tell(self, population: Population, origins: Ints) -> bool:
        """Take in a scored generation, with the index of each program's first parent.

        Tells whether that was progress even with no lower error, which puts off a restart.
        """
        return False

    def state(self) -> State:
        """What it knows beyond the latest generation, for a checkpoint or a worker."""
        return {}

    def restore(self, population: Population, reader: SnapshotReader) -> None:
        """Become as it was when it had this generation, and that state."""

    def behaviours(self, population: Population) -> Floats:
        """By program, case and trait."""
        traits = population.scores.details[:, :, DESCRIPTION : DESCRIPTION + self.traits]
        return np.clip(np.nan_to_num(traits), -1e15, 1e15)


def strategy_of(settings: SearchSettings) -> type[Strategy]:
    module = import_module(f"{__package__}.strategies.{settings.method.replace('-', '_')}")
    strategy: type[Strategy] = module.STRATEGY
    return strategy
