"""One maze, drawn in the many ways that people and programs draw them."""

import json
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from gplang.worlds.mazes.generators import generate
from gplang.worlds.mazes.grid import as_blocks, edges, sides_of_blocks


def perfect(width, height, seed, kind="perfect"):
    """With thin walls, from the top left to the bottom right."""
    maze = generate(kind, width, height, seed)
    return replace(maze, start=(0, 0), goals=maze.only((width - 1, height - 1)))


def with_doors(maze):
    """As blocks, with the ends moved out into the border."""
    maze = as_blocks(maze)
    blocks, goal = maze.blocks.copy(), (maze.width - 2, maze.height - 1)
    blocks[0, 1] = blocks[goal[::-1]] = False
    walls = sides_of_blocks(blocks)
    return replace(maze, walls=walls, blocks=blocks, start=(1, 0), goals=maze.only(goal))


def rows(maze, wall, floor, start=None, goal=None, path=None):
    maze = with_doors(maze)
    cells = np.where(maze.blocks, wall, floor).astype(object)
    for x, y in maze.shortest_path() if path else []:
        cells[y, x] = path
    if start:
        cells[0, 1], cells[-1, -2] = start, goal
    return cells.tolist()


def text(cells, between="", form="{}"):
    return "".join(form.format(between.join(row)) + "\n" for row in cells)


def digits(maze, *marks):
    return [list(map(int, row)) for row in rows(maze, "1", "0", *marks)]


def halves(maze):
    blocks = with_doors(maze).blocks
    blocks = np.vstack([blocks, np.zeros_like(blocks[:1])])
    return text(np.array(list(" ▀▄█"))[blocks[::2] + 2 * blocks[1::2]])


def open_edges(maze):
    across, down = edges(maze.walls)
    across[0, 0] = across[-1, -1] = False
    return across, down


def posts(maze, width, post="+", height=1):
    (across, down), lines = open_edges(maze), []
    for y, row in enumerate(across):
        lines.append(post + "".join(" -"[wall] * width + post for wall in row.tolist()))
        if y < maze.height:
            lines += [(" " * width).join(" |"[wall] for wall in down[y].tolist())] * height
    return text(lines)


def underscores(maze, width):
    across, down = (each.tolist() for each in open_edges(maze))
    bars = [[False] * len(down[0]), *down]
    return text(
        "".join(" |"[bar] + " _"[wall] * width for bar, wall in zip(left, [*row, 0], strict=True))
        for left, row in zip(bars, across, strict=True)
    )


def boxes(maze, width, height):
    across, down = open_edges(maze)
    across, down, lines = np.pad(across, ((0, 0), (1, 1))), np.pad(down, ((1, 1), (0, 0))), []
    arms = down[:-1] + 2 * across[:, 1:] + 4 * down[1:] + 8 * across[:, :-1]
    for row in arms.tolist():
        lines.append("".join(" ╵╶└╷│┌├╴┘─┴┐┤┬┼"[a] + " ─"[a >> 1 & 1] * width for a in row))
        lines += ["".join(" │"[a >> 2 & 1] + " " * width for a in row)] * height
    return text(lines).rstrip() + "\n"


