"""Imports a user's world file and the modules beside it, always from their current text."""

import sys
from collections.abc import Sequence
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from gplang.contract.faults import blaming, note_world_file
from gplang.contract.world import World
from gplang.support.errors import GplangError
from gplang.support.files import read_bytes
from gplang.support.introspection import undecorated

_MAIN = "users_world"
_imported: list[str] = []
"""The modules of the latest file, which the next must not find already loaded."""


def import_world(path: Path) -> World[Any]:
    while _imported:
        sys.modules.pop(_imported.pop(), None)
    finder = _Finder(path.absolute().parent)
    loader = _Loader(_MAIN, str(path.absolute()), finder)
    spec = spec_from_file_location(_MAIN, loader.path, loader=loader)
    assert spec
    module = sys.modules[_MAIN] = module_from_spec(spec)
    invalidate_caches()
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    try:
        with blaming():
            loader.exec_module(module)
    finally:
        sys.meta_path.remove(finder)
    worlds = {id(each): each for each in vars(module).values() if isinstance(each, World)}
    own = [each for each in worlds.values() if not each.is_built_in]
    if len(own) != 1:
        raise GplangError(f"{path}: a world's file makes one gplang.World, but this has {len(own)}")
    own[0].sources = finder.sources
    return own[0]


class _Finder:
    """An import finder for modules in the world's folder that nothing installed provides."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sources: dict[str, bytes] = {}

    def find_spec(self, name: str, path: Sequence[str] | None, _: Any = None) -> ModuleSpec | None:
        if path is not None and name.partition(".")[0] not in _imported:
            return None
        spec, installed = PathFinder.find_spec(name, path or [str(self.folder)]), None
        if spec and path is None:
            installed = PathFinder.find_spec(name)
        if not spec or name == "gplang" or (installed and installed.origin != spec.origin):
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self)
        _imported.append(name)
        return spec


class _Loader(SourceFileLoader):
    """An import loader that records each source and bypasses the bytecode cache.

    Python's own cache misses an edit that is made within a second and keeps the size.
    """

    def __init__(self, name: str, path: str, finder: _Finder) -> None:
        super().__init__(name, path)
        self._finder = finder

    def exec_module(self, module: ModuleType) -> None:
        """Numba's cache, under `njit(cache=True)`, misses an edit to any other module."""
        super().exec_module(module)
        for value in list(vars(module).values()):
            is_own = undecorated(value) is not value and value.__module__ == module.__name__
            if is_own and hasattr(value, "recompile"):
                value.recompile()

    def get_code(self, _: str) -> CodeType:
        note_world_file(self.path)
        path = Path(self.path)
        name = path.relative_to(self._finder.folder).as_posix()
        text = self._finder.sources[name] = read_bytes(path)
        return self.source_to_code(text, self.path)
