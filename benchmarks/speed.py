"""python -m benchmarks.speed [koza] [threads] [api] [memory] [starts] [latency]"""

import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from statistics import mean, median
from timeit import timeit
from typing import Any

import numpy as np

import gplang
from benchmarks.common import command, finished_run, new_run, print_table
from benchmarks.latency import latency
from gplang.machine.genome import symbol_of, take

ROUNDS = 6
"""Each round runs DEAP once and gplang several times, so a busy machine slows both alike."""
RUNS_PER_ROUND = 17


def timed(threads: int = 1, **settings: object) -> float:
    """A whole run: reading settings, making cases, the search and its statistics."""
    started = time.perf_counter()
    finished_run(threads, **settings)
    return time.perf_counter() - started


def as_peers_count(**settings: object) -> tuple[float, bool]:
    """Mean size with an `if` and its condition as one node, and whether the run succeeded."""
    search, nodes = new_run(**settings).search, 0
    for _ in search:
        genomes = take(search.population.genomes, np.arange(search.settings.population))
        nodes += int(
            (~search.codec.symbol_table.symbols["is_bool"][symbol_of(genomes.nodes)]).sum()
        )
    return nodes / search.evaluations, bool(search.champion.errors[0] == 0)


def koza() -> None:
    from benchmarks import deap_ant

    variants = {
        "gplang": ({}, RUNS_PER_ROUND),
        "gplang, no short cuts": ({"short_cuts": False}, 5),
        "gplang, population 10,000": ({"population": 10_000}, 2),
    }
    timed(preset="koza")
    trials = defaultdict(list)
    for round_ in range(ROUNDS):
        trials["DEAP"].append((*deap_ant.trial(round_), 1000))
        for name, (changes, runs) in variants.items():
            for seed in range(round_ * runs, (round_ + 1) * runs):
                settings = {"preset": "koza", "seed": seed, **changes}
                population = changes.get("population", 1000)
                trials[name].append((timed(**settings), *as_peers_count(**settings), population))

    def rows() -> Iterator[tuple[str, ...]]:
        yardstick = mean(trial[0] for trial in trials["DEAP"]) / 1000
        for name, runs in trials.items():
            seconds, size, solved, population = map(mean, zip(*runs, strict=True))
            ratio = f"{yardstick / (seconds / population):.0f}"
            yield name, str(len(runs)), f"{seconds:.3g}", f"{size:.0f}", f"{solved:.0%}", ratio

    print_table(("", "runs", "seconds a run", "mean size", "solved", "times DEAP"), rows())


def threads() -> None:
    def row(name: str, repeats: int, **settings: object) -> tuple[str, ...]:
        timed(**settings, generations=1)
        turns = [[timed(count, seed=s, **settings) for count in (1, 2)] for s in range(repeats)]
        one, two = np.mean(turns, axis=0)
        return name, f"{one:.3g}", f"{two:.3g}", f"{one / two:.2f}"

    rows = (
        row("the default maze run", 1),
        row("`koza`, population 10,000", 10, preset="koza", population=10_000),
        row("`koza`", 50, preset="koza"),
    )
    print_table(("", "one thread, s", "two, s", "ratio"), rows)


def api() -> None:
    """What Python's own parts cost, beside the engine's."""

    def scoring(name: str, **settings: object) -> tuple[str, ...]:
        """Both score the same generation, in turns. The engine is given a copy of it."""
        evolution, own, engine = gplang.Evolution(seed=1, threads=1, **settings), 0.0, 0.0
        search = evolution._run.search
        evolution.tell()
        while not evolution.stopped:
            programs, (unscored,) = evolution.ask(), search.ask()
            children = take(unscored.offspring.children, np.arange(len(programs)))
            copy = unscored._replace(offspring=unscored.offspring._replace(children=children))
            turns = [partial(gplang.score, programs), partial(search.islands[0]._simulated, copy)]
            order = 1 if search.upcoming % 2 else -1
            first, second = [timeit(turn, number=1) for turn in turns[::order]][::order]
            own, engine = own + first, engine + second
            evolution.tell()
        return name, f"{engine:.3g}", f"{own:.3g}", f"{own / engine:.2f}"

    rows = (
        scoring("`koza`", preset="koza"),
        scoring("`koza`, population 10,000", preset="koza", population=10_000),
        scoring("maze, 20 fixed cases", cases=20, sample=0, generations=20),
        scoring("formula", world="formula", example="sextic", tune=0, generations=50),
    )
    print_table(("", "the engine, s", "`gplang.score`, s", "ratio"), rows)

    def tournament(errors: np.ndarray, sizes: np.ndarray, count: int, rng: Any) -> np.ndarray:
        entrants = rng.integers(len(sizes), size=(count, 7))
        return entrants[np.arange(count), errors.mean(axis=1)[entrants].argmin(axis=1)]

    evolution = gplang.Evolution(seed=1, selection=tournament)
    selector, spent = evolution._run.search.islands[0]._selector, []
    select = selector.parents

    def timed_selection(*arguments: Any) -> Any:
        started = time.perf_counter()
        parents = select(*arguments)
        spent.append(time.perf_counter() - started)
        return parents

    selector.parents = timed_selection
    list(evolution)
    share = sum(spent) / evolution._run.search.seconds
    print(f"A tournament in NumPy takes {share:.2%} of a default maze run.\n")


def memory() -> None:
    lines = [
        "evolve --preset koza --population 100000 --seed 1",
        "evolve --population 100000 --generations 2 --seed 1",
    ]
    command("evolve --preset koza"), command("evolve --generations 1")
    measured = ((line, *command(line)) for line in lines)
    rows = (
        (f"`gplang {line}`", f"{seconds:.1f}", f"{peak:.0f}") for line, seconds, peak in measured
    )
    print_table(("command", "seconds", "peak MB"), rows)


def starts() -> None:
    def rows() -> Iterator[tuple[str, ...]]:
        for line in (
            "--help",
            "check right-hand.lisp",
            "run right-hand.lisp",
            "evolve --generations 0",
        ):
            with tempfile.TemporaryDirectory() as cache:
                cold, *warm = (command(line, NUMBA_CACHE_DIR=cache)[0] for _ in range(6))
            yield f"`gplang {line}`", f"{cold:.2f}", f"{median(warm):.2f}"

    print_table(("command", "first start, s", "later starts, s"), rows())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (koza, threads, api, memory, starts, latency)}
    for name in sys.argv[1:] or parts:
        parts[name]()
