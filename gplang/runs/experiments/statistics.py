"""What can be said of samples. Errors are skewed and may be infinite, so it goes by ranks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan
    """The ends of its confidence interval; NaN where there is none."""


def rate(successes: int, count: int) -> Estimate:
    """With Wilson's interval."""
    interval = stats.binomtest(successes, count).proportion_ci(CONFIDENCE, "wilson")
    return Estimate(successes / count, float(interval.low), float(interval.high))


def median(values: Sequence[float]) -> Estimate:
    """With the exact interval between two of the values, which takes at least six."""
    if not values:
        return Estimate(math.nan)
    interval = stats.quantile_test(np.array(values, float)).confidence_interval(CONFIDENCE)
    return Estimate(float(np.median(values)), float(interval.low), float(interval.high))


def effort(costs: Sequence[float]) -> float:
    """Koza's effort: the fewest evaluations, in runs cut off alike, for 99% success.

    A cost is the evaluations that a run took to succeed, or infinity.
    """
    totals = [math.inf]
    for solved, cut_off in enumerate(sorted(costs), 1):
        failure = 1 - solved / len(costs)
        runs = math.ceil(math.log(0.01) / math.log(failure) - 1e-9) if failure else 1
        totals.append(cut_off * runs)
    return min(totals)


class RankTest(NamedTuple):
    a12: float
    """Vargha and Delaney's effect size: the chance that the first gives the greater value."""
    p: float
    """Of Mann and Whitney's two-sided test."""


def rank_test(first: Sequence[float], second: Sequence[float]) -> RankTest:
    if not first or not second:
        return RankTest(math.nan, 1.0)
    if len({*first, *second}) == 1:
        return RankTest(0.5, 1.0)
    test = stats.mannwhitneyu(first, second)
    return RankTest(float(test.statistic) / len(first) / len(second), float(test.pvalue))


def correlation(pairs: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """Spearman's, with its two-sided p; NaN if either side never varies."""
    if len(pairs) < 3 or any(len(set(side)) == 1 for side in zip(*pairs, strict=True)):
        return math.nan, math.nan
    test = stats.spearmanr(*zip(*pairs, strict=True))
    return float(test.statistic), float(test.pvalue)


def sign_test(pairs: Sequence[tuple[float, float]]) -> tuple[int, int, float]:
    """In how many pairs the first is the lower, in how many the second, and the two-sided p."""
    first, second = sum(a < b for a, b in pairs), sum(a > b for a, b in pairs)
    return (
        first,
        second,
        float(stats.binomtest(first, first + second).pvalue) if first + second else 1.0,
    )


def holm(ps: Sequence[float]) -> list[float]:
    """P-values corrected for there being several tests."""
    order, corrected = np.argsort(ps), np.empty(len(ps))
    corrected[order] = np.maximum.accumulate(np.sort(ps) * np.arange(len(ps), 0, -1))
    return [min(1.0, p) for p in corrected.tolist()]
