"""What a generation is made of: how varied it is, and which of its parts have spread.

docs/modularity.md states the definitions. All numbers count as one symbol.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.variation.primitive_set import spelt
from gplang.jit.arrays import Floats, Ints
from gplang.language.printer import one_line
from gplang.language.tree import LITERAL, Program, constant_symbol
from gplang.machine.codec import Codec, assemble
from gplang.machine.genome import Genomes, depth_of, size_of, symbol_of
from gplang.support.random_streams import mix

SMALLEST, LARGEST = 3, 30
"""Nodes in a module."""
COMMON, PLACES = 0.25, 3
"""A module is in at least this share of the programs, and in so many different subtrees."""
_LEAST_LISTED, _MOST_LISTED = 0.05, 40
_BASE = 0x9E3779B97F4A7C15


class Census(NamedTuple):
    """One generation's diversity and modularity, and how widespread its subtrees are."""

    generation: int
    symbol_diversity: float
    genotypic_entropy: float
    phenotypic_entropy: float
    modularity: float
    pairs: dict[str, float]
    subtrees: dict[str, float]
    motifs: dict[str, float]
    """By their text, the share of the programs that have each."""
    modules: list[str]
    """Those of the subtrees that are modules."""


FIGURES = Census._fields[1:5]


class CensusTaker:
    """Takes the censuses of one run."""

    def __init__(self, codec: Codec, motifs: Mapping[str, Sequence[str]]) -> None:
        self._symbols = [constant_symbol("_", 0) if s == LITERAL else s for s in codec.symbols]
        self._names = list(dict.fromkeys(symbol.name for symbol in self._symbols))
        self._words = np.array([self._names.index(symbol.name) for symbol in self._symbols])
        used, primitives = set(map(str.casefold, self._names)), codec.bound.vocabulary.primitives
        known = self._names + [p.name for p in primitives if not (p.optional and p.name in used)]
        self._motifs = {
            name: [
                [
                    known.index(spelt(word, list(set(known)), f"motifs.{name}"))
                    for word in run.split()
                ]
                for run in runs
            ]
            for name, runs in motifs.items()
        }
        self._text = lru_cache(4 * _MOST_LISTED)(self._written)

    def census(self, generation: int, sample: Genomes, errors: Floats) -> Census:
        """The sample is laid out in order; the errors are of the whole generation."""
        count, words = len(sample.sizes), self._words[symbol_of(sample.nodes)]
        owners = np.repeat(np.arange(count), sample.sizes)
        tokens = mix((symbol_of(sample.nodes) << 32 | size_of(sample.nodes)).astype(np.uint64))
        exact = tokens + mix(sample.values.view(np.uint64)) if len(sample.values) else tokens
        subtrees, modules, modularity = self._subtrees(sample, tokens, owners)

        is_pair = owners[1:] == owners[:-1]
        keys = (words[:-1] * len(self._names) + words[1:])[is_pair]
        kinds, which = np.unique(keys, return_inverse=True)
        shares = _distinct(which, owners[1:][is_pair], len(kinds)) / count
        pairs = {
            " ".join(self._names[word] for word in divmod(kinds[i], len(self._names))): shares[i]
            for i in _listed(shares, shares)
        }
        motifs = {
            name: len({o for run in runs for o in _carriers(run, words, owners)}) / count
            for name, runs in self._motifs.items()
        }
        genotypes = _hashes(exact, sample.starts, sample.sizes)
        figures = _entropy(words), _entropy(genotypes), _entropy(errors), modularity
        return Census(
            generation, *figures, _short(pairs), _short(subtrees), _short(motifs), modules
        )

    def _subtrees(
        self, sample: Genomes, tokens: NDArray[np.uint64], owners: Ints
    ) -> tuple[dict[str, float], list[str], float]:
        sizes, depths, total = size_of(sample.nodes), depth_of(sample.nodes), len(sample.nodes)
        hashes = _hashes(tokens, np.arange(total), sizes)
        nodes = np.flatnonzero((sizes >= SMALLEST) & (sizes <= LARGEST))
        _, firsts, which = np.unique(hashes[nodes], return_index=True, return_inverse=True)
        by_level = np.sort(depths * total + np.arange(total))
        parents = by_level[by_level.searchsorted((depths[nodes] - 1) * total + nodes) - 1] % total
        places = np.where(depths[nodes] > 0, hashes[parents] >> np.uint64(24), 0).astype(np.int64)

        shares = _distinct(which, owners[nodes], len(firsts)) / len(sample.sizes)
        shares *= _distinct(which, places, len(firsts)) >= PLACES
        covered, in_module = np.zeros(total + 1, np.int64), nodes[shares[which] >= COMMON]
        np.add.at(covered, in_module, 1)
        np.add.at(covered, in_module + sizes[in_module], -1)

        listed = {}
        for kind in _listed(shares, shares * np.sqrt(sizes[nodes[firsts]])):
            part = sample.nodes[(start := nodes[firsts[kind]]) : start + sizes[start]]
            shape = symbol_of(part).tolist(), (depth_of(part) - depths[start]).tolist()
            listed[self._text(*map(tuple, shape))] = shares[kind]
        modules = [text for text, share in listed.items() if share >= COMMON]
        return listed, modules, int(np.count_nonzero(covered.cumsum())) / total

    def _written(self, numbers: Sequence[int], depths: Sequence[int]) -> str:
        tree: Program = assemble((), [self._symbols[number] for number in numbers], depths, ())
        return one_line(tree)


def _hashes(tokens: NDArray[np.uint64], starts: Ints, sizes: Ints) -> NDArray[np.uint64]:
    """Of stretches of the tokens, each as a polynomial, from the differences of one running sum."""
    powers, inverses = (
        np.full(len(tokens), base, np.uint64).cumprod() for base in (_BASE, pow(_BASE, -1, 2**64))
    )
    sums = np.append(np.uint64(0), (tokens * powers).cumsum())
    hashes: NDArray[np.uint64] = (sums[starts + sizes] - sums[starts]) * inverses[starts]
    return hashes


def _distinct(kinds: Ints, values: Ints, count: int) -> Ints:
    """For each kind, how many different values it comes with. They are below 2**40."""
    pairs = np.sort(kinds << 40 | values)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) != 0] >> 40, minlength=count)


def _listed(shares: Floats, weights: Floats) -> Ints:
    common = np.flatnonzero(shares >= _LEAST_LISTED)
    return common[np.argsort(-weights[common], kind="stable")[:_MOST_LISTED]]


def _carriers(run: Sequence[int], words: Ints, owners: Ints) -> list[int]:
    starts = np.arange(max(0, len(words) - len(run) + 1))
    for offset, word in enumerate(run):
        starts = starts[
            (words[starts + offset] == word) & (owners[starts + offset] == owners[starts])
        ]
    carriers: list[int] = owners[starts].tolist()
    return carriers


def _short(shares: Mapping[str, float]) -> dict[str, float]:
    return {text: round(float(share), 4) for text, share in shares.items()}


def _entropy(things: NDArray[Any]) -> float:
    """In bits."""
    shares = np.unique(things, return_counts=True)[1] / len(things)
    return float((shares * np.log2(1 / shares)).sum())
