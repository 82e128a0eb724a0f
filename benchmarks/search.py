"""python -m benchmarks.search PART [FOLDER]

PART is maze, hand-rule, route, ant, methods or operators. A FOLDER of contest mazes is where the
maze walkers are tested; without one, they are tested on generated contest mazes.
"""

import math
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import mean, median
from typing import Any

from benchmarks.common import finished_run, new_run, print_table
from gplang.language.tree import Kind, Program
from gplang.machine.cases import Cases, cases_for
from gplang.runs.experiments.statistics import effort
from gplang.runs.results import Result, assess
from gplang.runs.run import Run
from gplang.support.threads import available_threads
from gplang.worlds import load_world

FIRST_SEED = 1000
"""No default was tuned on seeds from here to 1,999."""
FOLDER = [Path(name) for name in sys.argv[2:]]


def seeds(count: int) -> range:
    return range(FIRST_SEED, FIRST_SEED + count)


def each_seed(function: Callable[[int], Any], count: int) -> list[Any]:
    """In a process for each core."""
    with ProcessPoolExecutor(available_threads()) as pool:
        return list(pool.map(function, seeds(count)))


@cache
def mazes(kind: str, size: int = 16, count: int = 300) -> Cases:
    world = load_world("maze")
    options = world.options(kind=kind, size=size, cases=count, seed=2**40)
    return cases_for(world, options, FOLDER if kind == "contest" else [])


def mean_steps(result: Result) -> float:
    return mean(case.steps for case in result.solved) if result.solved else math.inf


def share(result: Result) -> float:
    return len(result.solved) / len(result.cases)


def maze() -> None:
    finished_run(generations=1).conclude()
    others = [mazes(kind, size, 100) for kind in ("perfect", "looped") for size in (5, 9, 23, 40)]
    rows = []
    for seed in seeds(10):
        started = time.perf_counter()
        run = finished_run(available_threads(), seed=seed)
        champion, seconds = run.conclude().champion, time.perf_counter() - started
        result = assess(run.evaluator, champion, mazes("contest"))
        elsewhere = mean(share(assess(run.evaluator, champion, cases)) for cases in others)
        rows.append((seconds, champion.size, share(result), mean_steps(result), elsewhere))
    formats = ("{:.1f}", "{:g}", "{:.1%}", "{:.0f}", "{:.1%}")
    table = [
        (
            name,
            *(
                text.format(pick(column))
                for text, column in zip(formats, zip(*rows, strict=True), strict=True)
            ),
        )
        for name, pick in (("least", min), ("median", median), ("most", max))
    ]
    print_table(
        ("", "seconds", "nodes", "contest mazes solved", "mean steps", "others solved"), table
    )


def hand_rule() -> None:
    rows = []
    for seed in seeds(10):
        run = finished_run(available_threads(), preset="hand-rule", seed=seed)
        champion = run.conclude().champion
        rows.append(
            (len(assess(run.evaluator, champion, mazes("perfect", 16, 1000)).solved), champion.size)
        )
    solved, sizes = zip(*rows, strict=True)
    print_table(("fewest solved of 1,000", "most nodes"), [(min(solved), max(sizes))])


def fewest_commands(run: Run) -> int:
    """By a breadth-first search over cells and headings."""
    agent = run.cases.all[0].agent
    queue, seen = deque([(agent.cell, agent.heading, 0)]), set()
    while not agent.goals[queue[0][0]]:
        cell, heading, count = queue.popleft()
        ahead = cell if agent.walls[cell] >> heading & 1 else cell + agent.strides[heading]
        for state in ((ahead, heading), (cell, (heading + 1) % 4), (cell, (heading + 3) % 4)):
            if state not in seen:
                seen.add(state)
                queue.append((*state, count + 1))
    return queue[0][2]


def commands(program: Program) -> int:
    return sum(node.symbol.kind is Kind.PRIMITIVE for node, _ in program.walk())


def one_route(settings: dict[str, Any], seed: int) -> tuple[int, float, float, float]:
    """Evaluations, seconds, final mean size, and if solved the route over the fewest commands."""
    started, limits = time.perf_counter(), {"max_evaluations": 200_000, "generations": 10**6}
    run = finished_run(world="route", seed=seed, **limits, **settings)
    ratio = (
        commands(run.conclude().champion) / fewest_commands(run)
        if run.search.stopped == "solved"
        else 0
    )
    return (
        run.search.evaluations,
        time.perf_counter() - started,
        run.search.history[-1].mean_size,
        ratio,
    )


