"""One child by one operator, for people who want to watch variation happen."""

from collections.abc import Sequence

import numpy as np

from gplang.evolution.breeding.breeder import Breeder
from gplang.evolution.selection.schemes import Pairing, by_weight
from gplang.evolution.settings import Operators, SearchSettings
from gplang.language.tree import Program
from gplang.machine.bound_world import BoundWorld
from gplang.machine.genome import genome_at
from gplang.support import limits
from gplang.support.threads import ThreadPool

_TRIES = 64


def one_child(
    bound: BoundWorld, settings: SearchSettings, operators: Operators, parents: Sequence[Program]
) -> Program | None:
    """A child of the first parent, and the last if it needs a mate; None if none would differ."""
    room = {
        "max_size": min(limits.NODES, settings.max_size + sum(p.size for p in parents)),
        "max_depth": min(limits.EVOLVED_DEPTH, settings.max_depth + sum(p.depth for p in parents)),
    }
    changes = {"population": _TRIES, "operators": operators, "aim": 0, "without": (), **room}
    extras = "functions", "siblings", "atom_mutation", "atom_rates", "number_mutation"
    state = "variables", "flags", "memory"
    changes["operator_functions"] = {}
    changes |= {name: SearchSettings.model_fields[name].default for name in extras + state}
    settings = settings.model_copy(update=changes)
    breeder = Breeder(bound, settings, parents, ThreadPool(1))
    pairing, nobody = Pairing.of(by_weight(np.ones(len(parents)))), np.zeros(0, np.int64)
    offspring = breeder.breed(settings.seed, breeder.seeds, pairing, nobody, inherit=False)
    mate, parent = len(parents) - 1, breeder.codec.decode(genome_at(breeder.seeds, 0))
    for index in np.flatnonzero((offspring.origins == 0) & (offspring.mates == mate)):
        child = breeder.codec.decode(genome_at(offspring.children, int(index)))
        if child.without_unused() != parent.without_unused():
            return child.without_unused()
    return None
