"""`compare`, `track`, `stability` and `response`."""

import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import causent as ce
import questions
from situations import lag

X, W, E = np.random.default_rng(0).normal(size=(3, 1200))
LATE = np.arange(1200) >= 600
FRAME = pd.DataFrame({"x": X, "w": W, "y": np.where(LATE, 1, 0.3) * lag(X) + lag(W, 2) ** 2 + E})
NETWORK = ce.discover(FRAME, max_lag=2, alpha=0.001)
XY = [("x", "y")]


def name(case):
    return case.__name__


@pytest.mark.parametrize("case", questions.SAME, ids=name)
def test_groups_with_the_same_link_seldom_differ(case):
    assert sum(questions.outcome(case, seed) for seed in range(10)) <= 2


@pytest.mark.parametrize("case", questions.DIFFERENT + questions.TRACKED, ids=name)
def test_a_change_is_found(case):
    assert sum(questions.outcome(case, seed) for seed in range(4)) >= 3


def test_groups_by_name_by_labels_and_in_any_order_of_rows():
    frame = FRAME.assign(era=np.where(LATE, "new", "old"), t=np.arange(1200))
    table = ce.compare(NETWORK, frame, "era").to_pandas().set_index(["source", "group"])
    assert table.effect["x"].to_dict() == pytest.approx({"new": 1, "old": 0.3}, abs=0.1)
    assert table.q_value["x"].max() < 1e-9 < 0.05 < table.q_value["w"].min()
    mixed = frame.sample(frac=1, random_state=0)[["y", "era", "w", "t", "x"]]
    again = ce.compare(NETWORK, mixed, mixed.era.to_numpy(), time="t", workers=1).to_pandas()
    assert again.effect.tolist() == table.effect.tolist()


def test_rows_with_no_label_are_in_no_group_and_a_small_group_is_left_out():
    by = np.where(LATE, "b", "a").astype(object)
    by[:100], by[100:105] = None, "c"
    with pytest.warns(ce.CausentWarning, match="'c' has too few"):
        rows = ce.compare(NETWORK, FRAME, by, links=XY).rows
    assert {row["group"]: row["n_samples"] for row in rows} == {"c": 0, "a": 493, "b": 598}
    assert rows[0]["p_value"] < 1e-9


def test_groups_that_take_turns_keep_their_rows():
    rows = ce.compare(NETWORK, FRAME, np.arange(1200) % 2, links=XY).rows
    assert sum(row["n_samples"] for row in rows) == 1198


