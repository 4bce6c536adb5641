"""The parts of a target's model, and the values that come from it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import blind_1
import causent as ce
import links
from causent._core import Lagged
from causent._data.columns import Column
from causent._data.timeline import Timeline
from causent._model.factors import find_factors
from causent._model.projection import Levels, beside
from causent._model.recording import Recording
from situations import ar, lag

SINGLE = 2e-6  # the rounding of the series in the core
TIME = np.arange(600)


def recording(data):
    columns = [Column("", one, (one.min(), one.max())) for one in data.T]
    return Recording(columns, Timeline(len(data), np.zeros(1, int)), 1), columns


def series(values):
    whole, (column,) = recording(values[:, None])
    return whole[column]


def test_a_projection_is_least_squares_on_its_levels_and_its_basis():
    rng = np.random.default_rng(0)
    table, basis, slope = rng.normal(size=(2, 600)), rng.normal(size=(3, 600)), TIME % 7 - 3.0
    projection = beside(
        600,
        [*basis, basis.sum(axis=0)],
        [Levels(TIME % 5), Levels(TIME // 100), Levels(TIME // 100, slope)],
    )
    blocks = np.eye(6)[TIME // 100]
    design = np.c_[np.eye(5)[TIME % 5], blocks, blocks * slope[:, None], basis.T]
    expected = table.T - design @ np.linalg.lstsq(design, table.T)[0]
    assert_allclose(projection.left(table), expected.T, atol=SINGLE)
    assert projection.rank == np.linalg.matrix_rank(design)


def test_an_autoregression_finds_its_order_and_keeps_inside_trials():
    values = ar(np.random.default_rng(0), 3000, 1, [0.3, 0, 0.5])[:, 0]
    fits = Lagged(np.ones(3000, bool), np.arange(3000) // 100, 6, False)
    assert np.array_equal(fits.rows, np.flatnonzero(np.arange(3000) % 100 >= 6))
    (found, innovations, error), table = fits.fit(values, 4), fits.table(values)
    table -= table.mean(axis=1, keepdims=True)
    assert_allclose(found, [0.3, 0, 0.5], atol=0.05)
    slopes, (squares,), *_ = np.linalg.lstsq(table[:3].T, table[-1])
    assert_allclose(innovations[fits.rows], table[-1] - slopes @ table[:3], atol=SINGLE)
    variance = squares / table.shape[1] * np.linalg.inv(table[:3] @ table[:3].T).sum()
    assert error == pytest.approx(np.sqrt(variance))


@pytest.mark.parametrize("seed", range(8))
def test_levels_that_cross_and_overlap_in_any_way_are_least_squares(seed):
    rng = np.random.default_rng(seed)
    trial = np.sort(rng.integers(40, size=600))
    groups = [
        trial,
        TIME - np.searchsorted(trial, trial),
        TIME // 70,
        rng.integers(9, size=600) * 2,
    ]
    sets = [Levels(one) for one in groups] + [Levels(trial, rng.normal(size=600) * (trial > 3))]
    sets, values = [sets[i] for i in rng.permutation(5)[: 2 + seed % 4]], rng.normal(size=600)
    design = np.vstack([np.eye(600)[:, g] * (1 if w is None else w) for g, w, _ in sets]).T
    expected = values - design @ np.linalg.lstsq(design, values)[0]
    assert_allclose(beside(600, [], sets).left([values])[0], expected, atol=SINGLE)


SHAPES = {
    "a trend": TIME / 150,
    "two steps": 3.0 * ((TIME > 170) & (TIME < 410)),
    "a season of no whole period": 2 * np.sin(TIME / 3.3),
    "a square wave": 3.0 * (TIME % 60 < 25),
    "a growing season": TIME / 150 * np.sin(2 * np.pi * TIME / 12),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_time_terms_take_out_what_time_explains(shape):
    found = series(SHAPES[shape] + ar(np.random.default_rng(0), 600, 1)[:, 0])
    left = found.time_terms.projection(TIME).left(SHAPES[shape][None])
    assert left.var() < 0.02 * SHAPES[shape].var()


@pytest.mark.parametrize("memory", [0, 0.9, [1.4, -0.8]], ids=str)
def test_noise_seldom_has_time_terms(memory):
    assert (
        sum(bool(series(v).time_terms) for v in ar(np.random.default_rng(0), 600, 30, memory).T)
        <= 3
    )


def test_a_random_walk_wanders_and_a_slow_series_does_not():
    walks, slow = (ar(np.random.default_rng(0), 600, 20, memory) for memory in (1, 0.85))
    assert sum(series(one).wanders for one in walks.T) >= 19
    assert not any(series(one).wanders for one in slow.T)


def test_a_hidden_driver_is_found_and_none_is_invented():
    rng = np.random.default_rng(0)
    driver, noise = ar(rng, 600, 1, 0.3), rng.normal(size=(600, 8))
    assert find_factors(*recording(noise), 1).columns == []
    (factor,) = find_factors(*recording(noise + driver), 1).columns
    assert abs(np.corrcoef(factor.values, driver[:, 0])[0, 1]) > 0.85


def parents(count, weight, shape=lambda x: x, season=0):
    def make(rng):
        x = rng.normal(size=(1000, count))
        y = weight * lag(shape(x[:, 0]) + x[:, 1:].sum(axis=1)) + rng.normal(size=1000)
        return np.c_[y, x] + season * np.sin(np.arange(1000) / 4)[:, None]

    return make


def spread(rng):
    x = rng.normal(size=1000)
    return np.c_[rng.normal(size=1000) * np.exp(0.8 * lag(np.tanh(x))), x]


def noisy_copy(rng):
    x = rng.integers(2, size=1000)
    return np.c_[np.roll(x, 1) ^ (rng.random(1000) < 0.2), x]


VALUES = {
    "one weak parent": (parents(1, 0.2), 0.0196),
    "one of 4": (parents(4, 0.5), 0.112),
    "one of 8": (parents(8, 0.5), 0.112),
    "through its magnitude": (parents(4, 1, np.abs), 0.153),
    "under a shared season": (parents(1, 0.3, season=3), 0.043),
    "in the spread": (spread, 0.168),
    "of symbols": (noisy_copy, 0.193),
}


@pytest.mark.parametrize("case", VALUES)
def test_a_links_value_is_its_causation_entropy(case):
    make, truth = VALUES[case]
    networks = [ce.discover(make(np.random.default_rng(seed)), targets=0) for seed in range(12)]
    values = [link.value for network in networks for link in network.links if link.source == 1]
    assert len(values) == 12
    assert np.mean(values) == pytest.approx(truth, rel=0.15)


def test_rounding_does_not_decide_a_counts_value():
    """The fit with no conditions has no numbers for weights, so it must get none."""
    for seed in range(8):
        network = ce.discover(blind_1.rare_infections(np.random.default_rng(seed))[0], max_lag=1)
        assert min(link.value for link in network.links if link.source == link.target) > 0.05


@pytest.mark.parametrize("case", ["four_trials", "varying_response"])
def test_the_mean_response_of_trials_does_not_bias_a_value(case):
    """A mean of few trials holds each row, so weights must not be made of it."""
    known, values = links.CASES[case], []
    for seed in range(30):
        data, options = known.data(np.random.default_rng(seed))
        network = ce.discover(data, lags=1, targets=1, **options)
        values += [link.value for link in network.links if link.source == 0]
    assert np.mean(values) == pytest.approx(known.truth[0], rel=0.12)


def test_the_mean_response_of_four_trials_costs_a_quarter_of_the_freedom():
    data, trials = ar(np.random.default_rng(0), 400, 24, 0.3), np.arange(400) // 100
    p_values = ce.discover(data, lags=1, trials=trials).p_values[~np.eye(24, dtype=bool)]
    assert np.mean(p_values < 0.05) < 0.04
