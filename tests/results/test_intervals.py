import pytest
from pytest import approx
from scipy import stats

import sawbones as sb
from sawbones.results.estimate import student_95, wilson
from small_rules import ward


def test_the_95_percent_interval_covers_the_exact_figure_93_to_97_times_in_100():
    results = [sb.simulate(ward, patients=2000, seed=seed, fields=["days"]) for seed in range(1000)]
    chances = [result.survival for result in results]
    means = [result.recovery.mean for result in results]
    medians = [result.recovery.median for result in results]
    assert 930 <= sum(each.low <= 11 / 16 <= each.high for each in chances) <= 970
    assert 930 <= sum(each.low <= 17.5 <= each.high for each in means) <= 970
    assert sum(each.low <= 14 <= each.high for each in medians) >= 950  # whole days make it cautious


@pytest.mark.parametrize(("hits", "patients"), [(0, 1), (1, 1), (0, 1000), (3, 10), (752_000, 10**6), (50, 50)])
def test_wilson_agrees_with_scipy(hits, patients):
    assert wilson(hits / patients, patients) == approx(stats.binomtest(hits, patients).proportion_ci(method="wilson"))


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 10, 100, 10**9])
def test_student_agrees_with_scipy(freedom):
    assert student_95(freedom) == approx(stats.t.ppf(0.975, freedom), rel=2e-3)


def test_one_patient_says_nothing_of_a_mean():
    mean = sb.simulate(ward, patients=1, seed=1)["days"].mean
    assert (mean.low, mean.high) == (float("-inf"), float("inf"))
