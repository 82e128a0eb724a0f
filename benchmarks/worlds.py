"""python -m benchmarks.worlds [learner] [formula] [robot] [learners] [formulas] [robots]
                           [own] [gym]

The first three and `own` time one thread; the others evolve, with seeds that were not tuned on.
"""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks import numpy_learner
from benchmarks.common import finished_run, print_table
from gplang.language.checker import check
from gplang.language.infix import infix
from gplang.language.syntax.reader import read
from gplang.language.tree import Kind, Node, Program
from gplang.machine.cases import Cases
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import take
from gplang.machine.scoring import STEPS
from gplang.runs.config.programs import read_document
from gplang.runs.results import assess
from gplang.runs.run import Run
from gplang.support.errors import Source
from gplang.support.threads import available_threads
from gplang.worlds import admit

SEEDS = range(1000, 1010)


def best_of(times: int, work: Callable[[], object]) -> float:
    def seconds() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(seconds() for _ in range(times))


def scoring(run: Run, cases: Cases) -> Callable[[], np.ndarray]:
    """Of every program in the latest generation, with no short cuts."""
    genomes, symbol_table = run.search.population.genomes, run.search.codec.symbol_table
    return lambda: run.evaluator.score(genomes, symbol_table, cases).mean_errors()


def programs_of(run: Run) -> list[Program]:
    return [run.search.program(run.search.population, i) for i in range(run.settings.population)]


def learner() -> None:
    def row(teachers: int) -> tuple[object, ...]:
        run = finished_run(preset="neirotti", seed=1, generations=15, teachers=teachers)
        programs, ours = programs_of(run), scoring(run, run.cases)
        lessons, some = numpy_learner.lessons(run.cases), programs[::5]
        errors = [numpy_learner.error(program, *lessons) for program in some]
        assert np.median(abs(np.array(errors) - ours()[::5])) < 1e-9
        theirs = best_of(2, lambda: [numpy_learner.error(each, *lessons) for each in some])
        theirs, seconds = theirs / len(some), best_of(5, ours) / len(programs)
        size = f"{mean(program.size for program in programs):.0f}"
        return (
            teachers,
            size,
            f"{theirs * 1e6:,.0f}",
            f"{seconds * 1e6:,.0f}",
            f"{theirs / seconds:.0f}",
        )

    columns = "teachers", "mean nodes", "NumPy, µs a program", "gplang", "ratio"
    print_table(columns, map(row, (50, 500)))


def formula() -> None:
    """The same trees. Each side fills arrays made beforehand: theirs values, and ours errors."""
    import pyoperon

    kinds = {"+": "Add", "-": "Sub", "*": "Mul", "%": "Div", "Pexp": "Exp", "Plog": "Log"}

    def postfix(node: Node, variable: int) -> Iterator[object]:
        for child in reversed(node.children):
            yield from postfix(child, variable)
        if node.symbol.kind is Kind.LITERAL:
            yield pyoperon.Node.Constant(node.value)
        elif node.children:
            yield getattr(pyoperon.Node, kinds.get(node.symbol.name, node.symbol.name.title()))()
        else:
            leaf = pyoperon.Node.Variable(1.0)
            leaf.HashValue = variable
            yield leaf

    def row(extra: str, rows: int) -> tuple[str, ...]:
        settings = {
            "primitives": f"x constant + - * % {extra}",
            "first_depth": (2, 6),
            "max_size": 50,
        }
        run = finished_run(
            world="formula", preset="plain", seed=1, generations=0, cases=rows, sample=0, **settings
        )
        programs, xs = programs_of(run), [case.agent.inputs for case in run.cases.all]
        table = pyoperon.Dataset(xs := np.asfortranarray(xs, np.float32))  # it keeps no copy
        variable = table.Variables[0].Hash
        trees = [pyoperon.Tree(list(postfix(p.body, variable))).UpdateNodes() for p in programs]
        out, span = np.zeros(len(trees) * rows, np.float32), pyoperon.Range(0, rows)
        theirs = best_of(7, lambda: pyoperon.EvaluateTrees(trees, table, span, out, 1))
        genomes, symbol_table = run.search.population.genomes, run.search.codec.symbol_table
        first = run.evaluator.score(genomes, symbol_table, Cases(run.cases.all[:1]), details=True)
        assert np.isclose(first.details[:, 0, -1], out[::rows], rtol=1e-2).mean() > (
            0.4 if extra else 0.7
        )
        scores, every = run.evaluator.blank_scores(len(trees), run.cases), np.arange(len(trees))
        ours = best_of(
            7, lambda: run.evaluator.fill(scores, every, genomes, symbol_table, run.cases)
        )
        work = genomes.sizes.sum() * rows / 1e6
        figures = f"{work / theirs:,.0f}", f"{work / ours:,.0f}", f"{theirs / ours:.2f}"
        return f"+ − × ÷ {extra}", f"{rows:,}", *figures

    cells = (row(e, n) for e in ("", "sin cos Pexp Plog") for n in (100, 1000, 10_000))
    print_table(("primitives", "rows", "pyoperon", "gplang", "ratio"), cells)


