"""What each member of a portfolio has spent and found, which is how a run explains itself."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gplang.evolution.population import Population
from gplang.evolution.snapshot import Damaged, checked


class MemberRecord(NamedTuple):
    """One portfolio member's work and best program. Records sort as champions do, then by age."""

    fails: bool = True
    penalized_error: float = np.inf
    size: int = 2**31
    found: int = 0
    """The generation of its best program."""
    error: float = np.inf
    solved: float = 0.0
    """That program's error on the fixed cases, and the share of them that it solves."""
    generations: int = 0
    attempts: int = 0

    @classmethod
    def of(cls, best: Population, generation: int, *, is_first: bool) -> "MemberRecord":
        """Of one generation, which may be the first of an attempt."""
        fails, penalized, size = best.standing()
        error, solved = float(best.errors[0]), float(best.scores.solved.mean())
        return cls(fails, float(penalized), int(size), generation, error, solved, 1, int(is_first))

    @classmethod
    def merged(cls, tallies: Sequence["MemberRecord"]) -> "MemberRecord":
        generations = sum(each.generations for each in tallies)
        return min(tallies)._replace(
            generations=generations, attempts=sum(each.attempts for each in tallies)
        )


def read_tallies(snapshot: Mapping[str, Any], members: int) -> list[MemberRecord]:
    rows = checked(snapshot, "tallies", float, members, len(MemberRecord._fields))
    kinds = list(map(type, MemberRecord()))
    try:
        return [
            MemberRecord._make(kind(x) for kind, x in zip(kinds, row, strict=True)) for row in rows
        ]
    except (ValueError, OverflowError):
        raise Damaged("tallies") from None


def of_all_islands(islands: Sequence[Sequence[MemberRecord]]) -> list[MemberRecord]:
    return list(map(MemberRecord.merged, zip(*islands, strict=True)))
