"""Finding, reading and safely writing the user's files and those that ship with gplang."""

import codecs
import csv
import errno
import logging
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from gplang.support import limits
from gplang.support.errors import GplangError, Source, suggestion

_PACKAGE = Path(__file__).parents[1]
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
"""Holds the folders of files that ship: inside the package in a wheel, beside it in a clone."""
_WINDOWS_JUNCTION = 0xA0000003
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of an empty file


def find(path: Path, category: str) -> Path:
    """`path` if it exists, or else the file of that name that ships in the folder `category`."""
    for candidate in (path, SHIPPED / category / path):
        if candidate.exists():
            return candidate
    if path.parts[0] == category and (SHIPPED / path).exists():
        return SHIPPED / path
    nearby = [
        file.name for folder in (path.parent, SHIPPED / category) for file in folder.glob("*")
    ]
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
    """A file's text, with plain line ends: as its byte-order mark says, or UTF-8, or cp1252."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    return Source(str(path), text.replace("\r\n", "\n").replace("\r", "\n"))


def check_local(path: Path) -> None:
    """Refuse to change a file that `find` took from those that ship with gplang."""
    if not path.exists():
        raise GplangError(f"{path} ships with gplang; save a copy here to change it")


def check_free(path: Path, *, force: bool) -> None:
    """Refuse to write where that would replace a file unasked, or could not be done."""
    if path.exists() and not force:
        raise GplangError(f"{path} exists, and is left as it is; give --force to replace it")
    if not path.resolve().parent.is_dir():
        raise GplangError(f"{path}: there is no folder {path.parent}")


def is_writable(path: Path) -> bool:
    """False for a file that is marked read-only, even though root could write it."""
    return not path.exists() or (bool(path.stat().st_mode & 0o222) and os.access(path, os.W_OK))


def check_writable(path: Path) -> None:
    if not is_writable(path):
        raise PermissionError(errno.EACCES, "it is read-only, and is left as it is", str(path))


def check_no_links(folder: Path) -> None:
    """Refuse a folder that holds anything but files and folders, as that could lead outside it."""
    pending = [folder]
    while pending:
        for path in pending.pop().iterdir():
            with suppress(FileNotFoundError):  # a run that is under way replaces its files
                status = path.lstat()
                is_junction = getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION
                if stat.S_ISDIR(status.st_mode) and not is_junction:
                    pending.append(path)
                elif not stat.S_ISREG(status.st_mode):
                    raise GplangError(
                        f"{path} is a link or a special file, which could lead out of {folder}; "
                        "remove it, or put a copy in its place"
                    )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is written in full."""
    check_writable(path)  # or renaming would get past its protection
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


def remove_temporary_files(folder: Path) -> None:
    """Delete the temporary files of a killed `replacing`, in a folder that no one is writing."""
    for draft in folder.glob(".*.draft"):
        draft.unlink()


def write_bytes(path: Path, data: bytes) -> None:
    """Write a file; a failure leaves the old one whole."""
    with replacing(path) as file:
        file.write(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_table(path: Path, columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a CSV file; a failure leaves the old one whole."""
    with replacing(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(rows)
