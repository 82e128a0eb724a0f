"""Programs on disk, in bulk. docs/runs.md states the format.

Nothing in it depends on how this release numbers its symbols or packs its nodes.
"""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gplang.evolution.population import Population
from gplang.language.errors import GplangError
from gplang.language.files import replacing
from gplang.language.printer import show
from gplang.language.tree import Definition, Header, Kind, Node, Symbol
from gplang.language.types import Type
from gplang.machine.codec import assemble
from gplang.machine.genome import depth_of, symbol_of, take
from gplang.runs.run import Run

FORMAT, VERSION = "gplang checkpoint", 1

_PARTS = ("sizes", "symbols", "depths", "values", "errors")
_NODES_AT_ONCE = 2**20


class Checkpoint(NamedTuple):
    """A checkpoint as read. Its programs come out as text, to be checked like any other."""

    path: Path
    about: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]

    def errors(self, group: str) -> NDArray[np.float64]:
        return self.arrays[f"{group}.errors"]

    def sizes(self, group: str) -> NDArray[np.int64]:
        return self.arrays[f"{group}.sizes"]

    def text(self, group: str, index: int) -> str:
        sizes, numbers, depths, values, _ = (self.arrays[f"{group}.{part}"] for part in _PARTS)
        start = int(sizes[:index].sum())
        nodes = slice(start, start + int(sizes[index]))
        try:
            table = [_symbol(**entry) for entry in self.about["symbols"]]
            definitions = [
                Definition(table[head], Node(table[head]), tuple(table[n] for n in parameters))
                for head, *parameters in self.about["definitions"]
            ]
            symbols = [table[number] for number in numbers[nodes].tolist()]
            program = assemble(definitions, symbols, depths[nodes].tolist(), values[nodes].tolist())
            header = Header(self.about["world"], self.about["options"])
            return show(replace(program, header=header))
        except (LookupError, TypeError, ValueError, AttributeError):
            raise GplangError(f"{self.path}: program {index} of the {group} is damaged") from None


def save(path: Path, run: Run) -> None:
    """Write the search as it stands. A failure leaves the last checkpoint whole."""
    search, codec = run.search, run.search.codec
    about = {
        "format": FORMAT,
        "version": VERSION,
        "world": run.header.world,
        "options": run.header.options,
        "generation": len(search.history) - 1,
        "evaluations": search.evaluations,
        "seconds": search.seconds,
        "symbols": [_entry(symbol) for symbol in codec.symbols],
        "definitions": [
            [codec.numbers[symbol] for symbol in (d.symbol, *d.parameters)]
            for d in codec.definitions
        ],
    }
    arrays = {"about": np.frombuffer(json.dumps(about).encode(), np.uint8)}
    for group, population in {"population": search.population, "champion": search.champion}.items():
        parts = _arrays(population, len(codec.symbols), run.settings.max_depth)
        arrays |= {f"{group}.{part}": array for part, array in zip(_PARTS, parts, strict=True)}
    with replacing(path) as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]


def load(path: Path) -> Checkpoint:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            about = json.loads(archive["about"].tobytes())
            if about["format"] != FORMAT:
                raise ValueError
            if about["version"] > VERSION:
                raise GplangError(
                    f"{path}: a later gplang wrote this checkpoint; upgrade to open it"
                )
            return Checkpoint(path, about, dict(archive))
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
        raise GplangError(f"{path}: this is not a gplang checkpoint, or it is cut off") from None


def _arrays(population: Population, symbols: int, max_depth: int) -> tuple[NDArray[Any], ...]:
    """In the order of `_PARTS`, and a few programs at a time, as they may fill the memory."""
    genomes = population.genomes
    total, start = int(genomes.sizes.sum()), 0
    numbers = np.empty(total, np.min_scalar_type(symbols))
    depths = np.empty(total, np.min_scalar_type(max_depth))
    values = np.empty(total if len(genomes.values) else 0)
    for indices in np.array_split(np.arange(len(genomes.sizes)), 1 + total // _NODES_AT_ONCE):
        some = take(genomes, indices)
        part, start = slice(start, start + len(some.nodes)), start + len(some.nodes)
        numbers[part], depths[part] = symbol_of(some.nodes), depth_of(some.nodes)
        values[part] = some.values
    return genomes.sizes, numbers, depths, values, population.errors


def _entry(symbol: Symbol) -> dict[str, Any]:
    kind, name, result, parameters, _, _, owner = symbol
    return {"kind": kind.name.lower(), "name": name, "types": [result, *parameters], "owner": owner}


def _symbol(kind: str, name: str, types: list[Any], owner: str) -> Symbol:
    result, *parameters = (Type(*type_) for type_ in types)
    return Symbol(Kind[kind.upper()], name, result, tuple(parameters), owner=owner)
