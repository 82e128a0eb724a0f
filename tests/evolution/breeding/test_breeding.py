"""The parts that the presets neirotti and calabretta are built from."""

from collections import Counter

import numpy as np
import pytest

from gplang.evolution.evaluation.constant_optimization import tune
from gplang.evolution.population import Population
from gplang.evolution.selection.schemes import LEXICASE_POOL, LexicaseScratch, selection_of
from gplang.evolution.settings import SearchSettings
from gplang.language.printer import show
from gplang.machine.codec import Codec
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import Genomes, genome_at, symbol_of, together
from gplang.machine.scoring import Scores
from gplang.support.random_streams import stream
from tests.evolution.test_selection import _tally
from tests.evolution.variation.test_variation import SLATE, children_of
from tests.helpers import (
    bound_world,
    cases_of,
    parse,
    programs_of,
    run_for,
    search_for,
    step,
    story_of,
)


def test_an_age_is_drawn_in_proportion_to_itself():
    ones, curves = np.ones(3, np.int64), 1 - np.eye(3)[:, None]
    scores, settings = Scores(np.ones((3, 1)), np.zeros((3, 1), bool), curves), SearchSettings()
    population = Population.of(Genomes(ones, np.zeros(0), ones, ones), scores, settings)
    selection = selection_of(population, SearchSettings(selection="age", tournament=40), 3)
    counts, scratch = (
        np.zeros(3),
        LexicaseScratch(np.zeros(LEXICASE_POOL, np.int64), np.zeros(3, np.int64)),
    )
    _tally(stream(1), selection, scratch, counts)
    assert counts / counts.sum() == pytest.approx([1 / 6, 2 / 6, 3 / 6], abs=0.01)


def test_the_neirotti_preset_copies_the_top_set_and_crosses_it_with_everyone():
    search = run_for(preset="neirotti", seed=1, examples=10, atom_mutation=0).search
    step(search)
    old, texts = search.population, list(map(show, programs_of(search)))
    assert max(program.depth for program in programs_of(search)) == 7
    assert len(search.codec.symbols) == 5 + 13
    offspring, top = search.ask()[0].offspring, old.best(50)
    children = [show(search.codec.decode(genome_at(offspring.children, i))) for i in range(500)]
    assert children[:50] == [texts[i] for i in top]
    assert set(offspring.origins[50::2]) <= set(top) < set(offspring.mates)

    def symbols(genomes, *indices):
        return Counter(s for i in indices for s in symbol_of(genome_at(genomes, i).nodes))

    for i in range(50, 500, 2):
        parents = symbols(old.genomes, offspring.origins[i], offspring.mates[i])
        assert symbols(offspring.children, i, i + 1) == parents


def test_a_sibling_past_the_limit_is_dropped_and_not_replaced_by_its_parent():
    settings = {"siblings": True, "max_depth": 2, "crossover_types": ["number"], "population": 3000}
    search = search_for(
        SLATE, ["(say (abs x))"] * 3000, operators={"crossover": 1}, elite=0, **settings
    )
    step(search), step(search)
    sizes = Counter(search.population.genomes.sizes.tolist())
    assert sizes[2] / 3000 == pytest.approx(1 / 3, abs=0.03)  # of 3, 3, 3, 3, 2, 2, less 4 and 4


def test_atoms_change_at_the_rate_of_their_kind():
    settings = {"primitives": ["say", "+", "*", "x", "place"]}
    children = children_of(["(say (+ x x))"], "cloning", atom_mutation=1, **settings)
    assert children == {"(say (* x x))", "(say (+ place x))", "(say (+ x place))"}
    children = children_of(["(say (+ x x))"], "cloning", atom_rates={"*": 1}, **settings)
    assert children == {"(say (* x x))", "(say (+ x x))"}


def test_the_calabretta_preset_gives_each_of_the_best_twenty_five_children_of_its_shape():
    search = run_for(preset="calabretta", seed=1, trials=2, steps=30).search
    step(search)
    old = search.population
    offspring = search.ask()[0].offspring
    assert Counter(offspring.origins.tolist()) == dict.fromkeys(old.best(20).tolist(), 5)
    child, parent = genome_at(offspring.children, 3), genome_at(old.genomes, offspring.origins[3])
    assert np.array_equal(symbol_of(child.nodes), symbol_of(parent.nodes))
    assert 5 < np.count_nonzero(child.values != parent.values) < 40
    assert 9 < abs(child.values).max() <= 10


@pytest.mark.parametrize(
    "settings",
    [
        {"world": "formula", "example": "sextic"},
        {"preset": "neirotti", "examples": 8, "atom_mutation": 0.2},
    ],
)
def test_threads_and_short_cuts_change_no_result(settings):
    def story(threads, **more):
        return story_of(
            run_for(threads, seed=1, generations=5, population=200, **settings, **more).search
        )

    assert story(1) == story(3) == story(1, short_cuts=False)


def test_tuning_finds_exact_numbers_and_writes_them_short():
    bound = bound_world("formula", example="sextic")
    program = parse("(* x x (+ 0.3 (* x (+ 0.5 (* x (+ -1 (* 1.7 x x)))))))", bound)
    codec = Codec.of(bound, program)
    genomes = together([codec.encode(program)])
    tune(Evaluator(bound), genomes, np.array([0]), codec.symbol_table, cases_of(bound), 4)
    tuned = " ".join(show(codec.decode(genome_at(genomes, 0))).split())
    assert tuned == "(* x x (+ 1 (* x (+ 0 (* x (+ -2 (* 1 x x)))))))"
