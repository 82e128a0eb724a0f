"""The folder that a run leaves behind."""

import csv
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import tomli_w

from gplang.evolution.search import Generation, Statistics
from gplang.language.errors import GplangError, counted
from gplang.language.files import find, write_text
from gplang.language.printer import show
from gplang.machine.genome import RAN
from gplang.runs import checkpoint
from gplang.runs.run import Conclusion, Run
from gplang.runs.saved import front_file, generation_file


class RunFolder:
    """Writes a run as it goes, into a folder that held nothing."""

    def __init__(self, run: Run, path: Path | None = None) -> None:
        self.run, self.path = run, path or _new_folder(run.settings.world)
        if self.path.exists() and (not self.path.is_dir() or any(self.path.iterdir())):
            raise GplangError(f"{self.path} is in use, and is left as it is; choose another --out")
        (self.path / "generations").mkdir(parents=True)  # of two runs at once, only one can
        self._last_best = b"", ""
        self._write_settings()
        self._append(Statistics._fields)

    def record(self, generation: Generation) -> None:
        self._append(generation.statistics)
        file = self.path / generation_file(generation.statistics.generation)
        nodes, values, _, _ = generation.best.genomes
        genes = (nodes & ~RAN).tobytes() + values.tobytes()
        if genes != self._last_best[0]:
            self._last_best = genes, show(self.run.program(generation.best))
        file.write_text(self._last_best[1], "utf-8")

    def save_search(self) -> None:
        """The population and the champion as they stand, in case nothing more gets written."""
        write_text(self.path / "best.lisp", show(self.run.program(self.run.search.champion)))
        self._write_settings()
        checkpoint.save(self.path / "checkpoint.npz", self.run)

    def save_champion(self, conclusion: Conclusion) -> None:
        result = conclusion.result
        cases = f"{len(result.solved):,} of {counted(len(result.cases), 'case')}"
        comments = [
            "Evolved by: gplang evolve settings.toml",
            *conclusion.simplified.labels(),
            f"Its error is {result.error!r}, and it solves {cases}.",
        ]
        text = "".join(f"; {comment}\n" for comment in comments) + show(conclusion.champion)
        write_text(self.path / "best.lisp", text)

        (self.path / "front").mkdir(exist_ok=True)
        for outdated in (self.path / "front").glob("[0-9]" * 5 + "*.lisp"):
            outdated.unlink()
        rows = ["size,error,file\n"]
        for program, error in self.run.front(conclusion):
            file = front_file(program.size)
            (self.path / file).write_text(show(program), "utf-8")
            rows.append(f"{program.size},{error!r},{file}\n")
        write_text(self.path / "front.csv", "".join(rows))

    def _append(self, row: tuple[object, ...]) -> None:
        with (self.path / "history.csv").open("a", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerow(row)

    def _write_settings(self) -> None:
        """Settings that repeat the run, to the same generation if the clock or user ended it."""
        settings, search = self.run.settings, self.run.search
        # TOML has no word for none, so the world's own search must not fill in what is left out.
        values: dict[str, Any] = {"preset": "plain"} | settings.model_dump(
            mode="json", by_alias=True, exclude_none=True
        )
        if search.history:
            values.pop("max_seconds", None)
            if search.stopped in (None, "seconds"):
                values["generations"] = len(search.history) - 1
        for key, paths in (("on", settings.on), ("test", settings.test)):
            values[key] = [str(find(path, "mazes").resolve()) for path in paths]
        values["from"] = [f"seed-{number + 1}.lisp" for number in range(len(settings.seeds))]
        for name, document in zip(values["from"], self.run.seeds, strict=True):
            write_text(self.path / name, document.source.text)
        write_text(self.path / "settings.toml", tomli_w.dumps(values))


def _new_folder(world: str) -> Path:
    stem = f"{world}-{datetime.now():%Y%m%d-%H%M%S}"
    for number in count(1):
        path = Path("runs", stem if number == 1 else f"{stem}-{number}")
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            if not path.parent.is_dir():
                raise
        else:
            break
    return path
