"""A run's account of itself: what its search tried, what won, and why it may have failed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gplang.evolution.history import Statistics
from gplang.evolution.member_record import MemberRecord
from gplang.runs.results import Result, finite

_GAP = 0.1
"""A champion overfits if the share that it solves is lower by this much on fresh cases."""
_STANDARD_ERRORS = 4
"""Or if its error there is higher by so many of these."""


class Tried(NamedTuple):
    """One of the strategies of `auto`, with its best program's results on the fixed cases."""

    strategy: str
    generations: int
    attempts: int
    error: float
    solved: float
    size: int
    won: bool
    """Whether that program is the champion."""

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"error": finite(self.error)}

    def cells(self) -> list[str]:
        """Under `HEADINGS`."""
        counts = f"{self.generations:,}", f"{self.attempts:,}"
        best = f"{self.error:.6g}", f"{self.solved:.1%}", f"{self.size:,}"
        return [self.strategy, *counts, *best, "won" * self.won]


HEADINGS = "strategy", "generations", "attempts", "best error", "solved", "nodes", ""


def tried(strategies: Sequence[str], tallies: Sequence[MemberRecord]) -> list[Tried]:
    """Those that have had a generation. With another method, there are none."""
    winner = tallies.index(min(tallies)) if tallies else None
    return [
        Tried(name, t.generations, t.attempts, t.error, t.solved, t.size, number == winner)
        for number, (name, t) in enumerate(zip(strategies, tallies, strict=False))
        if t.generations
    ]


def findings(history: Sequence[Statistics], result: Result, test: Result | None) -> list[str]:
    """What stood in the search's way, given the champion's results on fixed and on test cases."""
    found, last = [], history[-1]
    is_flat = last.evaluations > len(history) and all(row.distinct_errors == 1 for row in history)
    if not np.isfinite(last.champion_error):
        found.append("No program had a finite error. Look for a NaN or an overflow in the world.")
    elif is_flat and last.champion_solved < 1:
        found.append(
            "Every program scored the same, so the search had nothing to follow. "
            "Let the error fall as a program comes closer to the goal."
        )
    if test and _overfits(result, test):
        found.append(
            f"The champion fits its cases but not fresh ones: {_scores(result)} against "
            f"{_scores(test)}. Train it on more cases, or lower max_size."
        )
    return found


def _share(result: Result) -> float:
    return len(result.solved) / len(result.cases)


def _scores(result: Result) -> str:
    return f"{_share(result):.0%} solved with an error of {result.error:.6g}"


def _overfits(result: Result, test: Result) -> bool:
    with np.errstate(all="ignore"):
        noise = sum(
            np.var([c.error for c in each.cases]) / len(each.cases) for each in (result, test)
        )
        is_worse = test.error - result.error > _STANDARD_ERRORS * np.sqrt(noise)
    if _share(result) == 1 or _share(test) == 1:
        return _share(result) - _share(test) >= _GAP
    return bool(is_worse and min(len(result.cases), len(test.cases)) > 1)
