"""The command line. It imports little, so that --help is quick."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from gplang.language import limits
from gplang.language.errors import GplangError

app = typer.Typer(
    help="Write, run and evolve programs for agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Program = Annotated[Path, Argument(help="A .lisp file, or the name of one that ships with gplang.")]
World = Annotated[str | None, Option(metavar="NAME", help="The world; see gplang worlds.")]
On = Annotated[
    list[Path] | None, Option(metavar="PATH", help="A file or folder of cases. Repeatable.")
]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A setting or world option. Repeatable."),
]
Seed = Annotated[int | None, Option(metavar="N", help="One seed gives one result.")]
Threads = Annotated[
    int | None,
    Option(metavar="N", min=1, max=limits.THREADS, help="By default, one for each core."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]


@app.command()
def evolve(
    settings: Annotated[Path | None, Argument(help="A TOML file of settings.")] = None,
    world: World = None,
    on: On = None,
    test: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Cases to test the champion on. Repeatable.")
    ] = None,
    seeds: Annotated[
        list[Path] | None,
        Option("--from", metavar="PROGRAM", help="A program to start from. Repeatable."),
    ] = None,
    preset: Annotated[str | None, Option(metavar="NAME", help="koza or sondahl.")] = None,
    population: Annotated[int | None, Option(metavar="N", help="Programs a generation.")] = None,
    generations: Annotated[int | None, Option(metavar="N", help="Stop after this one.")] = None,
    max_evaluations: Annotated[
        int | None, Option(metavar="N", help="Score no more programs.")
    ] = None,
    max_seconds: Annotated[float | None, Option(metavar="S", help="Stop after this long.")] = None,
    keep_going: Annotated[bool, Option("--keep-going", help="Do not stop when solved.")] = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="The run folder to make.")] = None,
    assignments: Set = None,
    seed: Seed = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Evolve a program; with no arguments, a maze walker."""
    from gplang.ui.commands.evolve import evolve

    flags = {
        "world": world,
        "on": on,
        "test": test,
        "from": seeds,
        "preset": preset,
        "population": population,
        "generations": generations,
        "max_evaluations": max_evaluations,
        "max_seconds": max_seconds,
        "stop_when_solved": False if keep_going else None,
        "seed": seed,
    }
    evolve(settings, flags, assignments or [], out=out, threads=threads, as_json=as_json)


@app.command()
def run(
    program: Program,
    world: World = None,
    on: On = None,
    assignments: Set = None,
    seed: Annotated[int | None, Option(metavar="N", help="Generate other cases.")] = None,
    threads: Threads = None,
    each: Annotated[bool, Option("--each", help="List every case, however many.")] = False,
    as_json: Json = False,
) -> None:
    """Run a program on its world's cases, and score it."""
    from gplang.ui.commands.run import run

    assignments = [*(assignments or []), *([] if seed is None else [f"seed={seed}"])]
    run(program, world, on or [], assignments, threads=threads, each=each, as_json=as_json)


@app.command()
def check(programs: list[Path], world: World = None, assignments: Set = None) -> None:
    """Check programs for mistakes, without running them."""
    from gplang.ui.commands.source import check

    check(programs, world, assignments or [])


@app.command()
def fmt(
    programs: list[Path],
    world: World = None,
    write: Annotated[bool, Option("--write", "-w", help="Change the files instead.")] = False,
) -> None:
    """Print programs in the standard style, with their comments."""
    from gplang.ui.commands.source import fmt

    fmt(programs, world, write=write)


@app.command()
def simplify(
    program: Program,
    world: World = None,
    on: On = None,
    assignments: Set = None,
    exact: Annotated[
        bool, Option("--exact", help="Only rewrite, so that every case goes just as it did.")
    ] = False,
    write: Annotated[bool, Option("--write", "-w", help="Change the file instead.")] = False,
) -> None:
    """Print a program rewritten, and pruned of what its cases do not need."""
    from gplang.ui.commands.simplify import simplify

    simplify(program, world, on or [], assignments or [], exact=exact, write=write)


@app.command()
def worlds(name: Annotated[str | None, Argument(help="A world to describe.")] = None) -> None:
    """List the worlds, or one world's primitives and options."""
    from gplang.ui.commands.worlds import worlds

    worlds(name)


def main() -> None:
    """Exits with 0 when the command did its job, 2 for the user's mistake and 130 on Ctrl-C."""
    # NumPy's BLAS would start a spinning thread for each core, and gplang never calls it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing and compiling make millions of lasting objects; searching them for garbage, then
    # and again at exit, would take a quarter of a short command's time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="gplang")
    except GplangError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("there is not enough memory; lower population, max_size or the number of cases")


def _fail(message: str) -> None:
    from gplang.ui.terminal import complain

    complain(message)
    sys.exit(2)
