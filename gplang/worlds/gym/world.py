"""An adapter that makes a world of any Gymnasium environment. It is Python, so runs uncompiled."""

import math
import threading
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Final

import numpy as np
from pydantic import Field

from gplang.contract import world
from gplang.contract.agent import Agent
from gplang.language.primitives import Operand, Vector
from gplang.language.tree import Kind, Program
from gplang.machine.bound_world import BoundWorld
from gplang.machine.stepping.episode import Fragment
from gplang.support import limits
from gplang.support.errors import GplangError

try:
    import gymnasium
    from gymnasium import spaces
except ImportError:
    raise GplangError(
        'gym worlds need Gymnasium; in gplang\'s folder, run: pip install ".[gym]"'
    ) from None

_NAMES = {
    "CartPole": "position velocity angle spin",
    "MountainCar": "position velocity",
    "MountainCarContinuous": "position velocity",
    "Acrobot": "cos-1 sin-1 cos-2 sin-2 spin-1 spin-2",
    "Pendulum": "x y spin",
}
"""Of the observations. Any other environment's are obs-0, obs-1 and so on."""


class Simulator(threading.local):
    """One thread's instance of a Gymnasium environment, shared by all its episodes.

    An environment cannot always be copied, so a copy of an agent is caught up by replaying.
    """

    def __init__(self, identifier: str, steps: int | None = None) -> None:
        self.environment = gymnasium.make(identifier, steps, disable_env_checker=True)
        self._actions: list[Any] | None = None

    def reset(self, seed: int) -> Vector:
        self._actions = None
        return _flat(self.environment.reset(seed=seed)[0])

    def step(self, seed: int, actions: list[Any]) -> tuple[Any, ...]:
        """Take the last of an episode's actions."""
        if actions is not self._actions:
            self.reset(seed)
            for action in actions[:-1]:
                self.environment.step(action)
            self._actions = actions
        return self.environment.step(actions[-1])

    def action(self, value: Any) -> Any:
        """What a program's value means. NaN counts as 0."""
        space: Any = self.environment.action_space
        if isinstance(space, spaces.Discrete):
            count, value = int(space.n), value if value == value else 0.0
            return int(space.start) + int(min(max(value + count / 2, 0), count - 1))
        numbers = np.nan_to_num(np.reshape(value, space.shape))
        return np.clip(numbers, space.low, space.high).astype(space.dtype)


@dataclass(kw_only=True, eq=False)
class Player(Agent):
    """The state of one Gymnasium episode: its seed, actions, latest observation and reward."""

    simulator: Final[Simulator]
    seed: int
    observation: Vector
    actions: list[Any] = field(default_factory=list)
    reward: float = 0.0
    is_complete: bool = False
    """Whether the environment itself ended the episode."""