def robot() -> None:
    """With a gripper that takes one step, so that every step counted is simulated."""
    run = finished_run(preset="calabretta", seed=1, generations=20, arm_steps=1)
    genomes, symbol_table = run.search.population.genomes, run.search.codec.symbol_table

    def rate(evaluator: Evaluator, programs: int, trials: int) -> float:
        some, cases = take(genomes, np.arange(programs)), Cases(run.cases.all[:trials])
        steps = evaluator.score(some, symbol_table, cases, details=True).details[:, :, STEPS].sum()
        return steps / best_of(3, lambda: evaluator.score(some, symbol_table, cases))

    fast, slow = rate(run.evaluator, 100, 100), rate(Evaluator(run.bound, compiled=False), 3, 5)
    row = f"{fast:,.0f}", f"{slow:,.0f}", f"{fast / slow:,.0f}"
    print_table(("compiled, steps a second", "uncompiled", "ratio"), [row])


def evolved(seed: int, **settings: object) -> tuple[float, Run, object]:
    started = time.perf_counter()
    run = finished_run(available_threads(), seed=seed, **settings)
    conclusion = run.conclude()
    return time.perf_counter() - started, run, conclusion


def spread(values: list[float], style: str) -> str:
    return f"{median(values):{style}} ({min(values):{style}} to {max(values):{style}})"


def learners() -> None:
    evolved(0, world="learner", generations=1)
    runs = [evolved(seed, world="learner", unseen=5000)[::2] for seed in SEEDS]
    seconds, sizes = [each for each, _ in runs], [c.champion.size for _, c in runs]
    row = (
        spread(seconds, ".0f"),
        spread(sizes, "g"),
        spread([c.test.curve[-1] for _, c in runs], ".4f"),
    )
    print_table(("seconds", "nodes", "final e_g on 5,000 unseen teachers"), [row])


def formulas() -> None:
    def row(example: str) -> tuple[object, ...]:
        runs = [evolved(seed, world="formula", example=example)[::2] for seed in range(1000, 1030)]
        good = sum(s <= 2 and c.test.error == 0 and c.champion.size <= 15 for s, c in runs)
        return example, f"{good} of 30", spread([s for s, _ in runs], ".2f")

    evolved(0, world="formula")
    print_table(("", "exact, in 15 nodes and 2 s", "seconds"), map(row, ("paper", "quartic")))


def robots() -> None:
    def row(name: str, **settings: object) -> tuple[str, ...]:
        evolved(0, generations=1, **settings)
        runs = [evolved(seed, **settings)[::2] for seed in SEEDS[:5]]
        shares = [len(c.test.solved) / 500 for _, c in runs]
        return name, spread(shares, ".1%"), spread([s for s, _ in runs], ".0f")

    def baselines() -> Iterator[tuple[str, ...]]:
        run = finished_run(
            world="robot", seed=1000, method="random", generations=0, sample=0, first_depth=(2, 6)
        )
        texts = {
            "(drive 0 0)": "(drive 0 0)",
            "collector.lisp": read_document(Path("collector.lisp")).source.text,
        }
        programs = {
            f"`{name}`": check(read(Source(name, text)), run.bound.vocabulary)
            for name, text in texts.items()
        }
        programs["the best of 1,000 random programs"] = run.program(run.search.champion)
        for name, program in programs.items():
            yield (
                name,
                f"{len(assess(run.evaluator, program, run.test_cases).solved) / 500:.1%}",
                "",
            )

    def rows() -> Iterator[tuple[str, ...]]:
        yield from baselines()
        yield row("`--world robot`", world="robot")
        yield row("`--preset calabretta`", preset="calabretta")

    print_table(("", "of 500 unseen trials", "seconds"), rows())


def own() -> None:
    def seconds(world: str, seed: int) -> float:
        settings = {"preset": "koza", "on": "trails/santa-fe.txt", "seed": seed, "unseen": 0}
        return best_of(2, lambda: finished_run(world=world, **settings))

    names = "ant", admit("my_ant.py")
    built_in, mine = map(
        mean, zip(*([seconds(n, seed) for n in names] for seed in range(20)), strict=True)
    )
    row = f"{built_in * 1e3:.0f}", f"{mine * 1e3:.0f}", f"{mine / built_in:.2f}"
    print_table(("built-in ant, ms", "`my_ant.py`", "ratio"), [row])


def gym() -> None:
    def row(name: str, seed: int) -> tuple[object, ...]:
        seconds, _, conclusion = evolved(seed, world=f"gym:{name}")
        reward = mean(case.measures["reward"] for case in conclusion.test.cases)
        return name, seed, f"{seconds:.0f}", f"{reward:.1f}", f"`{infix(conclusion.champion)}`"

    rows = (
        row(name, s) for name in ("CartPole-v1", "Acrobot-v1", "MountainCar-v0") for s in SEEDS[:2]
    )
    print_table(("", "seed", "seconds", "reward on 100 unseen episodes", "champion"), rows)


if __name__ == "__main__":
    parts = {p.__name__: p for p in (learner, formula, robot, learners, formulas, robots, own, gym)}
    for name in sys.argv[1:] or parts:
        parts[name]()
