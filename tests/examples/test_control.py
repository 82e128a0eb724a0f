"""The compiled control worlds against Gymnasium's."""

import math

import numpy as np
import pytest

import gplang
from tests.examples.loading import uncompiled

gymnasium = pytest.importorskip("gymnasium")

from gplang.worlds.gym.world import Simulator  # noqa: E402

WORLDS = {
    "acrobot": ("Acrobot-v1", "(* 9 (- spin-2 spin-1))"),
    "mountain_car": ("MountainCar-v0", "(if (< velocity 0) -1 1)"),
    "mountain_car_continuous": ("MountainCarContinuous-v0", "(if (< velocity 0) -0.9 0.9)"),
    "pendulum": ("Pendulum-v1", "(if (> x 0.8) (- (* -9 y) (* 2 spin)) (* 0.3 spin))"),
}
VALUES = [-math.inf, -3, -0.75, -0.5, -0.25, 0, math.nan, 0.25, 0.5, 0.75, 3, math.inf]


def observation(module, agent):
    primitives = module.world.primitives(module.world.options())
    return [p.function(agent, *[p.operand] * (p.operand is not None)) for p in primitives]


@pytest.mark.parametrize("pumps", [False, True], ids=["at random", "with the motion"])
@pytest.mark.parametrize("name", WORLDS)
def test_every_step_is_gymnasiums(name, pumps):
    module, simulator = uncompiled(f"examples/{name}.py"), Simulator(WORLDS[name][0])
    step, environment = module.world.hooks["after_pass"], simulator.environment
    for seed in range(3):
        agent, rng = module.generate(None, seed), np.random.default_rng(seed)
        seen, total, has_ended, is_cut_off = environment.reset(seed=seed)[0], 0, False, False
        while not (has_ended or is_cut_off):
            assert observation(module, agent) == pytest.approx(seen, abs=1e-4)
            value = math.copysign(3, seen[-1]) if pumps else rng.choice(VALUES)
            step(agent, value)
            agent.steps += 1
            seen, gain, has_ended, is_cut_off, _ = environment.step(simulator.action(value))
            total += gain
            assert module.reward(agent) == pytest.approx(total, abs=1e-4)
            assert (agent.done, agent.steps == agent.limit) == (has_ended, is_cut_off)


@pytest.mark.parametrize("name", WORLDS)
def test_a_program_scores_as_it_does_in_the_gym_world(name):
    identifier, program = WORLDS[name]
    ours = gplang.run(program, uncompiled(f"examples/{name}.py").world, cases=8)
    theirs = gplang.run(program, f"gym:{identifier}", episodes=8)
    assert ours.measures["reward"] == pytest.approx(theirs.measures["reward"], abs=0.01)
    assert ours.solved.tolist() == theirs.solved.tolist()
