"""Trials, gaps and missing values in networks and tests."""

import warnings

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
        < 1e-20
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


def _dropout(rng):
    """A sensor fails just when the target is high."""
    x, y = rng.normal(size=(2, 600))
    return {"x": np.where(np.roll(y, -1) > 1, np.nan, x), "y": y}, {"nan_policy": "omit"}


def _replaced_sensor(rng):
    u, v, e = rng.normal(size=(3, 600))
    y, first = np.roll(u, 1) + e, np.arange(600) < 300
    return {"u": np.where(first, u, np.nan), "v": np.where(first, np.nan, v), "y": y}, {
        "nan_policy": "omit"
    }


def _sparse_table(rng):
    states = rng.integers(8, size=(2, 600))
    x, y = rng.integers(2, size=(8, 8))[*states] ^ (rng.random((2, 600)) < 0.1)
    return {"x": x, "y": np.roll(y, 1)}, {"cond": list(states)}


def _many_labels(rng):
    label = rng.integers(30, size=600)
    x, y = 2 * rng.normal(size=30)[label] + rng.normal(size=(2, 600))
    return {"x": x, "y": np.roll(y, 1)}, {"cond": np.char.add("c", label.astype(str))}


@pytest.mark.parametrize("case", [_dropout, _replaced_sensor, _sparse_table, _many_labels])
def test_patterns_of_gaps_and_rough_drivers_are_no_parents(case):
    false = 0
    for seed in range(10):
        data, options = case(np.random.default_rng(seed))
        false += any(
            link.source != "u" for link in ce.discover(data, targets="y", rng=seed, **options).links
        )
    assert false <= 2


def test_trials_that_no_surrogate_can_move_do_not_hide_a_link():
    data = linked(1000)
    lopsided = np.r_[np.zeros(979), np.repeat(np.arange(1, 8), 3)]
    assert (0, 1) in cross_links(ce.discover(data, trials=lopsided, rng=0))
    estimate = ce.mutual_information(data[:-1, 0], data[1:, 1], trials=np.arange(999))
    assert estimate.statistical_test(rng=0).p_value < 1e-20
    with pytest.raises(ValueError, match="hardly any rows"):
        estimate.statistical_test(method="shift")


@pytest.mark.parametrize("spike", [1e3, 1e12])
def test_a_spike_leaves_the_value_alone(spike):
    x, y, _ = linked(1000).T
    clean = ce.transfer_entropy(x, y).value
    x[5] += spike
    assert ce.transfer_entropy(x, y).value == pytest.approx(clean, abs=0.02)


DAYS = pd.date_range("2020-01-01", periods=300)
WORKDAYS = pd.bdate_range("2020-01-01", periods=150)


@pytest.mark.parametrize(
    ("index", "trials", "rows"),
    [
        (
            pd.MultiIndex.from_product([["a"], DAYS.delete(100).append(DAYS[-1:].shift(1))]),
            None,
            298,
        ),
        (pd.Index(DAYS.strftime("%Y%m%d").astype(int)), None, 299),
        (
            pd.Index(
                pd.period_range("2000-01", periods=300, freq="M").strftime("%Y%m").astype(int)
            ),
            None,
            299,
        ),
        (pd.date_range("2020", periods=300, freq="100ns"), None, 299),
        (pd.Index(1_700_000_000 * 10**9 + 100 * np.arange(300)), None, 299),
        (WORKDAYS.append(WORKDAYS + pd.Timedelta(hours=13)), np.arange(300) // 150, 298),
    ],
)
def test_only_real_gaps_cost_rows(index, trials, rows):
    frame = pd.DataFrame(linked(300), index=index)
    assert ce.transfer_entropy(frame[0], frame[1], trials=trials).n_samples == rows


def test_a_variable_is_not_a_clock_for_its_name_or_type_alone():
    rng = np.random.default_rng(0)
    waits = pd.to_timedelta(rng.random(300), "s")
    frame = pd.DataFrame(
        {"step": rng.integers(2, size=300), "T": rng.random(300).cumsum(), "wait": waits}
    )
    assert ce.discover(frame, rng=0).names == ["step", "T", "wait"]
    with pytest.raises(ValueError, match="lacks the time of row 7"):
        ce.discover(frame.set_axis(DAYS.where(np.arange(300) != 7)))


def test_a_pair_with_no_rows_in_common_gets_nan():
    data, options = _replaced_sensor(np.random.default_rng(0))
    with pytest.warns(ce.CausentWarning, match="'u' and 'v' have too few rows"):
        result = ce.pairwise(data, n_tests=19, rng=0, **options)
    assert np.isnan(result.values[[0, 1], [1, 0]]).all()
    assert result.values[0, 2, 0] > 0.2


def test_levels_in_trials_of_three_rows_get_a_warning():
    rng = np.random.default_rng(0)
    data = rng.normal(size=(600, 2)) + np.repeat(rng.normal(size=(200, 2)), 3, axis=0)
    with pytest.warns(ce.CausentWarning, match="trials of under 4 rows can show none"):
        ce.discover(data, trials=np.arange(600) // 3)


def test_a_season_of_the_spread_in_trials_of_three_rows_has_no_growth():
    data = np.random.default_rng(0).normal(size=(400, 3, 2)) * [[1], [1], [3]]
    with warnings.catch_warnings(action="ignore", category=ce.CausentWarning):
        network = ce.discover(data.reshape(-1, 2), trials=np.arange(1200) // 3)
    assert not (network.scores > 3).any()
