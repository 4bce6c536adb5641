"""A link's shape: the target's mean and spread at each value of the source."""

from typing import NamedTuple

import numpy as np
import scipy

from .._resampling.units import Interval, Measured
from .._support.arrays import Array, at
from .link import LinkFit
from .projection import beside
from .tuning import FEATURES, PREDICTED, ROUNDING, ROWS_A_LEVEL

_POINTS = 25


class Point(NamedTuple):
    """In the data's units. A source of few values has `x` at `row`, which shows its spelling."""

    x: float
    row: Array | None
    mean: float
    interval: Interval
    spread: float


def shape_of(link: LinkFit) -> list[Point]:
    """Return the target's mean, were the source at x and all else as it was (Friedman 2001)."""
    ((source, lag),), ((target, _),), rows = link.source, link.without.target, link.rows
    x, y = (at(s.column.values, rows, k).astype(float) for s, k in [(source, lag), (target, 0)])
    grid, basis, points = _flags(x) if source.discrete else _splines(x)
    centre = basis.mean(axis=1)
    design, points = link.projection.left(basis), points - centre[:, None]
    inverse = np.linalg.pinv(design @ design.T, ROUNDING)
    # Each point's mean is a weighted sum of the rows. Some are out of reach of any.
    weights = points.T @ inverse @ design
    reached = np.isclose(weights @ design.T, points.T, atol=1e-3).all(axis=1)
    (residual,) = link.projection.left([y])
    slopes = inverse @ (design @ residual)
    residual -= slopes @ design
    residual *= np.sqrt(len(y) / max(len(y) - link.projection.size - len(basis), 1))
    # What neither the source nor time explains gives the error of the level.
    rest = y - slopes @ basis - target.deviation * target.unscaled_time[rows]
    rest -= rest.mean()

    variance = residual @ residual / len(y) * (1 - link.projection.size / len(y))
    variance *= len(y) / max(link.without.freedom, 1)
    fitted = beside(len(y), basis).log_linear(residual**2 / (np.mean(residual**2) or 1) + PREDICTED)
    order = np.argsort(x)
    spreads = np.sqrt(variance * np.exp(np.interp(grid, x[order], fitted[order])))

    found = []
    for i in np.flatnonzero(reached):
        influence = weights[i] * residual + rest / len(y)
        shares = (weights[i] + 1 / len(y)) ** 2
        mean = Measured.of(y.mean() + slopes @ points[:, i], influence, shares, link.units)
        row = rows[x == grid[i]][:1] - lag if source.discrete else None
        found.append(Point(float(grid[i]), row, mean.value, mean.interval(), float(spreads[i])))
    return found


def _flags(x: Array) -> tuple[Array, Array, Array]:
    """Return the values with enough rows, and their flags at the rows and at themselves."""
    values, counts = np.unique(x, return_counts=True)
    grid = values[counts >= ROWS_A_LEVEL]
    return grid, 1.0 * (x == grid[:, None]), np.eye(len(grid))


def _splines(x: Array) -> tuple[Array, Array, Array]:
    """Return a grid of quantiles, and cubic splines at the rows and at the grid."""
    grid = np.unique(np.quantile(x, (np.arange(_POINTS) + 0.5) / _POINTS))
    pieces = min(round(len(x) ** (1 / 3) * 0.7), FEATURES)
    knots = np.unique(np.quantile(x, np.linspace(0, 1, pieces + 1)))
    if len(knots) < 2:
        return grid[:0], np.ones((1, len(x))), np.empty((1, 0))
    knots = np.pad(knots, 3, "edge")
    tables = (scipy.interpolate.BSpline.design_matrix(one, knots, 3) for one in (x, grid))
    basis, points = (table.toarray().T for table in tables)
    return grid, basis, points
