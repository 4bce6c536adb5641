"""The nats that describe a series as autoregressive noise, and those that a family saves."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from .._support.arrays import Array, scattered
from .._support.memory import BATCH
from .autoregression import Autoregressions, Fitted
from .projection import beside
from .sampling import Sampling
from .time_families import Family
from .trial_levels import running
from .tuning import MARGIN, MOST_OWN_LAGS, NOISE_ORDER, PREDICTED, ROUNDING


class Description:
    """Describes series that are given at the rows of `sampling`."""

    def __init__(self, sampling: Sampling) -> None:
        self._sampling, self._rows, self._full = sampling, sampling.rows, sampling.filled
        self._noise = self._past(NOISE_ORDER)
        self.cost = math.log(max(len(self._noise.rows), 1)) / 2  # of one coefficient

    def length(self, values: Array) -> float:
        slopes, innovations, _ = self._fit(values)
        naming = self.cost * len(slopes)
        return len(innovations) / 2 * math.log(innovations.var() + ROUNDING) + naming

    def whitened(self, values: Array) -> Array:
        innovations = self._fit(values).innovations
        return self._sampling.taken(
            scattered(innovations, self._noise.rows, len(self._sampling.present))
        )

    def level_score(self, values: Array) -> float:
        """Return the normal score of the mean of a trial's earlier rows, beside the own lags."""
        trial, rows = self._sampling.trial, self._noise.rows
        earlier = (running(values, trial) - values) / np.maximum(running(trial >= 0, trial) - 1, 1)
        table = self._noise.table(self._full(values))
        projection = beside(len(rows), table[:-1])
        products = projection.left(np.array([self._full(earlier)[rows], table[-1]])).prod(axis=0)
        return float(products.sum() / math.sqrt(products @ products + ROUNDING**2))

    def best(self, values: Array, families: Iterator[Family]) -> tuple[float, Family | None]:
        """Return the nats that the best family saves, and that family, if any saves enough."""
        size, saving = max(BATCH // (4 * len(values)), 4), list[tuple[float, Family]]()
        while batch := list(itertools.islice(families, size)):
            savings = self._savings(values, batch, self._noise)
            saving += [one for one in zip(savings, batch, strict=True) if one[0] >= MARGIN]
        if not saving:
            return 0.0, None
        # Slow or rhythmic noise needs more lags than all the proposals can afford to try.
        richer = self._past(MOST_OWN_LAGS)
        for nats, family in sorted(saving, key=lambda one: -one[0]):
            exact = np.var(values - family.fit) < PREDICTED
            if exact or self._savings(values, [family], richer)[0] >= MARGIN:
                return nats, family
        return 0.0, None

    def curved_length(self, values: Array) -> float:
        """Return the nats given a curved function of its own past, which may make a cycle."""
        table = self._noise.table(self._full(values))
        if self._noise.most == 0:
            return math.inf
        curves = np.vstack([table[0] ** 2, table[0] ** 3, table[0] * table[1:-1][:1]])
        projection = beside(table.shape[1], [*table[:-1], *curves])
        variance = projection.left(table[-1:]).var() + ROUNDING
        return len(table[0]) / 2 * math.log(variance) + (len(curves) + 1) * self.cost

    def _past(self, most: int) -> Autoregressions:
        return self._sampling.past(min(most, self._sampling.most_beside_levels), held=True)

    def _fit(self, values: Array) -> Fitted:
        return self._noise.fit(self._full(values), self.cost)

    def _savings(
        self, values: Array, families: list[Family], noise: Autoregressions
    ) -> list[float]:
        """A saving below the margin is only a bound."""
        fits = [(family.fit, family.numbers, family.naming) for family in families]
        return noise.native.savings(self._rows, values, self._sampling.trials, self.cost, fits)
