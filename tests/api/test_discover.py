"""The options and results of `discover`."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import false_discovery_control

import causent as ce
import systems
from runs import cross_links


def triples(network):
    return {(link.source, link.target, link.lag) for link in network.links}


@pytest.fixture
def data():
    """a -> b at lag 1, b -> c at lag 2, and c remembers itself."""
    a, b, c = np.random.default_rng(1).normal(size=(3, 600))
    b[1:] += a[:-1]
    for t in range(2, 600):
        c[t] += 0.7 * c[t - 1] + 0.4 * b[t - 2]
    return {"a": a, "b": b, "c": c}


TRUE = {("a", "b", 1), ("b", "c", 2), ("c", "c", 1)}


def test_links_carry_lag_strength_and_significance(data):
    network = ce.discover(data, max_lag=2, base=2, rng=0)
    assert network.names == ["a", "b", "c"]
    assert triples(network) == TRUE
    own, other = network.parents("c")
    assert (own.source, other.source) == ("c", "b")
    expected = ce.causation_entropy(data["b"], data["c"], cond=data["c"], prop_time=1, base=2)
    assert other.value == pytest.approx(np.log2(1 + 0.4**2 * 2) / 2, abs=0.03)
    named = ce.discover(data, max_lag=2, base=2, estimator="ksg").parents("c")[1]
    assert named.value == pytest.approx(expected.value, abs=1e-9)
    assert other.n_samples == expected.n_samples == 598
    assert all(0 < link.p_value < 0.01 for link in network.links)


def test_every_pair_has_a_score_whatever_the_seed(data, tmp_path):
    network = ce.discover(data, max_lag=2, targets=["b", "c"])
    assert network.links == ce.discover(data, max_lag=2, targets=["b", "c"]).links
    assert np.isnan(network.scores[:, 0]).all()
    assert network.scores[0, 1] > network.scores[1, 2] > 20 > 2 > network.scores[0, 2] > 0
    assert np.allclose(np.log10(network.p_values[:, 1:]), -network.scores[:, 1:])
    expected = false_discovery_control(network.p_values[:, 1:].ravel())
    assert np.allclose(network.q_values[:, 1:].ravel(), expected, atol=0)
    network.save(tmp_path / "network.json")
    loaded = ce.Network.load(tmp_path / "network.json")
    assert np.array_equal(loaded.scores, network.scores, equal_nan=True)


def test_a_checkpoint_keeps_the_scores(data, tmp_path):
    first, resumed = (ce.discover(data, checkpoint=tmp_path / "run.json") for _ in range(2))
    assert np.array_equal(first.scores, resumed.scores)


@pytest.mark.filterwarnings("ignore::causent.CausentWarning")
def test_conditions_that_leave_no_freedom_end_the_search():
    labels = np.random.default_rng(0).permuted(np.tile(list("abcdefgh"), (3, 3)), axis=1)
    network = ce.discover({"a": labels[0], "b": labels[1]}, cond=labels[2], max_lag=2)
    assert network.links == []


def test_views_of_a_network(data):
    network = ce.discover(data, max_lag=2, rng=0)
    assert network.adjacency().tolist() == [[0, 1, 0], [0, 0, 1], [0, 0, 1]]
    for row, link in zip(network.to_pandas().to_dict("records"), network.links, strict=True):
        ends = {f"{p}interval": (row.pop(f"{p}low"), row.pop(f"{p}high")) for p in ("", "effect_")}
        assert row | ends == vars(link)
    graph = network.to_networkx()
    assert set(graph.edges(keys=True)) == TRUE
    assert graph["a"]["b"][1]["value"] == network.parents("b")[0].value
    assert repr(network).splitlines()[2].split()[:3] == ["a", "b", "1"]
    with pytest.raises(ValueError, match="'d' is not a variable"):
        network.parents("d")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_keep_their_names_and_dates_are_no_variable(data, frame):
    days = np.datetime64("2020-01-01") + np.arange(600).astype("m8[D]")
    expected = ce.discover(data, rng=0)
    assert ce.discover(frame({"when": days, **data}), rng=0) == expected
    assert ce.discover(frame({"when": days.astype(str), **data}), rng=0) == expected


def test_the_seed_decides_the_result_whatever_the_workers(data):
    first = ce.discover(data, max_lag=2)
    assert all(ce.discover(data, max_lag=2, rng=first.seed, workers=n) == first for n in (1, 2, 7))
    assert ce.discover(data, max_lag=2, rng=first.seed, targets="c").links == first.parents("c")


def test_lags_list_the_candidates():
    x = np.random.default_rng(0).integers(2, size=1000)
    bits = np.c_[x, np.roll(x, 3)]
    (link,) = ce.discover(bits, max_lag=3, base=2, rng=0).links
    assert (link.source, link.target, link.lag) == (0, 1, 3)
    assert link.value == pytest.approx(1, abs=0.01)
    assert triples(ce.discover(bits, lags=[3, 7], rng=0)) == {(0, 1, 3)}
    assert triples(ce.discover(bits, lags=[2, 4], rng=0)) == set()


def test_lag_zero_is_a_dependence_without_direction():
    x, e = np.random.default_rng(0).normal(size=(2, 500))
    network = ce.discover(np.c_[x, x + e], lags=[0, 1], rng=0)
    assert triples(network) == {(0, 1, 0), (1, 0, 0)}
    assert "do not settle this link's direction" in repr(network)


@pytest.mark.parametrize("threshold", [None, 0.05])
def test_require_and_forbid(data, threshold):
    options = {"max_lag": 2, "threshold": threshold, "rng": 0}
    assert triples(ce.discover(data, require=[("c", "a", 2)], **options)) == TRUE | {("c", "a", 2)}
    assert triples(ce.discover(data, forbid=[("a", "b")], **options)) == TRUE - {("a", "b", 1)}


def test_a_known_driver_explains_away_what_it_causes():
    weather, x, y = np.random.default_rng(0).normal(size=(3, 600))
    pair = np.c_[x + 2 * weather, y + 2 * np.roll(weather, 1)]
    assert cross_links(ce.discover(pair, rng=0)) == {(0, 1)}
    assert ce.discover(pair, cond=weather, alpha=0.01).links == []


def test_any_alpha_is_resolved():
    x, e = np.random.default_rng(0).normal(size=(2, 2000))
    (link,) = ce.discover(np.c_[x, np.roll(x, 1) + e], alpha=0.0005, rng=0).links
    assert link.p_value < 0.0005
    assert link.value == pytest.approx(0.347, abs=0.06)


@pytest.mark.parametrize(
    "method", ["permutation_test", "bootstrap", "local", "shift", "block", "trials"]
)
def test_other_methods_find_strong_links(data, method):
    trials = np.arange(600) // 50
    network = ce.discover(data, max_lag=2, method=method, trials=trials, targets="b", rng=0)
    assert triples(network) == {("a", "b", 1)}


def test_nodes_with_vector_states():
    states = np.random.default_rng(0).normal(size=(600, 3, 2))
    states[1:, 2, 1] += states[:-1, 0, 0] * states[:-1, 0, 1]
    assert cross_links(ce.discover(states, rng=0)) == {(0, 2)}


def test_a_constant_column_warns_and_spoils_nothing(data):
    with pytest.warns(ce.CausentWarning, match="'flat' of data is constant"):
        network = ce.discover({**data, "flat": np.full(600, 0.5)}, max_lag=2, rng=0)
    assert triples(network) == TRUE
    assert network.adjacency().shape == (4, 4)


def test_a_row_counter_warns_and_gets_no_links(data):
    with pytest.warns(ce.CausentWarning, match="'n' of data .* taken for time"):
        assert triples(ce.discover({**data, "n": np.arange(600) / 7}, max_lag=2, rng=0)) == TRUE


def test_synchronised_columns_warn():
    pair = systems.oscillators(np.array([[0, 1.0], [1, 0]]), 0.4, 500, np.random.default_rng(0))
    with pytest.warns(ce.CausentWarning, match="column 0 .* column 1 .* no direction"):
        assert cross_links(ce.discover(pair, rng=0)) == set()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"max_lag": 0}, ValueError, "max_lag must be at least 1, not 0"),
        ({"max_lag": 600}, ValueError, "max_lag=600 .* 600 rows"),
        ({"lags": 595}, ValueError, "only 5 of 600 rows"),
        ({"max_lag": "all"}, TypeError, 'whole number or "auto"'),
        ({"same_time": "yes"}, TypeError, "same_time"),
        ({"require": [("a", "b", 0)]}, ValueError, "pass same_time=True"),
        ({"max_lag": 1.5}, TypeError, "max_lag must be a whole number"),
        ({"max_lag": 2, "lags": [1]}, ValueError, "only one"),
        ({"lags": []}, ValueError, "lags must hold"),
        ({"lags": [-1]}, ValueError, "lags must be at least 0"),
        ({"alpha": 0}, ValueError, "alpha"),
        ({"alpha": 0.01, "threshold": 0.1}, ValueError, "threshold replaces the tests"),
        ({"method": "fast"}, ValueError, "method must be one of"),
        ({"method": "trials"}, ValueError, "needs several"),
        ({"targets": ["z"]}, ValueError, "targets names 'z'"),
        ({"require": ("a", "b")}, TypeError, r"list of \(source, target\)"),
        ({"require": [("a", "b", 61)]}, ValueError, "raise max_lag"),
        ({"require": [("a", "b")], "forbid": [("a", "b")]}, ValueError, "both hold"),
        ({"workers": 0}, ValueError, "workers"),
        ({"rng": "seed"}, TypeError, "rng"),
    ],
)
def test_bad_options(data, options, error, message):
    with pytest.raises(error, match=message):
        ce.discover(data, **options)


def test_a_transposed_table_is_refused():
    with pytest.raises(ValueError, match=r"\(2, 2000\).*transpose"):
        ce.discover(np.random.default_rng(0).normal(size=(2, 2000)))
    with pytest.raises(ValueError, match="trials"):
        ce.discover(np.zeros((10, 200, 3)))


@pytest.mark.parametrize("options", [{}, {"max_lag": 1}, {"same_time": True}, {"threshold": 0.1}])
def test_a_table_with_nothing_to_search_has_no_links(options):
    with pytest.warns(ce.CausentWarning):
        network = ce.discover({"a": np.ones(100), "b": np.arange(100.0)}, **options)
    assert network.links == []
    assert network.summary()
