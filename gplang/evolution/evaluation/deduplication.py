"""Scoring each distinct program of a generation once."""

import numpy as np
from numpy.typing import NDArray

from gplang.jit.arrays import Ints
from gplang.jit.kernel import compiled
from gplang.machine.cases import Cases
from gplang.machine.codec import SymbolTable
from gplang.machine.evaluator import Evaluator, SideTask
from gplang.machine.genome import Genome, Genomes, genome_at
from gplang.machine.scoring import Scores
from gplang.support.random_streams import mix


def fill_distinct(
    evaluator: Evaluator,
    scores: Scores,
    known: NDArray[np.bool_] | None,
    genomes: Genomes,
    symbol_table: SymbolTable,
    cases: Cases,
    meanwhile: SideTask = None,
) -> int:
    """Fill in the scores that are not `known`, and tell how many programs were run. Without
    `known`, even duplicates are."""
    if known is None:
        todo = np.arange(len(genomes.sizes))
        copies = originals = todo[:0]
    else:
        todo, copies, originals = distinct(genomes, known)
    evaluator.fill(scores, todo, genomes, symbol_table, cases, meanwhile)
    # A duplicate shares its original's very nodes, and so their marks of what ran.
    for array in (*scores, genomes.starts):
        if array.size:
            array[copies] = array[originals]
    return len(todo)


def distinct(genomes: Genomes, known: NDArray[np.bool_]) -> tuple[Ints, Ints, Ints]:
    """Of the genomes not known, which are unmarked: the first of each kind, the others, and the
    first that each of those is the same as."""
    table, found = np.empty(2 << len(known).bit_length(), np.int64), np.empty((3, len(known)), int)
    firsts, others = _match(genomes, genomes.values.view(np.int64), known, table, found)
    return found[0, :firsts], found[1, :others], found[2, :others]


@compiled
def _match(
    genomes: Genomes, value_bits: Ints, known: NDArray[np.bool_], table: Ints, found: Ints
) -> tuple[int, int]:
    genomes = Genomes(genomes.nodes, value_bits, genomes.starts, genomes.sizes)  # type: ignore[arg-type]
    mask, firsts, others = len(table) - 1, 0, 0
    for slot in range(len(table)):
        table[slot] = -1
    for index in range(len(known)):
        if known[index]:
            continue
        genome = genome_at(genomes, index)
        slot = _hash(genome) & mask
        while table[slot] >= 0 and not _same(genome, genome_at(genomes, table[slot])):
            slot = (slot + 1) & mask
        if table[slot] < 0:
            table[slot], found[0, firsts], firsts = index, index, firsts + 1
        else:
            found[1, others], found[2, others], others = index, table[slot], others + 1
    return firsts, others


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
