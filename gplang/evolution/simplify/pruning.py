"""Cutting out whatever a program does no worse without, on given cases.

In a program with holes, only the code in the holes is cut.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.variation.points import NONE, parent_of
from gplang.evolution.variation.scopes import can_move
from gplang.evolution.variation.splicing import Edit, splice
from gplang.jit.arrays import Ints
from gplang.jit.kernel import compiled
from gplang.language.tree import BINDERS, BLOCK, Kind, Program, makes_array
from gplang.language.types import COMMAND
from gplang.machine.cases import Cases
from gplang.machine.codec import Codec
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import (
    Genome,
    Genomes,
    after,
    depth_of,
    genome_at,
    laid_out,
    pack,
    part_of,
    symbol_of,
    take,
    together,
)
from gplang.machine.instructions import Ending
from gplang.machine.scoring import ENDING, STEPS, Scores

BUDGET = 400_000_000
"""Nodes copied and steps simulated. It bounds the time, and unlike a clock gives one result."""
_PRICE_UNCOMPILED = 4000
_PRICE_WITH_ARRAYS = 50
"""A program that keeps arrays may think for long between two steps."""

_RUNS = (*range(1, 17), *(3 * 2**power // 2 for power in range(4, 20)))
"""How many commands in a row are tried for cutting."""
_LONGEST_REPLACED_RUN, _MOST_HOISTED, _MOST_LEAVES = 12, 48, 24
_NODES_AT_ONCE = 2**23
_SCREENING_CASES = 6
"""Most cuts are ruinous, and a few cases are enough to show it."""


class _Cut(NamedTuple):
    """Replace the nodes from `start` to `end` by the stock's from `first` to `last`."""

    start: int
    end: int
    first: int = 0
    last: int = 0


class _Bar(NamedTuple):
    """What a cut must match on one set of cases."""

    cases: Cases
    error: float
    solved: int


