"""Which cases a program was evolved on, so that it is scored and pruned on the right ones."""

import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gplang.language.header import read_header
from gplang.language.syntax.reader import Document
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import Cases, cases_for, own_name, read_cases
from gplang.runs.config.layers import Given, Layer
from gplang.runs.config.programs import DEFAULT_WORLD, bound_world_of, header_layer
from gplang.runs.config.schedule import Environment
from gplang.runs.config.settings import SETTINGS, Setup, is_run_folder, read_settings, set_up
from gplang.runs.config.splits import Split, further_cases, splits_of, trained_on
from gplang.support.errors import GplangError
from gplang.support.files import read_source
from gplang.worlds import load_world

log = logging.getLogger(__name__)

SEEN = ".seen"
"""Beside a seed program, a file with this suffix lists the digests of the cases that trained it."""
_EVOLVED = re.compile(
    r"(best(?:-edited-\d+)?|(?:front|generations|trials)/(\d{1,19})(?:-\d+)?)\.lisp"
)
_EVOLVED_BY = "; Evolved by: gplang evolve settings.toml"
_UNNAMED = "files of cases"


class Lineage:
    """A run's cases, and those that trained the champions which it started from."""

    def __init__(self, setup: Setup, parents: Iterable["Origin | None"] = ()) -> None:
        self.setup, self._parents = setup, list(filter(None, parents))

    @cached_property
    def inherited(self) -> set[int]:
        """The digests of the cases that trained the seed programs."""
        listed = [_read_digests(seed.with_suffix(SEEN)) for seed in self.setup.settings.seeds]
        known = [parent.lineage.seen_by(self.setup.bound) for parent in self._parents]
        return set[int]().union(*listed, *known)

    @cached_property
    def splits(self) -> list[Split]:
        return splits_of(self.setup, self.inherited)

    def seen_by(self, bound: BoundWorld) -> set[int]:
        """The digests of all the cases from files that have trained its programs.

        Other options, such as another choice of columns, give the same case another digest.
        """
        environments = self.setup.environments
        seen = self.inherited | trained_on(self.splits, environments)
        for split, (_, own, on) in zip(self.splits, environments, strict=True):
            if on and own.world is bound.world and _reading(own) != _reading(bound):
                names = {case.name for case in split.training_set.fixed.all}
                with suppress(GplangError, OSError):  # then they cannot be the same cases
                    cases = read_cases(bound.world, bound.options, on)
                    seen.update(cases.where(case.name in names for case in cases.all).digests)
        return seen


class Origin(NamedTuple):
    """The run that evolved a program, and the environment that it was then in."""

    lineage: Lineage
    number: int

    @classmethod
    def at(cls, setup: Setup, generation: int) -> "Origin":
        return cls(Lineage(setup), sum(each.start <= generation for each in setup.environments[1:]))

    @property
    def environment(self) -> Environment:
        return self.lineage.setup.environments[self.number]

    @property
    def split(self) -> Split:
        return self.lineage.splits[self.number]

    def unseen(self, cases: Cases, bound: BoundWorld) -> list[bool]:
        """For each case, whether it is new to the program; empty unless only some are."""
        seen = self.lineage.seen_by(bound)
        unseen = [digest not in seen for digest in cases.digests] if seen else []
        return unseen if len(set(unseen)) > 1 else []


def origin_of(path: Path, document: Document, world: str | None = None) -> Origin | None:
    """For a program that a run wrote, while it lies in that run's folder and keeps its world."""
    named = world or str(header_layer(document).get("world", DEFAULT_WORLD).value)
    path = path if len(path.parts) > 2 else path.absolute()
    for folder in path.parents[:2]:
        match = _EVOLVED.fullmatch(path.relative_to(folder).as_posix())
        if match and is_run_folder(folder):
            break
    else:
        return None
    layer, kind = read_settings(folder / SETTINGS), match[1].partition("/")[0]
    if str(layer.get("world", DEFAULT_WORLD).value).casefold() != named.casefold():
        return None
    setup = set_up(layer, {"seed": Given(int(match[2]), str(path))} if kind == "trials" else {})
    stems = [file.stem for file in folder.glob("generations/*.lisp") if file.stem.isdecimal()]
    reached = max(map(int, stems), default=setup.settings.generations)
    return Origin.at(setup, int(match[2]) if kind == "generations" else reached)


