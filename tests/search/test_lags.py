"""Lags that are found from the data."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import causent as ce
import long_lags
import situations
from runs import cross_links
from situations import ar, follow, lag


def between(network):
    return {(k.source, k.target, k.lag) for k in network.links if k.source != k.target}


def delayed(delay, rows=600, seed=0):
    rng = np.random.default_rng(seed)
    x = ar(rng, rows, 1)[:, 0]
    return np.c_[x, follow(rng, 0.6 * lag(x, delay))]


@pytest.mark.parametrize("case", long_lags.CASES, ids=lambda case: case.__name__)
def test_a_lone_link_is_found_at_exactly_its_lag(case):
    assert long_lags.outcomes(case, 0)[0]


def test_the_choice_is_printed_and_kept(tmp_path):
    network = ce.discover(delayed(12))
    assert network.settings["lags"] == list(range(1, 13))
    assert (network.settings["max_lag"], network.settings["lag_limit"]) == (12, 60)
    assert "Lags: up to 12, chosen from 1 to 60." in str(network)
    network.save(tmp_path / "network.json")
    assert ce.Network.load(tmp_path / "network.json").settings == network.settings


@pytest.mark.parametrize(("rows", "trial", "limit"), [(100, 100, 25), (600, 21, 5), (600, 8, 2)])
def test_the_limit_shrinks_for_short_series_and_trials(rows, trial, limit):
    network = ce.discover(delayed(1, rows), trials=np.arange(rows) // trial)
    assert network.settings["lag_limit"] == limit
    assert between(network) == {(0, 1, 1)}


def test_only_the_lags_that_are_found_cost_rows():
    assert (
        ce.discover(delayed(1)).n_samples == ce.discover(delayed(1), max_lag=300).n_samples == 599
    )
    assert {link.n_samples for link in ce.discover(delayed(40)).parents(1)} == {560}


def test_no_lag_crosses_trials_or_gaps():
    data = np.random.default_rng(0).normal(size=(2000, 2))
    starts = np.arange(2000) % 40 < 8
    data[starts, 1] += 3 * lag(data[:, 0], 8)[starts]
    assert (0, 1, 8) in between(ce.discover(data))
    assert (0, 1) not in cross_links(ce.discover(data, trials=np.arange(2000) // 40))
    days = pd.to_datetime(np.arange(2000) + np.arange(2000) // 40 * 100, unit="D")
    assert (0, 1) not in cross_links(ce.discover(pd.DataFrame(data, days)))


@pytest.mark.parametrize("estimator", ["gaussian", "ksg", "ordinal", "binned"])
@pytest.mark.parametrize("trials", [None, np.arange(600) // 30])
def test_a_named_estimator_values_a_long_lag_on_its_own_rows(estimator, trials):
    data = np.random.default_rng(0).normal(size=(600, 2))
    data[:, 1] += lag(data[:, 0], 5)
    found, told = (
        ce.discover(data, lags=lags, estimator=estimator, trials=trials, alpha=0.01).parents(1)
        for lags in (None, 5)
    )
    assert [(k.lag, k.value, k.n_samples) for k in found] == [(5, told[0].value, told[0].n_samples)]


def test_lags_that_few_rows_have_are_left_out():
    with pytest.warns(ce.CausentWarning, match="lags over 9 reach past"):
        network = ce.discover(delayed(1), trials=np.arange(600) // 12, max_lag=30)
    assert between(network) == {(0, 1, 1)}


def test_a_known_driver_beyond_max_lag_is_named():
    x, y = delayed(12).T
    with pytest.warns(ce.CausentWarning, match="cond.* tells of 'y' at lag 12"):
        ce.discover({"y": y}, cond=x, max_lag=2)


def test_a_lag_reaches_over_absent_dates():
    frame = pd.DataFrame(delayed(12), pd.date_range("2020", periods=600))
    assert between(ce.discover(frame.drop(frame.index[5::23]))) == {(0, 1, 12)}


def test_a_common_cause_at_long_lags_leaves_no_short_link():
    rng = np.random.default_rng(0)
    x = ar(rng, 1000, 1)[:, 0]
    effects = np.c_[follow(rng, lag(x, 20)), follow(rng, lag(x, 22))]
    assert between(ce.discover(effects, cond=x)) == set()
    assert between(ce.discover(np.c_[x, effects])) == {(0, 1, 20), (0, 2, 22)}


def test_a_long_lag_of_the_own_past_is_a_link():
    network = ce.discover(ar(np.random.default_rng(0), 1000, 1, [0.3, *[0] * 10, 0.4]), alpha=0.01)
    assert {link.lag for link in network.links} == {1, 12}


def test_many_weak_lags_show_together():
    runs = [situations.ten_weak_lags(np.random.default_rng(seed))[0] for seed in range(6)]
    assert sum((0, 1) in cross_links(ce.discover(data)) for data in runs) >= 5


def test_alpha_holds():
    runs = [ce.discover(ar(np.random.default_rng(seed), 300, 4)) for seed in range(40)]
    false = sum(len({target for _, target in cross_links(network)}) for network in runs)
    assert false <= binom.ppf(0.95, 160, 0.05)


@pytest.mark.parametrize("method", ["auto", "shift"])
def test_a_given_max_lag_warns_of_what_lies_beyond(method):
    with pytest.warns(ce.CausentWarning, match="0 tells of 1 at lag 9, beyond max_lag=2"):
        ce.discover(delayed(9), max_lag=2, method=method, rng=0)
    assert not between(ce.discover(delayed(9), lags=[1, 2]))
    assert not between(ce.discover(delayed(9), max_lag=2, forbid=[(0, 1)]))


def test_another_method_searches_the_lags_that_the_default_finds():
    assert between(ce.discover(delayed(9), method="shift", rng=0)) == {(0, 1, 9)}


def test_a_threshold_searches_one_lag():
    assert ce.discover(delayed(2), threshold=0.05).settings["lags"] == [1]


def test_require_and_forbid():
    assert between(ce.discover(delayed(9), require=[(1, 0)])) == {(1, 0, 1), (0, 1, 9)}
    assert between(ce.discover(delayed(9), require=[(1, 0, np.int64(30))])) == {
        (1, 0, 30),
        (0, 1, 9),
    }
    assert not between(ce.discover(delayed(9), forbid=[(0, 1)]))
    assert (0, 1, 9) not in between(ce.discover(delayed(9), forbid=[(0, 1, 9)]))
