"""`statistical_test` with method="auto"."""

import numpy as np
import pytest

import causent as ce
from causent import _core

ESTIMATORS = ["ksg", "binned", "ordinal", "gaussian"]


@pytest.fixture
def pair():
    x, e = np.random.default_rng(0).normal(size=(2, 2000))
    return x, np.roll(x, 1) + e


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_strong_link_gets_the_least_p_value(pair, estimator):
    test = ce.transfer_entropy(*pair, estimator=estimator).statistical_test(99, rng=0)
    assert test.p_value == 0.01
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


def test_the_seed_decides_the_result_whatever_the_workers(pair):
    first = ce.transfer_entropy(*pair).statistical_test()
    for workers in (1, 2, 5):
        again = ce.transfer_entropy(*pair, workers=workers).statistical_test(rng=first.seed)
        assert again.statistic == first.statistic
        assert np.array_equal(again.null_distribution, first.null_distribution)


def test_dependence_that_no_single_column_shows():
    a, b, e = np.random.default_rng(0).normal(size=(3, 1000))
    for x, y in [(np.c_[a, b], np.sign(a * b) + e / 2), (np.c_[a > 0, b > 0], a * b > 0)]:
        assert ce.mutual_information(x, y).statistical_test(rng=0).p_value == 0.005
        assert ce.mutual_information(y, x).statistical_test(rng=0).p_value == 0.005


def test_memory_is_found_where_there_is_some(pair):
    noise = pair[0]
    assert ce.active_information(noise + np.roll(noise, 1)).statistical_test(rng=0).p_value == 0.005
    assert ce.active_information(noise).statistical_test(rng=0).p_value > 0.05


def test_a_source_that_can_tell_nothing_has_p_value_one(pair):
    assert ce.transfer_entropy(pair[0], pair[0]).statistical_test(rng=0).p_value == 1


@pytest.mark.parametrize("rows", [7, 9, 20, 45])
@pytest.mark.parametrize("n_tests", [1, 2, 19])
def test_short_series_and_few_surrogates(pair, rows, n_tests):
    test = ce.transfer_entropy(pair[0][:rows], pair[1][:rows]).statistical_test(n_tests, rng=0)
    assert np.isfinite([test.statistic, *test.null_distribution]).all()
    assert 1 / (n_tests + 1) <= test.p_value <= 1


def test_coincidence_scores_equal_their_definition():
    """With so few rows, every other row is a neighbour."""
    rng = np.random.default_rng(0)
    n, x, y = 20, rng.normal(size=(20, 35)), rng.normal(size=20)
    surrogates = np.array([rng.permutation(n) for _ in range(70)], np.int32)

    def near(values, share):
        ranks = (1 + (2 * values.argsort().argsort() + 1) * (127 / n)).astype(int)
        close = np.abs(ranks[:, None] - ranks) <= int(254 * (1 - np.sqrt(1 - share)))
        return close & ~np.eye(n, dtype=bool)

    def score(a, b):
        return np.sum((n - 1) * (a & b).sum(1) - a.sum(1) * b.sum(1))

    expected = [
        [score(near(column, share), near(y[rows], 0.35)) for rows in surrogates]
        for column in x.T
        for share in (0.35, 0.07)
    ]
    scores = _core.coincidence_scores(x, 1, y, surrogates, np.empty((n, 0)), _core.Workers(2))
    assert scores.tolist() == expected
