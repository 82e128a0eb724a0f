"""Making a run's folder, and locking it for one process to write."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from gplang.support.errors import GplangError
from gplang.support.files import check_no_links, remove_temporary_files

LOCK = ".lock"


@contextmanager
def locked(folder: Path) -> Iterator[BaseFileLock]:
    """Unless the block fails, the lock lasts until it is released or the process ends."""
    check_no_links(folder)
    if (folder / LOCK).exists() and (folder / LOCK).stat().st_nlink > 1:
        (folder / LOCK).unlink()  # locking empties the file, which here has another name too
    lock = FileLock(folder / LOCK, thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise GplangError(f"{folder} is being written by another gplang") from None
    try:
        remove_temporary_files(folder)
        yield lock
    except BaseException:
        lock.release()
        raise


def new_folder(name: str) -> Path:
    """An empty one under runs/."""
    stem = re.sub(r"[^\w.-]", "-", f"{name}-{datetime.now():%Y%m%d-%H%M%S}")
    for number in count(1):
        path = Path("runs", stem if number == 1 else f"{stem}-{number}")
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            if not path.parent.is_dir():
                raise
        else:
            break
    return path