@cache
def gym_world(identifier: str) -> world.World[Player]:
    try:
        environment = Simulator(identifier).environment
    except (gymnasium.error.Error, ImportError, ValueError) as cause:
        raise GplangError(f"gym:{identifier}: {cause}") from None
    spec: Any = environment.spec
    size, width = _size(environment.observation_space), _size(environment.action_space)
    if not size or not width or isinstance(environment.action_space, spaces.Tuple):
        raise GplangError(
            f"gym:{identifier}: gplang needs a flat observation, and an action that is Discrete or "
            f"a flat Box; this has {type(environment.observation_space).__name__} "
            f"{environment.observation_space.shape} and {type(environment.action_space).__name__}"
        )
    names = _NAMES.get(spec.name, "").split()
    names = names if len(names) == size else [f"obs-{i}" for i in range(size)]
    goal, simulators = spec.reward_threshold, cache(Simulator)
    full_length = spec.max_episode_steps or 1000
    solving = f"The reward that counts as solved: {goal}."
    if goal is None:
        solving = "It has no reward threshold, so no episode counts as solved."

    class Options(world.Options):
        """A gym world's options."""

        cases: int = Field(
            20, ge=1, le=limits.CASES, alias="episodes", description="How many are played."
        )
        steps: int = Field(full_length, ge=1, le=limits.STEPS, description="Then it is truncated.")

    gym = world.World(
        f"gym:{identifier}",
        Player,
        Options,
        about="A Gymnasium environment. The program's value is the action at each step, and the "
        f"error falls as an episode's reward rises. {solving}",
        settings=_settings(width),
        compiled=False,
    )

    @gym.generator
    def generate(options: Options, seed: int) -> Player:
        simulator = simulators(identifier, max(options.steps, full_length))
        return Player(
            limit=options.steps, simulator=simulator, seed=seed, observation=simulator.reset(seed)
        )

    @gym.error
    def error(player: Player) -> float:
        """About the share by which the reward falls short, and still falling once it does not."""
        shortfall = ((goal or 0) - player.reward) / max(1, abs(goal or 0))
        return float(shortfall + math.hypot(shortfall, 0.2)) / 2

    @gym.solved
    def solved(player: Player) -> bool:
        """The threshold is for a whole episode. One that is cut short misses its later costs."""
        is_complete = player.is_complete or player.steps >= full_length
        return goal is not None and is_complete and player.reward >= goal

    def play(player: Player, action: float) -> None:
        _step(player, action)

    if width > 1:
        play.__annotations__["action"] = Annotated[Vector, width]
    gym.after_pass(play)
    gym.reporter(lambda _: names)(observed)
    for measure in (reward, terminated, truncated):
        gym.measure(measure)
    gym.behaviour(behaviour)
    return gym


def observed(player: Player, index: Operand) -> float:
    """That part of the observation."""
    return float(player.observation[index])


def reward(player: Player) -> float:
    """The sum over the episode."""
    return player.reward


def terminated(player: Player) -> int:
    """1 if the environment came to an end of its own."""
    return int(player.done)


def truncated(player: Player) -> int:
    """1 if it was cut off instead."""
    return int(not player.done and player.steps >= player.limit)


def behaviour(player: Player) -> tuple[float, float]:
    return 10 * float(player.observation[0]), player.steps / 10


def policy_of(bound: BoundWorld, program: Program) -> Callable[[Any], Any]:
    if any(definition.symbol.kind is Kind.VARIABLE for definition in program.definitions):
        raise GplangError("a policy does not know when an episode starts, so it can have no var")
    player, fragment = bound.world.hooks["generator"](bound.options, 0), Fragment(bound, program)

    def policy(observation: Any) -> Any:
        player.observation = _flat(observation)
        return player.simulator.action(fragment.ask(player, {}))

    return policy


def _settings(width: int) -> Path | dict[str, Any]:
    """An action of several numbers needs room for an expression for each."""
    file = Path(__file__).with_suffix(".toml")
    if width == 1:
        return file
    others = tomllib.loads(file.read_text(encoding="utf-8"))
    search = {"relative_parsimony": 0, "parsimony": 0} | others.pop("search") | others
    deeper = [depth + 1 for depth in search["first_depth"]]
    return dict(search, max_size=search["max_size"] * width, first_depth=deeper)


def _step(player: Player, value: Any) -> None:
    player.actions.append(player.simulator.action(value))
    observation, gain, has_ended, is_cut_off, _ = player.simulator.step(player.seed, player.actions)
    player.observation, player.done = _flat(observation), bool(has_ended)
    player.reward += float(gain)
    player.is_complete = bool(has_ended or is_cut_off)
    if is_cut_off:
        player.limit = player.steps


def _flat(observation: Any) -> Vector:
    return np.array(observation, np.float64).ravel()


def _size(space: Any) -> int:
    """How many numbers it has, or 0 if they are not flat."""
    if isinstance(space, spaces.Tuple):
        return len(space) * all(isinstance(part, spaces.Discrete) for part in space)
    is_flat = isinstance(space, spaces.Box | spaces.Discrete) and len(space.shape or ()) < 2
    return math.prod(space.shape) if is_flat else 0
