import math
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from gplang.runs.experiments.statistics import (
    correlation,
    effort,
    holm,
    median,
    quantile,
    rank_test,
    rate,
)
from gplang.ui.experiment_tables import figure


def test_a_rate_has_wilsons_interval():
    z, p, n = 1.959964, 0.8, 10
    middle, half = p + z * z / 2 / n, z * math.sqrt(p * (1 - p) / n + z * z / 4 / n / n)
    expected = p, (middle - half) / (1 + z * z / n), (middle + half) / (1 + z * z / n)
    assert rate(8, 10) == pytest.approx(expected)


def test_a_medians_interval_lies_between_two_of_the_values():
    assert median(range(1, 21)) == (10.5, 6, 15)
    assert median([1, 2, 3, 4, 5, math.inf]) == (3.5, 1, math.inf)
    assert math.isnan(median([1, 2, 3]).low)


def test_effort_is_that_of_the_best_cut_off():
    assert effort([1000, math.inf]) == 7 * 1000
    assert effort([100, 5000, 5000, 5000]) == 17 * 100
    assert effort([400, 500]) == 500
    assert effort([10] * 9 + [math.inf]) == 20
    assert effort([math.inf]) == math.inf


def test_the_rank_test_is_exact_for_small_samples_and_counts_ties_as_halves():
    assert rank_test([1, 2, 3], [4, 5, math.inf]) == pytest.approx((0, 2 / 20))
    assert rank_test([1, 2], [2, 0]).a12 == 2.5 / 4
    assert rank_test([1, 1], [1, 1]) == (0.5, 1)


def test_holms_correction_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([]) == []


def two_sided(observed, every):
    every = np.array(list(every))
    return min(1, 2 * min((every <= observed).mean(), (every >= observed).mean()))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([1, 1, 1], [2, 2, 2]),
        ([0, 0, 0, 0, 3], [0, 2, math.inf, math.inf]),
        ([7], [1, 1, 2, 3, 3, 3]),
        ([1, 2, 3, 4, 5, 6, 8, 11, 13], [7, 9, 10, 12, 14, 15, 16, 17, 18]),
    ],
)
def test_the_rank_tests_p_is_the_share_of_all_splits_tied_or_not(first, second):
    ranks = stats.rankdata(first + second).tolist()
    exact = two_sided(sum(ranks[: len(first)]), map(sum, combinations(ranks, len(first))))
    assert rank_test(first, second).p == pytest.approx(exact)


@pytest.mark.parametrize(
    ("xs", "ys"),
    [
        ([1, 2, 3], [4, 5, math.inf]),
        ([1, 2, 3, 4], [9, 7, 5, 3]),
        ([1, 1, 2, 5, 3, 3], [0, 2, 2, 9, 1, 4]),
    ],
)
def test_a_correlations_p_is_the_share_of_all_orders(xs, ys):
    first, second = stats.rankdata(xs), stats.rankdata(ys)
    exact = two_sided(first @ second, (first @ order for order in permutations(second)))
    rho = np.corrcoef(first, second)[0, 1]
    assert correlation(list(zip(xs, ys, strict=True))) == pytest.approx((rho, exact))


def test_a_few_exceptions_among_many_ties_are_not_significant():
    failures = [0] * 26 + [1] * 4
    p = rank_test(failures, [0] * 30).p
    assert p == pytest.approx(2 * math.comb(30, 4) / math.comb(60, 4), rel=0.1)
    assert rank_test(failures[::-1], [0] * 30).p == p
    assert correlation([(0, 0)] * 29 + [(1, 1)]) == pytest.approx((1, 2 / 30), rel=0.1)


def test_a_clear_result_has_a_tiny_p_but_never_zero():
    assert 0 < rank_test([0] * 30, [1] * 30).p < 1e-10
    for count in (12, 30):
        assert 2 / math.factorial(count) <= correlation([(n, n) for n in range(count)])[1] < 1e-8


def test_large_samples_have_the_usual_approximations():
    xs, ys = np.random.default_rng(1).integers(0, 5, (2, 3000)).tolist()
    assert rank_test(xs, ys).p == pytest.approx(stats.mannwhitneyu(xs, ys).pvalue)
    assert correlation(list(zip(xs, ys, strict=True))) == pytest.approx(stats.spearmanr(xs, ys))


def test_quantiles_take_infinite_values_for_the_greatest_and_least():
    def quartiles(values):
        return [quantile(values, share) for share in (0.25, 0.5, 0.75)]

    assert quartiles([math.inf, 2, 1]) == [1.5, 2, math.inf]
    assert quartiles([-math.inf, 1, 2, 3, math.inf]) == [1, 2, 3]
    assert quartiles([-math.inf, 0]) == [-math.inf] * 3
    assert quartiles([math.inf] * 4) == [math.inf] * 3
    assert median([1e308, 1.5e308]).value == 1.25e308
    finite = np.random.default_rng(1).normal(size=(10, 2, 3))
    assert np.allclose(quartiles(finite), np.quantile(finite, [0.25, 0.5, 0.75], axis=0))


def test_extreme_figures_keep_their_sign_and_stay_short():
    assert list(map(figure, (-math.inf, math.inf, 1234.5, 2e300))) == ["-∞", "∞", "1,234", "2e+300"]
