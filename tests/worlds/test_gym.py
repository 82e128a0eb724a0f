import sys

import gymnasium
import numpy as np
import pytest

import gplang
from gplang.machine.instructions import Ending
from gplang.machine.stepping.debugger import Debugger
from gplang.worlds import load_world
from tests.helpers import bound_world, cases_of, parse, result_of

POLE = "gym:CartPole-v1"


def test_termination_and_truncation_are_told_apart():
    bound = bound_world(POLE, episodes=1, steps=40)
    (falls,), (stands,) = (result_of(text, bound).cases for text in ("1", "(+ angle spin)"))
    assert (falls.ending, falls.measures["terminated"], falls.measures["truncated"]) == (
        Ending.DONE,
        1,
        0,
    )
    assert stands.ending is Ending.OUT_OF_STEPS
    assert stands.measures == {"reward": 40, "terminated": 0, "truncated": 1}
    assert stands.error < falls.error


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("CartPole-v1", "angle"),
        ("Acrobot-v1", "(* 9 spin-2)"),
        ("Pendulum-v1", "(* -9 y)"),
        ("FrozenLake-v1", "(if (< obs-0 8) -1 0)"),
        ("Blackjack-v1", "(- 16 obs-0)"),
    ],
)
def test_a_policy_earns_in_gymnasium_what_its_program_does_here(name, text):
    bound, environment = bound_world(f"gym:{name}", episodes=2), gymnasium.make(name)
    policy = gplang.parse(text, f"gym:{name}").policy()
    for case, outcome in zip(cases_of(bound).all, result_of(text, bound).cases, strict=True):
        (observation, _), total, is_over = environment.reset(seed=case.agent.seed), 0, False
        while not is_over:
            action = policy(observation)
            assert environment.action_space.contains(action)
            observation, reward, terminated, truncated, _ = environment.step(action)
            total, is_over = total + reward, terminated or truncated
        assert total == pytest.approx(outcome.measures["reward"])


def test_the_debugger_can_go_back_in_an_episode():
    bound = bound_world(POLE, episodes=1)
    debugger = Debugger(bound, parse("(+ angle spin)", bound), cases_of(bound).all[0])
    debugger.go_to_step(90)
    seen = debugger.episode.agent.observation.tolist()
    debugger.go_to_step(70), debugger.go_to_step(90)
    assert debugger.episode.agent.observation.tolist() == seen


def test_cartpole_is_solved_and_its_champion_reads_back():
    run = gplang.evolve(POLE, seed=1, episodes=4, unseen=4, population=40)
    assert run.test.measures["reward"].mean() > 400
    assert gplang.run(str(run.champion)).error == run.result.error


def test_an_episode_that_is_cut_short_is_not_solved_by_that():
    idle = result_of("0", bound_world("gym:MountainCar-v0", episodes=1, steps=100)).cases[0]
    assert (idle.measures["reward"], idle.solved) == (-100, False)
    balanced = result_of("(+ angle spin)", bound_world(POLE, episodes=3))
    assert balanced.solved
    assert all(case.solved == (case.measures["reward"] >= 475) for case in balanced.cases)


def test_an_environment_without_a_threshold_says_so():
    assert "no reward threshold" in load_world("gym:Pendulum-v1").about


class Mirror(gymnasium.Env):
    """The first two numbers of the action should be the observation, swapped."""

    observation_space = gymnasium.spaces.Box(-5, 5, (2,), np.float64)

    def __init__(self, width):
        self.action_space = gymnasium.spaces.Box(-5, 5, (width,), np.float64)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = self.np_random.uniform(-5, 5, 2)
        return self.seen, {}

    def step(self, action):
        return self.seen, -abs(action[:2] - self.seen[::-1]).sum(), True, False, {}


@pytest.mark.parametrize(("width", "generations", "miss"), [(2, 8, 0.01), (30, 0, 10)])
def test_an_action_of_several_numbers_evolves_with_the_defaults(width, generations, miss):
    gymnasium.register(f"Mirror{width}-v0", Mirror, kwargs={"width": width})
    run = gplang.evolve(f"gym:Mirror{width}-v0", seed=1, generations=generations, threads=1)
    assert -run.test.measures["reward"].mean() < miss
    assert run.champion.policy()([1, 2]).shape == (width,)


def test_an_unknown_environment_and_a_missing_extra_are_explained(monkeypatch):
    with pytest.raises(gplang.GplangError, match=r"gym:CartPol-v1: .*Did you mean"):
        load_world("gym:CartPol-v1")
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "gplang.worlds.gym.world")
    with pytest.raises(gplang.GplangError, match=r'pip install ".\[gym\]"'):
        load_world(POLE)
