"""The command line's commands and arguments. It imports little, so that --help is quick."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from gplang.contract.faults import blaming
from gplang.support import limits
from gplang.support.errors import MISTAKES

app = typer.Typer(
    help="Write, run and evolve programs for agents. With no command, start the REPL.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _admit(world: str | None) -> str | None:
    if world is None:
        return None
    from gplang.worlds import admit

    return admit(world)


Program = Annotated[Path, Argument(help="A .lisp file, or the name of one that ships with gplang.")]
World = Annotated[
    str | None,
    Option(metavar="NAME", callback=_admit, help="The world, or its .py file; see gplang worlds."),
]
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
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to work on.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
Force = Annotated[bool, Option("--force", help="Replace a file that exists.")]
Size = Annotated[int | None, Option(metavar="N", help="Cells along each side.")]
Blocks = Annotated[bool, Option("--blocks", help="Walls of blocks, not thin ones.")]


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print("gplang", metadata.version("gplang"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        repl()


@app.command()
def repl(
    path: Annotated[Path | None, Argument(help="A program or a run folder to open.")] = None,
    world: World = None,
    on: On = None,
    assignments: Set = None,
) -> None:
    """Try forms in a live world, debug, evolve and browse runs."""
    from gplang.ui.repl.loop import repl

    repl(path, world, on or [], assignments or [])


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
    preset: Annotated[
        str | None,
        Option(metavar="NAME", help="koza, sondahl, neirotti, calabretta, hand-rule or plain."),
    ] = None,
    population: Annotated[int | None, Option(metavar="N", help="Programs a generation.")] = None,
    generations: Annotated[int | None, Option(metavar="N", help="Stop after this one.")] = None,
    max_evaluations: Annotated[
        int | None, Option(metavar="N", help="Score no more programs.")
    ] = None,
    max_seconds: Annotated[float | None, Option(metavar="S", help="Stop after this long.")] = None,
    keep_going: Annotated[bool, Option("--keep-going", help="Do not stop when solved.")] = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="The run folder to make.")] = None,
    resume: Annotated[Path | None, Option(metavar="DIR", help="A run to go on with.")] = None,
    islands: Annotated[int | None, Option(metavar="N", help="Populations side by side.")] = None,
    cluster: Cluster = None,
    assignments: Set = None,
    seed: Seed = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Evolve a program; with no arguments, a maze walker."""
    from gplang.ui.commands.evolve import RunLocation, evolve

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
        "islands": islands,
        "seed": seed,
    }
    evolve(
        settings,
        flags,
        assignments or [],
        RunLocation(out, resume, threads, cluster),
        as_json=as_json,
    )


@app.command()
def experiment(
    file: Annotated[Path, Argument(help="A TOML file of variants and seeds.")],
    world: World = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="By default runs/FILE.")] = None,
    cluster: Cluster = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Run variants over many seeds, and compare them. Run it again to resume."""
    from gplang.ui.commands.experiment import experiment

    experiment(file, world, out, cluster, threads, as_json=as_json)


@app.command()
def run(
    program: Program,
    world: World = None,
    on: On = None,
    assignments: Set = None,
    seed: Annotated[int | None, Option(metavar="N", help="Generate other cases.")] = None,
    threads: Threads = None,
    each: Annotated[bool, Option("--each", help="List every case, however many.")] = False,
    case: Annotated[
        str | None, Option(metavar="NAME", help="Only the case of this name or number.")
    ] = None,
    watch: Annotated[bool, Option("--watch", help="Replay the first case, step by step.")] = False,
    picture: Annotated[Path | None, Option(metavar="FILE.svg", help="Draw its path.")] = None,
    animation: Annotated[Path | None, Option(metavar="FILE.svg", help="Animate it.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Run a program on its world's cases, and score it."""
    from gplang.ui.commands.run import OutputOptions, run

    assignments = [*(assignments or []), *([] if seed is None else [f"seed={seed}"])]
    output = OutputOptions(each, watch, picture, animation, force, as_json)
    run(program, world, on or [], assignments, case, threads, output)


@app.command()
def check(
    programs: list[Path], world: World = None, on: On = None, assignments: Set = None
) -> None:
    """Check programs for mistakes, without running them."""
    from gplang.ui.commands.source import check

    check(programs, world, on or [], assignments or [])


