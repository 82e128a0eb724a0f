"""The cache of machine code on disk, in the folder that Numba chooses.

This is for safety, not speed. Numba's own store trusts its files, never removes one, and two
processes can mix up its index. Here each entry is one file with a checksum, and whatever cannot be
read or written only costs a compile.
"""

import contextlib
import hashlib
import logging
import os
import pickle
from pathlib import Path
from typing import Any

import numba
from numba.core.serialize import dumps

from gplang.support.files import replacing

log = logging.getLogger(__name__)

_CHECKSUM_BYTES, _SUFFIX = 32, ".gplang.nbc"
MOST_ENTRIES = 200
"""In one folder. Every edit of a world makes a new one, so the longest unused are removed."""


def cache(dispatcher: Any) -> None:
    """The function's name must hold a digest of all its code. The store is not public in Numba."""
    try:
        dispatcher.enable_caching()
    except RuntimeError:
        log.info("No folder can hold compiled code, so each start compiles; set NUMBA_CACHE_DIR.")
        return
    folder, name = Path(dispatcher.stats.cache_path), dispatcher.py_func.__qualname__
    dispatcher._cache._cache_file = _Store(folder, name.rpartition(".")[2])


class _Store:
    """The cache files of one function, in place of Numba's index and data files."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name

    def load(self, key: object) -> object:
        with contextlib.suppress(OSError):
            content = self._path(key).read_bytes()
            with contextlib.suppress(OSError):  # the folder may be read-only
                os.utime(self._path(key))
            checksum, data = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if hashlib.sha256(data).digest() == checksum:
                return pickle.loads(data)  # our own compiled code, as trusted as a .pyc
        return None

    def save(self, key: object, value: object) -> None:
        data = dumps(value)
        with contextlib.suppress(OSError):
            with replacing(self._path(key)) as file:
                file.write(hashlib.sha256(data).digest() + data)
            entries = sorted(self._folder.glob(f"*{_SUFFIX}"), key=os.path.getmtime)
            for entry in entries[:-MOST_ENTRIES]:
                entry.unlink()

    def _path(self, key: Any) -> Path:
        types, processor, _ = key  # the last is Numba's digest, which the name's outdoes
        digest = hashlib.sha256(repr((types, processor, numba.__version__)).encode()).hexdigest()
        return self._folder / f"{self._name}-{digest[:16]}{_SUFFIX}"
