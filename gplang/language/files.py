"""Finding, reading and safely writing the user's files and those that ship with gplang."""

import codecs
import csv
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import webencodings

from gplang.language import limits
from gplang.language.errors import GplangError, Source, suggestion

_PACKAGE = Path(__file__).parents[1]
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
"""Holds the shelves of files that ship: inside the package in a wheel, beside it in a clone."""


def find(path: Path, shelf: str) -> Path:
    """`path` if it exists, or else the file of that name that ships in the folder `shelf`."""
    for candidate in (path, SHIPPED / shelf / path):
        if candidate.exists():
            return candidate
    if path.parts[0] == shelf and (SHIPPED / path).exists():
        return SHIPPED / path
    nearby = [file.name for folder in (path.parent, SHIPPED / shelf) for file in folder.glob("*")]
    raise GplangError(f"{path}: no such file or folder{suggestion(path.name, nearby)}")


def read_bytes(path: Path) -> bytes:
    """The content of a file that is within the limit on size."""
    with path.open("rb") as file:
        data = file.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise GplangError(f"{path}: the file is over the limit of {limits.FILE_BYTES >> 20} MiB")
    return data


def read_source(path: Path) -> Source:
    return decoded(path, read_bytes(path))


def decoded(path: Path, data: bytes) -> Source:
    """A file's text, from UTF-8 or from UTF-16 with its byte-order mark, with plain line ends."""
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise GplangError(f"{path}:{line}: this is not UTF-8 text; save it as UTF-8") from None
    return Source(str(path), text.replace("\r\n", "\n").replace("\r", "\n"))


def check_local(path: Path) -> None:
    """Refuse to change a file that `find` took from a shelf."""
    if not path.exists():
        raise GplangError(f"{path} ships with gplang; save a copy here to change it")


def check_free(path: Path, *, force: bool) -> None:
    """Refuse to write where that would replace a file unasked, or could not be done."""
    if path.exists() and not force:
        raise GplangError(f"{path} exists, and is left as it is; give --force to replace it")
    if not path.resolve().parent.is_dir():
        raise GplangError(f"{path}: there is no folder {path.parent}")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is written in full."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Those that a killed process left behind, in a folder that no other is writing."""
    for draft in folder.glob(".*.draft"):
        draft.unlink()


def write_text(path: Path, text: str) -> None:
    """Write a text file; a failure leaves the old one whole."""
    with replacing(path) as file:
        file.write(text.encode())


def write_table(path: Path, columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """As CSV, and as safely."""
    with replacing(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(rows)