def test_two_subjects_are_not_taken_for_a_difference_between_ten():
    slopes = np.repeat([0.3, 0.2, 0.4, 0.3, 0.3, 0.3, 0.2, 0.3, 1.5, 1.5], 120)
    frame = pd.DataFrame({"x": X, "y": slopes * lag(X) + E})
    alone, subjects = (
        ce.compare(ce.discover(frame, lags=1, trials=trials), frame, LATE, links=XY).rows[0]
        for trials in (None, np.arange(1200) // 120)
    )
    assert alone["p_value"] < 0.001 < 0.05 < subjects["p_value"]


def test_a_loaded_network_asks_for_what_it_did_not_save(tmp_path):
    options = {"trials": np.arange(1200) // 100, "cond": W}
    network = ce.discover(FRAME[["x", "y"]], lags=1, estimator=ce.KSG(k=8), base=2, **options)
    network.save(tmp_path / "net.json")
    loaded = ce.Network.load(tmp_path / "net.json")
    with pytest.raises(ValueError, match=r"found with trials=\.\.\."):
        ce.compare(loaded, FRAME, LATE)
    with pytest.raises(ValueError, match="pass that again"):
        ce.compare(network, FRAME[::-1].reset_index(drop=True), LATE)
    assert ce.compare(loaded, FRAME, LATE, **options).rows == ce.compare(network, FRAME, LATE).rows


def test_a_network_of_format_1_can_be_asked():
    network = ce.Network.load(Path(__file__).parents[1] / "formats" / "network-1.json")
    first = network.links[0]
    assert (first.interval, first.effect, first.effect_interval, first.kind) == (None,) * 4
    data = dict(zip(network.names, np.random.default_rng(0).normal(size=(9, 300)), strict=False))
    assert len(ce.track(network, data, 300).rows) == len(network.links)
    assert str(first.source) in network.summary()


def test_one_window_over_all_rows_is_the_link():
    for row, link in zip(ce.track(NETWORK, FRAME, 1200).rows, NETWORK.links, strict=True):
        assert (row["value"], row["effect"]) == pytest.approx((link.value, link.effect))


def test_windows_are_dated_and_pass_over_a_gap():
    days = pd.date_range("2020", periods=600).append(pd.date_range("2030", periods=600))
    rows = ce.track(NETWORK, FRAME.set_axis(days), 200, links=XY).rows
    assert rows[0]["time"] == datetime.datetime(2020, 4, 10)
    assert len(rows) < 16
    assert [round(row["effect"]) for row in (rows[0], rows[-1])] == [0, 1]


def test_windows_keep_their_zone_and_another_step_is_refused():
    frame = FRAME.set_axis(pd.date_range("2021", periods=1200, tz="Asia/Tokyo"))
    network = ce.discover(frame, lags=1)
    rows = ce.track(network, frame, 1200, links=network.links).rows
    assert str(rows[0]["time"]) == str(frame.index[600])
    with pytest.raises(ValueError, match="1 days apart, but these are 2 days"):
        ce.track(network, frame[::2], 300)


def test_a_source_that_rests_in_a_group_has_no_effect_there():
    rests, acts = ce.compare(NETWORK, FRAME.assign(x=X * LATE), LATE, links=XY).rows
    assert np.isnan([rests["effect"], rests["p_value"]]).all()
    assert acts["effect"] == pytest.approx(1, abs=0.1)


def test_any_lag_can_be_measured_in_any_units():
    frame = FRAME.assign(x=1e-100 * X, y=1e100 * (lag(X, 9) + E))
    row, _ = ce.compare(NETWORK, frame, LATE, links=[("x", "y", 9)]).rows
    assert 0.8e200 < row["effect_low"] < row["effect_high"] < 1.2e200
    assert row["p_value"] > 0.01


def test_a_printed_response_shows_its_changes_beside_an_offset():
    lines = repr(ce.response(NETWORK, FRAME + 1e6, "x", "y")).splitlines()[2:]
    assert len({line.split()[1] for line in lines}) == len(lines) == 25


def test_inside_trials_time_is_the_trials_own():
    frame = FRAME.assign(t=np.tile(np.arange(-10, 30) / 10, 30), trial=np.arange(1200) // 40)
    network = ce.discover(frame, time="t", trials="trial", max_lag=2)
    rows = ce.track(network, frame, 20, links=XY).rows
    assert [(row["time"], row["n_samples"]) for row in rows[1:]] == [(1, 600), (2, 600)]


def test_stability_tells_firm_pairs_from_absent_ones_and_repeats():
    found = ce.stability(NETWORK, FRAME, n_resamples=6, rng=1)
    assert found.shares.round().tolist() == NETWORK.adjacency().tolist()
    again = ce.stability(NETWORK, FRAME, n_resamples=6, rng=found.seed, workers=1)
    assert again.rows == found.rows


def test_stability_follows_targets_and_same_time_links():
    frame = pd.DataFrame({"x": X, "y": X**2 + E})[:500]
    network = ce.discover(frame, same_time=True, lags=1, targets="y")
    shares = ce.stability(network, frame, n_resamples=3, rng=0).shares
    assert shares[0, 1] == 1
    assert np.isnan(shares[:, 0]).all()


def test_a_response_is_the_curve_with_its_spread():
    frame = FRAME.assign(y=lag(W, 2) ** 2 + lag(X) + np.exp(0.4 * lag(W, 2)) * E)
    table = ce.response(NETWORK, frame, "w", "y").to_pandas()
    assert (table.lag == 2).all()
    assert ((table.low < table.x**2) & (table.x**2 < table.high)).mean() >= 0.8
    assert table.spread.tolist() == pytest.approx(np.exp(0.4 * table.x).tolist(), rel=0.2)


@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (0, 1e40), (0, 1e-50)])
def test_a_response_is_the_same_in_any_units(offset, scale):
    x, e = np.random.default_rng(0).normal(size=(2, 500))
    y = lag(x) + e
    network = ce.discover(np.c_[x, y], max_lag=1)
    usual, other = (
        ce.response(network, np.c_[x, one], 0, 1).to_pandas() for one in (y, y * scale + offset)
    )
    assert np.allclose((other.high - offset) / scale, usual.high, atol=1e-4)
    assert np.allclose(other.spread / scale, usual.spread, atol=1e-4)


def test_a_response_to_labels_is_by_their_own_names():
    frame = pd.DataFrame({"x": np.where(X > 0, "up", "down"), "y": lag(2.0 * (X > 0)) + E})
    network = ce.discover(frame, lags=1)
    means = {row["x"]: row["mean"] for row in ce.response(network, frame, "x", "y").rows}
    assert means == pytest.approx({"up": 2, "down": 0}, abs=0.15)
    with pytest.raises(ValueError, match="'x' is not such"):
        ce.response(network, frame, "y", "x", lag=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ce.compare(FRAME, NETWORK, LATE), "comes first"),
        (lambda: ce.compare(NETWORK, FRAME[["x", "y"]], LATE), "no column 'w'"),
        (lambda: ce.compare(NETWORK, FRAME, LATE[:9]), "9 values for 1200 rows"),
        (lambda: ce.compare(NETWORK, FRAME, "z"), "by names 'z'"),
        (lambda: ce.compare(NETWORK, FRAME, X), "into a few bins"),
        (lambda: ce.compare(NETWORK, FRAME, LATE * 0), "gives 1 groups"),
        (lambda: ce.compare(NETWORK, FRAME, LATE, links=("x", "y")), "must be a list of"),
        (lambda: ce.track(NETWORK, FRAME, 1201), "longer than the record"),
        (lambda: ce.track(NETWORK, FRAME, 5), "too few usable rows"),
        (lambda: ce.track(NETWORK, FRAME, "30D"), "whole number"),
        (lambda: ce.track(NETWORK, FRAME, 100, step=0), "step must be at least 1"),
        (lambda: ce.stability(NETWORK, FRAME, n_resamples=0), "at least 1"),
        (lambda: ce.response(NETWORK, FRAME, "y", "x"), "give its lag"),
        (lambda: ce.response(NETWORK, FRAME, "z", "x"), "not a variable"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_ordered_categories_keep_their_order():
    rng, order = np.random.default_rng(0), ["low", "middle", "high"]
    dose, age = rng.integers(3, size=900), np.repeat([2, 0, 1], 300)
    data = pd.DataFrame({"dose": pd.Categorical.from_codes(dose, order, ordered=True)})
    data["y"] = np.roll(dose, 1) + rng.normal(size=900)
    network = ce.discover(data, max_lag=1)
    rows = ce.response(network, data, "dose", "y").rows
    assert [(row["x"], round(row["mean"])) for row in rows] == list(
        zip(order, range(3), strict=True)
    )
    data["y"] += (age == 2) * 3 * np.roll(dose, 1)
    by = pd.Categorical.from_codes(age, order, ordered=True)
    rows = ce.compare(network, data, by, links=[("dose", "y")]).rows
    assert [row["group"] for row in rows] == order
    assert rows[2]["value"] > 2 * rows[0]["value"]


@pytest.mark.parametrize("labelled", [False, True])
def test_a_coordinate_of_the_trials_gives_the_groups(labelled):
    xr = pytest.importorskip("xarray")
    x, e = np.random.default_rng(0).normal(size=(2, 10, 80))
    coords = {"task": ("trial", ["rest", "move"] * 5)} | (
        {"trial": range(3, 13)} if labelled else {}
    )
    dims = "trial", "time"
    data = xr.Dataset({"x": (dims, x), "y": (dims, np.roll(x, 1, 1) + e)}, coords)
    network = ce.discover(data, max_lag=1)
    assert ce.compare(network, data, data.task).rows == ce.compare(network, data, "task").rows
