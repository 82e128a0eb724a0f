from dataclasses import replace

import numpy as np
import pytest

from gplang.evolution.settings import Operators
from gplang.evolution.variation.context import Operator
from gplang.language.printer import show
from gplang.machine.genome import RAN, genome_at
from gplang.support.errors import GplangError
from tests.helpers import bound_world, parse, programs_of, search_for, step
from tests.slate import ONCE

SLATE = bound_world(ONCE)
SEEDS = [
    "(var y 1) (define (f a c) (repeat a c) (set y (+ y a 1))) (f 2 (say y)) (say-all #(1 2 3))",
    "(var a senses) (define (f y) (p. y a)) (define (g) (< (f a) 3)) (while g hop) (if even? hop)",
]


def children_of(seeds, operator, **settings):
    """Generation 1, bred from copies of the seeds alone."""
    settings = {"population": 300, "elite": 0, "tournament": 1, **settings}
    seeds = seeds * (settings["population"] // len(seeds))
    search = search_for(SLATE, seeds, operators={operator: 1}, **settings)
    step(search)
    step(search)
    return {" ".join(show(program).split()) for program in programs_of(search)}


def test_the_settings_name_every_operator():
    assert [operator.name.lower() for operator in Operator] == list(Operators.model_fields)


@pytest.mark.parametrize("operator", [*Operators.model_fields, "all"])
@pytest.mark.parametrize("seeds", [[], SEEDS], ids=["unseeded", "seeded"])
def test_every_child_is_well_typed_and_within_the_limits(operator, seeds):
    rates = dict.fromkeys(Operators.model_fields if operator == "all" else [operator], 1)
    limits = {"max_size": 45, "max_depth": 5}
    search = search_for(
        SLATE, seeds, operators=rates, population=60, generations=7, tournament=2, **limits
    )
    for _ in search:
        for index in range(60):
            genome = genome_at(search.population.genomes, index)
            whole = search.codec.decode(genome)
            assert whole.size <= 45
            assert whole.depth <= 5
            assert np.array_equal(search.codec.encode(whole).nodes, genome.nodes & ~RAN)
            assert show(parse(show(whole), SLATE)) == show(whole)


def test_crossover_swaps_in_a_subtree_of_the_same_type():
    children = children_of(["(say 1)", "(note even?)", "(say place)"], "crossover")
    assert children == {"(say 1)", "(note even?)", "(say place)"}
    assert "[(say 2) hop]" in children_of(["[(say 1) hop]", "(say 2)"], "crossover")


def test_crossover_can_be_kept_to_commands():
    seeds = ["(if even? hop hop)", "(if true slide slide)"]
    assert "(if true hop hop)" in children_of(seeds, "crossover", inner_points=0)
    assert "(if true hop hop)" not in children_of(
        seeds, "crossover", inner_points=0, crossover_types=["command"]
    )


def test_point_mutation_changes_one_node_to_another_of_its_kind():
    primitives = ["say", "+", "*", "x", "place"]
    children = children_of(["(say (+ x x))"], "point_mutation", primitives=primitives, attempts=30)
    assert children == {"(say (* x x))", "(say (+ place x))", "(say (+ x place))"}


def test_constant_mutation_changes_only_a_number():
    children = children_of(["[hop (say 0.5)]"], "constant_mutation")
    numbers = [float(child.removeprefix("[hop (say ").removesuffix(")]")) for child in children]
    assert min(numbers) < 0.5 < max(numbers)
    assert 0.5 not in numbers


def test_seeds_enter_generation_0_meaning_what_they_meant():
    search = search_for(SLATE, SEEDS, population=20)
    step(search)
    for index, text in enumerate(SEEDS):
        alone = search_for(SLATE, [text], population=1)
        step(alone)
        assert search.population.errors[index] == alone.population.errors[0]
    assert programs_of(search)[0] == replace(parse(SEEDS[0], SLATE), header=None)


def test_a_seed_that_breaks_the_settings_is_refused():
    with pytest.raises(GplangError, match=r"test.lisp: as a seed its size is 4.*max_size=4"):
        search_for(SLATE, ["[hop hop hop]"], max_size=3)
    with pytest.raises(GplangError, match="a seed program uses hop"):
        search_for(SLATE, ["hop"], without=["hop"])
