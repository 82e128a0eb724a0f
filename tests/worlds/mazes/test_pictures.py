import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gplang.support.errors import GplangError
from gplang.worlds.mazes.formats.files import open_maze
from tests.worlds.mazes.drawn import in_batches, in_lines, painted, perfect, with_doors
from tests.worlds.mazes.test_files import facts

MAZES = [perfect(7, 5, 1), perfect(20, 20, 2), perfect(13, 17, 3, "looped")]


def scaled(image, factor):
    return image.resize([round(side * factor) for side in image.size], Image.Resampling.LANCZOS)


def transparent(image, ink):
    result = Image.new("RGBA", image.size, (0, 0, 0, 0))
    result.paste(ink, mask=image.convert("L").point(lambda value: 255 - value))
    return result


def captioned(maze):
    image = in_lines(maze, 16, 2, margin=30)
    ImageDraw.Draw(image).text((30, 4), "A small maze", "black")
    return image


def marked(maze):
    image = painted(in_lines(maze, 16, 2, 8, closed=True), 16, 9, [maze.start], "green", 5)
    return painted(image, 16, 9, [(maze.width - 1, maze.height - 1)], "red", 5)


def marked_pixels(maze):
    image = in_batches(maze, 1)
    image.putpixel((1, 0), (0, 255, 0))
    image.putpixel((image.width - 2, image.height - 1), (255, 0, 0))
    return image


BLOCKS = {
    "a pixel a cell.png": lambda m: in_batches(m, 1),
    "one bit.bmp": lambda m: in_batches(m, 1).convert("1"),
    "palette.gif": lambda m: in_batches(m, 2).convert("P"),
    "grey.pgm": lambda m: in_batches(m, 3, margin=1).convert("L"),
    "16 bits.png": lambda m: Image.fromarray(np.uint16(in_batches(m, 1).convert("L")) * 200 + 999),
    "margin.png": lambda m: in_batches(m, 10, margin=10),
    "uneven.png": lambda m: in_batches(m, 7.3, margin=25),
    "smoothed.png": lambda m: scaled(in_batches(m, 10, margin=20), 0.83),
    "noisy.jpg": lambda m: in_batches(m, 9, margin=3),
    "inverted.png": lambda m: in_batches(m, 5, wall="white", floor="black"),
    "hedge.png": lambda m: in_batches(m, 6, wall="darkgreen", floor="wheat"),
    "marked.png": marked_pixels,
    "marked.jpg": lambda m: marked_pixels(m).resize(in_batches(m, 12).size, 0),
}
LINES = {
    "generator.png": lambda m: in_lines(m, 16, 2),
    "hairline.gif": lambda m: in_lines(m, 10, 1, margin=7),
    "thick.png": lambda m: in_lines(m, 30, 10, margin=40),
    "smoothed.png": lambda m: scaled(in_lines(m, 40, 5, margin=20), 0.37),
    "enlarged.jpg": lambda m: scaled(in_lines(m, 16, 2, margin=4), 1.7),
    "noisy.jpg": lambda m: in_lines(m, 16, 2, margin=9),
    "inverted.png": lambda m: in_lines(m, 16, 2, margin=9, wall="white", floor="black"),
    "blue on black.png": lambda m: in_lines(m, 16, 3, wall="blue", floor="black"),
    "transparent.png": lambda m: transparent(in_lines(m, 16, 2, margin=3), "black"),
    "white on transparent.png": lambda m: transparent(in_lines(m, 16, 2), "white"),
    "captioned.png": captioned,
    "marked.png": marked,
    "marked.jpg": marked,
    "solved.png": lambda m: painted(in_lines(m, 16, 2), 16, 1, m.shortest_path(), "red", 4),
}


def read(image, name="m.png", wall=None):
    image.save(name)
    return open_maze(Path(name), wall).maze


@pytest.mark.parametrize("name", BLOCKS)
def test_a_picture_of_blocks_gives_a_cell_for_each_block(name):
    for maze in MAZES:
        assert facts(read(BLOCKS[name](maze), name)) == facts(with_doors(maze))


@pytest.mark.parametrize("name", LINES)
def test_a_picture_of_lines_gives_thin_walls(name):
    for maze in MAZES:
        assert facts(read(LINES[name](maze), name)) == facts(maze)


def test_a_picture_without_square_cells_is_read_by_pixel_only_if_asked():
    image = Image.new("L", (120, 120), "white")
    for inset in (5, 25, 45):
        ImageDraw.Draw(image).arc((inset, inset, 120 - inset, 120 - inset), 20, 340, "black", 3)
    with pytest.raises(GplangError, match=r"no grid of square cells.*--set wall=dark"):
        read(image)
    assert read(image, wall="dark").walls.shape == (120, 120)
    with pytest.raises(GplangError, match="in a picture it is dark or light"):
        read(image, wall="#")


def test_a_third_colour_is_not_guessed_at():
    image = in_batches(MAZES[0], 1)
    for place in ((1, 1), (7, 5), (11, 3)):
        image.putpixel(place, (0, 0, 255))
    with pytest.raises(GplangError, match="whether the blue patches are walls"):
        read(image)
    assert facts(read(image, wall="dark")) == facts(with_doors(MAZES[0]))


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_a_small_file_that_claims_a_vast_picture_is_refused_unread(side):
    Image.new("1", (8, 8)).save("m.png")
    data = Path("m.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    Path("m.png").write_bytes(
        data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    )
    with pytest.raises(GplangError, match="over the limit of 67,108,864 pixels"):
        open_maze(Path("m.png"))


def test_a_picture_that_is_cut_short_or_blank_is_refused():
    in_lines(MAZES[1], 16, 2).save("m.png")
    Path("m.png").write_bytes(Path("m.png").read_bytes()[:300])
    with pytest.raises(GplangError, match="the picture is damaged"):
        open_maze(Path("m.png"))
    with pytest.raises(GplangError, match="all of one colour"):
        read(Image.new("L", (9, 9)))
