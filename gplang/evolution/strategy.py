"""The interface of a search strategy, which holds the search's state and chooses parents."""

from collections.abc import Sequence, Set
from importlib import import_module
from typing import ClassVar, NamedTuple

import numpy as np

from gplang.evolution.member_record import MemberRecord
from gplang.evolution.population import Population
from gplang.evolution.selection.selector import Parents, Selector
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import SnapshotReader, State
from gplang.evolution.variation.frame import FramedCodec
from gplang.evolution.variation.wide_set import Restriction
from gplang.jit.arrays import Floats, Ints
from gplang.machine.genome import Genomes
from gplang.machine.scoring import DESCRIPTION
from gplang.support.errors import GplangError

VARIATION = frozenset(
    """operators operator_functions aim at_end inner_points crossover_types attempts siblings
    atom_mutation atom_rates number_mutation mutation_depth""".split()
)
"""The settings that have an effect only if a strategy gives parents."""


class Plan(NamedTuple):
    """What a strategy may decide about the next generation, besides its parents."""

    sample: Ints | None = None
    """Which of the fixed cases score it, in place of the schedule's sample."""
    leader: Population | None = None
    """With such a sample, the program that its finalists are raced against."""
    inherits: bool = True
    """False if the parents were scored on other cases."""
    with_seeds: bool = False
    """Whether a generation that is grown has the seed programs, as the first always has."""
    newcomers: Genomes | None = None
    """Programs to take the places of its last children, unless migrants do."""
    restriction: Restriction | None = None


_USUAL = Plan()


class Strategy:
    """What a search remembers of its generations, and offers as parents of the next."""

    selections: ClassVar[tuple[str, ...]] = ()
    """The values of `selection` that it takes. Any other acts as the first, `tournament`."""
    uses_behaviour: ClassVar[bool] = False
    """If so, it keeps one sample of cases, as behaviours can be compared only on the same."""

    chooses_cases: ClassVar[bool] = False
    """Whether its plans name the sample."""

    tallies: Sequence[MemberRecord] = ()
    """Of its members, if it has any."""
    archive: Population | None = None
    """Programs that it keeps, which are scored again if the environment changes."""

    def __init__(self, settings: SearchSettings, codec: FramedCodec, selector: Selector) -> None:
        bound, self.codec, self.needs_behaviour = codec.bound, codec, self.uses_behaviour
        if self.uses_behaviour and not bound.behaviour_size:
            raise GplangError(f"method: {settings.method} needs a world that reports a behaviour")
        self.settings, self.selector, self.traits = settings, selector, bound.behaviour_size

    @classmethod
    def uses(cls, selection: str) -> Set[str]:
        """The settings of selection and variation that have an effect, with one of `selections`."""
        return set()

    def plan(self, cases: int) -> Plan:
        """For the next generation, where there are so many fixed cases."""
        return _USUAL

    def ask(self, seed: int) -> Parents | None:
        """The parents of the next generation; with None, that is grown at random."""
        return None

    def tell(self, population: Population, origins: Ints) -> bool:
        """Take in a scored generation, with the index of each program's first parent.

        Tells whether that was progress even with no lower error, which puts off a restart.
        """
        return False

    def review(self, best: Population, champion: Population) -> None:
        """After `tell`, take in that generation's best and the champion, on the fixed cases."""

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
