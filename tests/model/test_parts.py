"""Scales, weights and the joining of p-values, each by itself."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from scipy.special import gammaln
from scipy.stats import chi2
from scipy.stats import t as student

from causent import _core
from causent._independence.statistic import joined, log_chi_square
from causent._model.projection import Levels, beside
from causent._model.scale import rescaled
from causent._model.tuning import TESTS
from situations import ar

SINGLE = 2e-6  # the rounding of the series in the core
TIME = np.arange(600)


def standard(values):
    return (values - values.mean()) / values.std()


def test_the_scale_follows_how_the_changes_grow():
    rng = np.random.default_rng(0)
    slow = ar(rng, 2000, 1, 0.98)[:, 0] / 5
    counts = rng.poisson(30 * np.exp(slow)).astype(float)
    skewed = rng.gamma(3, size=2000)
    for values, even in [(np.exp(slow), slow), (counts, np.sqrt(counts)), (skewed, skewed)]:
        assert_allclose(rescaled(values)[0], standard(even), atol=1e-9)


def test_a_series_of_any_range_has_a_scale():
    assert np.isfinite(rescaled(10.0 ** np.linspace(-300, 100, 40))[0]).all()


@pytest.mark.parametrize("levels", [[], [Levels(TIME % 7)]])
def test_a_nearly_dependent_basis_stays_a_projection(levels):
    """Harmonics over a part of their period differ by little more than their rounding."""
    waves = np.cos(
        np.arange(2, 18)[:, None] // 2 * TIME / 400 + np.arange(16)[:, None] % 2 * np.pi / 2
    )
    rng = np.random.default_rng(0)
    projection = beside(600, waves[:2], levels).extended(waves[2:9]).extended(waves[9:])
    assert_allclose(projection.axes @ projection.axes.T, np.eye(projection.size), atol=SINGLE)
    assert projection.extended(rng.normal(size=(5, 16)) @ waves / 20).rank == projection.rank


def test_rows_with_the_same_conditions_have_the_very_same_fit():
    """Else the ranks of a count's fitted mean would tell of the count, and inflate its value."""
    rng = np.random.default_rng(0)
    past, counts = rng.poisson(0.5, size=(2, 603))
    projection = beside(603, [np.sqrt(past)], [Levels(np.arange(603) % 2)])
    for fit in projection.fitted(counts), projection.log_linear(counts / counts.mean()):
        assert len(set(fit)) == len(set(zip(past, np.arange(603) % 2, strict=True)))
    assert_allclose(projection.fitted(counts), counts - projection.left([counts])[0], atol=1e-6)


def test_a_weighted_projection_is_weighted_least_squares():
    rng = np.random.default_rng(0)
    values, basis, weights = rng.normal(size=600), rng.normal(size=(3, 600)), 1 + rng.random(600)
    plain = beside(600, basis, [Levels(TIME % 5)])
    design = np.c_[np.c_[np.eye(5)[TIME % 5], basis.T] * weights[:, None], np.ones(600)]
    expected = weights * values - design @ np.linalg.lstsq(design, weights * values)[0]
    assert_allclose(plain.weighted(weights).left((weights * values)[None])[0], expected, atol=1e-6)


@pytest.mark.parametrize("level", [0.05, 0.01, 0.001])
def test_joined_p_values_of_independent_tests_are_uniform_in_the_tail(level):
    log_p = np.log(np.random.default_rng(0).random((400_000, 4)))
    together = joined(log_p, np.array([0.55, 0.25, 0.1, 0.1]))
    assert np.mean(together <= np.log(level)) == pytest.approx(level, rel=0.12)


def test_one_test_is_not_charged_for():
    log_p = np.log([[0.03, 0.5]])
    assert_allclose(joined(log_p, np.array([1.0, 0.0])), log_p[:, 0])


@pytest.mark.parametrize("held", [False, True])
def test_covariances_of_lags_hold_across_gaps_and_trials(held):
    rng = np.random.default_rng(0)
    present, trial = rng.random(3000) > 0.01, np.arange(3000) // 700
    fits, values = _core.Lagged(present, trial, 9, held), rng.normal(size=(2, 3000))
    taken = [fits.rows]
    for back in fits.rows - np.arange(1, 10)[:, None]:
        exists = present[back] & (trial[back] == trial[fits.rows])
        assert held or exists.all()
        taken.append(np.where(exists, back, taken[-1]))
    table, taps = values[0, np.roll(taken, -1, axis=0)], rng.normal(size=(2, 10))
    assert_allclose(fits.table(values[0]), table, atol=SINGLE)
    table -= table.mean(axis=1, keepdims=True)
    assert_allclose(fits.filtered(values[0], taps[0]), taps[0] @ table, atol=SINGLE)
    slopes = np.linalg.lstsq(table[:-1].T, table[-1])[0]
    assert_allclose(fits.fit(values[0], -1)[0], slopes, atol=SINGLE)


