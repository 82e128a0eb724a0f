"""Makes generations, on threads."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gplang.evolution.breeding.atom_mutation import chances_of, renumber, retouch
from gplang.evolution.breeding.offspring import Brood, Ramp, breed
from gplang.evolution.breeding.seeds import aligned, check_seeds
from gplang.evolution.breeding.siblings import breed_siblings
from gplang.evolution.selection import LEXICASE_POOL, Ballot, Pairing, by_tournament
from gplang.evolution.settings import Operators, SearchSettings
from gplang.evolution.variation.context import Workshop, running_rates, variation_of
from gplang.evolution.variation.functions import blank_functions
from gplang.evolution.variation.grammar import at_depth, build_grammar, root_sorts
from gplang.evolution.variation.growing import new_bench
from gplang.evolution.variation.primitive_set import ingredients
from gplang.jit.arrays import Ints
from gplang.language.tree import Program
from gplang.machine.bound_world import Switch
from gplang.machine.codec import Codec
from gplang.machine.genome import Genome, Genomes, together
from gplang.support.errors import GplangError
from gplang.support.threads import Crew, counter, private

_CHILDREN_PER_THREAD = 128
"""Fewer than this are not worth waking a thread for."""
_FIRST_GUESS, _HEADROOM = 100, 8
"""Nodes a child, and how many times the need an arena holds. Pages never written cost nothing."""


class Breeder:
    """Grows and varies the programs of one run.

    Children go into two arenas in turn, so only the brood last accepted stays valid. `take`
    copies the genomes that must last longer.
    """

    def __init__(
        self, switch: Switch, settings: SearchSettings, seeds: Sequence[Program], crew: Crew
    ) -> None:
        if settings.fixed_shape and not seeds:
            raise GplangError("fixed_shape keeps the shape of a seed program; give one with --from")
        seeds = aligned(seeds)
        given = seeds[0].definitions if seeds else ()
        added = tuple(blank_functions(switch.vocabulary, settings, given))
        definitions = given + added
        seeds = [replace(seed, definitions=seed.definitions + added) for seed in seeds]
        check_seeds(seeds, settings)
        chosen = ingredients(switch.vocabulary, settings, seeds, definitions)
        self.codec = Codec(switch, definitions, (ingredient.symbol for ingredient in chosen))
        self.codec.rules = self.codec.rules._replace(asks_once=settings.short_cuts)
        self._settings, self._crew = settings, crew
        self._chances = chances_of(settings, self.codec, chosen)
        grammar = build_grammar(self.codec, chosen, settings)
        variation = variation_of(settings, self.codec)
        self._shops = [
            Workshop(grammar, variation, new_bench(settings.max_size, self.codec.has_numbers))
            for _ in range(crew.threads)
        ]
        self._ballots: list[Ballot] = []
        self._arenas = [self._arena(0), self._arena(0)]
        self.seeds = together([self.codec.encode(seed) for seed in seeds] or [self._arena(0)])
        self._seed_count = len(seeds)
        start = sum(1 for definition in given for _ in definition.body.walk())
        sorts = root_sorts(grammar, self.codec)[len(given) :]
        fewest = sum(at_depth(grammar.least, sort, settings.max_depth) for sort in sorts)
        if not seeds and fewest > settings.max_size:
            raise GplangError("functions: max_size, max_depth or primitives leave no room for them")
        depths, spare = settings.first_depth, settings.max_size - start - fewest
        self._ramp = Ramp(np.array(sorts), spare, *depths, float(settings.full_trees), start)

    def found(self, seed: int, *, with_seeds: bool) -> Brood:
        """A generation of random programs, perhaps after the seed programs."""
        nobody, kept = by_tournament(np.zeros(0), 0), np.arange(self._seed_count * with_seeds)
        if not self._settings.fixed_shape:
            return self._brood(seed, self.seeds, Pairing.of(nobody), kept, False)
        copies = np.arange(self._settings.population) % self._seed_count
        brood = self._brood(seed, self.seeds, Pairing.of(nobody), copies, False)
        renumber(brood, self._shops[0], len(kept))
        return brood

    def breed(
        self, seed: int, parents: Genomes, pairing: Pairing, kept: Ints, *, inherit: bool
    ) -> Brood:
        """The next generation. Only if it meets its parents' cases may it inherit their scores."""
        brood = self._brood(seed, parents, pairing, kept, inherit)
        if self._chances:
            retouch(brood, self._shops[0], self._chances)
        return brood

    def set_rates(self, operators: Operators) -> None:
        self._shops[0].variation.running_rates[:] = running_rates(operators)  # all shops share it

    def accept(self) -> None:
        """Keep the latest brood, and let the next overwrite the one before it."""
        self._arenas.reverse()

    def _brood(
        self, seed: int, parents: Genomes, pairing: Pairing, kept: Ints, inherit: bool
    ) -> Brood:
        count, cases = self._settings.population, len(pairing.mates.errors)
        if not self._ballots or len(self._ballots[0].cases) < cases:
            self._ballots = [
                Ballot(private(LEXICASE_POOL, np.int64), private(cases, np.int64))
                for _ in self._shops
            ]
        starts, sizes, operators, origins, mates = np.empty((5, count), np.int64)
        known = np.empty(count, bool)
        needed = count * _FIRST_GUESS
        while True:
            if len(self._arenas[0].nodes) < needed:
                self._arenas[0] = self._arena(_HEADROOM * needed)
            children = Genomes(*self._arenas[0], starts, sizes)
            counters = counter(), counter()
            brood = Brood(
                seed,
                parents,
                kept,
                children,
                operators,
                origins,
                mates,
                known,
                inherit,
                *counters,
            )
            if self._settings.siblings and len(pairing.mates.ranks):
                breed_siblings(brood, self._shops[0], pairing, self._ballots[0])
            else:
                breed.load(brood, self._shops[0], pairing, self._ballots[0], self._ramp)
                shift = partial(self._shift, brood, pairing)
                self._crew.run(shift, 1 + count // _CHILDREN_PER_THREAD)
            needed = int(brood.claimed_nodes[0])
            if needed <= len(children.nodes):
                return brood

    def _shift(self, brood: Brood, pairing: Pairing, thread: int) -> bool:
        return breed(brood, self._shops[thread], pairing, self._ballots[thread], self._ramp)

    def _arena(self, nodes: int) -> Genome:
        return Genome(np.empty(nodes, np.int64), np.empty(nodes * self.codec.has_numbers))
