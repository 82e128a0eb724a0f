"""Sets of fitness cases, read from files or generated from seeds."""

import copy
import hashlib
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from functools import cached_property
from itertools import compress
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gplang.contract.agent import Agent, Case
from gplang.contract.world import Options, World
from gplang.jit import packing
from gplang.support.errors import GplangError, suggestion
from gplang.support.files import find
from gplang.support.random_streams import derive

_NOT_CASES = {"readme", "license", "licence", "copying", "thumbs", "desktop"}
_HIDDEN = ".", "~$", "__MACOSX", "Icon\r"
_ADDRESS = re.compile(r" at 0x\w+")


class Cases:
    """An ordered set of fitness cases, with its packed forms for compiled code."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self.all = tuple(cases)
        if self.all and not isinstance(getattr(self.all[0], "agent", None), Agent):
            raise GplangError("a generator must return the agent, and a reader a list of Case")

    def __len__(self) -> int:
        return len(self.all)

    def index(self, name: str) -> int:
        """Of the case with this name, or else this number, counting from 1."""
        names = [case.name for case in self.all]
        if name in names:
            return names.index(name)
        if name.isdecimal() and len(name) < 10 and 1 <= int(name) <= len(names):
            return int(name) - 1
        hint = suggestion(name, names) or f"; give a name, or a number up to {len(names)}"
        raise GplangError(f"there is no case {name}{hint}")

    def shortened(self, share: float) -> "Cases":
        """The same cases with this share of their steps."""
        if share == 1:
            return self
        duplicates = [Case(name, copy.copy(agent)) for name, agent in self.all]
        for _, agent in duplicates:
            agent.limit = math.ceil(agent.limit * share)
        return Cases(duplicates)

    def where(self, chosen: Iterable[bool]) -> "Cases":
        """Those for which `chosen` is true; if that is all of them, this very set."""
        kept = list(compress(range(len(self)), chosen))
        if len(kept) == len(self):
            return self
        some = Cases(self.all[index] for index in kept)
        if "digests" in vars(self):
            some.digests = [self.digests[index] for index in kept]
        return some

    @cached_property
    def digests(self) -> list[int]:
        """For each case, 64 bits that depend on its content, and not on its name or step limit."""
        declared = fields(self.all[0].agent) if self.all else ()
        names = [field.name for field in declared if field.compare and field.name != "limit"]
        contents = (b"".join(_content(getattr(c.agent, n)) for n in names) for c in self.all)
        return [int.from_bytes(hashlib.blake2b(each, digest_size=8).digest()) for each in contents]

    @cached_property
    def seeds(self) -> NDArray[np.uint64]:
        """For each case, the state that `random` starts from."""
        return np.array(self.digests, np.uint64)

    @cached_property
    def packed(self) -> packing.Packed:
        return packing.one_by_one(self.all)

    @cached_property
    def in_batches(self) -> packing.Packed | None:
        return packing.in_batches(self.all)


def _content(value: object) -> bytes:
    """A field's value as bytes that are the same in every process."""
    if isinstance(value, np.ndarray) and value.dtype.kind != "O":
        return b"%a%b" % (value.shape, value.tobytes())
    if isinstance(value, int | float | str | bytes | np.generic):
        return f"{value!s};".encode(errors="replace")
    if isinstance(value, list | tuple | np.ndarray):
        return b"[%b]" % b"".join(map(_content, value))
    if isinstance(value, set | frozenset | dict):
        items = value.items() if isinstance(value, dict) else value
        return b"{%b}" % b"".join(sorted(map(_content, items)))
    return _content(vars(value) if is_dataclass(value) else _ADDRESS.sub("", repr(value)))


def cases_for(world: World[Any], options: Options, paths: Sequence[Path]) -> Cases:
    """From the files, if there are any, and else generated."""
    return read_cases(world, options, paths) if paths else generate_cases(world, options)


def adapted(world: World[Any], options: Options, paths: Sequence[Path]) -> Options:
    """With what the first file decides. That does not count as set, so another file may differ."""
    if "adapter" not in world.hooks:
        return options
    options = world.options.model_validate(options.model_dump(exclude_unset=True))
    file = next((file for path in paths for file in _files(path)), None)
    values = dict(options) | (world.hooks["adapter"](options, file) if file else {})
    return world.options.model_construct(set(options.model_fields_set), **values)


def generate_cases(world: World[Any], options: Options) -> Cases:
    """The cases that the options `seed` and `cases` ask for."""
    if "generator" not in world.hooks:
        raise GplangError(f"the {world.name} world makes no cases of its own; give some with --on")
    generate = world.hooks["generator"]
    if not world.is_seeded:
        made = generate(options)
        return Cases(made if isinstance(made, list | Iterator) else [Case(world.name, made)])
    return Cases(
        Case(f"{world.name} {number}", generate(options, derive(options.seed, number)))
        for number in range(1, options.cases + 1)
    )


def read_cases(world: World[Any], options: Options, paths: Sequence[Path]) -> Cases:
    """The cases in these files, and in every file below these folders."""
    if "reader" not in world.hooks:
        raise GplangError(f"{paths[0]}: the {world.name} world reads no files")
    cases: list[Case] = []
    for path in paths:
        found = [case for file in _files(path) for case in world.hooks["reader"](options, file)]
        if not found:
            raise GplangError(f"{path}: there are no cases here")
        cases += found
    return Cases(cases)


def files_read(world: World[Any], path: Path) -> dict[Path, Path]:
    """Every file that reading a file or folder opens, by its path from the folder above."""
    path = find(path, "mazes")
    name = Path(own_name(path))
    if path.is_dir():
        return {name / file.relative_to(path): file for file in _files(path)}
    beside = world.hooks["companions"](path) if "companions" in world.hooks else []
    return {name: path} | {Path(file.name): file for file in beside}


def own_name(path: Path) -> str:
    """Even of `.` and `..`; and of a link, the name by which its cases go."""
    return (path.resolve() if path.is_dir() else path).name


def _files(path: Path) -> Iterator[Path]:
    path = find(path, "mazes")
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.iterdir(), key=attrgetter("name")):  # Windows's paths ignore case
        if not entry.name.startswith(_HIDDEN) and entry.stem.casefold() not in _NOT_CASES:
            yield from _files(entry)
