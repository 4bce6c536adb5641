"""Trials, gaps and missing values in networks and tests."""

import numpy as np
import pandas as pd
import pytest

import causent as ce
import designs
from runs import cross_links

ESTIMATORS = ["ksg", ce.Binned(4), "ordinal", "gaussian", "discrete"]
SEARCHES = [{}, {"threshold": 0.08}, {"method": "local"}]


def linked(rows, seed=0):
    """Column 0 drives column 1; column 2 idles."""
    data = np.random.default_rng(seed).normal(size=(rows, 3))
    data[1:, 1] += 1.5 * data[:-1, 0]
    return data


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=str)
def test_masks_trials_and_known_drivers_work_together(estimator):
    rng = np.random.default_rng(1)
    data = np.sign(linked(1500)) if estimator == "discrete" else linked(1500)
    masked = np.ma.masked_array(data, rng.random(data.shape) < 0.03)
    options = {
        "estimator": estimator,
        "nan_policy": "omit",
        "trials": np.cumsum(rng.random(1500) < 0.02),
    }
    known = rng.integers(2, size=1500) if estimator != "ordinal" else None
    network = ce.discover(masked, cond=known, alpha=0.01, rng=0, **options)
    assert cross_links(network) == {(0, 1)}
    assert ce.discover(masked.filled(np.nan), cond=known, alpha=0.01, rng=0, **options) == network
    assert (
        ce.transfer_entropy(masked[:, 0], masked[:, 1], **options)
        .statistical_test(99, rng=0)
        .p_value
        == 0.01
    )
    with pytest.raises(ValueError, match=r"column 0 of data is missing .* nan_policy"):
        ce.discover(masked, estimator=estimator)


@pytest.mark.parametrize("search", SEARCHES, ids=str)
def test_a_gap_in_one_variable_costs_only_the_rows_that_need_it(search):
    data = linked(600)
    data[100:400, 2] = np.nan
    data[50, 0] = np.nan
    (link,) = ce.discover(
        data, targets=1, forbid=[(1, 1)], nan_policy="omit", rng=0, **search
    ).links
    assert (link.source, link.n_samples) == (0, 598)


def test_an_almost_empty_column_is_passed_over():
    data = linked(600)
    data[3:, 2] = np.nan
    with pytest.warns(ce.CausentWarning, match="column 2 of data, too few"):
        assert cross_links(ce.discover(data, nan_policy="omit", rng=0)) == {(0, 1)}


def test_links_are_found_though_no_row_is_complete():
    rng = np.random.default_rng(0)
    data = rng.normal(size=(1000, 30))
    data[7:, 1] += data[:-7, 0]
    data[3:, 2] += data[:-3, 29] ** 2
    data[rng.random(data.shape) < 0.05] = np.nan
    network = ce.discover(data, max_lag=7, targets=[1, 2], nan_policy="omit", rng=0)
    assert {(link.source, link.target, link.lag) for link in network.links} == {
        (0, 1, 7),
        (29, 2, 3),
    }


@pytest.mark.parametrize("search", SEARCHES, ids=str)
def test_february_is_not_the_past_of_december(search):
    days = pd.date_range("2001-01-01", "2008-12-31")
    frame = pd.DataFrame(linked(len(days)), index=days)[days.month.isin([12, 1, 2])]
    winters = frame.index.year + (frame.index.month == 12)
    network = ce.discover(frame, targets=1, forbid=[(1, 1)], rng=0, **search)
    assert [(link.source, link.n_samples) for link in network.links] == [
        (0, len(frame) - winters.nunique())
    ]


@pytest.mark.parametrize("search", SEARCHES, ids=str)
def test_no_past_crosses_between_trials(search):
    """Only the first row of each trial follows the last row of the trial before."""
    data = np.random.default_rng(0).normal(size=(900, 2))
    data[3::3, 1] = data[2:-1:3, 0]
    assert cross_links(ce.discover(data, targets=1, rng=0, **search)) == {(0, 1)}
    assert ce.discover(data, targets=1, trials=np.arange(900) // 3, rng=0, **search).links == []


@pytest.mark.parametrize("estimator", ["ksg", "gaussian"])
def test_a_response_locked_to_the_trial_does_not_pass_a_single_test(estimator):
    rejected = 0
    for seed in range(30):
        data, _, options = designs.evoked(np.random.default_rng(seed))
        estimate = ce.transfer_entropy(*data.T[2:], trials=options["trials"], estimator=estimator)
        rejected += estimate.statistical_test(99, rng=seed).p_value <= 0.05
    assert rejected <= 5


@pytest.mark.filterwarnings("ignore::causent.CausentWarning")
@pytest.mark.parametrize("name", ["antivirus", "middleware"])
def test_monitoring_data_with_ties_counters_and_a_clock(outside_data, name):
    frame = pd.read_csv(outside_data / "monitoring" / f"{name}.csv")
    network = ce.discover(frame, rng=0)
    assert network.names == list(frame.columns[1:])
    assert network.links
    assert all(np.isfinite(link.value) for link in network.links)