class Pruner:
    """Keeps a cut only if each set of cases has no more error, and no fewer solved."""

    def __init__(self, evaluator: Evaluator, sets: Sequence[Cases]) -> None:
        self._evaluator, self._sets = evaluator, sets
        self.work = 0

    @property
    def exhausted(self) -> bool:
        return self.work > BUDGET

    def sweep(self, program: Program) -> Program:
        """Try cuts at each node in turn, and make the largest that passes."""
        symbols = [BLOCK, *(node.symbol for node in program.nodes)]
        self._codec = codec = Codec(self._evaluator.bound, program.definitions, symbols)
        spare = [s for s in codec.symbols if s == BLOCK or (s.primitive and not s.parameters)]
        leaves = np.array([pack(codec.numbers[symbol], 1, 0) for symbol in spare[:_MOST_LEAVES]])
        genome, node = codec.encode(program), 0
        self._has_arrays = any(map(makes_array, symbols))
        self._has_locals = any(symbol.kind in BINDERS for symbol in symbols)
        self._holes = [codec.numbers[s] for s in codec.symbols if s.kind is Kind.HOLE]
        bars = self._bars(genome)
        while node < len(genome.nodes) and not self.exhausted:
            values = np.append(genome.values, np.zeros(len(leaves) * codec.has_numbers))
            stock = Genome(np.append(genome.nodes, leaves), values)
            may_cut = self._may_cut(genome.nodes, node)
            cuts = list(self._cuts(stock.nodes, len(genome.nodes), node)) if may_cut else []
            if cuts and (smaller := self._first_to_pass(_made(genome, stock, cuts), bars)):
                genome, bars = smaller, self._bars(smaller)
            else:
                node += 1
        return replace(codec.decode(genome), header=program.header)

    def _may_cut(self, nodes: Ints, node: int) -> bool:
        if makes_array(self._codec.symbols[symbol_of(nodes[node])]):
            return False
        holes = np.flatnonzero(np.isin(symbol_of(nodes[:node]), self._holes)) if self._holes else ()
        return not self._holes or any(after(nodes, int(hole)) > node for hole in holes)

    def _cuts(self, stock: Ints, size: int, node: int) -> Iterator[_Cut]:
        symbols, end = self._codec.symbols, after(stock, node)
        type_ = symbols[symbol_of(stock[node])].result

        def of_type(start: int, end: int) -> Iterator[int]:
            return (i for i in range(start, end) if symbols[symbol_of(stock[i])].result == type_)

        table = self._codec.symbol_table.symbols
        for inner in islice(of_type(node + 1, end), _MOST_HOISTED):
            if not self._has_locals or can_move(table, stock, inner, stock, node):
                yield _Cut(node, end, inner, after(stock, inner))
        ends = [end]
        parent = parent_of(stock, node) if end > node + 1 or type_ == COMMAND else NONE
        holder = symbols[symbol_of(stock[parent])] if parent != NONE else None
        if holder == BLOCK:
            within = stock[node : after(stock, parent)]
            ends = (node + np.flatnonzero(depth_of(within) == depth_of(stock[node]))[1:]).tolist()
            ends.append(node + len(within))
            yield from (_Cut(node, ends[run - 1]) for run in _RUNS if run < len(ends))
            yield _Cut(node, ends[-1])
        elif holder and holder.kind is Kind.BLOCK and type_ == COMMAND:
            yield _Cut(node, end)
        for stop in ends[:_LONGEST_REPLACED_RUN]:
            if stop > node + 1:
                yield from (_Cut(node, stop, leaf, leaf + 1) for leaf in of_type(size, len(stock)))
        if holder and holder.kind in (Kind.IF, Kind.HOLE) and type_ == COMMAND and end == node + 1:
            empty_block = size
            if symbols[symbol_of(stock[node])] != BLOCK:
                yield _Cut(node, end, empty_block, empty_block + 1)

    def _bars(self, genome: Genome) -> list[_Bar]:
        scores = [self._score(together([genome]), cases) for cases in self._sets]
        bars = [
            _Bar(cases, each.mean_errors()[0], each.solved.sum())
            for cases, each in zip(self._sets, scores, strict=True)
        ]
        if len(self._sets[0]) <= 2 * _SCREENING_CASES or bars[0].error == np.inf:
            return bars
        # A good cut may be worse on a few cases, by about as much as cases differ.
        errors, solved, few = scores[0].errors[0], scores[0].solved[0], slice(_SCREENING_CASES)
        error = errors[few].mean() + abs(errors - bars[0].error).mean()
        return [_Bar(Cases(self._sets[0].all[few]), error, solved[few].sum()), *bars]

    def _first_to_pass(self, candidates: Genomes, bars: Sequence[_Bar]) -> Genome | None:
        """All meet the first bar together; the rest, one by one, since the first to pass wins."""

        def passing(genomes: Genomes, bar: _Bar) -> NDArray[np.bool_]:
            scores = self._score(genomes, bar.cases)
            passes: NDArray[np.bool_] = scores.solved.sum(axis=1) >= bar.solved
            return passes & (scores.mean_errors() <= bar.error)

        for index in np.flatnonzero(passing(candidates, bars[0])):
            one = take(candidates, np.array([index]))
            if not self.exhausted and all(passing(one, bar)[0] for bar in bars[1:]):
                return genome_at(one, 0)
        return None

    def _score(self, genomes: Genomes, cases: Cases) -> Scores:
        scores = self._evaluator.score(genomes, self._codec.symbol_table, cases, details=True)
        price = 1 if self._evaluator.bound.world.compiled else _PRICE_UNCOMPILED
        effort = scores.details[:, :, STEPS].sum()
        if self._has_arrays:
            stalls = (scores.details[:, :, ENDING] == Ending.STALLED).sum()
            effort *= _PRICE_WITH_ARRAYS
            effort += stalls * self._codec.symbol_table.idle_turns.with_arrays
        self.work += int(genomes.sizes.sum() + price * effort)
        return scores


def _made(genome: Genome, stock: Genome, cuts: list[_Cut]) -> Genomes:
    """The programs that these cuts make, the smallest first."""
    cuts.sort(key=lambda cut: (cut.last - cut.first) - (cut.end - cut.start))
    table = np.array(cuts[: 1 + _NODES_AT_ONCE // len(genome.nodes)])
    sizes = len(genome.nodes) + (table[:, 3] - table[:, 2]) - (table[:, 1] - table[:, 0])
    total = sizes.sum()
    made = laid_out(np.empty(total, np.int64), np.empty(total if len(genome.values) else 0), sizes)
    _make_each(genome, stock, table, made)
    return made


@compiled
def _make_each(genome: Genome, stock: Genome, cuts: Ints, made: Genomes) -> None:
    for index in range(len(cuts)):
        start, end, first, last = cuts[index]
        deeper = depth_of(genome.nodes[start]) - depth_of(stock.nodes[first])
        edit = Edit(start, start, end, part_of(stock, first, last), deeper)
        splice(genome_at(made, index), genome, edit, False)