@app.command()
def fmt(
    programs: list[Path],
    world: World = None,
    on: On = None,
    write: Annotated[bool, Option("--write", "-w", help="Change the files instead.")] = False,
) -> None:
    """Print programs in the standard style, with their comments."""
    from gplang.ui.commands.source import fmt

    fmt(programs, world, on or [], write=write)


@app.command()
def simplify(
    program: Program,
    world: World = None,
    on: On = None,
    assignments: Set = None,
    exact: Annotated[
        bool, Option("--exact", help="Only rewrite, so that every case goes just as it did.")
    ] = False,
    factor: Annotated[bool, Option("--factor", help="Also name each repeated part.")] = False,
    write: Annotated[bool, Option("--write", "-w", help="Change the file instead.")] = False,
) -> None:
    """Print a program rewritten, and pruned of what its cases do not need."""
    from gplang.ui.commands.simplify import simplify

    simplify(program, world, on or [], assignments or [], exact=exact, factor=factor, write=write)


@app.command()
def worlds(
    words: Annotated[list[str] | None, Argument(metavar="[NAME | new NAME | check NAME]")] = None,
    on: On = None,
    assignments: Set = None,
) -> None:
    """List the worlds; describe one; write a new one to start from; or check one."""
    from gplang.ui.commands.worlds import worlds

    worlds(words or [], on or [], assignments or [])


@app.command()
def report(
    run: Annotated[Path, Argument(help="A run folder.")],
    world: World = None,
    on: Annotated[list[Path] | None, Option(metavar="PATH", help="Cases to replay.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="By default RUN/report.html.")] = None,
    force: Force = False,
) -> None:
    """Write one HTML file with a run's curves, front, champion and replays."""
    from gplang.ui.commands.report import report

    report(run, on or [], out, force=force)


maze = typer.Typer(help="Make, show, convert and edit mazes.", no_args_is_help=True)
app.add_typer(maze, name="maze")
MazeSet = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="wall, start or goal. Repeatable.")
]


@maze.command()
def new(
    file: Annotated[Path | None, Argument(help="By default, standard output.")] = None,
    kind: Annotated[str, Option(help="contest, perfect, looped or open.")] = "contest",
    size: Size = None,
    blocks: Blocks = False,
    seed: Seed = None,
    force: Force = False,
) -> None:
    """Generate a maze."""
    from gplang.ui.commands.maze import new

    new(file, kind, size, seed, blocks=blocks, force=force)


@maze.command()
def show(
    file: Path,
    solution: Annotated[bool, Option("--solution", help="Draw the shortest path.")] = False,
    picture: Annotated[Path | None, Option(metavar="FILE.svg", help="Draw it there.")] = None,
    assignments: MazeSet = None,
    force: Force = False,
) -> None:
    """Draw a maze, and say how it was read and whether it can be solved."""
    from gplang.ui.commands.maze import show

    show(file, picture, assignments or [], solution=solution, force=force)


@maze.command()
def convert(
    source: Path,
    target: Annotated[Path | None, Argument(help="By default, standard output.")] = None,
    to: Annotated[
        str | None,
        Option(metavar="FORMAT", help="blocks, micromouse, binary, mms, movingai or netlogo."),
    ] = None,
    lossy: Annotated[bool, Option("--lossy", help="Go on even if something is lost.")] = False,
    assignments: MazeSet = None,
    force: Force = False,
) -> None:
    """Write a maze in another format."""
    from gplang.ui.commands.maze import convert

    convert(source, target, to, assignments or [], lossy=lossy, force=force)


@maze.command()
def edit(
    file: Path, size: Size = None, blocks: Blocks = False, assignments: MazeSet = None
) -> None:
    """Edit a maze, or draw a new one, with keys and mouse."""
    from gplang.ui.commands.maze import edit

    edit(file, size, assignments or [], blocks=blocks)


def main() -> None:
    """Exits with 0 when the command did its job, 2 for the user's mistake and 130 on Ctrl-C."""
    # NumPy's BLAS would start a spinning thread for each core, and gplang never calls it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing and compiling make millions of lasting objects; searching them for garbage, then
    # and again at exit, would take a quarter of a short command's time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        with blaming():
            app(prog_name="gplang")
    except MISTAKES as error:
        from gplang.ui.terminal import print_error

        print_error(error)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
