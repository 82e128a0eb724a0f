"""Censuses, factoring, evolved functions and duplication."""

import math

import numpy as np
import pytest

from gplang.evolution.simplify.factoring import factored
from gplang.language.printer import show
from gplang.support.errors import GplangError
from tests.evolution.variation.test_variation import SLATE, children_of
from tests.helpers import episode_of, parse, programs_of, search_for, step
from tests.scribbler import scribble


def census_of(texts, **settings):
    search = search_for(SLATE, texts, population=len(texts), **settings)
    return step(search).census


def test_a_census_of_a_small_population_is_as_counted_by_eye():
    texts = ["(say (+ x 1))", "(say (abs (+ x 2)))", "(say (* X (+ x 3)))", "hop"]
    census = census_of(texts, motifs={"sums": ["+ x _", "slide"]})
    assert (census.subtrees, census.modules) == ({"(+ x _)": 0.75}, ["(+ x _)"])
    assert census.modularity == 9 / 16
    assert census.genotypic_entropy == 2
    shares = np.array([3, 3, 3, 3, 1, 1, 1, 1]) / 16
    assert census.symbol_diversity == pytest.approx(-(shares * np.log2(shares)).sum())
    assert (census.pairs["+ x"], census.pairs["say abs"], census.motifs) == (
        0.75,
        0.25,
        {"sums": 0.75},
    )
    assert "_ hop" not in census.pairs


def test_copies_of_one_program_have_no_modules_and_no_entropy():
    census = census_of(["(say (+ x 1))"] * 8)
    assert (census.modularity, census.genotypic_entropy, census.phenotypic_entropy) == (0, 0, 0)
    assert census_of(["(say 1)", "(say 2)"]).genotypic_entropy == math.log2(2)


def test_a_mistyped_motif_is_refused():
    with pytest.raises(GplangError, match=r"motifs.m: unknown primitive hopp; did you mean hop"):
        census_of(["hop"], motifs={"m": ["hopp"]})


def test_factoring_names_what_is_repeated_and_leaves_parameters_where_they_are():
    text = "(define (f a) (say (+ a x X)) (say (+ a x X))) (f (* x (abs X))) (f (* x (abs X)))"
    after = " ".join(show(factored(parse(text, SLATE), SLATE.vocabulary)).split())
    assert after.endswith("(define (part-1) (f (* x (abs X)))) [part-1 part-1]")
    assert after.count("(+ a x X)") == 2


def test_factoring_changes_no_step():
    smaller = 0
    for seed in range(150):
        text = f"{scribble(seed)} hop"
        program = parse(text, SLATE)
        if "while" in text:
            continue
        after = factored(parse(f"{text} {text.splitlines()[-1]}", SLATE), SLATE.vocabulary)
        agents = [
            episode_of(t, SLATE).agent for t in (f"{text} {text.splitlines()[-1]}", show(after))
        ]
        assert len({(a.checksum, a.steps, a.place, a.rolls) for a in agents}) == 1
        smaller += len(after.definitions) > len(program.definitions)
    assert smaller > 30


@pytest.mark.parametrize("seeds", [[], ["(define (f1) hop) f1"]])
def test_evolved_functions_are_well_typed_and_within_the_limits(seeds):
    search = search_for(SLATE, seeds, functions=2, population=80, generations=4, max_size=30)
    texts = set()
    for _ in search:
        for program in programs_of(search):
            assert program.size <= 30
            assert parse(show(program), SLATE).size == program.size
            texts.add(show(program))
    assert sum(text.count("(define") >= 2 for text in texts) > 10


def test_duplication_makes_an_alias_a_copy():
    text = "(define (f a c b) (repeat (- a b) c)) (define (g y) (f 3 hop y)) (g 1)"
    assert children_of([text], "duplication") == {
        "(define (g y) (repeat (- 3 y) hop)) (g 1)",
    }
