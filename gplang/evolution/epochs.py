"""An island's generations between two migrations, as a task for a worker.

It is a pure function of what it is sent, so it may run anywhere, and run again.
"""

from typing import NamedTuple

from gplang.evolution.history import GenerationSummary
from gplang.evolution.island import Island
from gplang.evolution.snapshot import Snapshot, SnapshotReader


class Epoch(NamedTuple):
    """One island's generations, from `start` to just before `end`."""

    island: int
    start: int
    end: int
    snapshot: Snapshot
    migrants: Snapshot
    """Empty where there is no past, or no migration."""


class EpochResult(NamedTuple):
    """An epoch's generations, and the island's state after them."""

    summaries: list[GenerationSummary]
    snapshot: Snapshot


def run_epoch(island: Island, epoch: Epoch) -> EpochResult:
    """Take a new island through an epoch."""
    if epoch.snapshot:
        island.restore(epoch.snapshot, epoch.start)
    reader = SnapshotReader(epoch.migrants, island.codec, island.settings)
    summaries, migrants = [], reader.migrants() if epoch.migrants else None
    while island.upcoming < epoch.end:
        summaries.append(island.tell(island.evaluate(island.ask(migrants))))
        migrants = None
    return EpochResult(summaries, island.snapshot())
