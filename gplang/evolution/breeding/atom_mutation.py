"""Shape-preserving mutations of symbols and constants, applied after the main operator."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.breeding.offspring import Offspring, invalidate
from gplang.evolution.settings import SearchSettings
from gplang.evolution.variation.context import VariationContext, symbol_at
from gplang.evolution.variation.growing import new_number
from gplang.evolution.variation.mutations import nudged, rename
from gplang.evolution.variation.points import ANYWHERE, NONE, PointFilter, pick_evolvable
from gplang.evolution.variation.primitive_set import PrimitiveEntry, spelt
from gplang.jit.arrays import Floats
from gplang.jit.kernel import compiled
from gplang.language.tree import Kind
from gplang.machine.codec import Codec
from gplang.machine.genome import Genome, after, genome_at, size_of, symbol_of
from gplang.support.random_streams import branch, uniform


class Chances(NamedTuple):
    """The probabilities of those mutations, as compiled code reads them."""

    has_kin: NDArray[np.bool_]
    of_atoms: Floats
    """By symbol: whether another is of its kind, and the chance that it changes once picked."""
    of_numbers: float


def chances_of(
    settings: SearchSettings, codec: Codec, chosen: Sequence[PrimitiveEntry]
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
def mutate_atoms(offspring: Offspring, context: VariationContext, chances: Chances) -> None:
    for child in range(len(offspring.kept), len(offspring.origins)):
        branch(context.patch.rng, offspring.seed, 2 * len(offspring.origins) + child)
        genome = genome_at(offspring.children, child)
        if _change_atom(context, genome, chances) | _move_numbers(
            context, genome, chances.of_numbers
        ):
            invalidate(offspring, child)


@compiled
def renumber(offspring: Offspring, context: VariationContext, first: int) -> None:
    """Give the children from this one on all new numbers."""
    for child in range(first, len(offspring.origins)):
        branch(context.patch.rng, offspring.seed, 2 * len(offspring.origins) + child)
        genome = genome_at(offspring.children, child)
        node = _next_number(context, genome, 0)
        while node != NONE:
            genome.values[node] = new_number(context.patch.rng, context.grammar)
            node = _next_number(context, genome, node + 1)


def _next_number(context: VariationContext, genome: Genome, first: int) -> int:
    """The first number outside the frame from this node on, or NONE."""
    gaps, end = context.variation.layout.gaps, 0
    for region in range(len(gaps)):
        start = end + gaps[region]
        end = after(genome.nodes, start)
        for node in range(max(first, start), end):
            if symbol_at(context, genome, node).kind == Kind.LITERAL:
                return node
    return NONE


def _change_atom(context: VariationContext, genome: Genome, chances: Chances) -> bool:
    rng, nodes, subtree = context.patch.rng, genome.nodes, context.patch.genome
    wanted = PointFilter(chances.has_kin, ANYWHERE, False)
    point = pick_evolvable(rng, context.variation.layout, nodes, len(nodes), wanted)
    context.patch.length[0] = 0
    if point == NONE or uniform(rng) >= chances.of_atoms[symbol_of(nodes[point])]:
        return False
    if not rename(context, genome, point):
        return False
    nodes[point] = subtree.nodes[0] - size_of(subtree.nodes[0]) + size_of(nodes[point])
    if len(genome.values):
        genome.values[point] = subtree.values[0]
    return True


def _move_numbers(context: VariationContext, genome: Genome, chance: float) -> bool:
    moved, node = False, _next_number(context, genome, 0) if chance else NONE
    while node != NONE:
        if uniform(context.patch.rng) < chance:
            genome.values[node], moved = nudged(context, genome.values[node]), True
        node = _next_number(context, genome, node + 1)
    return moved