def known_origin(path: Path, document: Document, world: str | None = None) -> Origin | None:
    """As `origin_of`, but a program stays of use even if the rest of its run is damaged."""
    with suppress(GplangError, OSError):
        if origin := origin_of(path, document, world):
            return origin if origin.split else None
    return None


def files_for(document: Document, origin: Origin | None, options: Layer) -> Sequence[Path]:
    """The files to run a program on when none are given: its own, unless options ask otherwise."""
    on = origin.environment.on if origin else ()
    if on and not options:
        log.info(f"The cases are those that it was evolved on: {', '.join(map(str, on))}.")
        return on
    tell_if_not_its_own(document, origin)
    return ()


def tell_if_not_its_own(document: Document, origin: Origin | None) -> None:
    """For a program that is about to meet generated cases."""
    if names := names_of(origin.environment.on if origin else ()) or evolved_on(document):
        log.info(f"It was evolved on {names}, but --on is missing, so these cases are generated.")


def pruning_cases(
    document: Document, origin: Origin | None, bound: BoundWorld, on: Sequence[Path]
) -> list[Cases]:
    """The sets of cases on which pruning must do no harm. A champion's own are always among them,
    and those that were held out of its training never are."""
    if origin and origin.environment.on:
        own, test = origin.split.training_set.fixed, origin.split.test
        known = {*own.digests, *(test.digests if test else ())}
        given = read_cases(bound.world, bound.options, on) if on else Cases(())
        return list(filter(None, [own, given.where(d not in known for d in given.digests)]))
    if names := evolved_on(document):
        is_named = names == _UNNAMED or set(names.split(", ")) <= set(names_of(on).split(", "))
        if not (on and is_named):
            raise GplangError(
                f"{document.source.name} was evolved on {names}, and pruning it on other cases "
                "could ruin it; give its own with --on, or simplify it with --exact"
            )
    sets = [cases_for(bound.world, bound.options, on), *([] if on else further_cases(bound))]
    header = read_header(document)
    if header and not names and (origin or "seed" in header.options or _is_champion(document)):
        written = bound_world_of(document, None, {})
        is_other = on or written.options != bound.options
        if is_other and written.world is bound.world:
            sets += [cases_for(written.world, written.options, ()), *further_cases(written)]
    return sets


def evolved_on(document: Document) -> str:
    """The names of the files that a program says it was evolved on."""
    header = read_header(document)
    if header is None or header.evolved_on:
        return header.evolved_on if header else ""
    # A champion of format version 1 shows it only by naming no seed for its cases.
    if _is_champion(document) and "seed" not in header.options:
        return _UNNAMED * load_world(header.world).is_seeded
    return ""


def names_of(paths: Iterable[Path]) -> str:
    return ", ".join("".join(filter(str.isprintable, own_name(path))) for path in paths)


def as_text(digests: Iterable[int]) -> bytes:
    return "".join(f"{digest:016x}\n" for digest in sorted(digests)).encode()


def _read_digests(path: Path) -> set[int]:
    try:
        return (
            {int(line, 16) for line in read_source(path).text.split()} if path.exists() else set()
        )
    except ValueError:
        raise GplangError(f"{path}: this is not a list of the digests of cases") from None


def _is_champion(document: Document) -> bool:
    return any(comment.text.startswith(_EVOLVED_BY) for comment in document.comments)


def _reading(bound: BoundWorld) -> dict[str, object]:
    """The options that can change how a file is read."""
    return bound.options.model_dump(exclude={"seed", "cases"})