@pytest.mark.parametrize(("count", "axes", "rows"), [(1, 1, 3), (7, 11, 601), (31, 3, 2500)])
def test_the_native_products_are_numpys(count, axes, rows):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(count, rows + 5))[:, 5:]
    basis = np.linalg.qr(np.c_[np.ones(rows), rng.normal(size=(rows, axes))])[0].T
    assert_allclose(
        beside(rows, basis[1:]).left(table), table - table @ basis.T @ basis, atol=SINGLE
    )
    assert_allclose(_core.fading_sums(table, 0.5), lfilter([1], [1, -0.5], table), atol=SINGLE)


def plain(values):
    """A source with no feature but its line."""
    return _core.Source(values, values, values, [], [values], [], None, None, False, False, False)


def of_a_line(log_p):
    """All tests of a source's own features then say the same."""
    weights = [weight for part, _, shape, weight in TESTS if part == "features" and not shape]
    return joined(np.repeat(log_p[:, None], len(weights), axis=1), np.array(weights))


def scorer(target, rows, depth):
    """Granger's test with no conditions, for a target with no memory."""
    terms = [(plain(target), 0)]
    fit = _core.Fit(rows, depth, beside(len(rows), []), 0, 0, [], terms, [], [], True)
    return _core.Scorer(_core.Responses(fit, True, False, False), [], 0, 10)


@pytest.mark.parametrize("lag", [0, 2, 9])
def test_the_screen_keeps_to_the_rows_and_to_their_depth(lag):
    rng = np.random.default_rng(0)
    rows, depth = np.flatnonzero(rng.random(4500) < 0.99), np.arange(4500) % 700
    sources, target = rng.normal(size=(7, 4500)), rng.random(4500)
    sources, every = np.array([standard(one) for one in sources]), np.ones((7, 1))
    pool = _core.Pool([[plain(one)] for one in sources])
    found = scorer(target, rows, depth).screen(pool, [lag], every, every > 0, -np.inf)
    held = standard(target[rows]) * (depth[rows] >= lag)
    scores = sources[:, rows - lag] @ held / np.linalg.norm(held)
    assert_allclose(found, of_a_line(chi2.logsf(scores**2, 1)), atol=5e-3)


@pytest.mark.parametrize("alike", [0, 0.9999])
def test_joint_scores_are_students_in_one_fit_beside_the_conditions(alike):
    """The first condition is among the lines. Two targets share the work on those."""
    rng, rows = np.random.default_rng(0), TIME[3:]
    table = rng.normal(size=(8, 600))
    table[2] += alike / (1 - alike**2) ** 0.5 * table[1]
    table = np.array([standard(one) for one in table])
    pool = _core.Pool([[plain(one)] for one in table[:4]])
    for target, other in (4, 5), (6, 7):
        aim, given = [(plain(table[target]), 0)], [(plain(table[0]), 1), (plain(table[other]), 3)]
        fit = _core.Fit(rows, TIME, beside(len(rows), []), 0, 0, [], aim, [], given, True)
        responses = _core.Responses(fit, True, False, False)
        found = _core.Scorer(responses, [], 0, 10).joint_scores(pool, [1, 2], np.ones((4, 2), bool))
        lines = [one[rows - lag] for one in table[:4] for lag in (1, 2)]
        design = np.array([*lines, table[other][rows - 3], np.ones(len(rows))]).T
        slopes, (squares,), *_ = np.linalg.lstsq(design, responses.values[0])
        errors = np.sqrt(np.diag(np.linalg.inv(design.T @ design)) * squares / (len(rows) - 10))
        assert_allclose(found.ravel(), [0, *np.abs(slopes / errors)[1:8]], rtol=0.02, atol=0.01)


@pytest.mark.parametrize("freedom", [1, 2, 3, 12, 45, 2001])
def test_the_tail_of_chi_square_is_scipys_and_goes_on_where_that_underflows(freedom):
    statistics = np.geomspace(1e-3, 1300 + freedom, 200)
    found = log_chi_square(statistics, np.full(200, freedom))
    assert_allclose(found, chi2.logsf(statistics, freedom), atol=SINGLE)
    far = (freedom / 2 - 1) * np.log(5e8) - 5e8 - gammaln(freedom / 2)
    assert log_chi_square(1e9, freedom) == pytest.approx(far, abs=1e-4)


def test_a_score_is_students_t_by_the_sandwich_where_that_is_the_larger():
    q, r = np.random.default_rng(0).uniform(-1, 1, size=(2, 600))
    q, r = standard(q) / np.sqrt(600), standard(r * np.abs(q) + q / 8)
    (log_p, *_) = scorer(r, TIME, TIME).score([(plain(q * np.sqrt(600)), 0)], [1.0], 0)
    t = q @ r / np.linalg.norm(q * (r - q @ r * q)) * (1 - np.sum(q**4))
    expected = np.log(2 * student.sf([t], 3 / np.sum(q**4) - 2))
    assert log_p == pytest.approx(of_a_line(expected)[0], rel=5e-3)
