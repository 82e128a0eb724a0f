"""The folder that a run writes as it goes."""

import csv
import logging
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Self

from filelock import BaseFileLock

from gplang.evolution.history import Generation, Statistics
from gplang.evolution.island import UserFunctions
from gplang.evolution.search import NO_FUNCTIONS
from gplang.language.printer import show
from gplang.machine.genome import RAN
from gplang.runs.config.layers import Layer
from gplang.runs.config.settings import set_up
from gplang.runs.front import front_of
from gplang.runs.run import Conclusion, Run
from gplang.runs.storage import bundle, censuses, checkpoint
from gplang.runs.storage.locking import LOCK, locked, new_folder
from gplang.runs.storage.resuming import changed_setting, lift_patience, lifted_clock, restore
from gplang.runs.storage.saved import (
    CHECKPOINT,
    HISTORY,
    SavedRun,
    front_file,
    generation_file,
)
from gplang.support.errors import GplangError, counted
from gplang.support.files import check_writable, is_writable, write_table, write_text

log = logging.getLogger(__name__)

_WORK_PER_SAVE = 50
"""However slow the disk or large the population, checkpoints take at most 1 part in so many."""
_NODES_A_SECOND = 40_000_000
"""About how fast one is written, for the time before the first has been timed."""
_BEFORE_THE_SETTINGS = re.compile(r"cases|world|seed-\d+\.\w+|\.lock|\.settings\.toml\.\d+\.draft")
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_FROM_PYTHON = "Evolved by: gplang.Evolution, with its caller's own errors or functions."
_AS_WRITTEN = ".best.sha256"


