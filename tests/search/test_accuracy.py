"""Small seeded versions of the commands in bench/."""

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import binom

import accuracy
import awkward
import blind_3
import calibration
import cases
import causent as ce
import designs
import harder
import lags
import other_systems
import recordings
import situations
import systems
import tails
import trial
from runs import cross_links


def name(function):
    return function.__name__


def most_by_chance(runs, rate=0.05):
    return binom.ppf(0.995, runs, rate)


@pytest.mark.parametrize("family", systems.FAMILIES, ids=name)
def test_benchmark_families_are_recovered(family):
    assert np.mean([accuracy.score(family, seed)[0] for seed in (11, 12)]) >= 0.92


@pytest.mark.parametrize("family", other_systems.FAMILIES, ids=name)
def test_other_systems_are_recovered(family):
    _, false, missed = accuracy.score(family, 11)
    assert false <= 2
    assert missed <= (2 if family is other_systems.count_hub else 1)  # its eight links are weak


@pytest.mark.parametrize("system", lags.SYSTEMS, ids=name)
def test_lags_and_self_links_are_recovered(system):
    between, own, _ = np.mean([lags.scores(system, seed) for seed in range(3)], axis=0)
    assert min(between, own) >= 0.9


def test_the_p_values_of_unlinked_pairs_hold_their_level():
    assert np.all(
        np.mean([tails.ratios(tails.normal, s) for s in range(2)], axis=0) <= [1.2, 1.5, 3]
    )


@pytest.mark.parametrize(
    "case",
    [*harder.FALSE_LINKS, *harder.MISSED_LINKS, blind_3.drifting_probes_with_outages],
    ids=name,
)
def test_harder_situations(case):
    found, *false = np.sum([trial.outcomes(case, seed) for seed in range(5)], axis=0)
    assert max(false) <= most_by_chance(5)
    assert found >= 4


@pytest.mark.parametrize("case", [*situations.FALSE_LINKS, *situations.MISSED_LINKS], ids=name)
def test_ordinary_situations(case):
    found, *false = np.sum([trial.outcomes(case, seed) for seed in range(8)], axis=0)
    assert max(false) <= most_by_chance(8)
    assert found >= 8 * situations.MISSED_LINKS.get(case, 0.9) - 1


def test_unlinked_series_gain_no_more_links_than_alpha_allows():
    assert sum(accuracy.score(systems.unlinked, seed)[1] for seed in range(10)) <= most_by_chance(
        100
    )


@pytest.mark.parametrize("case", cases.UNLINKED, ids=name)
def test_default_test_holds_its_level(case):
    assert sum(calibration.rejects(case, seed) for seed in range(60)) <= most_by_chance(60)


@pytest.mark.parametrize("case", cases.LINKED, ids=name)
def test_default_test_finds_weak_links(case):
    assert sum(calibration.rejects(case, seed) for seed in range(60)) >= 48


@pytest.mark.parametrize("case", awkward.UNLINKED, ids=name)
def test_awkward_recordings_gain_no_links(case):
    forward, backward, single = np.sum([recordings.outcomes(case, s) for s in range(10)], axis=0)
    assert forward + backward <= most_by_chance(20)
    assert single <= most_by_chance(10)


@pytest.mark.filterwarnings("ignore:only .* rows are usable:causent.CausentWarning")
@pytest.mark.parametrize("design", designs.DESIGNS, ids=name)
def test_trials_gaps_and_mixed_tables(design):
    false, found = np.mean([designs.errors(design, seed) for seed in range(4)], axis=0)
    assert false <= 0.2
    assert found == 1


@pytest.mark.parametrize("case", awkward.LINKED, ids=name)
def test_awkward_recordings_keep_their_links(case):
    assert all(recordings.outcomes(case, seed)[0] for seed in range(5))


@pytest.mark.parametrize(
    ("coupling", "epsilon", "blink"),
    [
        (systems.CHAIN, 0.2, 1),
        (systems.CHAIN, 0.4, 1),
        (systems.DOMINANCE, 0.8, 1),
        (systems.DOMINANCE, 0.9, 1),
        (systems.DOMINANCE, 0.93, 1),
        (systems.CHAIN, 0.4, 0.5),
        (systems.CHAIN, 0.4, 0.9),
        (systems.DOMINANCE, 0.9, 0.95),
    ],
)
def test_the_papers_networks_are_recovered_with_no_z_to_x(coupling, epsilon, blink):
    true = {(int(source), int(target)) for target, source in np.argwhere(coupling)}
    runs = [
        systems.oscillators(coupling, epsilon, 2000, np.random.default_rng(s), blink)
        for s in range(3)
    ]
    found = [cross_links(ce.discover(data, rng=0)) for data in runs]
    assert all(links >= true for links in found)
    assert sum(links == true for links in found) >= 2


def test_near_synchrony_the_true_parent_beats_its_twin():
    for seed in range(3):
        data = systems.oscillators(systems.DOMINANCE, 0.76, 2000, np.random.default_rng(seed))
        assert cross_links(ce.discover(data, targets=0, rng=0)) == {(1, 0)}


@pytest.mark.parametrize("estimator", ["ksg", "binned", "ordinal", "gaussian"])
def test_each_estimator_finds_links_and_holds_the_false_link_rate(estimator):
    false = missed = 0
    for seed in range(12):
        rng = np.random.default_rng(seed)
        data, true, _ = systems.autoregression(
            rng, 5, 500, (0.3, 0.9), 1, [lambda v: v], (0.4, 0.6)
        )
        found = cross_links(ce.discover(data, max_lag=2, estimator=estimator, rng=seed))
        false, missed = false + len(found - true), missed + len(true - found)
    assert false <= most_by_chance(60)
    assert missed == 0


@pytest.mark.parametrize("alphabet", [2, 5, 12])
@pytest.mark.parametrize("stay", [0, 0.9])
def test_unlinked_symbols_hold_the_false_link_rate(alphabet, stay):
    false = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        moves = rng.integers(alphabet, size=(500, 5)) * (rng.random((500, 5)) >= stay)
        false += len(cross_links(ce.discover(moves.cumsum(0) % alphabet, max_lag=2, rng=seed)))
    assert false <= most_by_chance(50)


@pytest.mark.parametrize("seed", range(4))
def test_a_pair_is_linked_if_its_final_score_is_clear(seed):
    data, _, max_lag = other_systems.small_counts(np.random.default_rng(seed))
    network = ce.discover(data, max_lag=max_lag)
    assert network.adjacency()[(network.scores > 3) & ~np.eye(8, dtype=bool)].all()


@pytest.mark.parametrize("estimator", [None, "gaussian"])
def test_a_smooth_series_keeps_its_second_own_lag(estimator):
    """Lag 1 leaves under a thousandth of lag 2, which matters all the same."""
    for noise in np.random.default_rng(0).normal(size=(8, 4000)):
        network = ce.discover({"y": lfilter([1], [1, -1.8, 0.8], noise)}, estimator=estimator)
        assert {1, 2} <= {link.lag for link in network.links}
