"""No default depends on the unit, or the zero, of an error or a target."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pytest

from gplang.contract.agent import Agent
from gplang.contract.world import World
from gplang.evolution.evaluation.constant_optimization import tune
from gplang.evolution.simplify.stages import simplify
from gplang.language.printer import show
from gplang.machine.codec import Codec
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import genome_at, together
from gplang.worlds import admit
from tests.helpers import bound_world, cases_of, parse, run_for

GRAZER = """
from dataclasses import dataclass
from gplang import Agent, Options, World

class Units(Options):
    cases: int = 14
    scale: float = 1
    offset: float = 0

@dataclass(kw_only=True)
class Grazer(Agent):
    food: int
    scale: float
    offset: float
    place: int = 0
    eaten: int = 0

world = World("grazer", Grazer, Units)

@world.generator
def generate(options, seed) -> Grazer:
    return Grazer(limit=24, food=seed, scale=options.scale, offset=options.offset)

@world.command()
def walk(agent: Grazer) -> None:
    agent.place += 1

@world.command()
def eat(agent: Grazer) -> None:
    agent.eaten += agent.food >> agent.place & 1
    agent.food &= ~(1 << agent.place)

@world.reporter("food?")
def has_food(agent: Grazer) -> bool:
    return agent.food >> agent.place & 1 == 1

@world.error
def error(agent: Grazer) -> float:
    return (24 - agent.eaten) * agent.scale + agent.offset

@world.behaviour
def behaviour(agent: Grazer) -> tuple[int, int]:
    return agent.place, agent.eaten
"""
UNITS = [{"scale": 2.0**-70}, {"scale": 2.0**70}, {"offset": 2.0**30}, {"scale": 3, "offset": 1000}]


@pytest.fixture(scope="module")
def grazer(tmp_path_factory):
    path = tmp_path_factory.mktemp("worlds") / "grazer.py"
    path.write_text(GRAZER)
    return str(path)


@pytest.mark.parametrize(
    "settings",
    [{}, {"restart_after": 2}, {"method": "novelty"}, {"method": "map-elites"}, {"islands": 2}],
    ids=str,
)
def test_a_search_goes_the_same_way_in_any_unit_of_error(grazer, settings):
    name = admit(grazer)

    def story(**units):
        run = run_for(world=name, seed=1, population=60, generations=12, **settings, **units)
        bests = [(g.statistics.mean_size, show(run.search.program(g.best))) for g in run.search]
        return bests, show(replace(run.conclude().champion, header=None))

    expected = story()
    assert len(set(expected[0])) > 6
    for units in UNITS:
        assert story(**units) == expected


def test_pruning_does_the_same_work_in_any_unit_of_error(grazer, monkeypatch):
    name, scored, score = admit(grazer), [], Evaluator.score

    def counting(evaluator, genomes, *others, **named):
        scored[-1] += len(genomes.sizes)
        return score(evaluator, genomes, *others, **named)

    monkeypatch.setattr(Evaluator, "score", counting)
    for units in ({}, *UNITS):
        bound = bound_world(name, **units)
        scored.append(0)
        text = "[(if food? [eat walk] walk) (if food? [eat eat] walk) walk]"
        simplify(Evaluator(bound), parse(text, bound), [cases_of(bound)])
    assert len(set(scored)) == 1


@pytest.mark.parametrize("reward", [1e-9, 1, 1e6])
def test_gym_prefers_the_better_policy_in_any_unit_of_reward(reward):
    gymnasium = pytest.importorskip("gymnasium")

    class Doubling(gymnasium.Env):
        observation_space = gymnasium.spaces.Box(-1, 1, (1,), np.float64)
        action_space = gymnasium.spaces.Box(-3, 3, (1,), np.float64)

        def reset(self, *, seed=None, options=None):
            self.seen = np.array([math.sin(seed)])
            return self.seen, {}

        def step(self, action):
            return self.seen, reward * (9 - abs(action[0] - 2 * self.seen[0])), True, False, {}

    name = f"Doubling{round(math.log10(reward)) + 9}-v0"
    gymnasium.register(name, Doubling)
    run = run_for(world=f"gym:{name}", seed=1, generations=5, episodes=5, unseen=0)
    list(run.search)
    rewards = [case.measures["reward"] for case in run.conclude().result.cases]
    assert rewards == pytest.approx([9 * reward] * 5, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("x_unit", "y_unit", "offset"),
    [(1, 1e17, 0), (1, 1e22, 0), (1, 1e-20, 0), (1, 1, 4e9), (1e15, 1, 0), (1e-15, 1e30, 0)],
)
def test_a_line_is_found_in_five_nodes_in_any_units(x_unit, y_unit, offset, tmp_path):
    path = tmp_path / "line.csv"
    rows = (f"{x * x_unit},{(4 * x + 7) * y_unit + offset}\n" for x in range(1, 21))
    path.write_text("x,y\n" + "".join(rows))
    run = run_for(world="formula", on=[str(path)], seed=1, population=300, polish=25)
    list(run.search)
    conclusion = run.conclude()
    assert (conclusion.champion.size, conclusion.result.error, conclusion.test.error) == (5, 0, 0)


@dataclass(kw_only=True, eq=False)
class Point(Agent):
    x: float
    value: float = 0.0


def tuned(text, target):
    """In a world where no miss is forgiven, however small."""
    world = World("curve", Point, once=True, compiled=False)

    @world.generator
    def generate(options, seed):
        return Point(limit=2, x=1.0 + seed % 16)

    @world.reporter()
    def x(point) -> float:
        return point.x

    @world.after_pass
    def predict(point, value: float) -> None:
        point.value = value

    @world.error
    def error(point) -> float:
        miss = point.value - target(point.x)
        return miss * miss

    bound = bound_world(world, cases=8)
    program = parse(text, bound)
    codec = Codec.of(bound, program)
    genomes = together([codec.encode(program)])
    tune(Evaluator(bound), genomes, np.array([0]), codec.symbol_table, cases_of(bound), 4)
    return show(codec.decode(genome_at(genomes, 0))).strip()


@pytest.mark.parametrize("unit", [1e-90, 1e-20, 1, 1e20, 1e90])
@pytest.mark.parametrize("text", ["(* 2 (+ x 1))", "(* 0 (+ x 0))"])
def test_tuning_crosses_any_distance(text, unit):
    program = tuned(text, lambda x: 3 * unit * (x + 5))
    factor, term = (float(word.rstrip(")")) for word in program.split()[1::3])
    assert (factor, term) == pytest.approx((3 * unit, 5), rel=1e-14, abs=0)


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("(+ 1 (* 2 x))", lambda x: 1600000000321 + 9 * x, "(+ 1600000000321 (* 9 x))"),
        ("(% x (+ x 3))", lambda x: x / (x + 2.75), "(% x (+ x 2.75))"),
        ("(+ 1 (* 2 x))", lambda x: 5e-30 * x, "(+ 0 (* 5e-30 x))"),
    ],
)
def test_tuning_gives_each_number_only_the_digits_that_it_needs(text, target, expected):
    assert tuned(text, target) == expected


def test_tuning_reaches_full_precision():
    program = tuned("(% x (+ x 3))", lambda x: x / (x + math.pi))
    assert float(program.split()[-1].rstrip(")")) == pytest.approx(math.pi, rel=2e-15, abs=0)