class RunFolder:
    """A run's folder, open for writing. It records each generation, and is locked until closed."""

    def __init__(self, run: Run, path: Path, lock: BaseFileLock, inputs: bundle.Bundle) -> None:
        """Make the folder say just what the run does, whatever was written after its checkpoint."""
        self.run, self.path, self._lock, self._files = run, path, lock, bundle.digests(inputs)
        self._last_best = b"", 0, ""
        self._saved_at, self._cost_of_saving = time.monotonic(), 0.0
        self.seconds_saving = 0.0
        bundle.unpack(
            inputs | {bundle.SETTINGS: bundle.as_toml(bundle.portable(run.settings))}, path
        )
        (path / "generations").mkdir(exist_ok=True)
        for file in (path / "generations").glob("*.lisp"):
            if file.stem.isdecimal() and int(file.stem) >= run.search.upcoming:
                file.unlink()
        self._behind: set[str] = set()
        """The tables that could not be written, as while a spreadsheet has them open."""
        self._write_history()
        censuses.keep_first(path, sum(map(run.settings.is_census, range(run.search.upcoming))))
        run.search.observers.append(self._record)

    @classmethod
    def start(cls, run: Run, path: Path | None = None) -> Self:
        """In a folder that holds nothing."""
        inputs, path = bundle.inputs_of(run), path or new_folder(run.settings.world)
        _check_free(path)
        path.mkdir(parents=True, exist_ok=True)
        with locked(path) as lock:
            _check_free(path)
            return cls(run, path, lock, inputs)

    @classmethod
    def resume(
        cls,
        path: Path,
        layers: Sequence[Layer] = (),
        threads: int | None = 1,
        functions: UserFunctions = NO_FUNCTIONS,
    ) -> Self:
        """The layers may say when to stop, and what the schedule holds from here on."""
        saved = SavedRun(path)
        with locked(path) as lock:
            has_begun = (path / CHECKPOINT).exists() or (path / "best.lisp").exists()
            for name in (bundle.SETTINGS, CHECKPOINT, censuses.FILE, _AS_WRITTEN):
                check_writable(path / name)
            limits = lifted_clock(saved.checkpoint, saved.layer, layers) if has_begun else {}
            run = Run(set_up(saved.layer | limits, *layers), threads, (), functions)
            inputs, before = bundle.inputs_of(run), bundle.portable(saved.setup.settings)
            if has_begun:
                restore(run, saved.checkpoint, bundle.digests(inputs))
                lift_patience(run, layers)
            elif change := changed_setting(before, bundle.portable(run.settings), -1):
                raise GplangError(f"{path}: {change}")
            return cls(run, path, lock, inputs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._record in self.run.search.observers:
            self.run.search.observers.remove(self._record)
        self._lock.release()

    def _record(self, generations: Sequence[Generation]) -> None:
        """Write down the latest generations and censuses, and save the search if that is due."""
        for generation in generations:
            number, environment = generation.statistics[:2]
            nodes, values, _, _ = generation.best.genomes
            genes = (nodes & ~RAN).tobytes() + values.tobytes()
            if (genes, environment) != self._last_best[:2]:
                program = self.run.program(generation.best, generation=number)
                self._last_best = genes, environment, show(program)
            (self.path / generation_file(number)).write_bytes(self._last_best[2].encode())
        if HISTORY not in self._behind:
            with self._if_unlocked(HISTORY) as path, path.open("a", newline="") as file:
                csv.writer(file, lineterminator="\n").writerows(g.statistics for g in generations)
        if taken := [generation.census for generation in generations if generation.census]:
            censuses.append(self.path, taken)
        cost = self._cost_of_saving or generations[-1].summary.nodes / _NODES_A_SECOND
        interval = self.run.settings.checkpoint_seconds
        wait = interval and max(interval, _WORK_PER_SAVE * cost)
        if time.monotonic() >= self._saved_at + wait:
            with suppress(PermissionError):  # Windows replaces no file that is being read
                self.save_search()

    def save_search(self) -> None:
        """The checkpoint and the champion as they stand, in case nothing more gets written."""
        started = time.monotonic()
        checkpoint.save(self.path / CHECKPOINT, self.run, self._files)
        self._write_best(show(self.run.program(self.run.search.champion)))
        if HISTORY in self._behind:
            self._write_history()
        self._saved_at = time.monotonic()
        self._cost_of_saving = self._saved_at - started
        self.seconds_saving += self._cost_of_saving

    def save(self) -> None:
        """All that a run which has stopped needs, to be resumed or repeated."""
        self.save_search()
        self.save_settings()

    def save_settings(self) -> None:
        """Those of a run that the clock ended name the generation, so that they repeat it."""
        values, search = bundle.portable(self.run.settings), self.run.search
        if search.stopped:
            values["max_seconds"] = None
        if search.stopped == "seconds":
            values["generations"] = search.upcoming - 1
        bundle.unpack({bundle.SETTINGS: bundle.as_toml(values)}, self.path)

    def save_champion(self, conclusion: Conclusion) -> None:
        result, search = conclusion.result, self.run.search
        cases = f"{len(result.solved):,} of {counted(len(result.cases), 'case')}"
        so_far = "" if search.stopped else f" --generations {search.upcoming - 1}"
        settings = self.run.settings
        is_own = search.is_told or settings.selection_function or settings.operator_functions
        comments = [
            _FROM_PYTHON if is_own else f"Evolved by: gplang evolve settings.toml{so_far}",
            *conclusion.simplified.labels(),
            f"Its error is {result.error!r}, and it solves {cases}.",
        ]
        self._write_best("".join(f"; {line}\n" for line in comments) + show(conclusion.champion))

        (self.path / "front").mkdir(exist_ok=True)
        front, sizes, files = front_of(self.run, conclusion), Counter[int](), []
        for entry in front:
            files.append(front_file(entry.program.size, sizes[entry.program.size]))
            sizes[entry.program.size] += 1
        columns = *(front[0].values if front else ("size", "error")), "test_error", "file"
        rows = [(*e.values.values(), e.test_error, f) for e, f in zip(front, files, strict=True)]
        for entry, file in zip(front, files, strict=True):
            (self.path / file).unlink(missing_ok=True)
            (self.path / file).write_bytes(show(entry.program).encode())
        with self._if_unlocked("front.csv") as path:
            write_table(path, columns, rows)
            for old in (self.path / "front").glob("*.lisp"):
                if old.stem.replace("-", "").isdecimal() and f"front/{old.name}" not in files:
                    old.unlink()
        for name in sorted(self._behind):
            log.info(
                f"{self.path / name} is locked or read-only, so it is out of date. Nothing is "
                "lost: once it is free, evolve --resume writes it again."
            )

    def _write_history(self) -> None:
        with self._if_unlocked(HISTORY) as path:
            write_table(path, Statistics._fields, self.run.search.history)

    @contextmanager
    def _if_unlocked(self, name: str) -> Iterator[Path]:
        """For writing a table that the checkpoint can give again, so the run need not stop."""
        self._behind.add(name)
        with suppress(OSError):
            yield self.path / name
            self._behind.remove(name)

    def _write_best(self, text: str) -> None:
        """A best.lisp that the user has edited or made read-only is kept, under another name."""
        best, ledger = self.path / "best.lisp", self.path / _AS_WRITTEN
        ours = ledger.read_bytes().split() if ledger.exists() else []
        old = bundle.digest(best.read_bytes()) if best.exists() else ""
        if old and (old.encode() not in ours or not is_writable(best)):
            names = (self.path / f"best-edited-{number}.lisp" for number in count(1))
            best.rename(next(name for name in names if not name.exists()))
        # Both are listed first, so that whichever a kill leaves behind is known as ours.
        write_text(ledger, f"{old}\n{bundle.digest(text.encode())}\n")
        write_text(best, text)


def _check_free(path: Path) -> None:
    """A run that was killed before it had written its settings has left nothing of worth."""
    names = {entry.name for entry in path.iterdir()} - _LITTER if path.is_dir() else set()
    is_stillborn = LOCK in names and all(map(_BEFORE_THE_SETTINGS.fullmatch, names))
    if path.is_file() or (names and not is_stillborn):
        hint = ", or go on with --resume" if bundle.SETTINGS in names else ""
        raise GplangError(f"{path} is in use, and is left as it is; choose another --out{hint}")
