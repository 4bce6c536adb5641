"""Each estimator against its naive reference, through the public measures."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import causent as ce
from reference import counting, embedding, gaussian, neighbours

# Small random tables are often constant, or have more states than rows.
pytestmark = pytest.mark.filterwarnings("ignore::causent.CausentWarning")

seeds = st.integers(0, 2**32)
norms = st.sampled_from([1, 2, 3.5, math.inf])
algorithms = st.sampled_from([{"ksg_id": 1}, {"ksg_id": 2}, {"ksg_id": 2, "shared_radius": True}])


@st.composite
def tables(draw, least=2, ties=False):
    """Dependent X, Y and Z, each column on its own scale."""
    rng = np.random.default_rng(draw(seeds))
    rows = draw(st.integers(least, 120))
    widths = [draw(st.integers(low, 3)) for low in (1, 1, 0)]
    table = rng.normal(size=(rows, sum(widths))) + rng.normal(size=(rows, 1))
    table = table * rng.uniform(0.5, 3, sum(widths)) + rng.normal(size=sum(widths))
    if ties and draw(st.booleans()):
        table = np.rint(table)
    return np.split(table, np.cumsum(widths[:2]), axis=1)


def condition(z):
    return list(z.T)


def scores(table):
    return (table - table.mean(axis=0)) / table.std(axis=0)


def assert_locals(estimate, expected, tolerance=1e-10):
    assert_allclose(estimate.local_vals(), expected, rtol=0, atol=tolerance, equal_nan=False)
    assert estimate.value == pytest.approx(expected.mean(), abs=tolerance)
    assert estimate.n_samples == len(expected)


def assert_counts(estimator, data, symbols):
    (x, y, z), (a, b, c) = data, symbols
    options = {"cond": condition(z), "estimator": estimator}
    assert_locals(ce.mutual_information(x, y, **options), counting.information(a, b, c))
    assert_locals(ce.entropy(x, **options), counting.entropy(a, c))


@given(tables(least=9), st.integers(1, 8), algorithms, norms, st.booleans(), st.booleans())
def test_ksg_information(data, k, algorithm, p, normalize, jitter):
    x, y, z = data
    options = {"k": k, "minkowski_p": p, **algorithm}
    estimator = ce.KSG(normalize=normalize, noise_level=1e-12 * jitter, **options)
    assert_locals(
        ce.mutual_information(x, y, cond=condition(z), estimator=estimator),
        neighbours.information(*(map(scores, data) if normalize else data), **options),
    )


@given(tables(least=9), st.integers(1, 8), norms, st.booleans())
def test_kozachenko_leonenko_entropy(data, k, p, normalize):
    x, _, z = data
    estimator = ce.KSG(k=k, minkowski_p=p, normalize=normalize, noise_level=0)
    if normalize:
        expected = neighbours.entropy(scores(x), scores(z), k=k, minkowski_p=p)
        expected += np.log(x.std(axis=0)).sum()
    else:
        expected = neighbours.entropy(x, z, k=k, minkowski_p=p)
    assert_locals(ce.entropy(x, cond=condition(z), estimator=estimator), expected)


@given(seeds, st.integers(0, 12), algorithms, norms, st.booleans(), st.booleans())
def test_the_theiler_window_counts_steps_within_a_trial(seed, theiler, algorithm, p, split, holes):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(2, 120)).cumsum(axis=1)
    trials = np.repeat([0, 1, 0, 2], [50, 7, 3, 60]) if split else np.zeros(120)
    if holes:
        x[rng.integers(120, size=6)] = y[rng.integers(120, size=6)] = np.nan
    times, (source, target, own) = embedding.embed(
        embedding.past(x), embedding.now(y), embedding.past(y, 2), trials=trials
    )
    allowed = neighbours.eligible(len(times), theiler, times, embedding.runs(trials)[times])
    estimator = ce.KSG(theiler=theiler, minkowski_p=p, noise_level=0, normalize=False, **algorithm)
    options = {"estimator": estimator, "trials": trials, "nan_policy": "omit"}
    assert_locals(
        ce.transfer_entropy(x, y, dest_hist_len=2, **options),
        neighbours.information(source, target, own, minkowski_p=p, allowed=allowed, **algorithm),
    )

    times, parts = embedding.embed(embedding.now(y), embedding.past(y, 2), trials=trials)
    allowed = neighbours.eligible(len(times), theiler, times, embedding.runs(trials)[times])
    assert_locals(
        ce.entropy_rate(y, hist_len=2, **options),
        neighbours.entropy(*parts, minkowski_p=p, allowed=allowed),
    )


def test_ksg_standardizes_whole_series_before_it_embeds_them():
    x, y = np.random.default_rng(0).normal(size=(2, 80))
    x[-1] = 30  # in no past, but in the scale
    _, parts = embedding.embed(
        embedding.past(scores(x)), embedding.now(scores(y)), embedding.past(scores(y))
    )
    assert_locals(ce.transfer_entropy(x, y), neighbours.information(*parts))


@pytest.mark.parametrize("ksg_id", [1, 2])
def test_the_jitter_repeats_and_is_independent_between_roles(ksg_id):
    x, y, z = np.random.default_rng(0).integers(2, size=(3, 2000))
    first, second = (
        ce.mutual_information(x, y, cond=z, estimator=ce.KSG(ksg_id=ksg_id)) for _ in range(2)
    )
    assert_array_equal(first.local_vals(), second.local_vals())
    assert first.value == pytest.approx(0, abs=0.05)


@given(tables(ties=True), st.sampled_from([1, -0.1, 1000, 2.0**60]))
def test_discrete(data, scale):
    assert_counts(ce.Discrete(), [part * scale for part in data], data)


@given(tables(ties=True), st.integers(2, 20))
def test_bins_of_equal_width(data, bins):
    def edges(column):
        return np.linspace(column.min(), column.max(), bins + 1)

    assert_counts(ce.Binned(bins), data, [counting.binned(part, edges) for part in data])


@given(tables(ties=True), st.sampled_from([2, 8, 32, 64]))
def test_bins_in_a_range(data, bins):
    symbols = [np.floor((part + 32) * bins / 64) for part in data]
    assert_counts(ce.Binned(bins, range=(-32, 32)), data, symbols)


@given(tables(ties=True), st.sets(st.integers(-4, 4), max_size=5))
def test_bins_between_edges(data, inner):
    edges = [-99, *sorted(inner), 99]
    assert_counts(ce.Binned(edges), data, [counting.binned(part, lambda _: edges) for part in data])


@given(tables(), st.integers(2, 8))
def test_bins_by_quantile(data, bins):
    def edges(column):
        return np.quantile(column, np.linspace(0, 1, bins + 1))

    symbols = [counting.binned(part, edges) for part in data]
    assert_counts(ce.Binned(bins, by="quantile"), data, symbols)


def test_bins_by_quantile_hold_equally_many_rows():
    x = np.random.default_rng(0).lognormal(size=800)
    assert ce.entropy(x, estimator=ce.Binned(8, by="quantile"), base=2).value == pytest.approx(3)


@pytest.mark.parametrize("common", [0, 1])
def test_bins_by_quantile_keep_a_rare_value_apart_from_a_common_one(common):
    x = [common] * 90 + [1 - common] * 10
    estimate = ce.entropy(x, estimator=ce.Binned(4, by="quantile"))
    assert estimate.value == pytest.approx(ce.entropy(x).value)


def test_the_last_bin_holds_its_upper_edge():
    estimate = ce.entropy([0, 0.49, 0.5, 1], estimator=ce.Binned(2, range=(0, 1)), base=2)
    assert_array_equal(estimate.local_vals(), 1)


@given(tables(least=12, ties=True), st.sampled_from([2, 3, 4, 5, 12]))
def test_ordinal(data, order):
    assert_counts(ce.Ordinal(order), data, [counting.patterns(part, order) for part in data])


def test_ordinal_gives_the_example_of_bandt_and_pompe():
    x = [4, 7, 9, 10, 6, 11, 3]
    values = [ce.entropy(x, estimator=ce.Ordinal(order), base=2).value for order in (2, 3)]
    assert_allclose(values, [0.918, 1.522], atol=1e-3)


@given(tables(least=15, ties=True))
def test_gaussian(data):
    x, y, z = data
    options = {"cond": condition(z), "estimator": "gaussian"}
    assert_locals(ce.mutual_information(x, y, **options), gaussian.information(x, y, z), 1e-8)
    assert_locals(ce.entropy(x, **options), gaussian.entropy(x, z), 1e-8)


def test_gaussian_passes_over_redundant_columns():
    x, y, z = np.random.default_rng(0).normal(size=(200, 3)).cumsum(axis=1).T[:, :, None]
    estimate = ce.mutual_information(
        np.hstack([x, 2 * x + z]), np.hstack([y, -y]), cond=[z, 3 * z], estimator="gaussian"
    )
    assert estimate.value == pytest.approx(gaussian.information(x, y, z).mean(), abs=1e-8)


@pytest.mark.parametrize("kind", [ce.KSG, ce.Binned, ce.Discrete, ce.Ordinal, ce.Gaussian])
def test_a_name_stands_for_the_defaults(kind):
    x = np.random.default_rng(0).normal(size=50)
    estimator = ce.entropy(x, estimator=kind.__name__.lower()).estimator
    assert estimator == kind()
    assert hash(estimator) == hash(kind())


@pytest.mark.parametrize(
    ("values", "for_information", "for_entropy"),
    [
        (np.arange(16.0) * 1000, ce.Discrete, ce.Discrete),
        (np.arange(17), ce.KSG, ce.Discrete),
        (np.array([0.5, 1.0]), ce.KSG, ce.KSG),
        (np.array(list("abcdefghijklmnopqrstuvwxyz")), ce.Discrete, ce.Discrete),
        (np.array([True, False]), ce.Discrete, ce.Discrete),
    ],
)
def test_the_default_estimator_goes_by_values(values, for_information, for_entropy):
    x, y = np.random.default_rng(0).choice(values, (2, 300))
    assert ce.mutual_information(x, y).estimator == for_information()
    assert ce.transfer_entropy(x, y).estimator == for_information()
    assert ce.entropy(x).estimator == ce.entropy_rate(x).estimator == for_entropy()


@pytest.mark.parametrize("history", [1, 3, 8])
@pytest.mark.parametrize("stride", [1, -2])
def test_symbols_that_start_alike_are_still_told_apart(history, stride):
    x, noise = np.random.default_rng(history).integers(2, size=(2, 3000), dtype=np.uint8)
    x[:200] = noise[:200] = x[-200:] = noise[-200:] = 0
    x, y = x[::stride], (x | noise)[::stride]
    past = np.column_stack([y[history - lag : -lag] for lag in range(1, history + 1)])
    expected = counting.information(x[history - 1 : -1, None], y[history:, None], past)
    estimate = ce.transfer_entropy(x, y, dest_hist_len=history)
    assert_allclose(estimate.value, expected.mean(), rtol=0, atol=1e-10)
    assert_allclose(estimate.local_vals(), expected, rtol=0, atol=1e-10)
