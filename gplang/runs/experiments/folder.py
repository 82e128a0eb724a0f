"""An experiment's folder. Each run that ends is kept at once, so none is ever run twice."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from gplang.runs.config.layers import read_toml
from gplang.runs.config.provenance import SEEN
from gplang.runs.config.settings import VERSION, read_settings
from gplang.runs.distributed.processes import Processes
from gplang.runs.distributed.remote import package_of
from gplang.runs.distributed.workers import Workers
from gplang.runs.experiments.design import COPY, Design, asked_of, variant_of
from gplang.runs.experiments.trials import Trial, migrated, run_trial
from gplang.runs.storage import bundle
from gplang.runs.storage.locking import locked
from gplang.support.errors import GplangError
from gplang.support.files import check_no_links, read_source, remove_temporary_files, write_text

_DESIGN = "experiment.toml"


class ExperimentFolder:
    """An experiment's folder, open for writing, and locked while it is entered."""

    def __init__(self, design: Design, path: Path) -> None:
        self.design, self.path = design, path
        names = {entry.name for entry in path.iterdir()} if path.exists() else set()
        if _DESIGN in names:
            check_no_links(path)
        is_ours = _DESIGN in names and (path / _DESIGN).read_bytes().startswith(COPY.encode())
        if not is_ours and any(not name.startswith(".") for name in names):
            raise GplangError(f"{path} is in use, and is left as it is; choose another --out")
        path.mkdir(parents=True, exist_ok=True)
        with locked(path) as self._lock:
            for name in design.variants:
                if any((path / name).glob("trials/*.json")):
                    self._keep_released_defaults(name)
                    self._check_unchanged(name)
            write_text(path / _DESIGN, COPY + design.source.text.removeprefix(COPY))
            for name, variant in design.variants.items():
                (path / name / "trials").mkdir(parents=True, exist_ok=True)
                remove_temporary_files(path / name / "trials")
                bundle.unpack(variant.files, path / name)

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
        todo, packages = self.todo(), {}
        for name in dict(todo):
            variant = self.design.variants[name]
            if isinstance(workers, Processes):
                variant.run.warm_up()
            packages[name] = workers.share(package_of(variant.run, variant.files, workers))
        for index, trial in workers.each(run_trial, [(packages[n], seed) for n, seed in todo]):
            file = self._file(*todo[index])
            write_text(file.with_suffix(".lisp"), trial.program)
            write_text(file, trial.model_dump_json())
            yield *todo[index], trial

    def trials(self, name: str) -> Iterator[Trial]:
        """In the order of the seeds."""
        for file in (self._file(name, seed) for seed in self.design.plan.seeds):
            try:
                trial = Trial.model_validate_json(read_source(file).text)
            except ValidationError:
                raise GplangError(
                    f"{file} is damaged; remove it, and its run is done again"
                ) from None
            yield migrated(trial, self.design.variants[name].run)

    def _file(self, name: str, seed: int) -> Path:
        return self.path / name / "trials" / f"{seed}.json"

    def _keep_released_defaults(self, name: str) -> None:
        """A variant that an earlier release began goes on in that way, if its design is as then."""
        file, variant = self.path / name / bundle.SETTINGS, self.design.variants[name]
        layer = read_settings(file, confined=True)
        if "version" in layer and layer["version"].value == VERSION:
            return
        is_same_world = "world" in layer and layer["world"].value == variant.run.settings.world
        if is_same_world and asked_of(read_toml(self.path / _DESIGN)[0], name) == variant.asked:
            files = {n: data for n, data in variant.files.items() if not n.endswith(SEEN)}
            files[bundle.SETTINGS] = file.read_bytes()
            self.design.variants[name] = variant_of(layer, asked=variant.asked)._replace(
                files=files
            )

    def _check_unchanged(self, name: str) -> None:
        """Runs that were made in different ways must never be counted together."""
        folder, files = self.path / name, self.design.variants[name].files
        old, new = (
            read_toml(folder / bundle.SETTINGS)[0],
            tomllib.loads(files[bundle.SETTINGS].decode()),
        )
        changed = [key for key in old | new if old.get(key) != new.get(key)]
        changed.sort(key=lambda key: key not in old or key not in new)
        inputs = [
            *folder.glob("seed-*.*"),
            *folder.glob("cases/**/[!.]*"),
            *folder.glob("world/**/*.py"),
        ]
        kept = {f.relative_to(folder).as_posix(): f.read_bytes() for f in inputs if f.is_file()}
        changed += [f for f in kept | files if f != bundle.SETTINGS and kept.get(f) != files.get(f)]
        if changed:
            raise GplangError(
                f"{folder} holds runs of {name} from before {changed[0]} was changed; "
                "rename the variant, remove that folder, or choose another --out"
            )