def route() -> None:
    def rows() -> Iterator[Sequence[object]]:
        for name, settings in (("default", {}), ("`sondahl`", {"preset": "sondahl"})):
            evaluations, seconds, sizes, ratios = zip(
                *each_seed(partial(one_route, settings), 20), strict=True
            )
            solved = sum(ratio > 0 for ratio in ratios)
            figures = f"{max(evaluations):,}", f"{max(seconds):.2f}", f"{median(sizes):,.0f}"
            yield name, f"{solved} of 20", *figures, f"{max(ratios):.2f}" if solved else "none"

    finished_run(world="route", generations=1).conclude()
    columns = "most evaluations", "most seconds", "final mean size", "route / fewest commands"
    print_table(("", "solved", *columns), rows())


def evaluations_to_solve(settings: dict[str, Any], seed: int) -> float:
    search = finished_run(seed=seed, stop_when_solved=True, **settings).search
    return search.evaluations if search.stopped == "solved" else math.inf


def ant() -> None:
    def rows() -> Iterator[Sequence[object]]:
        for name, settings in (("default", {"world": "ant"}), ("`koza`", {"preset": "koza"})):
            for count in (100, 1000)[: 1 + (name == "default")]:
                costs = each_seed(partial(evaluations_to_solve, settings), count)
                solved = [cost for cost in costs if cost < math.inf]
                figures = median(solved), max(solved), effort(costs)
                yield name, f"{len(solved):,} of {count:,}", *(f"{each:,.0f}" for each in figures)

    print_table(("", "solved", "median evaluations", "most", "effort"), rows())


BUDGETS = {"maze": 60_000, "route": 50_000, "ant": 10_000}


def outcome(world: str, settings: dict[str, Any], seed: int) -> float:
    """For mazes, the mean steps with a failure counted at the limit; else whether it solved."""
    limits = {"max_evaluations": BUDGETS[world], "generations": 10**6, "unseen": 0}
    run = finished_run(world=world, seed=seed, **limits, **settings)
    if world != "maze":
        return run.search.stopped == "solved"
    result = assess(run.evaluator, run.program(run.search.champion), mazes("contest"))
    return mean(case.steps for case in result.cases)


def compare(variants: dict[str, Callable[[str], dict[str, Any] | None]]) -> None:
    def cell(world: str, settings: dict[str, Any] | None) -> str:
        if settings is None:
            return ""
        outcomes = each_seed(
            partial(outcome, world, settings), {"maze": 10, "route": 20, "ant": 200}[world]
        )
        return f"{median(outcomes):,.0f}" if world == "maze" else f"{mean(outcomes):.0%}"

    columns = "maze: median steps", "route: solved", "ant: solved"
    rows = ((name, *(cell(w, variant(w)) for w in BUDGETS)) for name, variant in variants.items())
    print_table(("", *columns), rows)


def methods() -> None:
    compare(
        {
            "GP, ε-lexicase": lambda _: {"method": "gp", "selection": "lexicase"},
            "GP, tournament": lambda _: {"method": "gp", "selection": "tournament"},
            "MAP-Elites": lambda _: {"method": "map-elites", "selection": "curiosity"},
            "novelty search": lambda _: {"method": "novelty"},
            "random search": lambda _: {"method": "random", "first_depth": (2, 6)},
        }
    )


def operators() -> None:
    def without(name: str, world: str) -> dict[str, Any] | None:
        return {name: 0} if getattr(new_run(world=world).settings.operators, name) else None

    names = [
        name for name, _ in new_run().settings.operators if any(without(name, w) for w in BUDGETS)
    ]
    compare(
        {"the defaults": lambda _: {}} | {f"no `{name}`": partial(without, name) for name in names}
    )


if __name__ == "__main__":
    parts = {
        part.__name__.replace("_", "-"): part
        for part in (maze, hand_rule, route, ant, methods, operators)
    }
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    parts[sys.argv[1]]()
