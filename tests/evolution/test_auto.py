import json
import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import gplang as api
from gplang.contract.agent import Agent
from gplang.contract.world import World
from gplang.evolution.evaluation.racing import race
from gplang.evolution.population import Population
from gplang.evolution.settings import SearchSettings
from gplang.machine.genome import laid_out
from gplang.machine.scoring import Scores
from gplang.runs.config.layers import from_assignments
from gplang.runs.config.settings import set_up
from gplang.support.errors import GplangError
from gplang.worlds import admit
from tests.helpers import contents, run_for, story_of

MAZE = {"world": "maze", "method": "auto", "size": 5, "cases": 200, "unseen": 0, "sample": 3}
FORMULA = {"world": "formula", "method": "auto", "cases": 200, "unseen": 0, "example": "sextic"}
SMALL = {"seed": 3, "population": 100, "stop_when_solved": False}


@dataclass(kw_only=True)
class Guesser(Agent):
    x: float
    guess: float = 0.0


def guessing(error, **more):
    world = World("guess", Guesser, once=True, compiled=False, **more)
    world.generator(lambda options, seed: Guesser(limit=1, x=seed % 1000 / 100))
    world.error(error)

    @world.reporter()
    def x(agent: Guesser) -> float:
        return agent.x

    @world.after_pass
    def answer(agent: Guesser, value: float) -> None:
        agent.guess = value

    return world


LINE = guessing(lambda agent: abs(agent.guess - (2.37 * agent.x - 4.1)))


def settings_of(line, world=LINE):
    return set_up(from_assignments([f"world={admit(world)}", *line.split()])).settings


def flags(settings):
    return " ".join(f"--set {key}={str(value).lower()}" for key, value in settings.items())


def test_it_is_the_default_with_more_cases_and_leaves_given_settings_alone():
    usual = settings_of("")
    assert (usual.method, usual.options["cases"], usual.stop_when_solved) == ("auto", 50, True)
    given = settings_of("population=30 cases=7 constants=2,3 generations=4 crossover=1")
    assert (given.method, given.population, given.options["cases"]) == ("auto", 30, 7)
    assert (given.constants, given.magnitudes, given.operators.crossover) == ((2, 3), (0,), 1)
    assert (given.generations, given.patience) == (4, None)


@pytest.mark.parametrize("line", ["selection=lexicase", "tournament=3", "elite=2", "preset=plain"])
def test_a_setting_of_another_method_brings_that_method(line):
    settings = settings_of(line)
    assert (settings.method, settings.population, settings.options["cases"]) == ("gp", 1000, 20)


def test_a_world_with_settings_of_its_own_keeps_its_search():
    assert settings_of("", guessing(lambda agent: 0, settings={"max_size": 9})).method == "gp"


@pytest.mark.parametrize(
    "line",
    [
        "method=auto tournament=3",
        "method=auto restart_after=3",
        "method=gp strategies=climbs",
        "method=auto schedule=[{generation=3,options={seed=2}}]",
    ],
)
def test_a_setting_that_cannot_take_effect_is_refused(line):
    with pytest.raises(GplangError, match="method = "):
        settings_of(line)


@pytest.mark.parametrize("world", [MAZE, FORMULA, {"world": "ant", "method": "auto"}])
def test_threads_and_short_cuts_change_nothing_and_every_strategy_has_a_turn(world):
    settings = world | SMALL | {"generations": 80}
    run = run_for(3, **settings)
    assert story_of(run.search) == story_of(run_for(short_cuts=False, **settings).search)
    assert {row.strategy for row in run.tried} >= set(run.settings.strategies) - {"cma-es"}
    assert sum(row.generations for row in run.tried) == 81
    (winner,) = (row for row in run.tried if row.won)
    assert winner.error == run.search.champion.errors[0]


@pytest.mark.parametrize("world", [MAZE, FORMULA, FORMULA | {"islands": 2, "migrate_every": 4}])
def test_a_resume_and_the_settings_file_both_give_the_same_run(gplang, world):
    line = f"evolve {flags(world | SMALL)} --threads 1"
    assert gplang(f"{line} --generations 45 --out straight").status == 0
    gplang(f"{line} --generations 0 --out cut")
    for generations in (3, 20, 31, 45):
        assert gplang(f"evolve --resume cut --generations {generations} --threads 1").status == 0
    gplang("evolve straight/settings.toml --out again --threads 1")
    assert contents("cut") == contents("straight") == contents("again")
    assert tomllib.loads(Path("cut/settings.toml").read_text())["method"] == "auto"


