"""`statistical_test` with method="auto"."""

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import binom, chi2

import causent as ce

ESTIMATORS = ["ksg", "binned", "ordinal", "gaussian"]


@pytest.fixture
def pair():
    x, e = np.random.default_rng(0).normal(size=(2, 2000))
    return x, np.roll(x, 1) + e


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_strong_link_has_no_floor_to_its_p_value(pair, estimator):
    test = ce.transfer_entropy(*pair, estimator=estimator).statistical_test(99, rng=0)
    assert 0 < test.p_value < 1e-100
    assert test.t_score > 5
    assert len(test.null_distribution) == 99
    assert "unitless" in repr(test)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_the_reverse_of_a_link_holds_the_level(estimator):
    rejected = 0
    for seed in range(40):
        x, e = np.random.default_rng(seed).normal(size=(2, 500))
        estimate = ce.transfer_entropy(
            np.roll(x, 1) + e, x, estimator=ce.Binned(4) if estimator == "binned" else estimator
        )
        rejected += estimate.statistical_test(99, rng=seed).p_value <= 0.05
    assert rejected <= 6


def test_neither_the_seed_nor_the_workers_change_the_result(pair):
    first = ce.transfer_entropy(*pair).statistical_test()
    for workers in (1, 2, 5):
        again = ce.transfer_entropy(*pair, workers=workers).statistical_test(rng=workers)
        assert again.statistic == first.statistic
        assert np.array_equal(again.null_distribution, first.null_distribution)


def test_dependence_that_no_single_column_shows():
    a, b, e = np.random.default_rng(0).normal(size=(3, 1000))
    for x, y in [(np.c_[a, b], np.sign(a * b) + e / 2), (np.c_[a > 0, b > 0], a * b > 0)]:
        assert ce.mutual_information(x, y).statistical_test(rng=0).p_value < 1e-20
        assert ce.mutual_information(y, x).statistical_test(rng=0).p_value < 1e-20


def test_memory_is_found_where_there_is_some(pair):
    noise = pair[0]
    assert ce.active_information(noise + np.roll(noise, 1)).statistical_test(rng=0).p_value < 1e-20
    assert ce.active_information(noise).statistical_test(rng=0).p_value > 0.05


def test_a_source_that_can_tell_nothing_has_p_value_one(pair):
    assert ce.transfer_entropy(pair[0], pair[0]).statistical_test(rng=0).p_value == 1


@pytest.mark.parametrize("rows", [7, 9, 20, 45])
@pytest.mark.parametrize("n_tests", [1, 2, 19])
def test_short_series_and_few_surrogates(pair, rows, n_tests):
    test = ce.transfer_entropy(pair[0][:rows], pair[1][:rows]).statistical_test(n_tests, rng=0)
    assert np.isfinite([test.statistic, *test.null_distribution]).all()
    assert 0 < test.p_value <= 1


def test_p_values_hold_under_heavy_tails():
    p_values = np.array(
        [
            ce.mutual_information(*np.random.default_rng(seed).standard_t(5, (2, 100)))
            .statistical_test(1)
            .p_value
            for seed in range(300)
        ]
    )
    for level in (0.05, 0.01):
        assert np.sum(p_values <= level) <= binom.ppf(0.99, 300, level)


def test_the_linear_test_is_grangers():
    x, y = np.random.default_rng(0).normal(size=(2, 3000))
    y[1:] += 0.06 * x[:-1]
    estimate = ce.transfer_entropy(x, y, estimator="gaussian")
    expected = chi2.sf(2 * estimate.value * estimate.n_samples, 1)
    assert np.log(estimate.statistical_test().p_value) == pytest.approx(np.log(expected), rel=0.1)


@pytest.mark.parametrize("source", [np.arange(600) // 20 % 2, np.repeat(list("abc"), 200)])
def test_a_source_that_time_explains_cannot_be_judged(source):
    y = np.unique(source, return_inverse=True)[1] + np.random.default_rng(0).normal(size=600)
    with pytest.warns(ce.CausentWarning, match='time alone explains x.*"permutation_test"'):
        assert ce.mutual_information(source, y).statistical_test().p_value > 0.5
    with pytest.warns(ce.CausentWarning, match="time alone explains column 'x'"):
        ce.discover({"x": source, "y": y})


def test_a_switch_at_times_of_its_own_is_a_source():
    rng = np.random.default_rng(0)
    heater = (rng.random(1000) < 0.02).cumsum() % 2
    room = lfilter([1], [1, -0.5], 2 * np.roll(heater, 1) + rng.normal(size=1000))
    assert ce.discover(np.c_[heater, room]).scores[0, 1] > 20
