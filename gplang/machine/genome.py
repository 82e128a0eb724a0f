"""Genomes: programs as flat arrays of nodes, which is how they are run and bred.

A genome is its trees one after another (variables, functions, body), each in prefix order.
A node is one 64-bit word, so that copying and comparing subtrees vectorises.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from gplang.jit.arrays import Floats, Ints
from gplang.jit.hints import prefetch
from gplang.jit.kernel import compiled

Nodes = TypeVar("Nodes", int, Ints)

_SIZE_BITS, _SYMBOL_BITS, _DEPTH_BITS = 24, 22, 16
DEPTH_UNIT = 1 << (_SIZE_BITS + _SYMBOL_BITS)
RAN = DEPTH_UNIT << _DEPTH_BITS
"""The bit that marks a node which has run."""


def pack(symbol: Nodes, size: Nodes, depth: Nodes) -> Nodes:
    return size + (symbol << _SIZE_BITS) + depth * DEPTH_UNIT


def size_of(node: Nodes) -> Nodes:
    """The nodes in its subtree. These are the lowest bits, so adding to a node resizes it."""
    return node & ((1 << _SIZE_BITS) - 1)


def symbol_of(node: Nodes) -> Nodes:
    return (node >> _SIZE_BITS) & ((1 << _SYMBOL_BITS) - 1)


def depth_of(node: Nodes) -> Nodes:
    return (node >> (_SIZE_BITS + _SYMBOL_BITS)) & ((1 << _DEPTH_BITS) - 1)


def has_run(node: int) -> bool:
    return node & RAN != 0


class Genome(NamedTuple):
    """One program, or one subtree, as arrays in prefix order."""

    nodes: Ints
    values: Floats
    """The value of each node that is a number. Empty where no program has numbers."""


class Genomes(NamedTuple):
    """Many genomes, which lie in any order in shared arrays."""

    nodes: Ints
    values: Floats
    starts: Ints
    sizes: Ints


def after(nodes: Ints, node: int) -> int:
    """Where a node's subtree ends, and its next sibling starts."""
    return node + size_of(int(nodes[node]))


def size_up(nodes: Ints) -> None:
    """Give each node its size, which follows from the depths."""
    for node in range(len(nodes) - 1, -1, -1):
        end = node + 1
        while end < len(nodes) and depth_of(nodes[end]) > depth_of(nodes[node]):
            end = after(nodes, end)
        nodes[node] += end - node - size_of(nodes[node])


def part_of(genome: Genome, start: int, end: int) -> Genome:
    return Genome(genome.nodes[start:end], genome.values[start:end])


def genome_at(genomes: Genomes, index: int) -> Genome:
    start = genomes.starts[index]
    end = start + genomes.sizes[index]
    return Genome(genomes.nodes[start:end], genomes.values[start:end])


def fetch_ahead(genomes: Genomes, index: int) -> None:
    """Start bringing a genome into the cache. Walking a tree would wait for it line by line."""
    start = genomes.starts[index]
    for node in range(start, start + min(genomes.sizes[index], 512), 8):
        prefetch(genomes.nodes, node)


def laid_out(nodes: Ints, values: Floats, sizes: Ints) -> Genomes:
    """Genomes that follow each other in order."""
    return Genomes(nodes, values, np.cumsum(sizes) - sizes, sizes)


def together(genomes: Sequence[Genome]) -> Genomes:
    """Copies of some genomes, side by side."""
    nodes, values = (np.concatenate(arrays) for arrays in zip(*genomes, strict=True))
    return laid_out(nodes, values, np.array([len(genome.nodes) for genome in genomes]))


def joined(groups: Sequence[Genomes]) -> Genomes:
    """Groups that are each laid out in order, as one."""
    nodes, values, _, sizes = map(np.concatenate, zip(*groups, strict=True))
    return laid_out(nodes, values, sizes)


def unmarked(genomes: Genomes) -> Genomes:
    """Copies that have yet to run."""
    copies = take(genomes, np.arange(len(genomes.sizes)))
    copies.nodes[:] &= ~RAN
    return copies


def take(genomes: Genomes, indices: Ints) -> Genomes:
    """Copies of the genomes at these indices, side by side and in order."""
    sizes = genomes.sizes[indices]
    if len(sizes) == 1:  # a champion, in every generation
        nodes, values = genome_at(genomes, indices[0])
        return Genomes(nodes.copy(), values.copy(), np.zeros(1, np.int64), sizes)
    total = sizes.sum()
    values = np.empty(total if len(genomes.values) else 0)
    taken = laid_out(np.empty(total, np.int64), values, sizes)
    _copy_each(genomes, indices, taken)
    return taken


@compiled
def _copy_each(source: Genomes, indices: Ints, target: Genomes) -> None:
    for place in range(len(indices)):
        original, copy = genome_at(source, indices[place]), genome_at(target, place)
        for i in range(len(copy.nodes)):
            copy.nodes[i] = original.nodes[i]
        for i in range(len(copy.values)):
            copy.values[i] = original.values[i]
