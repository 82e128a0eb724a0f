"""python -m benchmarks.everything [searches] [commands] [calls]

Every world with every method, every command and every call, at the usual size and at ten times it.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path

from benchmarks.common import command, print_table
from gplang.worlds import NAMES

COLUMNS = "", "what grows", "s", "MB", "×10: s", "MB"
METHODS = "gp", "map-elites", "novelty", "random"

COMMANDS = (
    ("`check`", "commands", "check {route}"),
    ("`fmt`", "commands", "fmt {route}"),
    ("`simplify --exact --factor`", "commands", "simplify {route} --exact --factor"),
    ("`simplify`", "mazes", "simplify least-visited.lisp --set cases={n}00"),
    ("`run`, route", "commands", "run {route} --json"),
    ("`run`, maze", "mazes", "run right-hand.lisp --set cases={n}00"),
    ("`run`, one maze", "cells", "run right-hand.lisp --on {maze}"),
    ("`run`, ant", "cells", "run ant-koza.lisp --on {trail}"),
    ("`run`, learner", "teachers", "run hebb.lisp --set teachers={n}000"),
    ("`run`, robot", "trials", "run collector.lisp --set trials={n}000"),
    ("`run`, formula", "rows", "run {square} --on {table}"),
    ("`run`, gym", "episodes", "run {balance} --set episodes={n}0"),
    ("`run --animation`", "steps", "run {walker} --set steps={n}00 --animation a.svg"),
    ("`evolve`, a table", "rows", "evolve --world formula --on {table} --generations 20 --seed 1"),
    ("`evolve`, ant", "generations", "{ants} --generations {n}00 --out {run}"),
    ("`evolve --islands 4`", "generations", "{ants} --generations {n}00 --islands 4"),
    ("`evolve --resume`", "generations", "evolve --resume {run} --generations {n}01"),
    ("`report`", "generations", "report {run}"),
    ("`experiment`", "seeds", "experiment {design}"),
    ("`repl`, a script", "forms", "repl --set steps=1000000 < {script}"),
    ("`maze new`", "cells", "maze new m.txt --size {side} --seed 1"),
    ("`maze show`", "cells", "maze show {maze}"),
    ("`maze convert`", "cells", "maze convert {maze} m.txt --to blocks --lossy"),
    ("`worlds check`", "trials", "worlds check robot --set trials={n}00"),
)
_ANTS = "'ant', seed=1, stop_when_solved=False, generations={n}00"
CALLS = (
    ("`parse`", "commands", "parse(open('{route}').read())"),
    ("`load`, then `str`", "commands", "str(load('{route}'))"),
    ("`run`", "mazes", "run(load('right-hand.lisp'), cases={n}00)"),
    ("`Evolution`, each `best`", "generations", f"e = Evolution({_ANTS}); [e.best for _ in e]"),
    ("`evolve`, and its display", "generations", f"evolve({_ANTS})._repr_html_()"),
    ("`check_world`", "trials", "check_world('robot', trials={n}00)"),
    ("a policy", "actions", "list(map(load('{balance}').policy(), [range(4)] * {n}000))"),
)
SHRUNK = {"gym:CartPole-v1": (10, "--set episodes=3 --set unseen=1 --set max_seconds=none")}
"""An uncompiled world's usual population, and its other settings."""


def inputs(folder: Path, n: int) -> dict[str, object]:
    """Of n times the usual size: 10,000 commands, 10,000 rows, 200 by 200 cells, 4 seeds."""
    side = round(200 * n**0.5)
    texts = {
        "route": "(world route)" + "[forward turn-left forward turn-right]\n" * 2500 * n,
        "square": "(world formula) (* a b)",
        "table": "a,b,y\n" + "".join(f"{i % 97},{i % 89},{i % 83}.5\n" for i in range(10_000 * n)),
        "walker": "(world maze :size 64) (if wall-ahead? turn-left forward)",
        "balance": "(world gym:CartPole-v1) (+ angle spin)",
        "trail": f"{side} {side}\n" + ("#." * (side // 2) + "\n") * side,
        "script": "(if wall-ahead? turn-left forward)\n" * 1000 * n,
        "design": f"seeds = {4 * n}\n[settings]\nworld = 'ant'",
    }
    paths = {name: folder / f"{name}-{n}" for name in (*texts, "maze", "run")}
    for name, text in texts.items():
        paths[name].write_text(text)
    command(f"maze new {paths['maze']} --kind perfect --size {side} --seed 1")
    return {**paths, "n": n, "side": side, "ants": "evolve --world ant --keep-going --seed 1"}


def figures(*measured: tuple[float, float]) -> Iterator[str]:
    for seconds, peak in measured:
        yield from (f"{seconds:.1f}", f"{peak:.0f}")


def searches() -> Iterator[tuple[str, ...]]:
    for world, method in product((*NAMES, *SHRUNK), METHODS):
        usual, more = SHRUNK.get(world, (500, ""))
        line = f"evolve --world {world} --set method={method} --seed 1 --keep-going --generations 4"
        line += f" {more} --set simplify=false --population"
        if method == METHODS[0]:
            command(f"{line} 9")
        sizes = (command(f"{line} {population}") for population in (usual, 10 * usual))
        yield f"`evolve`, {world.partition(':')[0]}, {method}", "population", *figures(*sizes)


def commands() -> Iterator[tuple[str, ...]]:
    return _at_both_sizes(COMMANDS, command)


def calls() -> Iterator[tuple[str, ...]]:
    return _at_both_sizes([(f"Python: {name}", *rest) for name, *rest in CALLS], _call)


def _at_both_sizes(
    jobs: Sequence[Sequence[str]], measure: Callable[[str], tuple[float, float]]
) -> Iterator[tuple[str, ...]]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as spare:
        rehearsal, sizes = inputs(Path(spare), 1), [inputs(Path(folder), n) for n in (1, 10)]
        for name, grows, job in jobs:
            measure(job.format(**rehearsal))  # so that nothing has to be compiled
            yield name, grows, *figures(*(measure(job.format(**size)) for size in sizes))


def _call(code: str) -> tuple[float, float]:
    script = f"from gplang import *; import time; t = time.time(); {code}; print(time.time() - t)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        seconds = float(process.stdout.read())
        return seconds, os.wait4(process.pid, 0)[2].ru_maxrss / 1024


if __name__ == "__main__":
    parts = {part.__name__: part for part in (searches, commands, calls)}
    print_table(COLUMNS, (row for name in sys.argv[1:] or parts for row in parts[name]()))
