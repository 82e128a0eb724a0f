"""Estimates and significance tests for experiments.

Errors are skewed and may be infinite, so they go by ranks.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from gplang.jit.arrays import Floats

CONFIDENCE = 0.95

_MOST_PERMUTATIONS = 400_000
"""To go through one by one: those of two samples of 10, or of 9 pairs."""
_RESAMPLES = 19_999
_LARGE = 500
_MANY_LEVELS = 20
"""With so many values, or so many different ones, a rank statistic is nearly normal."""
_MOST_U = 50 * 50
"""Up to which SciPy quickly finds the exact distribution of U, if no values are tied."""


class Estimate(NamedTuple):
    """A point estimate with its confidence interval."""

    value: float
    low: float = math.nan
    high: float = math.nan
    """The ends of its confidence interval; NaN where there is none."""


def rate(successes: int, count: int) -> Estimate:
    """The success rate, with Wilson's interval."""
    interval = stats.binomtest(successes, count).proportion_ci(CONFIDENCE, "wilson")
    return Estimate(successes / count, float(interval.low), float(interval.high))


def quantile(values: ArrayLike, share: float) -> Floats:
    """A quantile along the first axis. NumPy's own gives NaN next to an infinite value."""
    ordered = np.sort(np.asarray(values, float), axis=0)
    place = share * (len(ordered) - 1)
    below, above, weight = ordered[math.floor(place)], ordered[math.ceil(place)], place % 1
    with np.errstate(invalid="ignore"):
        between: Floats = np.where(below == above, below, below * (1 - weight) + above * weight)
    return between


def median(values: Sequence[float]) -> Estimate:
    """The median, with the exact interval between two of the values, which takes at least six."""
    if not values:
        return Estimate(math.nan)
    interval = stats.quantile_test(np.array(values, float)).confidence_interval(CONFIDENCE)
    return Estimate(float(quantile(values, 0.5)), float(interval.low), float(interval.high))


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
    """The result of a Mann–Whitney test of two samples, with its effect size."""

    a12: float
    """Vargha and Delaney's effect size: the chance that the first gives the greater value."""
    p: float
    """Of Mann and Whitney's two-sided test."""


def rank_test(first: Sequence[float], second: Sequence[float]) -> RankTest:
    if not first or not second:
        return RankTest(math.nan, 1.0)
    pooled = [*sorted(first), *sorted(second)]
    levels, count = len(set(pooled)), len(first)
    if levels == 1:
        return RankTest(0.5, 1.0)
    is_exact = levels == len(pooled) and count * len(second) <= _MOST_U
    test = stats.mannwhitneyu(first, second, method="exact" if is_exact else "asymptotic")
    p = float(test.pvalue)
    if min(count, len(second)) == 1:  # SciPy permutes no sample of one
        (lone,) = min(first, second, key=len)
        tail = min(sum(x <= lone for x in pooled), sum(x >= lone for x in pooled))
        p = min(1.0, 2 * tail / len(pooled))
    elif not is_exact:
        p = _permutation_p(
            np.split(stats.rankdata(pooled), [count]),
            lambda ranks, _, axis: ranks.sum(axis),
            permutations=math.comb(len(pooled), count),
            levels=levels,
            approximation=p,
        )
    return RankTest(float(test.statistic) / count / len(second), p)


def correlation(pairs: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """Spearman's rank correlation, with its two-sided p; NaN if either side never varies."""
    if len(pairs) < 3:
        return math.nan, math.nan
    first, second = map(stats.rankdata, zip(*sorted(pairs), strict=True))
    if (levels := min(len(set(first)), len(set(second)))) == 1:
        return math.nan, math.nan
    test = stats.spearmanr(first, second)
    return float(test.statistic), _permutation_p(
        [first],
        lambda ranks, axis: (ranks * second).sum(axis),
        permutations=math.factorial(len(pairs)),
        levels=levels,
        approximation=float(test.pvalue),
    )


def _permutation_p(
    ranks: Sequence[Floats],
    statistic: Callable[..., Floats],
    *,
    permutations: int,
    levels: int,
    approximation: float,
) -> float:
    """The two-sided p of a statistic of two samples' ranks, or of the order of one's.

    It is exact if there are few permutations. If there are many, but the values are few or mostly
    tied, it is from a seeded sample of them. Otherwise it is the large-sample `approximation`.
    `levels` is the number of different values.
    """
    is_exact = permutations <= _MOST_PERMUTATIONS
    approximation = max(approximation, 2 / permutations)  # for a rho of 1, Student's t gives 0
    if not is_exact and (levels >= _MANY_LEVELS or sum(map(len, ranks)) >= _LARGE):
        return approximation
    test = stats.permutation_test(
        ranks,
        statistic,
        permutation_type="independent" if len(ranks) == 2 else "pairings",
        n_resamples=math.inf if is_exact else _RESAMPLES,
        batch=2_000,
        rng=0,
    )
    p = float(test.pvalue)
    is_too_small_to_sample = not is_exact and p <= 2 / (_RESAMPLES + 1)
    return min(p, approximation) if is_too_small_to_sample else p


def sign_test(pairs: Sequence[tuple[float, float]]) -> tuple[int, int, float]:
    """In how many pairs the first is the lower, in how many the second, and the two-sided p."""
    first, second = sum(a < b for a, b in pairs), sum(a > b for a, b in pairs)
    p = float(stats.binomtest(first, first + second).pvalue) if first + second else 1.0
    return first, second, p


def holm(ps: Sequence[float]) -> list[float]:
    """P-values with Holm's correction for there being several tests."""
    order, corrected = np.argsort(ps), np.empty(len(ps))
    corrected[order] = np.maximum.accumulate(np.sort(ps) * np.arange(len(ps), 0, -1))
    return [min(1.0, p) for p in corrected.tolist()]
