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
        require_memory("a series' own lags and their rows", most + 1, len(rows), itemsize=4)
        times = np.arange(len(trial))
        starts = np.maximum.accumulate(times * (np.diff(trial, prepend=-1) != 0))[rows]
        after_a_gap = np.maximum.accumulate((times + 1) * ~present)[rows]
        reach = rows - np.maximum(starts, after_a_gap)
        reach = np.minimum(rows * (reach > 0) if held else reach, most)
        kept = np.cumsum(np.bincount(reach, minlength=most + 1)[::-1])[::-1]
        least = KEPT_ROWS * len(rows) * np.where(held | (np.arange(most + 1) <= 2), 0.5, 1)
        self.most = int(np.logical_and.accumulate(kept >= least).sum()) - 1
        self.rows = rows[deep := reach >= self.most]
        lagged = _core.Lagged(self.rows, starts[deep], present, self.most)
        self._table, self.covariances = lagged.table, lagged.covariances
        self.filtered = lagged.filtered

    def table(self, values: Array) -> Array:
        """Return a series' centred lags and then the present, one in each row.

        `covariances` are those of such tables, and `filtered` multiplies each by its filter.
        """
        table = self._table(values)
        return np.asarray(table - table.mean(axis=1, keepdims=True))

    def filters(self, covariances: Array, cost: float) -> tuple[Array, Array]:
        """Return the orders that describe best, at `cost` nats a lag, and their filters."""
        return _core.best_filters(covariances, len(self.rows), cost, ROUNDING)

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
