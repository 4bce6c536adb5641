"""Panels, trials by name, and `where`."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import causent as ce
from samples import network, pair, panel

PANEL = panel()
EXPECTED = network(PANEL[["x", "y"]], trials=PANEL.firm.to_numpy())
ORDERS = {
    "by firm": PANEL,
    "by year": PANEL.sort_values(["year", "firm"], ignore_index=True),
    "newest first": PANEL[::-1],
    "shuffled": PANEL.sample(frac=1, random_state=0),
}


def test_the_expected_network_loses_one_row_a_firm():
    assert [(k.source, k.target, k.n_samples) for k in EXPECTED[1]] == [("x", "y", 288)]


@pytest.mark.parametrize("order", ORDERS)
def test_a_panel_may_come_in_any_order(order):
    frame = ORDERS[order]
    assert network(frame, time="year", trials="firm") == EXPECTED
    assert network(pl.DataFrame(frame.to_dict("list")), time="year", trials="firm") == EXPECTED
    assert network(frame.set_index(["firm", "year"])) == EXPECTED
    assert network(frame.set_index(["year", "firm"])) == EXPECTED
    assert network(frame.set_index(["firm", "year"]).rename_axis([None, None])) == EXPECTED
    with pytest.warns(ce.CausentWarning, match="'year' of data is taken for time"):
        assert network(frame, trials="firm") == EXPECTED


@pytest.mark.parametrize("order", ORDERS)
def test_every_function_reads_a_panel_alike(order):
    frame, options = ORDERS[order], {"time": "year", "trials": "firm"}
    indexed = frame.set_index(["year", "firm"])
    expected = ce.transfer_entropy(PANEL.x, PANEL.y, trials=PANEL.firm).value
    assert ce.transfer_entropy(indexed.x, indexed.y).value == expected
    assert ce.transfer_entropy(frame.drop(columns="y"), frame.y, **options).value == expected
    assert ce.pairwise(frame, **options).values[0, 1, 0] == expected


def test_firms_may_be_numbers_and_have_several_labels():
    frame = ORDERS["by year"].assign(firm=lambda f: f.firm.str[1:].astype(int))
    assert network(frame.set_index(["year", "firm"])) == EXPECTED
    assert network(frame.set_index(["year", "firm"]).rename_axis(["wave", "id"])) == EXPECTED
    split = frame.assign(sector=frame.firm // 4, firm=frame.firm % 4)
    assert network(split, time="year", trials=["sector", "firm"]) == EXPECTED
    assert network(split.set_index(["sector", "firm", "year"])) == EXPECTED
    waves = frame.assign(year=frame.year - 1990).set_index(["firm", "year"])
    with pytest.warns(ce.CausentWarning, match="'visit' of data is taken for time"):
        assert network(waves.rename_axis(["id", "visit"])) == EXPECTED
    assert (
        network(frame.assign(year=frame.year.astype(str)).set_index(["firm", "year"])) == EXPECTED
    )


def test_a_level_that_changes_within_a_trial_does_not_cut_it():
    sized = PANEL.assign(size=np.where(PANEL.x > 0, "large", "small"))
    assert network(sized.set_index(["firm", "size", "year"])) == EXPECTED
    days = pd.date_range("2020", periods=300)
    with pytest.warns(ce.CausentWarning, match="passed over.*trials="):
        assert network(pair().set_index([days, days.day_name()])) == network(pair())
    assert network(PANEL.drop(columns="year").set_index("firm")) == EXPECTED
    assert network(PANEL[["x", "y"]].set_index([days, PANEL.firm])) == EXPECTED


def test_a_level_that_may_be_the_month_is_refused():
    months = pd.date_range("1995", periods=300, freq="MS")
    with pytest.raises(ValueError, match="may be a part of the year"):
        network(pair().set_index([months.year, months.month]))


@pytest.mark.parametrize("order", ["newest first", "shuffled"])
def test_named_trials_out_of_order_need_their_time(order):
    frame = ORDERS[order].reset_index(drop=True).rename(columns={"year": "visit"})
    with pytest.raises(ValueError, match=r"'visit' of data .*time="):
        network(frame, trials="firm")


def test_trials_of_two_rows_may_share_labels():
    frame = pair().assign(side=np.repeat(["a", "b"] * 75, 2))
    assert ce.pairwise(frame, trials="side").values[0, 1, 0] == (
        ce.transfer_entropy(frame.x, frame.y, trials=frame.side).value
    )


def test_with_no_time_a_trials_rows_keep_their_order():
    assert network(ORDERS["by year"].drop(columns="year"), trials="firm") == EXPECTED


@pytest.mark.parametrize("timed", [False, True])
def test_recordings_that_share_a_label_stay_apart(timed):
    frame = PANEL.assign(firm=np.where(np.arange(300) // 25 % 2, "rest", "task"))
    options = {"time": "year"} if timed else {}
    assert (
        network(frame if timed else frame.drop(columns="year"), trials="firm", **options)
        == EXPECTED
    )


def test_the_column_given_as_trials_is_no_variable():
    frame = PANEL.drop(columns="year")
    for trials in (frame.firm, frame.firm.tolist()):
        assert network(frame, trials=trials) == EXPECTED


@pytest.mark.filterwarnings("ignore:.* taken for time:causent.CausentWarning")
@pytest.mark.parametrize("order", ["by firm", "by year"])
@pytest.mark.parametrize("time", ["year", "wave"])
@pytest.mark.parametrize("numbered", [False, True])
def test_a_panel_is_never_one_series(order, time, numbered):
    with pytest.raises(ValueError, match="trials="):
        network(ORDERS[order].rename(columns={"year": time}).reset_index(drop=not numbered))


def test_a_firm_cannot_have_a_year_twice():
    frame = pd.concat([ORDERS["by year"], PANEL[:1]], ignore_index=True)
    with pytest.raises(ValueError, match="row 300 of column 'year' of data is at 1990, after 1990"):
        network(frame, time="year", trials="firm")


@pytest.mark.parametrize("by", ["date", "variable"])
@pytest.mark.parametrize("index", [[], ["date"], ["date", "variable"]])
def test_long_format_is_refused(by, index):
    long = pair().assign(date=pd.date_range("2020", periods=300)).melt("date")
    long = long.sort_values(by, kind="stable")
    with pytest.raises(ValueError, match="pivot"):
        network(long.set_index(index) if index else long)


def seasonal():
    """x drives y in every fourth block of five rows, and y drives x in the rest."""
    x, y = np.random.default_rng(0).normal(size=(2, 2000))
    winter = np.arange(2000) // 5 % 4 == 1
    for t in range(1, 2000):
        (y if winter[t] else x)[t] += 0.7 * (x if winter[t] else y)[t - 1]
    return pd.DataFrame({"x": x, "y": y}), winter


def test_where_chooses_the_targets_and_their_pasts_may_lie_elsewhere():
    frame, winter = seasonal()
    names, links = network(frame, where=winter, max_lag=2)
    assert [(k.source, k.target, k.n_samples) for k in links if k.value > 0.02] == [("x", "y", 500)]
    assert network(frame.assign(winter=winter), where="winter", max_lag=2) == (names, links)
    assert [(k.source, k.target) for k in network(frame, where=~winter)[1]] == [("y", "x")]

    rows = np.flatnonzero(winter)
    x, y = frame.to_numpy().T
    plain = ce.KSG(normalize=False)
    expected = ce.mutual_information(x[rows - 1], y[rows], cond=y[rows - 1], estimator=plain)
    estimate = ce.transfer_entropy(x, y, where=winter, estimator=plain)
    assert_allclose(estimate.local_vals(), expected.local_vals())
    assert ce.pairwise(frame, where=winter, estimator=plain).values[0, 1, 0] == estimate.value


def test_where_follows_its_rows_through_sorting_and_gaps():
    frame = ORDERS["shuffled"].query("year != 2000")
    link = network(frame, time="year", trials="firm", where=frame.year > 1995, targets="y")[1][0]
    assert link.n_samples == 12 * (19 - 2)


def test_a_checkpoint_knows_its_rows(tmp_path):
    frame, winter = seasonal()
    network(frame, where=winter, checkpoint=tmp_path / "run.json")
    for where in (None, ~winter):
        with pytest.raises(ValueError, match="other where"):
            network(frame, where=where, checkpoint=tmp_path / "run.json")


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ([True] * 10, "where has 10 values for 300 rows"),
        (np.arange(300), "True or False"),
        (np.zeros(300, bool), "false in every row"),
        ([None] + [True] * 299, "no value in row 0"),
        (pd.Series(True, range(1, 301)), "different indexes"),
        ("winter", "where names 'winter'"),
    ],
)
def test_a_bad_where_is_refused(where, message):
    with pytest.raises(ValueError, match=message):
        network(pair(), where=where)
