"""Intervals, effects and kinds of links, the summary, and an estimate's interval."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import causent as ce
import estimates
import intervals
from links import CASES
from runs import Named
from situations import follow, lag

X, W, E = np.random.default_rng(0).normal(size=(3, 1000))
DATA = {"x": 100 * X + 5, "w": W, "y": 3 * follow(np.random.default_rng(1), lag(W - 0.5 * X))}


def link(network, source, target="y"):
    return next(one for one in network.parents(target) if one.source == source)


@pytest.mark.parametrize("name", CASES)
def test_intervals_hold_and_kinds_are_right(name):
    *held, ratio = np.mean([intervals.outcomes(Named(name), seed) for seed in range(8)], axis=0)
    assert min(held) >= 0.6
    assert ratio == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("name", estimates.ESTIMATES)
def test_an_estimates_interval_holds(name):
    assert sum(estimates.outcomes(Named(name), seed)[0] for seed in range(6)) >= 4


def test_a_linear_effect_is_least_squares_in_the_datas_units():
    found = link(ce.discover(DATA, max_lag=1, estimator="gaussian"), "x")
    frame = pd.DataFrame(DATA)
    fit = sm.OLS(frame.y[1:], sm.add_constant(frame.shift()[1:])).fit()
    assert found.effect == pytest.approx(fit.params["x"], rel=0.01)
    assert np.ptp(found.effect_interval) == pytest.approx(np.ptp(fit.conf_int().loc["x"]), rel=0.25)


def test_an_effect_is_in_the_datas_units_where_the_model_takes_a_logarithm():
    x = np.exp(follow(np.random.default_rng(2), 0 * X, 0.9, 0.4))
    network = ce.discover({"x": x, "y": 2 * lag(x) + E}, max_lag=1)
    assert network.settings["scales"]["x"] == "logarithm"
    assert (link(network, "x").effect, link(network, "x").kind) == (
        pytest.approx(2, 0.05),
        "linear",
    )


def test_a_kind_is_in_the_datas_units():
    for x, y in (X, np.exp(lag(X) + 0.3 * E)), (np.exp(X), lag(X) + 0.3 * E):
        assert link(ce.discover({"x": x, "y": y}, lags=1), "x").kind == "nonlinear"


def test_a_shared_season_is_no_part_of_an_effect():
    season = 3 * np.sin(np.arange(1000) * np.pi / 6)
    network = ce.discover({"x": X + season, "y": 0.3 * lag(X) + np.roll(season, 1) + E}, max_lag=1)
    assert link(network, "x").effect == pytest.approx(0.3, abs=0.07)
    assert all("12 rows" in terms[0] for terms in network.settings["time_terms"].values())


def test_volatility_is_not_taken_for_a_predictable_return():
    returns, variance = np.random.default_rng(0).normal(size=3000), 1.0
    for t in range(1, 3000):
        variance = 0.2 + 0.3 * returns[t - 1] ** 2 + 0.5 * variance
        returns[t] *= np.sqrt(variance)
    assert {one.kind for one in ce.discover(returns).links} == {"spread"}


def test_a_product_is_nonlinear_and_labels_and_vectors_have_no_effect():
    label = np.where(X > 0, "up", "down")
    for data in (
        {"x": label, "y": lag(X) + E},
        {"x": X, "y": np.roll(label, 1)},
        {"x": np.c_[X, W], "y": lag(X) * lag(W) + E},
    ):
        found = link(ce.discover(data, max_lag=1), "x")
        assert (found.effect, found.effect_interval, found.kind) == (None, None, "nonlinear")
    assert link(ce.discover({"x": X, "w": W, "y": lag(X * W) + E}, lags=1), "x").kind == "nonlinear"


def test_each_way_of_an_undirected_link_has_its_own_effect():
    network = ce.discover({"x": X, "y": 10 * (X + E)}, same_time=True)
    assert [one.effect for one in network.links] == pytest.approx([0.05, 10], rel=0.1)


@pytest.mark.parametrize("options", [{"estimator": "ksg"}, {"threshold": 0.05}, {"base": 2}])
def test_an_interval_is_of_the_value_that_is_reported(options):
    found = link(ce.discover(DATA, max_lag=1, **options), "w")
    low, high = found.interval
    assert 0.5 * found.value < low < found.value < high < 1.5 * found.value
    assert found.effect == pytest.approx(3, rel=0.1)


def test_a_saved_network_keeps_its_sizes_and_settings(tmp_path):
    frame = pd.DataFrame(DATA).rename(columns={"x": ("x", 1), "w": 2}).assign(t=np.arange(1000) / 4)
    frame[2] += np.arange(1000) / 100
    network = ce.discover(frame, time="t", targets="y", forbid=iter([(("x", 1), 2)]), max_lag=2)
    network.save(tmp_path / "net.json")
    loaded = ce.Network.load(tmp_path / "net.json")
    assert (loaded, loaded.settings) == (network, network.settings)
    assert loaded.settings["time_terms"] == {2: ["trend"]}
    assert loaded.summary() == network.summary()


def test_the_summary_keeps_names_as_text():
    name = r"a|b_c $1 & \x{} <i>*"
    network = ce.discover({name: X, "y": E - lag(X)}, max_lag=1)
    assert name in network.summary()
    assert r"| a\|b\_c \$1 \& \\x{} \<i\>\* |" in network.summary("markdown")
    row = next(line for line in network.summary("latex").splitlines() if " linear " in line)
    assert row.replace(r"\&", "").count("&") == 6
    assert r"b\_c \$1 \& \textbackslash{}x\{\}" in row
    assert "No link" in ce.Network(["a"], [], "nats", 0).summary()
    with pytest.raises(ValueError, match="format must be"):
        network.summary("html")


def test_an_estimates_rows_are_the_inputs():
    days = pd.date_range("2020", periods=1001).delete(500)
    frame = pd.DataFrame({"x": X, "y": lag(X) + E, "day": days})
    ordered = ce.transfer_entropy(frame.x, frame.y, time=frame.day)
    assert ordered.rows.tolist() == [row for row in range(1, 1000) if row != 500]
    mixed = frame.sample(frac=1, random_state=0)
    estimate = ce.transfer_entropy(*mixed[["x", "y"]].to_numpy().T, time=mixed.day.to_numpy())
    assert mixed.index[estimate.rows].tolist() == ordered.rows.tolist()


def test_an_estimates_interval_follows_its_options():
    estimate = ce.entropy(X, base=2)
    wide, narrow = (estimate.interval(level, rng=0) for level in (0.99, 0.5))
    assert wide[0] < narrow[0] < estimate.value < narrow[1] < wide[1]
    assert wide[0] < np.log2(2 * np.pi * np.e) / 2 < wide[1]
    with pytest.raises(ValueError, match="between 0 and 1"):
        estimate.interval(95)
    with pytest.raises(ValueError, match="give more rows"):
        ce.mutual_information(X[:7], W[:7]).interval()


def test_a_glitch_outside_a_links_rows_leaves_its_effect():
    x, e = np.random.default_rng(0).normal(size=(2, 500))
    data = np.c_[x, 0.8 * np.roll(x, 1) + e / 2]
    data[-1, 0] = 1e10
    (link,) = ce.discover(data, max_lag=1).parents(1)
    assert link.effect == pytest.approx(0.8, abs=0.07)
