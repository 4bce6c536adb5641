"""Links that act within one step, and pairs that move together."""

import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import causent as ce
import same_time
from situations import ar, follow, lag

RAIN = dict(zip(["rain", "river"], same_time.rain(np.random.default_rng(2))[0].T, strict=True))
SHOCKS = ar(np.random.default_rng(0), 600, 2, 0.5, 0.6)
CHAIN = same_time.chain(np.random.default_rng(1))[0]


def between(network):
    return {(k.source, k.target, k.lag, k.directed) for k in network.links if k.source != k.target}


@pytest.mark.parametrize("case", same_time.LINKED, ids=lambda case: case.__name__)
def test_a_direction_is_found_where_the_data_settle_it(case):
    directed, false, _ = np.mean([same_time.outcomes(case, seed) for seed in range(3)], axis=0)
    assert directed >= 0.75
    assert false == 0


@pytest.mark.parametrize("case", same_time.SOMETIMES, ids=lambda case: case.__name__)
def test_a_doubtful_direction_is_right_or_left_open(case):
    directed, false, _ = np.mean([same_time.outcomes(case, seed) for seed in range(6)], axis=0)
    assert directed > false == 0


@pytest.mark.parametrize("case", same_time.UNLINKED, ids=lambda case: case.__name__)
def test_a_common_cause_gives_no_direction(case):
    assert same_time.outcomes(case, 0)[1] <= 0.05


@pytest.mark.parametrize(
    "options",
    [
        {"same_time": True},
        {"lags": [0, 1]},
        {"lags": 0},
        {"same_time": True, "estimator": "gaussian"},
    ],
)
def test_rain_fills_the_river_and_nothing_else(options):
    network = ce.discover(RAIN, **options)
    assert between(network) == {("rain", "river", 0, True)}
    assert network.shared == []
    assert network.scores[0, 1] > 50 > 3 > np.nan_to_num(network.scores[1, 0])
    assert network.parents("river")[-1].value > 0.7


def test_another_method_tests_the_same_link():
    data = {name: values[:300] for name, values in RAIN.items()}
    network = ce.discover(data, lags=[0, 1], method="local", rng=0)
    assert between(network) == {("rain", "river", 0, True)}


def test_by_default_the_pair_is_shared_and_the_note_names_the_option(tmp_path):
    network = ce.discover(RAIN)
    assert network.shared == [("rain", "river")]
    assert all(link.lag for link in network.links)
    assert "rain and river. For those links, pass same_time=True." in str(network)
    network.save(tmp_path / "network.json")
    assert ce.Network.load(tmp_path / "network.json").shared == network.shared


def test_a_target_shares_with_a_variable_that_was_not_searched():
    assert ce.discover(RAIN, targets="river").shared == [("rain", "river")]


def test_a_curved_dependence_is_shared_and_a_lagged_one_is_not():
    x, a, b = np.random.default_rng(0).normal(size=(3, 800))
    assert ce.discover(np.c_[x, np.cos(2 * x) + a, lag(x) + b]).shared == [(0, 1)]


def test_lagged_links_that_stood_in_are_dropped():
    assert between(ce.discover(CHAIN))
    assert between(ce.discover(CHAIN, same_time=True)) == {(i, i + 1, 0, True) for i in range(4)}


def test_a_true_lagged_link_stays_beside_one_at_the_same_time():
    rng = np.random.default_rng(0)
    x, z = ar(rng, 1000, 2, 0.7).T
    network = ce.discover(np.c_[x, follow(rng, 0.6 * x + 0.5 * lag(z, 7)), z], same_time=True)
    assert between(network) == {(0, 1, 0, True), (2, 1, 7, True)}


def test_an_undirected_link_is_listed_both_ways_and_exported(tmp_path):
    network = ce.discover(SHOCKS, same_time=True)
    assert between(network) == {(0, 1, 0, False), (1, 0, 0, False)}
    assert network.shared == [(0, 1)]
    assert network.to_pandas().query("lag == 0").directed.tolist() == [False, False]
    assert network.to_networkx().edges[0, 1, 0]["directed"] is False
    network.save(tmp_path / "network.json")
    assert ce.Network.load(tmp_path / "network.json") == network


def test_labels_are_linked_with_no_direction():
    rng = np.random.default_rng(0)
    kind = rng.integers(3, size=800)
    data = {"kind": np.array(list("abc"))[kind], "size": (kind == 1) + rng.normal(size=800)}
    found = between(ce.discover(data, same_time=True))
    assert found == {("kind", "size", 0, False), ("size", "kind", 0, False)}


@pytest.mark.parametrize("ends", [(0, 1), (1, 0)])
def test_require_and_forbid_fix_a_direction(ends):
    for options in {"require": [(*ends, 0)]}, {"forbid": [(*ends[::-1], 0)]}:
        found = between(ce.discover(SHOCKS, same_time=True, **options))
        assert {link for link in found if link[2] == 0} == {(*ends, 0, True)}
    assert not between(ce.discover(SHOCKS, same_time=True, forbid=[ends, ends[::-1]]))


def test_targets_are_a_part_of_the_whole():
    whole, part = (ce.discover(CHAIN, same_time=True, targets=t) for t in (None, 2))
    assert part.links == whole.parents(2)


def test_processes_and_checkpoints_cover_every_stage(tmp_path):
    path, network = tmp_path / "run.json", ce.discover(CHAIN, same_time=True, rng=0)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert ce.discover(CHAIN, same_time=True, rng=0, executor=pool, checkpoint=path) == network
    saved = json.loads(path.read_text())
    for cut in (
        {"finished": saved["finished"][:1]},
        {"finished": [], "ties": [], "lagged": saved["lagged"][:2]},
    ):
        path.write_text(json.dumps(saved | cut))
        resumed = ce.discover(CHAIN, same_time=True, checkpoint=path)
        assert resumed == network
        np.testing.assert_array_equal(resumed.scores, network.scores)
    path.write_text(json.dumps(saved | {"finished": [], "ties": [{"group": 0, "ties": []}]}))
    assert all(link.lag for link in ce.discover(CHAIN, same_time=True, checkpoint=path).links)
    with pytest.raises(ValueError, match="other lags"):
        ce.discover(CHAIN, checkpoint=path)
