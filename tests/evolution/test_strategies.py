from dataclasses import dataclass

import numpy as np
import pytest

from gplang.contract.agent import Agent
from gplang.contract.world import World
from gplang.evolution.front import undominated
from gplang.machine.genome import take
from gplang.support.errors import GplangError
from tests.helpers import bound_world, run_for, search_for, story_of
from tests.slate import ONCE

ROUTE = bound_world("route", size=11)


@pytest.mark.parametrize("method", ["map-elites", "novelty", "random"])
@pytest.mark.parametrize("world", ["maze", "route", "ant"])
def test_every_method_serves_every_world_with_one_result(method, world):
    settings = {"world": world, "method": method, "seed": 2, "population": 300, "generations": 5}
    settings |= {} if world == "ant" else {"size": 9, "cases": 3, "unseen": 0}
    assert story_of(run_for(3, **settings).search) == story_of(
        run_for(short_cuts=False, **settings).search
    )


def test_map_elites_keeps_the_smallest_best_program_of_each_niche():
    search = search_for(
        ROUTE, method="map-elites", selection="curiosity", population=80, generations=25
    )
    best = {}
    for _ in search:
        genomes, scores, errors, _ = search.population
        for niche, error, size in zip(
            scores.details[:, 0, 2:].tolist(), errors, genomes.sizes, strict=True
        ):
            best[tuple(niche)] = min(best.get(tuple(niche), (np.inf, 0)), (error, size))
    elites = search.islands[0].strategy.archive
    copies = take(elites.genomes, np.arange(len(elites.errors)))
    again = search.evaluator.score(
        copies, search.codec.symbol_table, search.schedule.at(0).fixed, details=True
    )
    found = zip(again.details[:, 0, 2:].tolist(), again.errors[:, 0], copies.sizes, strict=True)
    assert {tuple(niche): (error, size) for niche, error, size in found} == best


def test_novelty_breeds_from_the_odd_one_out_whatever_its_error():
    seeds = ["(say 499)"] * 29 + ["(say 0)"]
    settings = {"population": 30, "operators": {"cloning": 1}, "elite": 0, "tournament": 999}
    for method, winner in (("gp", "(say 499)\n"), ("novelty", "(say 0)\n")):
        search = search_for(bound_world(ONCE), seeds, method=method, generations=1, **settings)
        assert set(story_of(search)[1]) == {winner}


def test_a_world_without_behaviour_is_refused_by_those_methods():
    world = World("bare", dataclass(kw_only=True)(type("Bare", (Agent,), {})), compiled=False)
    world.generator(lambda options: world.agent(limit=1))
    world.error(lambda agent: 0.0)

    @world.command()
    def wait(agent) -> None: ...

    with pytest.raises(GplangError, match="novelty needs a world that reports a behaviour"):
        search_for(bound_world(world), method="novelty")


def test_a_stagnant_search_restarts_but_keeps_its_champion():
    seeds = ["(say 499)"] * 30
    settings = {"population": 30, "generations": 5, "operators": {"cloning": 1}, "restart_after": 3}
    search = search_for(bound_world(ONCE), seeds, **settings)
    history = [generation.statistics for generation in search]
    assert [each.distinct_errors > 1 for each in history[:5]] == [False] * 4 + [True]
    assert history[-1].champion_error <= history[0].champion_error


def test_the_front_holds_what_no_smaller_program_matches():
    sizes, errors = np.array([3, 1, 3, 2, 5, 4]), np.array([4, 9, 2, 9, 1, np.inf])
    assert undominated(sizes, errors).tolist() == [1, 2, 4]
    search, seen = search_for(bound_world("ant"), population=100, generations=15), set()
    for _ in search:
        seen |= set(zip(search.population.genomes.sizes, search.population.errors, strict=True))
    expected = [
        (s, e) for s, e in seen if not any(o != (s, e) and o[0] <= s and o[1] <= e for o in seen)
    ]
    assert [(m.genomes.sizes[0], m.errors[0]) for m in search.front.members] == sorted(expected)


def test_a_schedule_changes_the_rates():
    schedule = [{"generation": 3, "operators": {"subtree_mutation": 1}}]
    settings = {
        "operators": {"cloning": 1},
        "schedule": schedule,
        "population": 50,
        "generations": 4,
    }
    simulated = [g.statistics.simulated for g in search_for(bound_world("ant"), **settings)]
    assert [count > 0 for count in simulated] == [True, False, False, True, True]


def test_each_generation_meets_new_mazes_and_never_those_that_choose_the_champion():
    run = run_for(seed=1, population=10, generations=3)
    groups = [run.cases, run.test_cases, *map(run.search.schedule.sample, range(4))]
    mazes = [case.agent.walls.tobytes() for cases in groups for case in cases.all]
    assert len(set(mazes)) == len(mazes)


@pytest.mark.parametrize("world", ["route", "ant"])
def test_default_settings_solve(world):
    run = run_for(world=world, seed=1, max_evaluations=250_000)
    list(run.search)
    assert run.search.stopped == "solved"
    assert run.conclude().result.solved
