"""The nats that describe a series as autoregressive noise."""

import math

import numpy as np

from .._core import Contest, Lagged
from .._support.arrays import Array
from .projection import beside
from .sampling import Sampling
from .trial_levels import running
from .tuning import MOST_OWN_LAGS, NOISE_ORDER, ROUNDING


class Description:
    """Describes series that are given at the rows of `sampling`."""

    def __init__(self, sampling: Sampling) -> None:
        self._sampling, self._rows, self._full = sampling, sampling.rows, sampling.filled
        self._noise = self._past(NOISE_ORDER)
        self.cost = math.log(max(self._noise.count, 1)) / 2  # of one coefficient

    def contest(self, values: Array) -> Contest:
        """Return that of the families which may shorten a series' description."""
        noises = self._noise, self._past(MOST_OWN_LAGS)
        return Contest(*noises, self._rows, values, self._sampling.trials, self.cost)

    def level_score(self, values: Array) -> float:
        """Return the normal score of the mean of a trial's earlier rows, beside the own lags."""
        trial, rows = self._sampling.trial, self._noise.rows
        earlier = (running(values, trial) - values) / np.maximum(running(trial >= 0, trial) - 1, 1)
        table = self._table(values)
        projection = beside(len(rows), table[:-1])
        products = projection.left(np.array([self._full(earlier)[rows], table[-1]])).prod(axis=0)
        return float(products.sum() / math.sqrt(products @ products + ROUNDING**2))

    def curved_length(self, values: Array) -> float:
        """Return the nats given a curved function of its own past, which may make a cycle."""
        table = self._table(values)
        if self._noise.most == 0:
            return math.inf
        curves = np.vstack([table[0] ** 2, table[0] ** 3, table[0] * table[1:-1][:1]])
        projection = beside(table.shape[1], [*table[:-1], *curves])
        variance = projection.left(table[-1:]).var() + ROUNDING
        return len(table[0]) / 2 * math.log(variance) + (len(curves) + 1) * self.cost

    def _table(self, values: Array) -> Array:
        """Return a series' centred lags and then the present, one in each row."""
        table = self._noise.table(self._full(values))
        return np.asarray(table - table.mean(axis=1, keepdims=True))

    def _past(self, most: int) -> Lagged:
        return self._sampling.past(min(most, self._sampling.most_beside_levels), held=True)
