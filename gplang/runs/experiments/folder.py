"""An experiment's folder. Each run that ends is kept at once, so none is ever run twice."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from gplang.language.errors import GplangError
from gplang.language.files import read_source, remove_drafts, write_text
from gplang.runs import kit
from gplang.runs.claims import claiming
from gplang.runs.experiments.design import Design
from gplang.runs.experiments.trials import Trial, run_trial
from gplang.runs.given import read_toml
from gplang.runs.remote import parcel_of
from gplang.runs.workers import Processes, Workers

_DESIGN = "experiment.toml"
_MARK = "# A copy of the file that this folder was last run from.\n"


class ExperimentFolder:
    """Holds the folder's lock while it is entered."""

    def __init__(self, design: Design, path: Path) -> None:
        self.design, self.path = design, path
        names = {entry.name for entry in path.iterdir()} if path.exists() else set()
        is_ours = _DESIGN in names and (path / _DESIGN).read_bytes().startswith(_MARK.encode())
        if not is_ours and any(not name.startswith(".") for name in names):
            raise GplangError(f"{path} is in use, and is left as it is; choose another --out")
        path.mkdir(parents=True, exist_ok=True)
        with claiming(path) as self._lock:
            for name in design.variants:
                self._check_unchanged(name)
            write_text(path / _DESIGN, _MARK + design.source.text.removeprefix(_MARK))
            for name, variant in design.variants.items():
                (path / name / "trials").mkdir(parents=True, exist_ok=True)
                remove_drafts(path / name / "trials")
                kit.unpack(variant.kit, path / name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def todo(self) -> list[tuple[str, int]]:
        """Seed by seed, so that the variants keep pace with each other."""
        plan, names = self.design.plan, self.design.variants
        return [(n, seed) for seed in plan.seeds for n in names if not self._file(n, seed).exists()]

    def run(self, workers: Workers) -> Iterator[tuple[str, int, Trial]]:
        """Run what is still to do, and give each variant, seed and trial once it is kept."""
        todo, parcels = self.todo(), {}
        for name in dict(todo):
            variant = self.design.variants[name]
            if isinstance(workers, Processes):
                variant.run.warm_up()
            parcels[name] = workers.share(parcel_of(variant.run, variant.kit, workers))
        for index, trial in workers.each(run_trial, [(parcels[n], seed) for n, seed in todo]):
            file = self._file(*todo[index])
            write_text(file.with_suffix(".lisp"), trial.program)
            write_text(file, trial.model_dump_json())
            yield *todo[index], trial

    def trials(self, name: str) -> Iterator[Trial]:
        """In the order of the seeds."""
        for file in (self._file(name, seed) for seed in self.design.plan.seeds):
            try:
                yield Trial.model_validate_json(read_source(file).text)
            except ValidationError:
                raise GplangError(
                    f"{file} is damaged; remove it, and its run is done again"
                ) from None

    def _file(self, name: str, seed: int) -> Path:
        return self.path / name / "trials" / f"{seed}.json"

    def _check_unchanged(self, name: str) -> None:
        """Runs that were made in different ways must never be counted together."""
        folder, files = self.path / name, self.design.variants[name].kit
        if not any(folder.glob("trials/*.json")):
            return
        old, new = read_toml(folder / kit.SETTINGS)[0], tomllib.loads(files[kit.SETTINGS].decode())
        changed = [key for key in old | new if old.get(key) != new.get(key)]
        inputs = [
            *folder.glob("seed-*.lisp"),
            *folder.glob("cases/**/[!.]*"),
            *folder.glob("world/**/*.py"),
        ]
        kept = {f.relative_to(folder).as_posix(): f.read_bytes() for f in inputs if f.is_file()}
        changed += [f for f in kept | files if f != kit.SETTINGS and kept.get(f) != files.get(f)]
        if changed:
            raise GplangError(
                f"{folder} holds runs of {name} from before {changed[0]} was changed; "
                "rename the variant, remove that folder, or choose another --out"
            )
