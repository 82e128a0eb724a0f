"""Finding programs that are the same, so that each is scored once."""

import numpy as np

from gplang.machine.compiler import compiled
from gplang.machine.genome import Genome, Genomes, Ints, genome_at
from gplang.machine.randomness import mix


def first_twins(genomes: Genomes, indices: Ints) -> Ints:
    """For each of these unmarked genomes, the first of them that is the same; often itself."""
    table = np.full(2 << len(indices).bit_length(), -1)
    twins = np.empty_like(indices)
    _match(genomes, genomes.values.view(np.int64), indices, table, twins)
    return twins


@compiled
def _match(genomes: Genomes, value_bits: Ints, indices: Ints, table: Ints, twins: Ints) -> None:
    genomes = Genomes(genomes.nodes, value_bits, genomes.starts, genomes.sizes)  # type: ignore[arg-type]
    mask = len(table) - 1
    for place in range(len(indices)):
        genome = genome_at(genomes, indices[place])
        slot = _hash(genome) & mask
        while table[slot] >= 0 and not _same(genome, genome_at(genomes, table[slot])):
            slot = (slot + 1) & mask
        if table[slot] < 0:
            table[slot] = indices[place]
        twins[place] = table[slot]


def _hash(genome: Genome) -> int:
    total = 0
    for i in range(len(genome.nodes)):
        total += (genome.nodes[i] ^ i) * (genome.nodes[i] + (i << 20) + 1)
    for i in range(len(genome.values)):
        total += int(mix(np.uint64(genome.values[i] + i)))
    return int(mix(np.uint64(total)))


def _same(first: Genome, second: Genome) -> bool:
    if len(first.nodes) != len(second.nodes):
        return False
    difference = 0
    for i in range(len(first.nodes)):
        difference |= first.nodes[i] ^ second.nodes[i]
    for i in range(len(first.values)):
        difference |= first.values[i] ^ second.values[i]
    return difference == 0
