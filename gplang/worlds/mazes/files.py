"""Opening a maze file, whose format is told by its content."""

from pathlib import Path

from gplang.language.errors import GplangError
from gplang.language.files import read_source
from gplang.worlds.drawing import Drawing
from gplang.worlds.mazes import text
from gplang.worlds.mazes.grid import Maze


def read_maze(path: Path) -> Maze:
    drawing = Drawing.of(read_source(path))
    if drawing.matching(text.POST_ROW):
        return text.read_micromouse(drawing)
    if drawing.matching(text.BLOCK_ROW):
        return text.read_blocks(drawing)
    raise GplangError(f"{path}: this is no maze: it has no rows of # blocks, or of o---o walls")
