"""The breeder, which makes each generation's children on a pool of threads."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from gplang.evolution.breeding.atom_mutation import chances_of, mutate_atoms, renumber
from gplang.evolution.breeding.offspring import Initialization, Offspring, breed
from gplang.evolution.breeding.seeds import aligned, check_seeds, extended
from gplang.evolution.breeding.siblings import breed_siblings
from gplang.evolution.breeding.user_operators import OperatorFunction, UserOperators
from gplang.evolution.selection.schemes import (
    LEXICASE_POOL,
    LexicaseScratch,
    Pairing,
    by_tournament,
)
from gplang.evolution.settings import Operators, SearchSettings
from gplang.evolution.variation.context import VariationContext, running_rates, variation_of
from gplang.evolution.variation.frame import FramedCodec
from gplang.evolution.variation.functions import blank_functions, blank_variables
from gplang.evolution.variation.grammar import at_depth, build_grammar, root_sorts
from gplang.evolution.variation.growing import new_patch
from gplang.evolution.variation.primitive_set import primitive_set
from gplang.evolution.variation.wide_set import Restriction, stateless_productions
from gplang.jit.arrays import Floats, Ints
from gplang.language.tree import Node, Program, block_symbol
from gplang.machine.bound_world import BoundWorld
from gplang.machine.genome import Genome, Genomes, together
from gplang.support.errors import GplangError
from gplang.support.threads import ThreadPool, counter, private

_CHILDREN_PER_THREAD = 128
"""Fewer than this are not worth waking a thread for."""
_FIRST_GUESS, _HEADROOM = 100, 8
"""Nodes a child, and how many times the need an arena holds. Pages never written cost nothing."""


class Breeder:
    """Grows and varies the programs of one run.

    Children go into two arenas in turn, so only the generation last accepted stays valid. `take`
    copies the genomes that must last longer.
    """

    def __init__(
        self,
        bound: BoundWorld,
        settings: SearchSettings,
        seeds: Sequence[Program],
        pool: ThreadPool,
        functions: Mapping[str, OperatorFunction] | None = None,
    ) -> None:
        if settings.fixed_shape and not seeds:
            raise GplangError("fixed_shape keeps the shape of a seed program; give one with --from")
        seeds = aligned(seeds)
        given = seeds[0].definitions if seeds else ()
        variables = blank_variables(bound.vocabulary, settings, given)
        adfs = blank_functions(bound.vocabulary, settings, given)
        added = [definition.symbol for definition in (*variables, *adfs)]
        seeds = [extended(seed, variables, adfs) for seed in seeds]
        check_seeds(seeds, settings, added)
        blank = Program(Node(block_symbol(bound.vocabulary.result)), (*variables, *adfs))
        first = seeds[0] if seeds else blank
        chosen = primitive_set(bound.vocabulary, settings, seeds, first.definitions)
        self.codec = FramedCodec(bound, first, added, (member.symbol for member in chosen))
        self.codec.symbol_table = self.codec.symbol_table._replace(asks_once=settings.short_cuts)
        self._settings, self._pool = settings, pool
        self._chances = chances_of(settings, self.codec, chosen)
        grammar = build_grammar(self.codec, chosen, settings)
        self._grammar = grammar
        self._stateless = stateless_productions(grammar.productions, self.codec)
        self._user_operators = functions and UserOperators(settings, self.codec, functions)
        variation = variation_of(settings, self.codec)
        variation = variation._replace(running_rates=self._running_rates(settings.operators))
        self._contexts = [
            VariationContext(
                grammar, variation, new_patch(variation.max_size, self.codec.has_numbers)
            )
            for _ in range(pool.threads)
        ]
        self._scratches: list[LexicaseScratch] = []
        self._arenas = [self._arena(0), self._arena(0)]
        # Without seeds, the first parent is only the variables' first values.
        firsts = seeds or [Program(definition.body) for definition in variables]
        genomes = together([self.codec.encode(each) for each in firsts] or [self._arena(0)])
        self.seeds = genomes if seeds else together([Genome(genomes.nodes, genomes.values)])
        if seeds and not self.codec.has_frame(self.seeds):
            raise GplangError("programs with holes can breed only if they are alike outside them")
        self._seed_count = len(seeds)
        has_holes, regions = self.codec.layout.has_holes, self.codec.regions
        copied = 0 if has_holes else len(given)
        start = 0 if has_holes else regions[copied].start
        sorts = root_sorts(grammar, self.codec)[copied:]
        fewest = sum(at_depth(grammar.least, sort, settings.max_depth) for sort in sorts)
        if (has_holes or not seeds) and fewest > settings.max_size:
            raise GplangError("functions: max_size, max_depth or primitives leave no room for them")
        depths, spare = settings.first_depth, settings.max_size - fewest
        spare -= sum(region.size for region in regions[:copied])
        self._spare, self._max_size = spare, variation.max_size
        self._initial = Initialization(
            np.array(sorts), spare, *depths, float(settings.full_trees), start
        )

    def initial(self, seed: int, *, with_seeds: bool) -> Offspring:
        """A generation of random programs, perhaps after the seed programs."""
        nobody, kept = by_tournament(np.zeros(0), 0), np.arange(self._seed_count * with_seeds)
        if not self._settings.fixed_shape:
            return self._offspring(seed, self.seeds, Pairing.of(nobody), kept, False)
        copies = np.arange(self._settings.population) % self._seed_count
        offspring = self._offspring(seed, self.seeds, Pairing.of(nobody), copies, False)
        renumber(offspring, self._contexts[0], len(kept))
        return offspring

    def breed(
        self, seed: int, parents: Genomes, pairing: Pairing, kept: Ints, *, inherit: bool
    ) -> Offspring:
        """The next generation. Only if it meets its parents' cases may it inherit their scores."""
        offspring = self._offspring(seed, parents, pairing, kept, inherit)
        if self._user_operators:
            offspring = self._user_operators.applied(offspring)
        if self._chances:
            mutate_atoms(offspring, self._contexts[0], self._chances)
        return offspring

    def restrict(self, restriction: Restriction) -> None:
        """Breed under this from here on, as well as under the settings."""
        (room, magnitude, memory), settings = restriction, self._settings
        grammar = self._grammar._replace(
            productions=self._grammar.productions if memory else self._stateless,
            lowest=self._grammar.lowest * 10.0**magnitude,
            highest=self._grammar.highest * 10.0**magnitude,
            scale=10.0 ** (settings.decimals - magnitude),
        )
        least = settings.max_size - self._spare + int(self.seeds.sizes.max())
        size = min(self._max_size, least + room)
        self._initial = self._initial._replace(spare=min(room, self._spare))
        self._contexts = [
            VariationContext(grammar, variation._replace(max_size=size), patch)
            for _, variation, patch in self._contexts
        ]

    def set_rates(self, operators: Operators) -> None:
        self._contexts[0].variation.running_rates[:] = self._running_rates(operators)  # shared

    def _running_rates(self, operators: Operators) -> Floats:
        totals = running_rates(operators)
        return np.append(
            totals, totals[-1] + np.cumsum([*self._settings.operator_functions.values()])
        )

    def accept(self) -> None:
        """Keep the latest generation, and let the next overwrite the one before it."""
        self._arenas.reverse()

    def _offspring(
        self, seed: int, parents: Genomes, pairing: Pairing, kept: Ints, inherit: bool
    ) -> Offspring:
        count, cases = self._settings.population, len(pairing.mates.errors)
        if not self._scratches or len(self._scratches[0].cases) < cases:
            self._scratches = [
                LexicaseScratch(private(LEXICASE_POOL, np.int64), private(cases, np.int64))
                for _ in self._contexts
            ]
        starts, sizes, operators, origins, mates = np.empty((5, count), np.int64)
        known = np.empty(count, bool)
        needed = count * _FIRST_GUESS
        while True:
            if len(self._arenas[0].nodes) < needed:
                self._arenas[0] = self._arena(_HEADROOM * needed)
            children = Genomes(*self._arenas[0], starts, sizes)
            counters = counter(), counter()
            offspring = Offspring(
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
            if self._settings.siblings and len(pairing.mates.keys):
                breed_siblings(offspring, self._contexts[0], pairing, self._scratches[0])
            else:
                breed.load(offspring, self._contexts[0], pairing, self._scratches[0], self._initial)
                time_slice = partial(self._work, offspring, pairing)
                self._pool.run(time_slice, 1 + count // _CHILDREN_PER_THREAD)
            needed = int(offspring.claimed_nodes[0])
            if needed <= len(children.nodes):
                return offspring

    def _work(self, offspring: Offspring, pairing: Pairing, thread: int) -> bool:
        return breed(
            offspring, self._contexts[thread], pairing, self._scratches[thread], self._initial
        )

    def _arena(self, nodes: int) -> Genome:
        return Genome(np.empty(nodes, np.int64), np.empty(nodes * self.codec.has_numbers))