def test_the_unit_and_zero_of_told_errors_decide_nothing():
    def champions(scale, offset):
        evolution, found = api.Evolution(**FORMULA | SMALL, generations=40), []
        while not evolution.stopped:
            errors = np.minimum(api.score(evolution.ask(), "formula"), 1e3).mean(axis=1)
            evolution.tell(scale * np.round(errors * 2**20) + offset)
            found.append(evolution.best)
        return found

    assert len(set(usual := champions(1, 0))) > 1
    assert champions(2.0**-30, 4096) == usual


def test_it_can_change_between_the_worlds_errors_and_told_ones():
    evolution = api.Evolution(**MAZE | SMALL, generations=30)
    while not evolution.stopped:
        sizes = evolution.ask().sizes
        evolution.tell(sizes if len(evolution.history["generation"]) // 7 % 2 else None)
    assert evolution.history["champion_error"][-1] == pytest.approx(evolution.result.error, rel=0.5)


def test_cma_es_finds_the_numbers_of_a_line():
    run = api.evolve(LINE, seed=1, strategies="cma-es", population=20, generations=50, cases=10)
    assert run.test.error < 0.02
    assert [(row["strategy"], row["won"]) for row in run.tried] == [("cma-es", True)]


def test_a_flat_error_gets_it_stuck_and_it_says_so():
    world = guessing(lambda agent: 1)
    run = api.evolve(world, seed=1, population=8, patience=6, cases=6, out="run")
    assert (run.stopped, len(run.history["generation"])) == ("stuck", 7)
    assert run.findings[0].startswith("Every program scored the same")
    assert api.evolve(world, resume="run", generations=9).stopped == "generations"


def test_a_champion_that_fits_only_its_own_cases_is_told_of():
    world = guessing(lambda agent: abs(agent.guess - agent.x * 7919 % 1))
    world.solved(lambda agent: abs(agent.guess - agent.x * 7919 % 1) < 0.05)
    run = api.evolve(world, seed=1, population=30, cases=1, unseen=30, stop_when_solved=True)
    assert run.stopped == "solved"
    assert "fits its cases but not fresh ones" in run.findings[0]


def test_the_terminal_json_and_the_report_say_what_won(gplang):
    line = f"evolve {flags(FORMULA | SMALL)} --threads 1 --generations 20"
    tried = json.loads(gplang(f"{line} --json --out run").out)["tried"]
    (winner,) = (row["strategy"] for row in tried if row["won"])
    (shown,) = (row for row in gplang(line).out.splitlines() if row.rstrip().endswith("won"))
    assert shown.startswith(winner)
    assert gplang("report run --out page.html").status == 0
    (row,) = (row for row in Path("page.html").read_text().splitlines() if "<td>won" in row)
    assert f"<td>{winner}<" in row


def test_a_race_drops_a_program_that_was_only_lucky_on_its_sample():
    errors = np.ones((3, 500))
    errors[1], errors[1, :4], errors[2, ::2] = 2, 0, 0

    def scored(programs, cases):
        genomes = laid_out(np.array(programs), np.zeros(0), np.ones(len(programs), np.int64))
        some = errors[programs][:, cases]
        scores = Scores(some, some == 0, np.zeros((*some.shape, 0)))
        return Population.of(genomes, scores, SearchSettings())

    def winner(programs):
        sample, every = np.arange(4), np.arange(500)
        challengers, leader = scored(programs, sample), scored([0], every)
        return race(challengers, sample, leader, every[::-1], lambda g, c: scored(g.nodes, c))

    assert winner([1, 2]).nodes.tolist() == [2]
    assert winner([1]) is None


def test_only_the_numbers_in_a_seeds_holes_are_tuned():
    sketch = api.parse("(- (* (hole 1) x) 4.1)", LINE)
    settings = {"strategies": "cma-es", "population": 12, "generations": 40, "cases": 6}
    run = api.evolve(LINE, start_from=sketch, seed=1, simplify=False, **settings)
    assert run.test.error < 0.05
    assert {program.body.children[1].value for program in run.population} == {4.1}
