"""The nats that describe a series as autoregressive noise, and those that a family saves."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
import scipy

from .._support.arrays import Array, mean_square, scattered
from .._support.memory import BATCH
from .autoregression import Autoregressions
from .projection import Projection
from .sampling import Sampling
from .time_families import Family
from .trial_levels import running
from .tuning import (
    CALM_SCALES,
    CLIP,
    MARGIN,
    MOST_OWN_LAGS,
    NOISE_ORDER,
    PREDICTED,
    ROUNDING,
)


class Description:
    """Describes series that are given at the rows of `sampling`."""

    def __init__(self, sampling: Sampling) -> None:
        self._sampling, self._rows, self._full = sampling, sampling.rows, sampling.filled
        self._noise = self._past(NOISE_ORDER)
        self.cost = math.log(max(len(self._noise.rows), 1)) / 2  # of one coefficient

    def length(self, values: Array) -> float:
        order, innovations = self._innovations(values, self._noise)
        return len(innovations) / 2 * math.log(innovations.var() + ROUNDING) + self.cost * order

    def whitened(self, values: Array) -> Array:
        innovations = self._innovations(values, self._noise)[1]
        return scattered(innovations, self._noise.rows, len(self._sampling.present))[self._rows]

    def level_score(self, values: Array) -> float:
        """Return the normal score of the mean of a trial's earlier rows, beside the own lags."""
        trial, rows = self._sampling.trial, self._noise.rows
        earlier = (running(values, trial) - values) / np.maximum(running(trial >= 0, trial) - 1, 1)
        table = self._noise.table(self._full(values))
        projection = Projection(len(rows))
        projection.extend(table[:-1])
        products = projection.left(np.array([self._full(earlier)[rows], table[-1]])).prod(axis=0)
        return float(products.sum() / math.sqrt(products @ products + ROUNDING**2))

    def best(self, values: Array, families: Iterator[Family]) -> tuple[float, Family | None]:
        """Return the nats that the best family saves, and that family, if any saves enough."""
        size = max(BATCH // (64 * len(values)), 1)  # so as to fit the cache
        saving, base = list[tuple[float, Family]](), self._innovations(values, self._noise)
        while batch := list(itertools.islice(families, size)):
            savings = self._savings(values, batch, self._noise, base).tolist()
            saving += [one for one in zip(savings, batch, strict=True) if one[0] >= MARGIN]
        if not saving:
            return 0.0, None
        # Slow or rhythmic noise needs more lags than all the proposals can afford to try.
        base = self._innovations(values, richer := self._past(MOST_OWN_LAGS))
        for nats, family in sorted(saving, key=lambda one: -one[0]):
            exact = np.var(values - family.fit) < PREDICTED
            if exact or self._savings(values, [family], richer, base)[0] >= MARGIN:
                return nats, family
        return 0.0, None

    def curved_length(self, values: Array) -> float:
        """Return the nats given a curved function of its own past, which may make a cycle."""
        table = self._noise.table(self._full(values))
        if self._noise.most == 0:
            return math.inf
        curves = np.vstack([table[0] ** 2, table[0] ** 3, table[0] * table[1:-1][:1]])
        projection = Projection(table.shape[1])
        projection.extend(np.vstack([table[:-1], curves]))
        variance = projection.left(table[-1:]).var() + ROUNDING
        return len(table[0]) / 2 * math.log(variance) + (len(curves) + 1) * self.cost

    def _past(self, most: int) -> Autoregressions:
        return self._sampling.past(min(most, self._sampling.most_beside_levels), held=True)

    def _innovations(self, values: Array, noise: Autoregressions) -> tuple[int, Array]:
        series = self._full(values)[None]
        orders, taps = noise.filters(noise.covariances(series), self.cost)
        return int(orders[0]), noise.filtered(series, taps)[0]

    def _savings(
        self, values: Array, families: list[Family], noise: Autoregressions, base: tuple[int, Array]
    ) -> Array:
        """With a Gaussian prior of the best width on a family's numbers (Hansen and Yu 2001).

        That width is measured against the noise that the family leaves. Otherwise any slow series
        would pass for a trend. `base` is the order and the innovations with no family. A
        saving below the margin is only a bound.
        """
        (order, innovations), count = base, len(noise.rows)
        fits = np.array([family.fit for family in families])
        left = self._full(values - fits)
        orders, filters = noise.filters(noise.covariances(left), self.cost)
        squares = noise.filtered(left, filters)
        squares *= squares
        most = CLIP**2 * mean_square(innovations)  # a few large shocks are no time terms
        before, after = (np.minimum(s, most).mean(axis=-1) for s in (innovations**2, squares))
        gains = count / 2 * np.log((before + ROUNDING) / (after + ROUNDING))
        # The first row of a trial has no past, so it costs the nats of the whole spread.
        variances = np.vecdot(left, left) / len(values) - (left.sum(axis=1) / len(values)) ** 2
        rest = self._sampling.trials / 2 * np.log(values.var() / (np.abs(variances) + ROUNDING))
        numbers, naming = np.array([(family.numbers, family.naming) for family in families]).T
        by_chance = -count / 2 * np.log1p(-numbers / len(self._rows))
        rest += self.cost * (order - orders) - by_chance - naming
        savings = np.maximum(gains, 0) + rest  # at most
        if len(some := np.flatnonzero(savings >= MARGIN)):
            signal = noise.filtered(self._full(fits[some]), filters[some]) ** 2
            # Chance gains more where the noise is wild, so that variance counts, as in a sandwich.
            nearby = scipy.ndimage.uniform_filter1d(squares[some], CALM_SCALES[-1])
            variance, energy = squares[some].mean(axis=1) + ROUNDING, signal.sum(axis=1) + ROUNDING
            wildness = np.maximum(np.vecdot(signal, nearby) / energy / variance, 1)
            widths = np.log(np.maximum(energy / variance / wildness / 2 / by_chance[some], 1))
            savings[some] = gains[some] / wildness + rest[some] - by_chance[some] * widths
        return np.asarray(savings)
