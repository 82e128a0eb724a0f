import math

import pytest

from gplang.language.printer import show
from tests.evolution.variation.test_variation import SEEDS
from tests.helpers import bound_world, run_for, search_for, step, story_of
from tests.slate import AGAIN, ONCE

RUNS = {
    "koza": {"preset": "koza", "population": 400, "generations": 12},
    "sondahl": {"preset": "sondahl", "generations": 15},
    "ant": {"world": "ant", "population": 400, "generations": 12},
    "route": {"world": "route", "population": 400, "generations": 12},
    "maze": {"population": 300, "generations": 5, "size": 8, "cases": 10, "unseen": 0},
    "fixed mazes": {"population": 300, "generations": 5, "size": 8, "cases": 6, "sample": 0},
}


@pytest.mark.parametrize("name", RUNS)
def test_threads_and_short_cuts_change_nothing(name):
    expected = story_of(run_for(seed=3, short_cuts=False, **RUNS[name]).search)
    for threads in (1, 2, 4):
        assert story_of(run_for(threads, seed=3, **RUNS[name]).search) == expected
    assert story_of(run_for(seed=4, **RUNS[name]).search) != expected


@pytest.mark.parametrize("world", [ONCE, AGAIN], ids=["once", "again"])
def test_short_cuts_change_nothing_with_variables_and_functions(world):
    bound, settings = (
        bound_world(world, cases=3),
        {"population": 150, "generations": 10, "aim": 0.5},
    )
    plain, quick = (search_for(bound, SEEDS, short_cuts=s, **settings) for s in (False, True))
    assert story_of(plain) == story_of(quick)
    assert sum(each.simulated for each in plain.history) == plain.evaluations
    assert sum(each.simulated for each in quick.history) < 0.9 * quick.evaluations


def test_a_child_changed_only_in_dead_code_is_not_run():
    seeds = ["(if false (say 1) hop)"] * 50
    search = search_for(
        bound_world(ONCE), seeds, population=50, aim=0, operators={"constant_mutation": 1}
    )
    assert [step(search).statistics.simulated for _ in range(2)] == [1, 0]
    assert len(set(story_of(search)[1])) > 1


@pytest.mark.parametrize("selection", ["tournament", "roulette", "lexicase"])
def test_nan_never_wins_and_is_counted(selection):
    seeds = ["(say (* 0 (* 1e308 1e308)))"] * 99 + ["[hop hop hop hop hop hop hop]"]
    search = search_for(
        bound_world(ONCE), seeds, population=100, generations=5, selection=selection
    )
    first = step(search)
    assert first.statistics.non_finite == 99
    assert show(search.program(first.best)).startswith("[hop")
    assert all(math.isfinite(generation.statistics.champion_error) for generation in search)


def test_with_an_elite_the_best_error_never_rises():
    search = search_for(bound_world("ant"), population=40, generations=30, tournament=1, elite=1)
    errors = [generation.statistics.best_error for generation in search]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < errors[0]


@pytest.mark.parametrize(
    ("settings", "stopped", "generations"),
    [
        ({"generations": 0}, "generations", 1),
        ({"generations": 3}, "generations", 4),
        ({"max_evaluations": 29}, "evaluations", 2),
        ({"max_evaluations": 30}, "evaluations", 3),
        ({"max_seconds": 1e-9}, "seconds", 1),
    ],
)
def test_stopping_rules(settings, stopped, generations):
    search = search_for(bound_world("ant"), population=10, **settings)
    assert (len(list(search)), search.stopped) == (generations, stopped)
    assert search.evaluations == 10 * generations


def test_the_ant_stops_when_solved_unless_told_to_go_on():
    settings = {"world": "ant", "from": ["ant-koza.lisp"], "population": 20, "generations": 2}
    for more, stopped in (({}, "solved"), ({"stop_when_solved": False}, "generations")):
        search = run_for(**settings, **more).search
        list(search)
        assert search.stopped == stopped


def test_a_solution_is_the_champion_whatever_its_size_costs():
    run = run_for(**{"from": ["ant-koza.lisp"]}, world="ant", parsimony=50, population=30)
    assert (len(list(run.search)), run.search.stopped) == (1, "solved")


def test_an_interrupted_generation_leaves_the_search_as_it_was(monkeypatch):
    whole, broken = (run_for(seed=1, **RUNS["koza"]).search for _ in range(2))
    for search in (whole, broken):
        step(search)
        step(search)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as subtree, pytest.raises(KeyboardInterrupt):
        subtree.setattr(broken.evaluator, "fill", interrupt)
        step(broken)
    assert story_of(broken) == story_of(whole)
