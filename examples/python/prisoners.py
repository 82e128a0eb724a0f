"""A fitness from outside: programs play the iterated prisoner's dilemma against each other."""

from dataclasses import dataclass

import numpy as np

import gplang


@dataclass(kw_only=True)
class Player(gplang.Agent):
    moves: int = 0


world = gplang.World("prisoner", Player)
world.generator(lambda options: Player(limit=4))  # a step for each way that a round can end
world.error(lambda player: player.moves)  # so `score` gives each program's four answers, as bits


@world.reporter(lambda options: ["i-defected?", "they-defected?"])
def defected(player: Player, who: gplang.Operand) -> bool:
    return player.steps >> who & 1 == 1


@world.after_pass
def answer(player: Player, defects: bool) -> None:
    player.moves |= defects << player.steps


evolution = gplang.Evolution(world, seed=1, population=100, generations=30)
while not evolution.stopped:
    moves = gplang.score(evolution.ask()).astype(int)
    mine, years = np.zeros((100, 100), int), 0  # everyone against everyone
    for _ in range(20):
        mine = moves >> (mine + 2 * mine.T) & 1
        years += np.array([[1, 3], [0, 2]])[mine, mine.T]
    evolution.tell(years / 20)
latest = evolution.population
print(latest[latest.errors.argmin()], f"serves {latest.errors.min():.2f} years a round")