BLOCK_STYLES = {
    "openings": lambda m: text(rows(m, "#", " ")),
    "A and B": lambda m: text(rows(m, "#", " ", "A", "B")),
    "begin and end": lambda m: text(rows(m, "*", " ", "B", "E")),
    "entrance and exit": lambda m: text(rows(m, "W", ".", "E", "X")),
    "letters": lambda m: text(rows(m, "X", "O", "S", "F")),
    "spaced letters": lambda m: text(rows(m, "w", "c"), " "),
    "pluses": lambda m: text(rows(m, "+", " ", "S", "G")),
    "dashes for floor": lambda m: text(rows(m, "%", "-", "P", ".")),
    "unknown marks": lambda m: text(rows(m, "#", ".", "?", "!")),
    "solved": lambda m: text(rows(m, "#", " ", "S", "E", "*")),
    "solved, unmarked": lambda m: text(rows(m, "#", " ", path="o")),
    "spaced": lambda m: text(rows(m, "#", " ", "S", "G"), " "),
    "full blocks": lambda m: text(rows(m, "█", " ")),
    "doubled": lambda m: text(rows(m, "██", "  ", "S ", " E")),
    "doubled hashes": lambda m: text(rows(m, "##", "  ")),
    "shaded": lambda m: text(rows(m, "▓▓", "░░")),
    "half blocks": halves,
    "emoji": lambda m: text(rows(m, "⬛\ufe0f", "⬜\ufe0f", "🐭", "🧀")),
    "emoji and spaces": lambda m: text(rows(m, "🌲", "  ")),
    "digits": lambda m: text(rows(m, "1", "0")),
    "zero walls": lambda m: text(rows(m, "0", "1"), " "),
    "2 and 3": lambda m: text(rows(m, "1", "0", "2", "3"), ", "),
    "digits and letters": lambda m: text(rows(m, "1", "0", "S", "E"), " "),
    "tabs": lambda m: text(rows(m, "1", "0"), "\t"),
    "empty cells": lambda m: text(rows(m, "x", ""), ";"),
    "floats": lambda m: text(rows(m, "1.000e+00", "0.000e+00"), " "),
    "JSON": lambda m: json.dumps({"maze": digits(m, "2", "3")}),
    "indented JSON": lambda m: json.dumps(digits(m), indent=4),
    "Python": lambda m: "maze = [\n" + text(map(repr, rows(m, "#", " ")), form="    {},") + "]\n",
    "C": lambda m: "int maze[][] = {\n" + text(rows(m, "1", "0"), ",", "{{{}}},") + "};\n",
    "strings": lambda m: "maze = [\n" + text(rows(m, "#", " "), form='    "{}",') + "]\n",
}
LINE_STYLES = {
    "+-+": lambda m: posts(m, 1),
    "+--+": lambda m: posts(m, 2),
    "+---+": lambda m: posts(m, 3),
    "tall": lambda m: posts(m, 5, height=2),
    "starred posts": lambda m: posts(m, 3, "*"),
    "|_|": lambda m: underscores(m, 1),
    "|__|": lambda m: underscores(m, 2),
    "boxes": lambda m: boxes(m, 3, 1),
    "flat boxes": lambda m: boxes(m, 1, 0),
    "tight boxes": lambda m: boxes(m, 0, 0),
}


def in_batches(maze, scale, margin=0, wall="black", floor="white"):
    blocks = Image.fromarray(with_doors(maze).blocks)
    blocks = blocks.resize([round(side * scale) for side in blocks.size], Image.Resampling.NEAREST)
    image = Image.new("RGB", [side + 2 * margin for side in blocks.size], floor)
    image.paste(wall, (margin, margin), blocks)
    return image


def in_lines(maze, pitch, width, margin=0, wall="black", floor="white", closed=False):
    size = [cells * pitch + width + 2 * margin for cells in (maze.width, maze.height)]
    image = Image.new("RGB", size, floor)
    across, down = edges(maze.walls) if closed else open_edges(maze)
    for walls, (right, below) in ((across, (pitch, 0)), (down, (0, pitch))):
        for y, x in (np.argwhere(walls) * pitch + margin).tolist():
            image.paste(wall, (x, y, x + right + width, y + below + width))
    return image


def painted(image, pitch, offset, cells, colour, size):
    """With a dot in the one cell, or a line through the several."""
    points = [(offset + (x + 0.5) * pitch, offset + (y + 0.5) * pitch) for x, y in cells]
    if len(points) == 1:
        ((x, y),) = points
        ImageDraw.Draw(image).ellipse((x - size, y - size, x + size, y + size), colour)
    else:
        ImageDraw.Draw(image).line(points, colour, size)
    return image
