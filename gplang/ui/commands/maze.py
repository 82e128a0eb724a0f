"""gplang maze"""

import sys
from pathlib import Path

from gplang.language.errors import GplangError, counted
from gplang.language.files import check_free, find, replacing, write_text
from gplang.machine.randomness import derive, new_seed
from gplang.machine.scene import Pose
from gplang.runs.given import Given, validated
from gplang.ui.film import Film
from gplang.ui.picture import fits, picture
from gplang.ui.svg import check_svg, svg
from gplang.ui.terminal import err, out, say
from gplang.worlds.mazes.draft import verdict
from gplang.worlds.mazes.files import NOTES, MazeFile, converted, format_named, open_maze
from gplang.worlds.walking import MazeOptions, generated

_BY_SUFFIX = {".maz": "binary", ".num": "mms", ".map": "movingai"}
_MOST_ROWS = 200


def new(
    path: Path | None, kind: str, size: int | None, seed: int | None, *, blocks: bool, force: bool
) -> None:
    """The maze is the first that a world generates from the same options."""
    seed = new_seed() if seed is None else seed
    file = _generated(kind, size, seed, blocks=blocks)
    flags = f"--kind {kind} --size {file.maze.width} --seed {seed}{' --blocks' * blocks}"
    name = _BY_SUFFIX.get(path.suffix.lower(), file.format) if path else file.format
    titled = (
        file._replace(notes=(f"gplang maze new {flags}\n\n", "")) if name == file.format else file
    )
    _write(titled, name, path, lossy=False, force=force)


def show(path: Path, image: Path | None, *, solution: bool, force: bool) -> None:
    file = open_maze(find(path, "mazes"))
    maze = file.with_scenario(0) if file.scenarios else file.maze
    route = [Pose.in_cell(*cell) for cell in maze.shortest_path()] if solution else []
    if image:
        check_svg(image, force=force)
        write_text(image, svg(Film(maze.scene(), route, {}, {}), path.name, moving=False))
    else:
        out.print(picture(maze.scene(), route, out.width, _MOST_ROWS, agent=False))
        if not fits(maze.scene(), out.width, _MOST_ROWS):
            say("This is only a part; --picture FILE.svg draws it all.", "note")
    first = f", the first of {counted(len(file.scenarios), 'scenario')}" * bool(file.scenarios)
    say(f"{path.name}: {file.format}, {maze.width} by {maze.height}{first}; {verdict(maze)}")


def convert(source: Path, target: Path | None, to: str | None, *, lossy: bool, force: bool) -> None:
    file = open_maze(find(source, "mazes"))
    as_text = "micromouse" if file.maze.blocks is None else "blocks"
    name = (
        format_named(to) if to else _BY_SUFFIX.get(target.suffix.lower() if target else "", as_text)
    )
    _write(file, name, target, lossy=lossy, force=force)


def edit(path: Path, size: int | None, *, blocks: bool) -> None:
    from gplang.ui.editor import Editor
    from gplang.ui.screen import need_terminal

    try:
        found = find(path, "mazes")
    except GplangError:
        if not path.resolve().parent.is_dir():
            raise
        file = _generated("open", size, 0, blocks=blocks)
    else:
        file = open_maze(found)
    need_terminal("the editor")
    Editor(path, file).run()


def _generated(kind: str, size: int | None, seed: int, *, blocks: bool) -> MazeFile:
    flags = {
        "kind": kind,
        "size": 16 + blocks if size is None else size,
        "seed": seed,
        "blocks": blocks,
    }
    options = validated(MazeOptions, {k: Given(v, f"--{k}") for k, v in flags.items()}, "option")
    return MazeFile(generated(options, derive(seed, 1)), "blocks" if blocks else "micromouse")


def _write(file: MazeFile, name: str, path: Path | None, *, lossy: bool, force: bool) -> None:
    content, losses = converted(file, name)
    if set(losses) - {NOTES} and not lossy:
        way_out = "choose another format, or give maze convert --lossy"
        raise GplangError(f"the {name} format would lose {' and '.join(losses)}; {way_out}")
    if path:
        check_free(path, force=force)
        with replacing(path) as target:
            target.write(content)
        say(f"Wrote {path} in the {name} format")
    else:
        sys.stdout.buffer.write(content)
    if losses:
        err.print(f"Lost {' and '.join(losses)}.", style="bad")
