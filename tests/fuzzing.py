"""python -m tests.fuzzing READER SECONDS

Feeds a reader damaged copies of good files. Only gplang's own errors may come out, and quickly.
"""

import contextlib
import io
import random
import sys
import tempfile
import time
import traceback
from pathlib import Path

import numpy as np

from gplang.language.printer import reformat, show
from gplang.machine.cases import adapted, read_cases
from gplang.runs.config.programs import open_document, read_document
from gplang.runs.storage import checkpoint
from gplang.runs.storage.resuming import restore
from gplang.support.errors import GplangError
from gplang.support.files import SHIPPED
from gplang.worlds import load_world
from tests.helpers import quietly, run_for, step
from tests.worlds.mazes.drawn import BLOCK_STYLES, LINE_STYLES, in_batches, in_lines, perfect

_WORDS = '( ) [ ] #( | " ; : , . - + # o S G --- 0 1 -1 e9 é − ² ٣ define var set world'
_WORDS += " height nan 1e999"
_SPLINTERS = [*_WORDS.encode().split(), *b"\n,\r,\t, ,\0,\xff\xfe,\xef\xbb\xbf,\xff".split(b",")]
_SPLINTERS += [b"9" * 30, b"9" * 5000]
_RUN = {"world": "formula", "functions": 1, "method": "map-elites", "population": 6, "cases": 3}
_RUN |= {"generations": 2, "tune": 0, "seed": 1, "unseen": 0, "stop_when_solved": False}


def damaged(rng, data, others):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 1, 1, 2, 10, 200])
        other = rng.choice(others)
        place = rng.randint(0, len(other))
        patches = b"", rng.randbytes(1), rng.choice(_SPLINTERS), other[place:][: rng.randrange(80)]
        data[start:end] = rng.choice([*patches, rng.choice(_SPLINTERS), data[start:end] * 3])
    return bytes(data)


def from_files(files, read):
    samples = [file.read_bytes() for file in files]
    return lambda rng: damaged(rng, rng.choice(samples), samples), read


def cases_reader(name):
    def read(path):
        world = load_world(name)
        read_cases(world, adapted(world, world.options(), [path]), [path])

    return read


def programs():
    def read(path):
        document, program, _ = open_document(read_document(path), None, {})
        reformat(document), show(program)

    corpus = Path(__file__).parent.glob("corpus/*/*.lisp")
    return from_files([*sorted(SHIPPED.glob("programs/*.lisp")), *sorted(corpus)], read)


def mazes():
    quietly("maze new 16.txt --seed 1")
    quietly("maze new 7.txt --seed 1 --kind looped --size 7 --blocks")
    for kind, size in {"binary": 16, "mms": 16, "netlogo": 7, "movingai": 7}.items():
        quietly(f"maze convert {size}.txt {kind}.map --to {kind} --lossy")
    for scenario in Path().glob("*.scen"):
        Path("input.map.scen").write_text(scenario.read_text().replace("movingai", "input"))
    files = *Path().glob("*.txt"), *Path().glob("*.map"), SHIPPED / "mazes" / "first-steps.txt"
    return from_files(sorted(files), cases_reader("maze"))


def drawings():
    samples = [draw(perfect(5, 4, 1)).encode() for draw in (BLOCK_STYLES | LINE_STYLES).values()]
    return lambda rng: damaged(rng, rng.choice(samples), samples), cases_reader("maze")


