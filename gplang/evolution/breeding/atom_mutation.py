"""Mutations that may befall any child, after its operator. They leave its shape as it is."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.breeding.offspring import Brood, disown
from gplang.evolution.settings import SearchSettings
from gplang.evolution.variation.context import Workshop, symbol_at
from gplang.evolution.variation.growing import new_number
from gplang.evolution.variation.mutations import nudged, rename
from gplang.evolution.variation.points import ANYWHERE, NONE, Wish, pick
from gplang.evolution.variation.primitive_set import Ingredient, spelt
from gplang.jit.arrays import Floats
from gplang.jit.kernel import compiled
from gplang.language.tree import Kind
from gplang.machine.codec import Codec
from gplang.machine.genome import Genome, genome_at, size_of, symbol_of
from gplang.support.random_streams import branch, uniform


class Chances(NamedTuple):
    has_kin: NDArray[np.bool_]
    of_atoms: Floats
    """By symbol: whether another is of its kind, and the chance that it changes once picked."""
    of_numbers: float


def chances_of(
    settings: SearchSettings, codec: Codec, chosen: Sequence[Ingredient]
) -> Chances | None:
    """Atoms are of a kind if they take and give the same types."""
    kinds = [(symbol.result, symbol.parameters) for symbol in codec.symbols]
    names = list(dict.fromkeys(each.name for each in chosen))
    rates: dict[object, float] = {}
    for name, rate in settings.atom_rates.items():
        name = spelt(name, names, "atom_rates")
        rates |= {kinds[codec.numbers[each.symbol]]: rate for each in chosen if each.name == name}
    counts = Counter(kinds)
    has_kin = [
        counts[k] > 1 or s.kind is Kind.LITERAL for k, s in zip(kinds, codec.symbols, strict=True)
    ]
    of_atoms = np.array([rates.get(kind, settings.atom_mutation) for kind in kinds], np.float64)
    chances = Chances(np.array(has_kin), of_atoms, float(settings.number_mutation))
    return chances if of_atoms.any() or settings.number_mutation else None


@compiled
def retouch(brood: Brood, shop: Workshop, chances: Chances) -> None:
    for child in range(len(brood.kept), len(brood.origins)):
        branch(shop.bench.rng, brood.seed, 2 * len(brood.origins) + child)
        genome = genome_at(brood.children, child)
        if _change_atom(shop, genome, chances) | _move_numbers(shop, genome, chances.of_numbers):
            disown(brood, child)


@compiled
def renumber(brood: Brood, shop: Workshop, first: int) -> None:
    """Give the children from this one on all new numbers."""
    for child in range(first, len(brood.origins)):
        branch(shop.bench.rng, brood.seed, 2 * len(brood.origins) + child)
        genome = genome_at(brood.children, child)
        for node in range(len(genome.values)):
            if symbol_at(shop, genome, node).kind == Kind.LITERAL:
                genome.values[node] = new_number(shop.bench.rng, shop.grammar)


def _change_atom(shop: Workshop, genome: Genome, chances: Chances) -> bool:
    rng, nodes, patch = shop.bench.rng, genome.nodes, shop.bench.patch
    point = pick(rng, nodes, 0, len(nodes), Wish(chances.has_kin, ANYWHERE, False))
    shop.bench.length[0] = 0
    if point == NONE or uniform(rng) >= chances.of_atoms[symbol_of(nodes[point])]:
        return False
    if not rename(shop, genome, point):
        return False
    nodes[point] = patch.nodes[0] - size_of(patch.nodes[0]) + size_of(nodes[point])
    if len(genome.values):
        genome.values[point] = patch.values[0]
    return True


def _move_numbers(shop: Workshop, genome: Genome, chance: float) -> bool:
    moved = False
    for node in range(len(genome.values) if chance else 0):
        if symbol_at(shop, genome, node).kind == Kind.LITERAL and uniform(shop.bench.rng) < chance:
            genome.values[node], moved = nudged(shop, genome.values[node]), True
    return moved
