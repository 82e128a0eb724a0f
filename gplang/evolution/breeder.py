"""Makes generations, on threads."""

from collections.abc import Callable, Sequence

import numpy as np

from gplang.evolution.breeding import Brood, Ramp, breed, found
from gplang.evolution.grammar import body_sort, build_grammar
from gplang.evolution.growing import new_bench
from gplang.evolution.ingredients import ingredients
from gplang.evolution.operators import Workshop, variation_of
from gplang.evolution.selection import LEXICASE_POOL, Ballot, Selection
from gplang.evolution.settings import SearchSettings
from gplang.language.tree import Program
from gplang.machine.codec import Codec
from gplang.machine.genome import Genome, Genomes, Ints, together
from gplang.machine.switch import Switch
from gplang.machine.threads import Crew, private

_CHILDREN_PER_THREAD = 128
"""Fewer than this are not worth waking a thread for."""


class Breeder:
    """Grows and varies the programs of one run.

    Children go into whichever of two arenas their parents are not in, so a generation's genomes
    stay valid only while they are the parents. `take` copies those that must last.
    """

    def __init__(
        self, switch: Switch, settings: SearchSettings, seeds: Sequence[Program], crew: Crew
    ) -> None:
        """The seeds must all have the same definitions; see `seeds.aligned`."""
        chosen = ingredients(switch.vocabulary, settings, seeds)
        definitions = seeds[0].definitions if seeds else ()
        self.codec = Codec(switch, definitions, (ingredient.symbol for ingredient in chosen))
        self._settings, self._crew = settings, crew
        grammar = build_grammar(self.codec, chosen, settings)
        variation = variation_of(settings, self.codec)
        self._shops = [
            Workshop(grammar, variation, new_bench(settings.max_size, self.codec.has_numbers))
            for _ in range(crew.threads)
        ]
        self._ballots: list[Ballot] = []
        self._arenas = [self._arena(0), self._arena(0)]
        self._seeds = together([self.codec.encode(seed) for seed in seeds] or [self._arena(0)])
        self._seed_count = len(seeds)
        body_start = sum(1 for definition in definitions for _ in definition.body.walk())
        sort = body_sort(grammar, self.codec)
        self._ramp = Ramp(sort, *settings.first_depth, float(settings.full_trees), body_start)

    def found(self, seed: int) -> Brood:
        """Generation 0: the seed programs, then random ones."""
        kept = np.arange(self._seed_count)
        return self._make(
            lambda brood, thread: found(brood, self._shops[thread], self._ramp),
            seed,
            self._seeds,
            kept,
            inherit=False,
        )

    def breed(
        self, seed: int, parents: Genomes, selection: Selection, kept: Ints, *, inherit: bool
    ) -> Brood:
        """The next generation. Only if it meets its parents' cases may it inherit their scores."""
        cases = len(selection.errors)
        if not self._ballots or len(self._ballots[0].cases) < cases:
            self._ballots = [
                Ballot(private(LEXICASE_POOL, np.int64), private(cases, np.int64))
                for _ in self._shops
            ]
        return self._make(
            lambda brood, thread: breed(
                brood, self._shops[thread], selection, self._ballots[thread]
            ),
            seed,
            parents,
            kept,
            inherit=inherit,
        )

    def _make(
        self,
        shift: Callable[[Brood, int], bool],
        seed: int,
        parents: Genomes,
        kept: Ints,
        *,
        inherit: bool,
    ) -> Brood:
        count = self._settings.population
        starts, sizes, origins = np.empty((3, count), np.int64)
        known = np.empty(count, bool)
        expected = count * (
            int(parents.sizes.mean() * 1.2) + 1 if parents is not self._seeds else 128
        )
        if self._arenas[0].nodes is parents.nodes:
            self._arenas.reverse()
        while True:
            if len(self._arenas[0].nodes) < expected:
                # Pages that are never written cost nothing, and writing new ones is slow.
                self._arenas[0] = self._arena(0)
                self._arenas[0] = self._arena(4 * expected)
            children = Genomes(*self._arenas[0], starts, sizes)
            counters = private(1, np.int64), private(1, np.int64)
            brood = Brood(seed, parents, kept, children, origins, known, inherit, *counters)
            self._crew.run(lambda thread: shift(brood, thread), 1 + count // _CHILDREN_PER_THREAD)  # noqa: B023
            expected = int(brood.claimed_nodes[0])
            if expected <= len(children.nodes):
                return brood

    def _arena(self, nodes: int) -> Genome:
        return Genome(np.empty(nodes, np.int64), np.empty(nodes * self.codec.has_numbers))
