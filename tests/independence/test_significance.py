"""Tests against explicit surrogates: every method but "auto"."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter
from scipy.stats import chisquare

import causent as ce
from causent import _core
from causent._independence.surrogate import surrogates_of
from causent._resampling.surrogates import NEIGHBOURS
from reference import counting, embedding, gaussian, neighbours

METHODS = ["permutation_test", "bootstrap", "local", "shift", "block", "trials"]
TRIALS = np.repeat([0, 1, 2, 3, 4, 5], 50)
each_method = pytest.mark.parametrize("method", METHODS)


def linked(rows=300, strength=1.0):
    x, e = np.random.default_rng(0).normal(size=(2, rows))
    return x, strength * np.roll(x, 1) + e


def surrogate_rows(estimate, method, count, seed=0):
    """For each surrogate, the usable row that each usable row takes its source from."""
    rng = np.random.default_rng(seed)
    return surrogates_of(estimate._sample, method, rng, _core.Workers(1))(count)


@each_method
def test_the_summaries_follow_from_the_null(method):
    estimate = ce.transfer_entropy(*linked(strength=0.1), trials=TRIALS)
    test = estimate.statistical_test(49, method, 0)
    null = test.null_distribution
    assert (test.statistic, test.method, test.unit) == (estimate.value, method, "nats")
    assert null.shape == (49,)
    assert test.p_value == (1 + np.sum(null >= estimate.value)) / 50
    assert test.t_score == pytest.approx((estimate.value - null.mean()) / null.std(ddof=1))
    assert test.percentile(50) == np.median(null)
    assert_array_equal(test.percentile([0, 100]), [null.min(), null.max()])
    assert_allclose(test.confidence_interval(90), np.percentile(null, [5, 95]))
    assert method in repr(test)


@each_method
def test_the_null_is_in_units_of_base(method):
    nats, bits = (
        ce.transfer_entropy(*linked(strength=0.1), trials=TRIALS, base=base).statistical_test(
            19, method, 0
        )
        for base in ("e", 2)
    )
    assert bits.unit == "bits"
    assert bits.statistic == pytest.approx(nats.statistic / math.log(2))
    assert_allclose(bits.null_distribution, nats.null_distribution / math.log(2))
    assert (bits.p_value, bits.t_score) == pytest.approx((nats.p_value, nats.t_score))


@each_method
@pytest.mark.parametrize("estimator", ["ksg", "gaussian", ce.Binned(3)], ids=str)
def test_a_conditional_test_resamples_and_finds_a_link(method, estimator):
    z = np.random.default_rng(1).normal(size=600)
    estimate = ce.transfer_entropy(
        *linked(600, 2), cond=z, estimator=estimator, trials=np.arange(600) // 50
    )
    test = estimate.statistical_test(19, method, 0)
    assert test.p_value == 1 / 20
    assert len(set(test.null_distribution)) == 19


@each_method
@pytest.mark.parametrize(
    ("estimator", "reference"),
    [
        (ce.KSG(noise_level=0, normalize=False), neighbours),
        (ce.Gaussian(), gaussian),
        (ce.Discrete(), counting),
    ],
    ids=["ksg", "gaussian", "discrete"],
)
def test_the_null_is_the_estimate_with_whole_pasts_of_the_source_moved(
    method, estimator, reference
):
    x, y = np.sign(linked()) if reference is counting else linked()
    estimate = ce.transfer_entropy(x, y, src_hist_len=2, estimator=estimator, trials=TRIALS)
    _, (source, *rest) = embedding.embed(
        embedding.past(x, 2), embedding.now(y), embedding.past(y), trials=TRIALS
    )
    expected = [
        reference.information(source[rows], *rest).mean()
        for rows in surrogate_rows(estimate, method, 9, seed=5)
    ]
    null = estimate.statistical_test(9, method, 5).null_distribution
    assert_allclose(null, expected, rtol=0, atol=1e-10)


@each_method
@pytest.mark.parametrize("estimator", ["ksg", "gaussian", ce.Binned(3)], ids=str)
def test_the_recorded_seed_repeats_a_test_on_any_workers(method, estimator):
    def run(workers, rng):
        estimate = ce.transfer_entropy(
            *linked(), trials=TRIALS, estimator=estimator, workers=workers
        )
        return estimate.statistical_test(19, method, rng)

    first = run(1, None)
    for workers in (None, 2, 5):
        assert_array_equal(run(workers, first.seed).null_distribution, first.null_distribution)
    assert (run(1, first.seed + 1).null_distribution != first.null_distribution).any()


@pytest.mark.parametrize(
    "make",
    [int, np.int64, np.random.default_rng, np.random.SeedSequence, np.random.PCG64, np.ravel],
)
def test_rng_is_anything_that_numpy_takes(make):
    estimate = ce.transfer_entropy(*linked())
    first, second = (estimate.statistical_test(9, "shift", make(7)) for _ in range(2))
    recorded = estimate.statistical_test(9, "shift", first.seed)
    assert_array_equal(first.null_distribution, second.null_distribution)
    assert_array_equal(first.null_distribution, recorded.null_distribution)


@each_method
def test_independent_series_are_rejected_at_the_nominal_rate(method):
    data = np.random.default_rng(0).integers(3, size=(200, 2, 300))
    p_values = np.array(
        [
            ce.transfer_entropy(x, y, trials=TRIALS).statistical_test(19, method, seed).p_value
            for seed, (x, y) in enumerate(data)
        ]
    )
    assert 0.04 <= np.mean(p_values <= 0.1) <= 0.17
    assert p_values.mean() == pytest.approx(0.525, abs=0.07)


@pytest.mark.parametrize(
    ("method", "low", "high"), [("permutation_test", 0.5, 1), ("shift", 0, 0.2)]
)
def test_shifts_are_not_fooled_by_slow_series(method, low, high):
    data = lfilter([1], [1, -0.95], np.random.default_rng(0).normal(size=(40, 2, 400)))
    estimates = [ce.mutual_information(x, y, estimator="gaussian") for x, y in data]
    p_values = np.array([one.statistical_test(19, method, 0).p_value for one in estimates])
    assert low <= np.mean(p_values <= 0.05) <= high


def test_near_ties_count_as_ties():
    null = np.array([0.3 - 1e-15, 0.3, 0.3 + 1e-15, 0.3 - 1e-6])
    assert ce.StatisticalTest(0.3, null, "shift", "nats", 0).p_value == 4 / 5


def test_surrogates_that_change_nothing_give_a_p_value_of_one():
    x = np.tile([0, 1, 2], 40)
    test = ce.mutual_information(x, x).statistical_test(49, "shift", 0)
    assert (test.p_value, test.t_score) == (1, 0)


class TestWhatSurrogatesKeep:
    lengths = (101, 3, 50, 2, 144)
    labels = np.repeat([0, 1, 0, 1, 0], lengths)
    times, _ = embedding.embed(embedding.past(np.zeros(300)), trials=labels)
    trial = embedding.runs(labels)[times]
    rows = np.arange(len(times))

    def draw(self, method, count=50):
        return surrogate_rows(ce.transfer_entropy(*linked(), trials=self.labels), method, count)

    @pytest.mark.parametrize("method", ["permutation_test", "shift", "block", "trials"])
    def test_every_row_is_used_once(self, method):
        assert (np.sort(self.draw(method)) == self.rows).all()

    def test_a_bootstrap_draws_evenly_with_replacement(self):
        table = self.draw("bootstrap")
        share = np.mean([len(set(rows)) for rows in table]) / len(self.rows)
        assert share == pytest.approx(1 - 1 / math.e, abs=0.02)
        assert chisquare(np.bincount(table.ravel(), minlength=len(self.rows))).pvalue > 1e-3

    @pytest.mark.parametrize("method", ["shift", "block"])
    def test_nothing_crosses_a_trial(self, method):
        assert (self.trial[self.draw(method)] == self.trial).all()

    def test_a_shift_rotates_each_trial_by_its_own_amount(self):
        table, offsets = self.draw("shift"), []
        for trial in (0, 2, 4):
            inside = self.trial == trial
            moved = (table - self.rows)[:, inside] % inside.sum()
            assert (moved == moved[:, :1]).all()
            assert np.minimum(moved, inside.sum() - moved).min() >= inside.sum() // 20
            offsets.append(moved[:, 0])
        assert np.abs(np.corrcoef(offsets) - np.eye(3)).max() < 0.5

    def test_blocks_keep_most_neighbours_in_time(self):
        breaks = np.sum(np.diff(self.draw("block")[:, self.trial == 0]) != 1, axis=1)
        assert 5 <= breaks.min() <= breaks.max() <= 10  # ten blocks of ten

    def test_swapped_trials_keep_the_time_within_the_trial(self):
        starts = np.cumsum([0, *self.lengths])
        clock, table = self.times - starts[self.trial], self.draw("trials")
        assert (clock[table] == clock).all()
        assert np.mean(self.trial[table] != self.trial) > 0.4

    def test_trials_of_one_length_are_swapped_whole(self):
        table = surrogate_rows(ce.mutual_information(*linked(), trials=TRIALS), "trials", 600)
        donors = TRIALS[table].reshape(600, 6, 50)
        assert (donors == donors[:, :, :1]).all()
        assert chisquare(np.bincount(donors[:, 0, 0], minlength=6)).pvalue > 1e-3

    def test_local_shuffles_stay_among_the_nearest_whatever_the_scales(self):
        z = np.random.default_rng(1).normal(size=(300, 2))
        table = surrogate_rows(ce.mutual_information(*linked(), cond=z * [1, 1e6]), "local", 20)
        z /= z.std(axis=0)
        ranks = neighbours.distances(z, z).argsort().argsort()
        assert set(ranks[np.arange(300), table].ravel()) == set(range(NEIGHBOURS))

    def test_local_shuffles_of_symbols_stay_within_states(self):
        x, y, z = np.random.default_rng(0).integers(3, size=(3, 300))
        table = surrogate_rows(ce.mutual_information(x, y, cond=z), "local", 20)
        assert (z[table] == z).all()
        assert (np.sort(table) == np.arange(300)).all()
        assert np.mean(table == np.arange(300)) < 0.03


def test_swapping_needs_trials():
    with pytest.raises(ValueError, match="label them with `trials`"):
        ce.transfer_entropy(*linked()).statistical_test(method="trials")


def test_an_entropy_has_no_test():
    with pytest.raises(TypeError, match="no source"):
        ce.entropy([0, 1]).statistical_test()


@pytest.mark.parametrize(
    "options",
    [{"n_tests": 0}, {"n_tests": 9.5}, {"method": "shuffle"}, {"rng": -1}, {"rng": "seed"}],
    ids=str,
)
def test_a_bad_option_is_named(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        ce.transfer_entropy(*linked()).statistical_test(**options)


def test_percentages_are_checked():
    test = ce.transfer_entropy(*linked()).statistical_test(9, "shift", 0)
    with pytest.raises(ValueError, match="level must be at most 100"):
        test.confidence_interval(101)
    with pytest.raises(ValueError, match="q must be at least 0"):
        test.percentile([50, -1])


def test_a_search_on_surrogates_counts_the_own_past_among_its_chances():
    """With two variables, a level for the other alone would give 1.5 times as many."""
    options = {"max_lag": 1, "estimator": "gaussian", "method": "permutation_test", "alpha": 0.2}
    targets = 0
    for seed in range(300):
        data = np.random.default_rng(seed).normal(size=(60, 2))
        targets += len({link.target for link in ce.discover(data, rng=seed, **options).links})
    assert 0.15 < targets / 600 < 0.235
