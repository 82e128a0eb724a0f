"""Populations that evolve apart, and at times pass their best on around a ring.

A leg is a pure function of what it is sent, so it may run anywhere, and run again.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from gplang.evolution.progress import Commit, Generation, GenerationSummary, Progress, added_up
from gplang.evolution.search import Search
from gplang.evolution.snapshot import Snapshot, SnapshotReader
from gplang.jit.kernel import working_time


class Epoch(NamedTuple):
    """One island's generations, from `start` to just before `end`."""

    island: int
    start: int
    end: int
    snapshot: Snapshot
    migrants: Snapshot
    """Empty where there is no past, or no migration."""


class EpochResult(NamedTuple):
    summaries: list[GenerationSummary]
    snapshot: Snapshot


def run_epoch(search: Search, epoch: Epoch) -> EpochResult:
    """Take a new search through a leg."""
    if epoch.snapshot:
        search.restore([epoch.snapshot], epoch.start)
    reader = SnapshotReader(epoch.migrants, search.codec, search.settings)
    migrants = reader.migrants() if epoch.migrants else None
    steps = (
        search.step(migrants if n == epoch.start else None) for n in range(epoch.start, epoch.end)
    )
    return EpochResult([generation.summary for generation in steps], search.snapshots()[0])


class Islands(Progress):
    def __init__(self, island: Callable[[int], Search]) -> None:
        """`island` makes a new search for the island of that number."""
        first = island(0)
        super().__init__(first.settings, first.codec, first.training_sets)
        self._island = island
        self._snapshots: list[Snapshot] = [{}] * self.settings.islands
        self.dispatch: Callable[[list[Epoch]], list[EpochResult]] = self.one_by_one
        """Gets legs sailed."""

    def one_by_one(self, epochs: list[Epoch]) -> list[EpochResult]:
        return [run_epoch(self._island(epoch.island), epoch) for epoch in epochs]

    def prepare(self) -> Commit:
        started, start, settings = working_time(), self.upcoming, self.settings
        every = settings.migrate_every
        end = min((start // every + 1) * every, settings.generations + 1)
        end = min(end, (settings.max_evaluations or end * self.width) // self.width)
        migrates = settings.migrants_sent and start % every == 0
        epochs = []
        for island, snapshot in enumerate(self._snapshots):
            neighbour = self._snapshots[island - 1] if migrates else {}
            migrants = {k: v for k, v in neighbour.items() if k.startswith("migrants.")}
            epochs.append(Epoch(island, start, end, snapshot, migrants))
        return partial(self._commit, self.dispatch(epochs), started)

    def snapshots(self) -> list[Snapshot]:
        return self._snapshots

    def restore(self, snapshots: Sequence[Snapshot], upcoming: int) -> None:
        self._snapshots, self.upcoming = list(snapshots), upcoming
        self._recall_champions(snapshots)

    def scores_differently(self) -> bool:
        for number, snapshot in enumerate(self._snapshots):
            search = self._island(number)
            search.restore([snapshot], self.upcoming)
            if search.scores_differently():
                return True
            SnapshotReader(snapshot, self.codec, self.settings).migrants()
        return False

    def _commit(self, outcomes: list[EpochResult], started: float) -> list[Generation]:
        by_generation = zip(*(outcome.summaries for outcome in outcomes), strict=True)
        generations = [self._enter(added_up(summaries)) for summaries in by_generation]
        self.restore([outcome.snapshot for outcome in outcomes], self.upcoming)
        self.seconds += max(0, working_time() - started)
        return generations

    def _is_solved(self) -> bool:
        """Asked only at a migration, so that where a run was cut makes no difference."""
        return self.upcoming % self.settings.migrate_every == 0 and super()._is_solved()
