"""A link's value: the fall in the entropy of the residual (Sun and Bollt, Definition 1).

Each entropy here is a value for each row, whose mean it is.
"""

import math

import numpy as np

from .._resampling.units import Measured, units_of
from .._support.arrays import Array
from .fit import Fit, at
from .noise import Noise
from .series import Series
from .tuning import BENDING, PREDICTED


def information(without: Fit, with_link: Fit, own: bool) -> Measured:
    """Return H(Y | others) - H(Y | all) in nats, from the two fits. It is never negative.

    With `own`, the link is from the target's past.
    """
    rows = with_link.rows
    local = np.zeros(len(rows))
    for series, lag in with_link.target:
        if series.discrete:
            local += _of_symbols(without, series, lag) - _of_symbols(with_link, series, lag)
    if with_link.continuous:
        noises = Noise(without, recent=not own), Noise(with_link, recent=not own)
        before, after = map(_of_noise, (without, with_link), noises)
        local += before[0] - after[0]
        # Estimates of shape are rough, so they count only where the noise is not normal.
        if noises[1].weights is not None or min(before[1].mean(), after[1].mean()) < -2 * BENDING:
            local += before[1] - after[1]
    value, units = float(local.mean()), units_of(with_link.recording.timeline, rows)
    return Measured.of(max(value, 0), (local - value) / len(rows), np.ones(len(rows)), units)


def _of_noise(fit: Fit, noise: Noise) -> tuple[Array, Array]:
    """Return the nats of normal noise of this spread, less a constant; and the shape's part."""
    shape = np.zeros(len(fit.rows))
    residuals: Array = np.array([noise.robust(i).residual for i in fit.continuous])
    residuals -= residuals.mean(axis=1, keepdims=True)
    residuals *= noise.spreads[fit.continuous, None]
    covariance = residuals @ residuals.T / max(fit.freedom, 1) + PREDICTED * np.eye(len(residuals))
    squares = np.sum(residuals * np.linalg.solve(covariance, residuals), axis=0)
    normal = (np.linalg.slogdet(covariance)[1] + squares - squares.mean()) / 2
    if noise.weights is not None:
        normal -= len(residuals) * np.log(noise.weights)
    for one, series in zip(residuals, (s for s, _ in fit.target if not s.discrete), strict=True):
        tied = series.levels < len(series.rows) / 2  # ties have no differential entropy
        if not tied and one.var() > PREDICTED and fit.freedom > len(fit.rows) / 2:
            shape += _beyond_normal(one / one.std())
    return normal, shape


def _beyond_normal(values: Array) -> Array:
    """The entropy by the spacings of the sorted values (Ebrahimi et al. 1994), less the normal."""
    count, order = len(values), np.argsort(values)
    ranks, side = np.argsort(order), round(math.sqrt(count))
    low, high = np.maximum(ranks - side, 0), np.minimum(ranks + side, count - 1)
    widths = (values[order[high]] - values[order[low]]) * count / (high - low)
    if not widths.all():
        return np.zeros(count)
    return np.asarray(np.log(widths) - (values**2 + math.log(2 * math.pi)) / 2)


def _of_symbols(fit: Fit, series: Series, lag: int) -> Array:
    """The entropy of the fitted chances of each value, with Miller and Madow's correction."""
    codes = at(series.codes, fit.rows, lag)
    common = np.argsort(-np.bincount(codes), kind="stable")[:31]
    flags = np.vstack([codes == common[:, None], ~np.isin(codes, common)]).astype(float)
    flags = flags[flags.any(axis=1)]
    chances = np.maximum(flags - fit.projection.left(flags), 0.1 / len(codes))
    chances /= chances.sum(axis=0)
    numbers = np.mean(np.sum(chances > 1 / len(codes), axis=0) - 1) * fit.projection.rank
    return np.asarray(numbers / 2 / len(codes) - np.log(np.sum(flags * chances, axis=0)))
