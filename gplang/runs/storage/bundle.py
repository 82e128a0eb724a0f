"""A run's bundle: the files that it starts from, which its folder holds and a worker is sent."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import tomli_w

from gplang.language.syntax.includes import self_contained
from gplang.machine.cases import files_read, own_name
from gplang.runs.config.provenance import SEEN, as_text
from gplang.runs.config.relevance import excluded
from gplang.runs.config.settings import SETTINGS as SETTINGS
from gplang.runs.config.settings import Settings
from gplang.runs.own_worlds import files_of
from gplang.runs.run import Run
from gplang.support.errors import GplangError
from gplang.support.files import find, read_bytes, replacing

Bundle: TypeAlias = dict[str, bytes]
"""By path within a folder."""


def bundle_of(run: Run) -> Bundle:
    return inputs_of(run) | {SETTINGS: as_toml(portable(run.settings))}


def inputs_of(run: Run) -> Bundle:
    """The seed programs, the cases, and a user's world."""
    bundle = {_seed_file(n): self_contained(seed).encode() for n, seed in enumerate(run.seeds)}
    if run.lineage.inherited:
        bundle[Path(_seed_file(0)).with_suffix(SEEN).name] = as_text(run.lineage.inherited)
    for path, folder in _folders(run.settings).items():
        files = files_read(run.bound.world, path)
        for name, file in files.items():
            if re.search("[\ud800-\udfff]", str(name)):  # how Python keeps undecodable bytes
                raise GplangError(f"{file}: a run cannot record this name, which is not UTF-8")
        bundle |= {f"{folder}/{name.as_posix()}": read_bytes(file) for name, file in files.items()}
    return bundle | files_of(run.bound.world)


def portable(settings: Settings) -> dict[str, Any]:
    """The settings as plain data, with every path leading into the bundle.

    Those that the others rule out are left out.
    """
    folders = _folders(settings)

    def places(paths: Iterable[Path]) -> list[str]:
        return [f"{folders[path]}/{own_name(find(path, 'mazes'))}" for path in paths]

    values = settings.model_dump(mode="json", by_alias=True)
    values["schedule"] = [
        change.model_dump(mode="json", exclude_none=True)
        | ({"on": places(change.on)} if change.on else {})
        for change in settings.schedule
    ]
    seeds = [_seed_file(number) for number in range(len(settings.seeds))]
    values |= {"on": places(settings.on), "test": places(settings.test), "from": seeds}
    useless = excluded(settings).keys() - {"selection"}
    return {key: value for key, value in values.items() if key not in useless}


def as_toml(values: dict[str, Any]) -> bytes:
    # TOML has no word for none, so the world's own search must not fill in what is left out.
    known = {key: value for key, value in values.items() if value is not None}
    return tomli_w.dumps({"preset": "plain"} | known).encode()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digests(bundle: Bundle) -> dict[str, str]:
    return {name: digest(data) for name, data in bundle.items()}


def unpack(bundle: Bundle, folder: Path) -> None:
    """The settings come last and whole, so a folder that has them has the rest."""
    for name in bundle.keys() - {SETTINGS}:
        path = folder / name
        if not path.is_file() or path.read_bytes() != bundle[name]:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)  # it may be a hard link to another file
            path.write_bytes(bundle[name])
    with replacing(folder / SETTINGS) as file:
        file.write(bundle[SETTINGS])


def _seed_file(index: int) -> str:
    return f"seed-{index + 1}.lisp"


def _folders(settings: Settings) -> dict[Path, str]:
    later = (path for change in settings.schedule for path in change.on or ())
    paths = dict.fromkeys((*settings.on, *settings.test, *later))
    return {path: f"cases/{number}" for number, path in enumerate(paths, 1)}
