"""python -m benchmarks.everything [searches] [commands] [calls]

Every world with every method, every command and every call, at the usual size and at ten times it.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import command, print_table
from gplang.worlds import NAMES

COLUMNS = "", "what grows", "s", "MB", "×10: s", "MB"
METHODS = "gp", "map-elites", "novelty", "random"

COMMANDS = {
    "check {route}": "commands",
    "fmt {route}": "commands",
    "simplify {route} --exact --factor": "commands",
    "run {route} --json": "commands",
    "run right-hand.lisp --set cases={n}00": "mazes",
    "run hebb.lisp --set teachers={n}000": "teachers",
    "run collector.lisp --set trials={n}000": "trials",
    "run {square} --on {table}": "rows",
    "evolve --world formula --on {table} --generations 20 --seed 1": "rows",
    "run right-hand.lisp --on {maze}": "cells",
    "run least-visited.lisp --set size=64 --set steps={n}00 --animation a.svg": "steps",
    "maze new m.txt --size {side} --seed 1": "cells",
    "maze show {maze}": "cells",
    "maze convert {maze} m.txt --to blocks --lossy": "cells",
    "evolve --world ant --keep-going --seed 1 --generations {n}00 --out {run}": "generations",
    "evolve --resume {run} --generations {n}01": "generations",
    "report {run}": "generations",
    "experiment {design}": "seeds",
    "worlds check robot --set trials={n}00": "trials",
}
CALLS = {
    "parse(open('{route}').read())": "commands",
    "run(load('right-hand.lisp'), cases={n}00)": "mazes",
    "evolve('ant', seed=1, stop_when_solved=False, generations={n}00)._repr_html_()": "generations",
    "[p(range(4)) for p in [parse('spin', 'gym:CartPole-v1').policy()] * {n}000]": "actions",
}


def inputs(folder: Path, n: int) -> dict[str, object]:
    """Of n times the usual size: 10,000 commands, 10,000 rows, 200 by 200 cells, 4 seeds."""
    texts = {
        "route": "(world route)" + "[forward turn-left forward turn-right]\n" * 2500 * n,
        "square": "(world formula) (* a b)",
        "table": "a,b,y\n" + "".join(f"{i % 97},{i % 89},{i % 83}.5\n" for i in range(10_000 * n)),
        "design": f"seeds = {4 * n}\n[settings]\nworld = 'ant'",
    }
    paths = {name: folder / f"{name}-{n}" for name in (*texts, "maze", "run")}
    for name, text in texts.items():
        paths[name].write_text(text)
    side = round(200 * n**0.5)
    command(f"maze new {paths['maze']} --kind perfect --size {side} --seed 1")
    return {**paths, "n": n, "side": side}


def figures(*measured: tuple[float, float]) -> Iterator[str]:
    for seconds, peak in measured:
        yield from (f"{seconds:.1f}", f"{peak:.0f}")


def searches() -> None:
    def row(world: str, method: str) -> tuple[str, ...]:
        line = f"evolve --world {world} --set method={method} --seed 1 --keep-going --generations 4"
        if method == METHODS[0]:
            command(f"{line} --population 9")
        sizes = (command(f"{line} --set simplify=false --population {n}") for n in (500, 5000))
        return f"`evolve`, {world}, {method}", "population", *figures(*sizes)

    print_table(COLUMNS, (row(world, method) for world in NAMES for method in METHODS))


def commands() -> None:
    with tempfile.TemporaryDirectory() as folder:
        sizes = [inputs(Path(folder), n) for n in (1, 10)]

        def row(line: str) -> tuple[str, ...]:
            name = line.partition(" --set")[0].partition(" --seed")[0].partition(" --keep")[0]
            measured = (command(line.format(**size)) for size in sizes)
            return (
                f"`{name.replace('{', '').replace('}', '')}`",
                COMMANDS[line],
                *figures(*measured),
            )

        print_table(COLUMNS, map(row, COMMANDS))


def calls() -> None:
    def measured(code: str) -> tuple[float, float]:
        script = (
            f"from gplang import *; import time; t = time.time(); {code}; print(time.time() - t)"
        )
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
            seconds = float(process.stdout.read())
            return seconds, os.wait4(process.pid, 0)[2].ru_maxrss / 1024

    with tempfile.TemporaryDirectory() as folder:
        sizes = [inputs(Path(folder), n) for n in (1, 10)]
        names = "parse", "run", "evolve, and its display", "a policy"
        rows = (
            (f"Python: {name}", grows, *figures(*(measured(code.format(**size)) for size in sizes)))
            for name, (code, grows) in zip(names, CALLS.items(), strict=True)
        )
        print_table(COLUMNS, rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (searches, commands, calls)}
    for name in sys.argv[1:] or parts:
        parts[name]()