def pictures():
    """Damage to a file seldom gets past its decoder, so half of it is done to the pixels."""
    images = [in_batches(perfect(5, 4, 1), scale) for scale in (1, 3)]
    images += [in_lines(perfect(5, 4, 1), 12, 2, margin=5)]

    def make(rng):
        image, file = rng.choice(images).copy(), io.BytesIO()
        is_scribbled = rng.random() < 0.5
        for _ in range(rng.randint(1, 4) * is_scribbled):
            x, y = rng.randrange(image.width), rng.randrange(image.height)
            box = x, y, x + rng.choice([1, 2, 5, 99]), y + rng.choice([1, 2, 5, 99])
            image.paste(rng.choice(["black", "white", "grey", "red", "green"]), box)
        if is_scribbled and rng.random() < 0.3:
            image = image.resize((rng.randint(1, 90), rng.randint(1, 90)))
        image.save(file, rng.choice(["PNG", "GIF", "BMP", "JPEG", "PPM"]))
        return file.getvalue() if is_scribbled else damaged(rng, file.getvalue(), [file.getvalue()])

    return make, cases_reader("maze")


def trails():
    Path("digits.txt").write_text("4 3\n0 1 1 0\n0 0 1 0\n0 0 1 1\n")
    Path("ecj.trl").write_text("6 4\n ###\n...#\n\n  ##\n")
    files = [Path("ecj.trl"), Path("digits.txt"), SHIPPED / "mazes" / "trails" / "santa-fe.txt"]
    return from_files(files, cases_reader("ant"))


def tables():
    Path("a.csv").write_text('Title\na,"b c",y\n1,2.5,3\n4,"1,200.5",-6e2\n')
    Path("b.csv").write_text(";p;q\n1;0,5;2\n2;1.200,5;3\n")
    return from_files([Path("a.csv"), Path("b.csv")], cases_reader("formula"))


def checkpoints():
    """The zip's own checksums catch most damage, so most of it is done to the arrays inside."""
    run = run_for(**_RUN)
    list(run.search)
    checkpoint.save(Path("good.npz"), run, {})
    whole, arrays = Path("good.npz").read_bytes(), checkpoint.load(Path("good.npz")).arrays

    def make(rng):
        if rng.random() < 0.2:
            return damaged(rng, whole, [whole])
        name = "about" if rng.random() < 0.3 else rng.choice(list(arrays))
        array, file = arrays[name], io.BytesIO()
        data = bytearray(damaged(rng, array.tobytes(), [array.tobytes()]))
        if rng.random() < 0.6 and array.size:
            data = bytearray(array.tobytes())
            data[rng.randrange(len(data))] = rng.choice([0, 1, 2, 3, 49, 57, 127, 255])
        dtype = array.dtype if rng.random() < 0.9 else np.dtype(rng.choice("?bQdU"))
        new = np.frombuffer(data, np.uint8)[: len(data) - len(data) % max(1, dtype.itemsize)]
        new = new.view(dtype) if dtype.itemsize else np.array(["text"])
        np.savez(
            file, **{**arrays, name: new.reshape(array.shape) if new.size == array.size else new}
        )
        return file.getvalue()

    def read(path):
        saved, resumed = checkpoint.load(path), run_for(**_RUN)
        saved.errors()
        for index in range(len(saved.sizes())):
            saved.text(index)
        restore(resumed, saved, {})
        step(resumed.search)

    return make, read


READERS = {
    each.__name__: each
    for each in (programs, mazes, drawings, pictures, trails, tables, checkpoints)
}


def faults(name, keep_going):
    """In the current folder. Gives how many inputs were tried, and a traceback for each fault."""
    (make, read), path, found, seed = READERS[name](), Path("input.map"), {}, 0
    while keep_going(seed):
        path.write_bytes(make(random.Random(seed)))
        started = time.process_time()
        try:
            read(path)
        except GplangError:
            pass
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1][:2]
            found.setdefault(place, f"seed {seed}: {traceback.format_exc(-3)}")
        if time.process_time() - started > 30:
            found[seed] = f"seed {seed} took too long"
        seed += 1
    return seed, list(found.values())


if __name__ == "__main__":
    reader, deadline = sys.argv[1], time.monotonic() + float(sys.argv[2])
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        count, found = faults(reader, lambda _: time.monotonic() < deadline)
    print(f"{reader}: {count:,} inputs, {len(found)} faults", *found, sep="\n")
    sys.exit(bool(found))
