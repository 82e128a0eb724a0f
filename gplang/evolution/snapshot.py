"""Snapshots: a search's state as plain named arrays, for a checkpoint or a message to a worker."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gplang.evolution.population import Population
from gplang.evolution.settings import SearchSettings
from gplang.evolution.verifier import verify
from gplang.jit.kernel import compiled
from gplang.language.tree import Kind
from gplang.machine.codec import Codec
from gplang.machine.genome import (
    RAN,
    Genomes,
    depth_of,
    genome_at,
    has_run,
    laid_out,
    pack,
    symbol_of,
)
from gplang.machine.scoring import Scores

Array: TypeAlias = NDArray[Any]
Snapshot: TypeAlias = dict[str, Array]
State: TypeAlias = dict[str, Any]
"""Arrays and populations, by name."""


class Damaged(Exception):
    """Raised for a snapshot that this search could not have made. The argument names the part."""


def snapshot_of(state: State, codec: Codec) -> Snapshot:
    snapshot: Snapshot = {}
    for name, value in state.items():
        if isinstance(value, Population):
            parts = _arrays(value.genomes, codec) | value.scores._asdict()
            snapshot |= {f"{name}.{part}": array for part, array in parts.items()}
        else:
            snapshot[name] = value
    return snapshot


def _arrays(genomes: Genomes, codec: Codec) -> Snapshot:
    total = int(genomes.sizes.sum())
    symbols, depths = np.empty(total, np.uint32), np.empty(total, np.uint16)
    ran, values = np.empty(total, bool), np.empty(total * codec.has_numbers)
    count = _take_apart(genomes, codec.symbol_table.symbols, symbols, depths, ran, values)
    parts = narrowed(symbols), narrowed(depths), np.packbits(ran), values[:count].copy()
    names = "symbols", "depths", "ran", "values"
    return {"sizes": genomes.sizes, **dict(zip(names, parts, strict=True))}


@compiled
def _take_apart(
    genomes: Genomes, table: Array, symbols: Array, depths: Array, ran: Array, values: Array
) -> int:
    """Gives how many of the nodes are numbers."""
    start = count = 0
    for index in range(len(genomes.sizes)):
        nodes, numbers = genome_at(genomes, index)
        own_symbols, own_depths, own_marks = symbols[start:], depths[start:], ran[start:]
        for i in range(len(nodes)):
            own_symbols[i], own_depths[i] = symbol_of(nodes[i]), depth_of(nodes[i])
            own_marks[i] = has_run(nodes[i])
        for i in range(len(numbers)):
            values[count] = numbers[i]
            count += table[own_symbols[i]].kind == Kind.LITERAL
        start += len(nodes)
    return count


def narrowed(numbers: NDArray[Any]) -> NDArray[Any]:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


class SnapshotReader:
    """Checked access to a snapshot's arrays and populations, as it may come from any file."""

    def __init__(
        self, snapshot: Mapping[str, NDArray[Any]], codec: Codec, settings: SearchSettings
    ) -> None:
        self.arrays, self._codec, self._settings = snapshot, codec, settings

    def within(self, group: str) -> "SnapshotReader":
        """For the arrays whose names are `group`, a dot, and then their own."""
        parts = ((*name.partition("."), array) for name, array in self.arrays.items())
        arrays = {name: array for first, _, name, array in parts if first == group}
        return SnapshotReader(arrays, self._codec, self._settings)

    def array(self, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
        return checked(self.arrays, name, dtype, *shape)

    def population(
        self, name: str, count: int | None, cases: int | None, columns: int | None = None
    ) -> Population:
        genomes = self.genomes(name, count)
        errors = self.array(f"{name}.errors", np.float64, len(genomes.sizes), cases)
        shape = errors.shape
        if len(errors) and not errors.size:
            raise Damaged(f"{name}.errors")
        scores = Scores(
            errors,
            self.array(f"{name}.solved", bool, *shape),
            self.array(f"{name}.details", np.float64, *shape, columns),
        )
        return Population.of(genomes, scores, self._settings)

    def migrants(self) -> Genomes:
        return self.genomes("migrants", self._settings.migrants_sent)

    def genomes(self, name: str, count: int | None) -> Genomes:
        codec, sizes = self._codec, self.array(f"{name}.sizes", np.int64, count)
        if ((sizes < 1) | (sizes > self._settings.max_size)).any():
            raise Damaged(f"{name}.sizes")
        total = int(sizes.sum())
        symbols = self.array(f"{name}.symbols", np.uint32, total)
        depths = self.array(f"{name}.depths", np.uint16, total)
        if (symbols >= len(codec.symbols)).any() or (depths > self._settings.max_depth).any():
            raise Damaged(f"{name}.symbols")
        nodes = pack(symbols.astype(np.int64), np.ones(1, np.int64), depths.astype(np.int64))
        ran = np.unpackbits(self.array(f"{name}.ran", np.uint8, -(-total // 8)), count=total)
        nodes[ran.view(bool)] |= RAN
        values = np.zeros(total * codec.has_numbers)
        numbers = np.flatnonzero((codec.symbol_table.symbols["kind"] == Kind.LITERAL)[symbols])
        values[numbers] = self.array(f"{name}.values", np.float64, len(numbers))
        genomes = laid_out(nodes, values, sizes)
        if not np.isfinite(values).all() or not verify(genomes, codec):
            raise Damaged(f"{name}.symbols")
        return genomes


def checked(
    arrays: Mapping[str, NDArray[Any]], name: str, dtype: DTypeLike, *shape: int | None
) -> NDArray[Any]:
    """An array of this type and shape. A length of None may be any."""
    array = arrays.get(name)
    if array is None or array.ndim != len(shape) or not np.can_cast(array.dtype, dtype):
        raise Damaged(name)
    if any(wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True)):
        raise Damaged(name)
    return np.require(array, dtype, ["C", "A", "W"])
