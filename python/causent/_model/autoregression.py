"""Autoregressions of every order at once, on the rows whose pasts exist."""

import math
from typing import NamedTuple

import numpy as np

from .. import _core
from .._support.arrays import Array
from .._support.memory import require_memory
from .tuning import CALM_SCALES, KEPT_ROWS, ROUNDING, ROWS_A_COLUMN


class Fitted(NamedTuple):
    """An autoregression's slopes, filter and innovations' variance, and its sum's error."""

    slopes: Array
    taps: Array
    variance: float
    error: float


class Autoregressions:
    """Fits orders 0 to `most` to any series that has values at the `present` rows.

    The rows are those with the whole past, and `most` shrinks to keep enough of them: the first
    two lags may cost half. With `held`, a row needs only lag 1, and an absent lag takes the value
    of the nearest that there is.
    """

    def __init__(self, present: Array, trial: Array, most: int, held: bool = False) -> None:
        rows, most = np.flatnonzero(present), min(most, int(present.sum()) // ROWS_A_COLUMN)
        require_memory("a series' own lags and their rows", most + 1, len(rows), 4)
        lags = np.arange(most + 1)[:, None]
        begins = np.diff(trial, prepend=-1) != 0
        starts = np.maximum.accumulate(np.arange(len(trial)) * begins)[rows]
        taken = rows - lags
        exists = (taken >= starts) & present[taken]
        kept = np.logical_and.accumulate(np.where(held & (lags > 1), taken >= 0, exists))
        least = KEPT_ROWS * len(rows) * np.where(held | (lags[:, 0] <= 2), 0.5, 1)
        self.most = int(np.logical_and.accumulate(kept.sum(axis=1) >= least).sum()) - 1
        taken = np.minimum.accumulate(np.where(exists, taken, rows)[: self.most + 1])
        taken = taken.compress(kept[self.most], axis=1)
        self.rows = taken[0].copy()
        self._taken = taken.astype(np.int32)
        self._lagged = _core.Lagged(self._taken)
        self._last = np.roll(np.arange(self.most + 1), -1)  # the lags, then the present

    def table(self, values: Array) -> Array:
        """Return a series' centred lags and then the present, one in each row."""
        table: Array = values[self._taken[self._last]]
        return table - table.mean(axis=1, keepdims=True)

    def covariances(self, series: Array) -> Array:
        """Return those of each series' `table`."""
        return np.asarray(self._lagged.covariances(series)[:, self._last[:, None], self._last])

    def filters(self, covariances: Array, cost: float) -> tuple[Array, Array]:
        """Return the orders that describe best, at `cost` nats a lag, and their filters."""
        count, size = len(self.rows), self.most + 1
        factor = np.linalg.cholesky(covariances + ROUNDING * np.eye(size))
        variances = np.cumsum(factor[..., -1, ::-1] ** 2, axis=-1)[..., ::-1]
        order = (count / 2 * np.log(variances) + cost * np.arange(size)).argmin(axis=-1)
        unexplained = factor[..., -1, :] * (np.arange(size) >= order[..., None])
        return order, np.linalg.solve(factor.swapaxes(-1, -2), unexplained[..., None])[..., 0]

    def filtered(self, series: Array, filters: Array) -> Array:
        """Return each filter times the `table` of its series, or of the only one, at the rows."""
        return self._lagged.filtered(series, filters[:, np.argsort(self._last)])

    def fitted(self, covariance: Array, order: int) -> Fitted:
        inverse = np.linalg.inv(covariance[:order, :order] + ROUNDING * np.eye(order))
        slopes, taps = inverse @ covariance[:order, -1], np.zeros((1, self.most + 1))
        taps[0, :order], taps[0, -1] = -slopes, 1
        variance = max(float(taps[0] @ covariance @ taps[0]), 0)
        return Fitted(
            slopes,
            taps,
            variance,
            math.sqrt(variance * abs(inverse.sum()) / max(len(self.rows), 1)),
        )


def recent_means(values: Array) -> Array:
    """Return fading means of the earlier rows, at each of the scales."""
    mean, rates = values.sum() / len(values), 1 / np.array(CALM_SCALES)[:, None]
    inputs = np.zeros((len(rates), len(values)))
    np.multiply(rates, values[:-1] - mean, out=inputs[:, 1:])
    return np.asarray(mean + _core.recursions(inputs, 1 - rates))
