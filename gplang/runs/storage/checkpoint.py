"""The checkpoint file. docs/runs.md states the format.

Nothing in it depends on how this release numbers its symbols or packs its nodes.
"""

import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from gplang.evolution.history import Statistics
from gplang.evolution.snapshot import Damaged, Snapshot, checked
from gplang.language.printer import show
from gplang.language.tree import Definition, Header, Kind, Node, OptionValue, Symbol
from gplang.language.types import Type
from gplang.machine.codec import assemble
from gplang.runs.run import Run
from gplang.runs.storage.bundle import portable
from gplang.support import limits
from gplang.support.errors import GplangError
from gplang.support.files import replacing

VERSION = 1


class Entry(NamedTuple):
    """A row of a checkpoint's symbol table, which names a symbol without numbering it."""

    kind: str
    name: str
    types: tuple[Type, ...]
    """Of its result, then its parameters."""
    owner: str

    @classmethod
    def of(cls, symbol: Symbol) -> "Entry":
        types = symbol.result, *symbol.parameters
        return cls(symbol.kind.name.lower(), symbol.name, types, symbol.owner)

    def symbol(self) -> Symbol:
        """Enough of it to be printed."""
        kind = Kind[self.kind.upper()]
        return Symbol(kind, self.name, self.types[0], self.types[1:], owner=self.owner)


class Label(BaseModel):
    """The format and version, which every checkpoint's header starts with."""

    model_config = ConfigDict(defer_build=True)

    format: Literal["gplang checkpoint"]
    version: int


class About(Label):
    """A checkpoint's header: all that it holds beside its arrays."""

    world: str
    options: Mapping[str, OptionValue]
    """Those of the `world` form."""
    generation: int = Field(ge=0)
    seconds: float = Field(ge=0, allow_inf_nan=False)
    islands: int = Field(ge=1, le=limits.ISLANDS)
    settings: dict[str, Any]
    files: dict[str, str]
    """The SHA-256 of each seed program and file of cases."""
    symbols: list[Entry]
    definitions: list[list[int]]


class Checkpoint(NamedTuple):
    """A checkpoint as read. Its programs come out as text, to be checked like any other."""

    path: Path
    about: About
    arrays: Mapping[str, NDArray[Any]]

    def damaged(self, part: object) -> GplangError:
        return GplangError(f"{self.path}: the checkpoint is damaged, in {part}")

    def snapshots(self) -> list[Snapshot]:
        islands: dict[str, Snapshot] = {f"island-{n}": {} for n in range(self.about.islands)}
        for name, array in self.arrays.items():
            island, _, part = name.partition(".")
            islands.get(island, {})[part] = array
        return list(islands.values())

    def history(self) -> list[Statistics]:
        columns = (
            checked(self.arrays, f"history.{name}", kind, self.about.generation + 1).tolist()
            for name, kind in get_type_hints(Statistics).items()
        )
        return list(map(Statistics._make, zip(*columns, strict=True)))

    def sizes(self) -> NDArray[np.int64]:
        """Of the last generation, island after island."""
        return self._joined("sizes", np.int64, None)

    def errors(self) -> NDArray[np.float64]:
        """Each program's mean. Islands may have been scored on different numbers of cases."""
        islands = self._of_islands("errors", np.float64, None, None)
        if sum(map(len, islands)) != len(self.sizes()) or not all(each.size for each in islands):
            raise self.damaged("population.errors")
        with np.errstate(all="ignore"):
            return np.concatenate([each.mean(axis=1) for each in islands])

    def text(self, index: int) -> str:
        sizes, numbers = self.sizes(), self._joined("symbols", np.uint32, None)
        start = int(sizes[:index].sum())
        nodes = slice(start, start + int(sizes[index]))
        try:
            table = [entry.symbol() for entry in self.about.symbols]
            definitions = [
                Definition(table[head], Node(table[head]), tuple(table[n] for n in parameters))
                for head, *parameters in self.about.definitions
            ]
            is_number = np.array([symbol.kind is Kind.LITERAL for symbol in table])[numbers]
            values, skipped = np.zeros(len(numbers[nodes])), is_number[:start].sum()
            stored = self._joined("values", np.float64, None)[skipped:]
            values[is_number[nodes]] = stored[: is_number[nodes].sum()]
            symbols = [table[number] for number in numbers[nodes].tolist()]
            depths = self._joined("depths", np.uint16, None)[nodes]
            program = assemble(definitions, symbols, depths.tolist(), values.tolist())
            return show(replace(program, header=Header(self.about.world, self.about.options)))
        except (LookupError, TypeError, ValueError, AttributeError):
            raise self.damaged(f"program {index}") from None

    def _joined(self, part: str, dtype: type, *shape: None) -> NDArray[Any]:
        return np.concatenate(self._of_islands(part, dtype, *shape))

    def _of_islands(self, part: str, dtype: type, *shape: None) -> list[NDArray[Any]]:
        name = f"population.{part}"
        try:
            return [checked(each, name, dtype, *shape) for each in self.snapshots()]
        except Damaged:
            raise self.damaged(name) from None


def save(path: Path, run: Run, files: dict[str, str]) -> None:
    """Write the search as it stands. A failure leaves the last checkpoint whole."""
    search, codec, header = run.search, run.search.codec, run.header()
    about = About(
        format="gplang checkpoint",
        version=VERSION,
        world=header.world,
        options=header.options,
        generation=search.upcoming - 1,
        seconds=search.seconds,
        islands=run.settings.islands,
        settings=portable(run.settings),
        files=files,
        symbols=[Entry.of(symbol) for symbol in codec.symbols],
        definitions=[
            [codec.numbers[symbol] for symbol in (d.symbol, *d.parameters)]
            for d in codec.definitions
        ],
    )
    arrays = {"about": np.frombuffer(about.model_dump_json().encode(), np.uint8)}
    columns = zip(Statistics._fields, zip(*search.history, strict=True), strict=True)
    arrays |= {f"history.{name}": np.array(column) for name, column in columns}
    for number, snapshot in enumerate(search.snapshots()):
        arrays |= {f"island-{number}.{name}": array for name, array in snapshot.items()}
    with replacing(path) as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]


def load(path: Path) -> Checkpoint:
    with path.open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                assert archive.zip
                if any(each.compress_type != zipfile.ZIP_STORED for each in archive.zip.filelist):
                    raise ValueError("a small file could hold any amount")
                about = archive["about"].tobytes()
                if Label.model_validate_json(about).version <= VERSION:
                    arrays = {name: np.asarray(array) for name, array in archive.items()}
                    return Checkpoint(path, About.model_validate_json(about), arrays)
        except Exception:  # zipfile and NumPy have a dozen ways to refuse a file
            raise GplangError(
                f"{path}: this is not a gplang checkpoint, or it is cut off"
            ) from None
    raise GplangError(f"{path}: a later gplang wrote this checkpoint; upgrade to open it")
