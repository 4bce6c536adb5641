"""Autoregressions of every order at once, on the rows whose pasts exist."""

from typing import NamedTuple

import numpy as np

from .. import _core
from .._support.arrays import Array
from .._support.memory import require_memory
from .tuning import KEPT_ROWS, ROWS_A_COLUMN


class Fitted(NamedTuple):
    """An autoregression's slopes and innovations, and the standard error of the slopes' sum."""

    slopes: Array
    innovations: Array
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
        self.native = _core.Lagged(self.rows, starts[deep], present, self.most)

    def table(self, values: Array) -> Array:
        """Return a series' centred lags and then the present, one in each row."""
        table = self.native.table(values)
        return np.asarray(table - table.mean(axis=1, keepdims=True))

    def fit(self, values: Array, cost: float) -> Fitted:
        """Return the order that describes a series best, at `cost` nats a lag."""
        return Fitted(*self.native.fit(values, cost))
