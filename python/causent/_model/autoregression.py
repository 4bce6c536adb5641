"""Autoregressions of every order at once, on the rows whose pasts exist."""

import numpy as np
import scipy

from .._support.arrays import Array
from .._support.memory import require_memory
from .tuning import CALM_SCALES, KEPT_ROWS, ROUNDING, ROWS_A_COLUMN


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
        self._taken = np.roll(taken, -1, axis=0)  # the lags, then the present

    def table(self, values: Array) -> Array:
        """Return the centred lags and then the present, one in each row, of each series."""
        table: Array = values.take(self._taken, axis=-1)
        table -= table.mean(axis=-1, keepdims=True)
        return table

    def filters(self, table: Array, cost: float) -> tuple[Array, Array]:
        """Return the order with the shortest description, at `cost` nats a lag, and its filter.

        A filter times its table gives the innovations.
        """
        count, size = len(self.rows), self.most + 1
        factor = np.linalg.cholesky(
            table @ table.swapaxes(-1, -2) / count + ROUNDING * np.eye(size)
        )
        variances = np.cumsum(factor[..., -1, ::-1] ** 2, axis=-1)[..., ::-1]
        order = (count / 2 * np.log(variances) + cost * np.arange(size)).argmin(axis=-1)
        unexplained = factor[..., -1, :] * (np.arange(size) >= order[..., None])
        return order, np.linalg.solve(factor.swapaxes(-1, -2), unexplained[..., None])[..., 0]

    def order(self, values: Array, cost: float) -> int:
        return int(self.filters(self.table(values), cost)[0])

    def coefficients(self, values: Array, order: int) -> Array:
        table = self.table(values)
        past = table[:order]
        gram = past @ past.T + ROUNDING * len(self.rows) * np.eye(order)
        return np.linalg.solve(gram, past @ table[-1])

    def innovations(self, values: Array, order: int) -> Array:
        """Return what the past leaves of each row; 0 where there is no past."""
        table, left = self.table(values), np.zeros(len(values))
        left[self.rows] = table[-1] - self.coefficients(values, order) @ table[:order]
        return left


def recent_means(values: Array) -> Array:
    """Return fading means of the earlier rows, at each of the scales."""
    mean = values.mean()
    fading = [scipy.signal.lfilter([0, 1 / s], [1, 1 / s - 1], values - mean) for s in CALM_SCALES]
    return np.asarray(mean + np.array(fading))
