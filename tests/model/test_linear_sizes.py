"""The values, the order and the slopes of linear links, against plain least squares."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from causent import _core
from causent._model.projection import beside

ROWS = 500


def left(values, given):
    design = np.c_[np.ones(ROWS), given]
    return values - design @ np.linalg.lstsq(design, values)[0]


def local_entropy(y, given):
    residual = left(y, given)
    covariance = residual.T @ residual / ROWS
    squares = np.sum(residual @ np.linalg.inv(covariance) * residual, axis=1)
    return (np.linalg.slogdet(2 * np.pi * covariance)[1] + squares) / 2


def test_each_source_is_measured_beside_all_the_others():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(ROWS, 8)) @ rng.normal(size=(8, 8)) / 3
    xs, y, z, sources = table[:, :4], table[:, 4:6], table[:, 6:], [[0], [1, 2], [], [3]]
    found, _ = _core.gaussian_informations(xs, list(map(len, sources)), y, z)
    for local, source in zip(found, sources, strict=True):
        before = local_entropy(y, np.c_[np.delete(xs, source, axis=1), z])
        assert_allclose(local, before - local_entropy(y, np.c_[xs, z]), atol=1e-9)


def test_sources_come_in_the_order_of_what_each_adds():
    a, b, c, noise = np.random.default_rng(0).normal(size=(4, ROWS))
    xs, y = np.c_[c, a + b / 9, a], (3 * a + c + noise)[:, None]
    assert _core.gaussian_informations(xs, [1, 1, 1], y, xs[:, :0])[1] == [2, 0, 1]


@pytest.mark.parametrize("apart", [0, 1e-7])
def test_twins_add_nothing_to_each_other_unless_they_differ(apart):
    a, b, c, noise = np.random.default_rng(0).normal(size=(4, ROWS))
    xs, y = np.c_[a, a + apart * b, c], (a + b + c + noise)[:, None]
    found, _ = _core.gaussian_informations(xs, [1, 1, 1], y, xs[:, :0])
    twin = np.mean(local_entropy(y, np.c_[a, c]) - local_entropy(y, np.c_[a, b, c]))
    assert [one.mean() for one in found[:2]] == pytest.approx([twin * bool(apart)] * 2, abs=1e-6)
    assert found[2].mean() > 0.1


@pytest.mark.parametrize("unit", [1, 1e-120, 1e120])
def test_a_slope_has_the_clustered_error_of_least_squares(unit):
    rng, firsts = np.random.default_rng(0), np.array([0, 30, 200, 260, 410])
    x, given, noise = rng.normal(size=(3, ROWS))
    y = 2 * x + given + noise * x
    slope, parts, freedom = _core.measured_slope(
        x + 1e6, unit * y, beside(ROWS, [given]), None, firsts
    )
    z = left(x, given)
    shares = np.add.reduceat(z * z, firsts) / (z @ z)
    influence = np.add.reduceat(z * left(y, np.c_[x, given]), firsts) / (z @ z)
    assert slope / unit == pytest.approx(z @ y / (z @ z), rel=1e-6)
    expected = influence * np.sqrt(ROWS / (ROWS - 2) / (1 - shares))
    assert_allclose(np.array(parts) / unit, expected, atol=1e-6)
    assert freedom == pytest.approx(1 / (shares @ shares) - 1)


def test_a_source_that_the_conditions_hold_has_no_slope():
    x, y = np.random.default_rng(0).normal(size=(2, ROWS))
    for source in 3 * x, np.full(ROWS, 0.1):
        assert _core.measured_slope(source, y, beside(ROWS, [x]), None, np.array([0, 99])) is None
