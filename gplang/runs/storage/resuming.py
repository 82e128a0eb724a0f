"""Restoring a run from its checkpoint, or refusing if it could not go on exactly."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from gplang.evolution.island import Island
from gplang.evolution.snapshot import Damaged, Snapshot, SnapshotReader, checked
from gplang.evolution.variation.primitive_set import implied
from gplang.runs.config.auto import LIMITS
from gplang.runs.config.layers import Given, Layer
from gplang.runs.run import Run
from gplang.runs.storage.bundle import portable
from gplang.runs.storage.checkpoint import Checkpoint, Entry
from gplang.support.errors import GplangError

_FREE = {
    *("generations", "max_evaluations", "max_seconds", "stop_when_solved", "polish"),
    "patience",
    *("checkpoint_seconds", "simplify", "unseen"),
}
"""Settings that leave the generations themselves as they are."""


def restore(run: Run, saved: Checkpoint, files: Mapping[str, str]) -> None:
    """`files` has the digests of what the run has just read."""
    about, search, folder = saved.about, run.search, saved.path.parent
    if change := changed_setting(about.settings, portable(run.settings), about.generation):
        raise GplangError(f"{folder}: {change}")
    if name := changed_file(about.files, files):
        raise GplangError(f"{folder / name} is not as it was when the run began")
    if run.settings.generations < about.generation:
        raise GplangError(
            f"{folder} is at generation {about.generation} already; "
            "generations count from the start of the run"
        )
    changed = f"{folder}: the {about.world} world has changed since this run was saved"
    numbers = {Entry.of(symbol): number for symbol, number in search.codec.numbers.items()}
    unlisted = implied(run.bound.vocabulary, run.settings)
    for entry in (*about.symbols, *(each for each in numbers if each.name not in unlisted)):
        if (entry in numbers) != (entry in about.symbols):
            fate = "is new" if entry in numbers else "is gone, or has other types"
            raise GplangError(f"{changed}: {entry.name} {fate}")
    try:
        if about.islands != run.settings.islands:
            raise Damaged("islands")
        renumbering = np.array([numbers[entry] for entry in about.symbols], np.uint32)
        snapshots = [_renumbered(snapshot, renumbering) for snapshot in saved.snapshots()]
        if "version" not in about.settings and run.bound.world.is_built_in:
            snapshots = list(map(partial(_rescored, about.generation), search.islands, snapshots))
        search.seconds = about.seconds
        search.restore(snapshots, saved.history())
        for island, snapshot in zip(search.islands, snapshots, strict=True):
            SnapshotReader(snapshot, island.codec, island.settings).migrants()
        if not search.is_told and any(map(_scores_differently, search.islands)):
            raise GplangError(f"{changed}: its programs no longer get the errors that they got")
    except Damaged as error:
        raise saved.damaged(error) from None


def lifted_clock(saved: Checkpoint, record: Layer, layers: Sequence[Layer]) -> Layer:
    """The limits of a run that the clock ended. Its own settings name the last generation in
    their place, so that they repeat it."""
    about, origin = saved.about, str(saved.path)
    was = {key: Given(about.settings.get(key), origin) for key in ("generations", "max_seconds")}
    last = record["generations"].value if "generations" in record else None
    if "max_seconds" in record or not was["max_seconds"].value or last != about.generation:
        return {}
    if any(layer.keys() & {"generations", "max_evaluations"} for layer in layers):
        del was["max_seconds"]
    return was


def lift_patience(run: Run, layers: Sequence[Layer]) -> None:
    """A run that stopped for lack of progress spends any new limit that it is given."""
    given = {key for layer in layers for key in layer}
    if run.search.stopped == "stuck" and given & LIMITS and "patience" not in given:
        run.search.amend(patience=None)


def changed_setting(old: Mapping[str, Any], new: Mapping[str, Any], generation: int) -> str | None:
    """Says which setting would have made the generations so far go otherwise, if one would."""
    before, now = dict(_entries(old, generation)), dict(_entries(new, generation))
    compared = (old.keys() & new.keys()) - _FREE
    if "version" not in old:  # see `read_settings`
        now.pop("options.decimal", None)
    for key in (*before, *now):
        if key.partition(".")[0] in compared and before.get(key) != now.get(key):
            was, is_ = (values.get(key, "not set") for values in (before, now))
            return f"the run was made with {key} = {was}, and cannot go on with {is_}"
    return None


def changed_file(old: Mapping[str, str], new: Mapping[str, str]) -> str | None:
    """Whole folders may come and go, with the part of the schedule that is still ahead."""
    kept = set(map(_folder, old)) & set(map(_folder, new))
    names = sorted(name for name in old.keys() | new.keys() if _folder(name) in kept)
    return next((name for name in names if old.get(name) != new.get(name)), None)


def _scores_differently(island: Island) -> bool:
    """Whether the world now gives a restored generation other errors than it had."""
    latest, schedule = island.upcoming - 1, island.schedule
    pairs = (
        (island.population, schedule.cases(latest)),
        (island.champion, schedule.at(latest).fixed),
    )
    return not all(
        np.allclose(island.scored(old.genomes, cases).scores.errors, old.scores.errors, 1e-6, 1e-12)
        for old, cases in pairs[island.strategy.chooses_cases :]
    )


def _rescored(generation: int, island: Island, snapshot: Snapshot) -> Snapshot:
    """Migrate from version 1, which took a table's total for a row, and allowed more rounding."""
    reader, schedule = SnapshotReader(snapshot, island.codec, island.settings), island.schedule
    snapshot, before = dict(snapshot), reader.array("population.errors", float, None, None)
    for group in {name.partition(".")[0] for name in snapshot if name.endswith(".errors")}:
        is_judged = group in ("champion", "front")
        cases = schedule.at(generation).fixed if is_judged else schedule.cases(generation)
        details = False if is_judged else island.details
        if len((genomes := reader.genomes(group, None)).sizes):
            scores = island.scored(genomes, cases, details).scores
        else:
            scores = island.evaluator.blank_scores(0, cases, details=details)
        snapshot |= {f"{group}.{part}": array for part, array in scores._asdict().items()}
    if "archive" in snapshot and before.shape != snapshot["population.errors"].shape:
        width = len(schedule.cases(generation)) * island.strategy.traits
        snapshot["archive"] = np.zeros((0, width))
    return snapshot


def _folder(name: str) -> tuple[str, ...]:
    return PurePosixPath(name).parts[:2]


def _entries(values: Mapping[str, Any], generation: int) -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{name}", each) for name, each in value.items())
        elif key == "schedule" and isinstance(value, list):
            yield key, [change for change in value if not _is_ahead(change, generation)]
        else:
            yield key, value


def _is_ahead(change: object, generation: int) -> bool:
    start = change.get("generation") if isinstance(change, dict) else None
    return isinstance(start, int) and start > generation


def _renumbered(snapshot: Snapshot, numbers: np.typing.NDArray[np.uint32]) -> Snapshot:
    for name in snapshot:
        if name.endswith(".symbols"):
            symbols = checked(snapshot, name, np.uint32, None)
            if (symbols >= len(numbers)).any():
                raise Damaged(name)
            snapshot[name] = numbers[symbols]
    return snapshot
