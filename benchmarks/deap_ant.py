"""The koza preset in DEAP, written the way DEAP's users write it, as a yardstick."""

import random
import time
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from deap import algorithms, base, creator, gp, tools

from gplang.worlds.ant.trails import santa_fe

STEPS = 600
Action = Callable[[], None]


class Trial(NamedTuple):
    seconds: float
    mean_size: float
    solved: bool


class Ant:
    def __init__(self) -> None:
        self.trail = frozenset(
            zip(*(axis.tolist() for axis in santa_fe().food.nonzero()), strict=True)
        )

    def run(self, program: Action) -> tuple[int]:
        self.food = set(self.trail)
        self.row = self.column = self.down = self.steps = 0
        self.right = 1
        while self.steps < STEPS and self.food:
            program()
        return (len(self.food),)

    def ahead(self) -> tuple[int, int]:
        return (self.row + self.down) % 32, (self.column + self.right) % 32

    def forward(self) -> None:
        if self.steps < STEPS:
            self.steps += 1
            self.row, self.column = cell = self.ahead()
            self.food.discard(cell)

    def turn_left(self) -> None:
        self.steps += 1
        self.down, self.right = -self.right, self.down

    def turn_right(self) -> None:
        self.steps += 1
        self.down, self.right = self.right, -self.down

    def if_food_ahead(self, yes: Action, no: Action) -> Action:
        return lambda: yes() if self.ahead() in self.food else no()


def in_turn(*actions: Action) -> None:
    for action in actions:
        action()


def block(*actions: Action) -> Action:
    return partial(in_turn, *actions)


creator.create("Error", base.Fitness, weights=(-1.0,))
creator.create("Program", gp.PrimitiveTree, fitness=creator.Error)


def trial(seed: int, population: int = 1000, generations: int = 50) -> Trial:
    ant, primitives = Ant(), gp.PrimitiveSet("ant", 0)
    primitives.addPrimitive(ant.if_food_ahead, 2)
    primitives.addPrimitive(block, 2, "block2")
    primitives.addPrimitive(block, 3, "block3")
    for command in (ant.forward, ant.turn_left, ant.turn_right):
        primitives.addTerminal(command)

    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda program: ant.run(gp.compile(program, primitives)))
    toolbox.register("select", tools.selTournament, tournsize=7)
    toolbox.register("mate", gp.cxOnePointLeafBiased, termpb=0.1)
    toolbox.decorate("mate", gp.staticLimit(attrgetter("height"), 17))
    sizes = tools.Statistics(len)
    sizes.register("mean", lambda each: sum(each) / len(each))
    best = tools.HallOfFame(1)

    random.seed(seed)
    started = time.perf_counter()
    programs = [creator.Program(gp.genHalfAndHalf(primitives, 2, 6)) for _ in range(population)]
    _, log = algorithms.eaSimple(programs, toolbox, 0.9, 0, generations, sizes, best, verbose=False)
    seconds = time.perf_counter() - started
    return Trial(seconds, sum(log.select("mean")) / len(log), best[0].fitness.values[0] == 0)
