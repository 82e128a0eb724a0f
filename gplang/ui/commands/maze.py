"""`gplang maze`: generates, shows, converts and edits maze files."""

import sys
from bisect import bisect
from collections.abc import Sequence
from pathlib import Path

from gplang.contract.scene import Pose
from gplang.runs.config.layers import Given, from_assignments, validated
from gplang.support import limits
from gplang.support.errors import GplangError, counted
from gplang.support.files import check_free, find, write_bytes, write_text
from gplang.support.random_streams import derive, new_seed
from gplang.ui.graphics.cells import fits, picture
from gplang.ui.graphics.recording import Recording
from gplang.ui.graphics.svg import check_svg, svg
from gplang.ui.terminal import err, out, say
from gplang.worlds.mazes.editing import solvability
from gplang.worlds.mazes.formats.files import (
    FORMATS,
    NOTES,
    MazeFile,
    converted,
    format_named,
    open_maze,
)
from gplang.worlds.mazes.formats.text import micromouse_bytes
from gplang.worlds.mazes.walker import MazeOptions, generated, placed

_BY_SUFFIX = {".maz": "binary", ".num": "mms", ".map": "movingai"}
_MOST_ROWS = 200
_TITLE = 100
"""Bytes enough for the line above a new maze."""


def new(
    path: Path | None, kind: str, size: int | None, seed: int | None, *, blocks: bool, force: bool
) -> None:
    """Write the first maze that a world would generate from the same options."""
    seed = new_seed() if seed is None else seed
    file = _generated(kind, size, seed, blocks=blocks)
    flags = f"--kind {kind} --size {file.maze.width} --seed {seed}{' --blocks' * blocks}"
    name = _BY_SUFFIX.get(path.suffix.lower(), file.format) if path else file.format
    titled = (
        file._replace(notes=(f"gplang maze new {flags}\n\n", "")) if name == file.format else file
    )
    _write(titled, name, path, lossy=False, force=force)


def show(
    path: Path, image: Path | None, assignments: Sequence[str], *, solution: bool, force: bool
) -> None:
    file = _opened(find(path, "mazes"), assignments)
    maze = file.with_scenario(0) if file.scenarios else file.maze
    route = [Pose.in_cell(*cell) for cell in maze.shortest_path()] if solution else []
    if image:
        check_svg(image, force=force)
        write_text(image, svg(Recording(maze.scene(), route, {}, {}), path.name, moving=False))
    else:
        out.print(picture(maze.scene(), route, out.width, _MOST_ROWS, agent=False))
        if not fits(maze.scene(), out.width, _MOST_ROWS):
            say("This is only a part; --picture FILE.svg draws it all.", "note")
    first = f", the first of {counted(len(file.scenarios), 'scenario')}" * bool(file.scenarios)
    say(f"{path.name}: {file.format}, {maze.width} by {maze.height}{first}; {solvability(maze)}")
    for topic, words in (("Walls", file.walls), ("Ends", file.ends)):
        if words:
            say(f"{topic}: {words}.", "note")


def convert(
    source: Path,
    target: Path | None,
    to: str | None,
    assignments: Sequence[str],
    *,
    lossy: bool,
    force: bool,
) -> None:
    file = _opened(find(source, "mazes"), assignments)
    suffix = target.suffix.lower() if target else ""
    name = format_named(to) if to else _BY_SUFFIX.get(suffix, _text_format(file))
    _write(file, name, target, lossy=lossy, force=force)


def edit(path: Path, size: int | None, assignments: Sequence[str], *, blocks: bool) -> None:
    """A drawing that gplang cannot write is left as it is, and a copy in text is edited."""
    from gplang.ui.screens.editor import Editor
    from gplang.ui.screens.screen import need_terminal

    try:
        found = find(path, "mazes")
    except GplangError:
        if not path.resolve().parent.is_dir():
            raise
        file = _generated("open", size, 0, blocks=blocks)
    else:
        file = _opened(found, assignments)
    if file.format not in FORMATS:
        path, file = path.with_name(f"{path.name}.txt"), file._replace(format=_text_format(file))
        if path.exists():
            raise GplangError(f"the changes would go to {path}, which exists; edit that instead")
    need_terminal("the editor")
    Editor(path, file).run()


def _text_format(file: MazeFile) -> str:
    return "micromouse" if file.maze.blocks is None else "blocks"


def _opened(path: Path, assignments: Sequence[str]) -> MazeFile:
    """A maze file, read with the options wall, start and goal from `--set`."""
    layer = from_assignments(assignments)
    for key in sorted(layer.keys() - {"wall", "start", "goal"}):
        raise layer[key].blame("the options for a maze file are wall, start and goal")
    options = validated(MazeOptions, layer, "option")
    file = open_maze(path, options.wall)
    ends = {"start": options.start, "goal": options.goal}
    if not (given := [f"the {end} is {place} (as given)" for end, place in ends.items() if place]):
        return file
    maze = placed(file.with_scenario(0) if file.scenarios else file.maze, options, path)
    return file._replace(maze=maze, scenarios=(), ends="; ".join(given))


def _generated(kind: str, size: int | None, seed: int, *, blocks: bool) -> MazeFile:
    flags = {
        "kind": kind,
        "size": 16 + blocks if size is None else size,
        "seed": seed,
        "blocks": blocks,
        "cases": 1,
    }
    options = validated(MazeOptions, {k: Given(v, f"--{k}") for k, v in flags.items()}, "option")
    largest = bisect(range(limits.GRID_SIDE), limits.FILE_BYTES - _TITLE, key=micromouse_bytes) - 1
    if not blocks and options.size > largest:
        raise GplangError(
            f"--size: {options.size:,} is over the limit of {largest:,} for thin walls, which fill "
            f"a file of {limits.FILE_BYTES >> 20} MiB; --blocks allows {limits.GRID_SIDE - 1:,}"
        )
    return MazeFile(generated(options, derive(seed, 1)), "blocks" if blocks else "micromouse")


def _write(file: MazeFile, name: str, path: Path | None, *, lossy: bool, force: bool) -> None:
    content, losses = converted(file, name)
    if set(losses) - {NOTES} and not lossy:
        way_out = "choose another format, or give maze convert --lossy"
        raise GplangError(f"the {name} format would lose {' and '.join(losses)}; {way_out}")
    if path:
        check_free(path, force=force)
        write_bytes(path, content)
        say(f"Wrote {path} in the {name} format")
    else:
        sys.stdout.buffer.write(content)
    if losses:
        err.print(f"Lost {' and '.join(losses)}.", style="bad")
