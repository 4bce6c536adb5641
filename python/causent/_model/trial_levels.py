"""A level for each trial, taken out without looking ahead (Arellano and Bover 1995).

A trial's mean holds its later rows. So a series less that mean seems to foretell the shocks that
it only follows, and the shorter the trials the more (Nickell 1981). Here a source loses only the
mean of its earlier rows, and a residual only the mean of its later ones.
"""

import numpy as np

from .._support.arrays import Array
from .projection import Levels, Projection
from .tuning import ROUNDING, ROWS_A_LEVEL


def most_beside_levels(trial: Array) -> int:
    """Return the most own lags. Those over most of a trial would stand in for its level."""
    return max(len(trial) // (int(np.count_nonzero(np.diff(trial))) + 1) // ROWS_A_LEVEL, 1)


def running(table: Array, trial: Array) -> Array:
    """Return the sums along the last axis, from the start of each trial. Trials are unbroken."""
    sums = np.cumsum(table, axis=-1)
    return np.asarray(sums - (sums - table)[..., np.searchsorted(trial, trial)])


def less_earlier_mean(within: Array, whole: Array, trial: Array) -> Array:
    """Return each series less its level as the rows so far tell it.

    `within` is `whole` less all its time terms. The fewer the rows, and the smaller the levels,
    the more of the level stays in: it is what shows a link in the first rows.
    """
    counts, last = running(np.ones(len(trial)), trial), np.searchsorted(trial, trial, "right") - 1
    levels = running(whole, trial)[:, last] / counts[last]
    levels -= levels.mean(axis=1, keepdims=True)
    rows_a_level = within.var(axis=1) / (levels.var(axis=1) + ROUNDING)
    table = within + levels
    return np.asarray(table - running(table, trial) / (counts + rows_a_level[:, None]))


class Instruments:
    """Makes features, which hold only the past, into instruments for a fit with trial levels.

    An instrument's sum with the residual is the feature's sum with the residual less its later
    mean, at slopes of the `lines` that are found in the same way, from their `pasts`.
    """

    def __init__(self, trial: Array, weights: Array, lines: Array, pasts: Array) -> None:
        self._trial, self._weights = trial, weights
        self._lines = Projection(len(trial), [Levels(trial, weights)]).left(lines * weights)
        self._later = running(weights[::-1] ** 2, -trial[::-1])[::-1]
        self._pasts = self._forward(pasts * weights)
        self._inverse = np.linalg.pinv(self._pasts @ self._lines.T, ROUNDING)

    def of(self, table: Array) -> Array:
        """Return the instruments of some weighted features. No line's slope moves their sums."""
        table = self._forward(table)
        return np.asarray(table - table @ self._lines.T @ self._inverse @ self._pasts)

    def overfit(self, residuals: Array) -> Array:
        """Return the part of the noise that least squares took out of each residual."""
        return np.asarray(residuals @ self._pasts.T @ self._inverse.T @ self._lines)

    def _forward(self, table: Array) -> Array:
        """The transpose of taking from each row the mean of itself and the later ones."""
        weights = self._weights
        return np.asarray(table - weights * running(table * (weights / self._later), self._trial))
