"""The file of a run's censuses, and the modules that they show."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from gplang.evolution.analysis.census import Census
from gplang.support.errors import GplangError
from gplang.support.files import write_text

FILE = "census.jsonl"


class Module(NamedTuple):
    """A subtree that spread through the population, with how far it got."""

    text: str
    since: int
    """The first generation in which it was one."""
    peak: float
    share: float
    """Of the programs, at its most and at the last census."""


def append(folder: Path, censuses: Iterable[Census]) -> None:
    with (folder / FILE).open("a", encoding="utf-8", newline="") as file:
        file.writelines(json.dumps(census._asdict()) + "\n" for census in censuses)


def keep_first(folder: Path, count: int) -> None:
    """Drop those that were written after the checkpoint."""
    write_text(folder / FILE, "".join(f"{line}\n" for line in _lines(folder)[:count]))


def read(folder: Path) -> list[Census]:
    adapter, censuses = TypeAdapter(Census), []
    for number, line in enumerate(_lines(folder), 1):
        try:
            censuses.append(adapter.validate_json(line))
        except ValidationError:
            raise GplangError(f"{folder / FILE}:{number}: this is not a census") from None
    return censuses


def modules_in(censuses: Sequence[Census]) -> list[Module]:
    """Those that were the most widespread for the longest come first."""
    since = {text: each.generation for each in reversed(censuses) for text in each.modules}
    shares: dict[str, list[float]] = {text: [0] for text in since}
    for each in censuses:
        for text in each.subtrees.keys() & since.keys():
            shares[text].append(each.subtrees[text])
    return [
        Module(text, since[text], max(shares[text]), censuses[-1].subtrees.get(text, 0))
        for text in sorted(since, key=lambda text: (-sum(shares[text]), text))
    ]


def _lines(folder: Path) -> list[str]:
    """A last line that a kill left unfinished is none."""
    path = folder / FILE
    return path.read_text("utf-8", "replace").split("\n")[:-1] if path.exists() else []
