import math

import pytest

from gplang.runs.experiments.statistics import effort, holm, median, rank_test, rate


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
