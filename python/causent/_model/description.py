"""The nats that describe a series as autoregressive noise, and those that a family saves."""

import itertools
import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import scipy

from .._support.arrays import Array, scattered
from .._support.memory import BATCH
from .autoregression import Autoregressions
from .projection import Projection
from .time_families import Family
from .trial_levels import most_beside_levels, running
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
    """Describes series that are given at the `present` rows."""

    def __init__(self, present: Array, trial: Array) -> None:
        self._present, self._trial, self._rows = present, trial, np.flatnonzero(present)
        self._trials = int(np.count_nonzero(np.diff(trial[self._rows]))) + 1
        self._most = most_beside_levels(trial[self._rows])
        self._noise = Autoregressions(present, trial, min(NOISE_ORDER, self._most), held=True)
        self.cost = math.log(max(len(self._noise.rows), 1)) / 2  # of one coefficient

    def length(self, values: Array) -> float:
        order, innovations = self._innovations(values)
        return len(innovations) / 2 * math.log(innovations.var() + ROUNDING) + self.cost * order

    def whitened(self, values: Array) -> Array:
        innovations = self._innovations(values)[1]
        return scattered(innovations, self._noise.rows, len(self._present))[self._rows]

    def level_score(self, values: Array) -> float:
        """Return the normal score of the mean of a trial's earlier rows, beside the own lags."""
        trial, rows = self._trial[self._rows], self._noise.rows
        earlier = (running(values, trial) - values) / np.maximum(running(trial >= 0, trial) - 1, 1)
        table = self._noise.table(self._full(values))
        projection = Projection(len(rows))
        projection.extend(table[:-1])
        products = projection.left(np.array([self._full(earlier)[rows], table[-1]])).prod(axis=0)
        return float(products.sum() / math.sqrt(products @ products + ROUNDING**2))

    def best(self, values: Array, families: Iterator[Family]) -> tuple[float, Family | None]:
        """Return the nats that the best family saves, and that family, if any saves enough."""
        size = max(BATCH // (16 * (NOISE_ORDER + 1) * len(values)), 1)  # so as to fit the cache
        saving: list[tuple[float, Family]] = []
        while batch := list(itertools.islice(families, size)):
            savings = self._savings(values, batch, self._noise).tolist()
            saving += [one for one in zip(savings, batch, strict=True) if one[0] >= MARGIN]
        for nats, family in sorted(saving, key=lambda one: -one[0]):
            # Slow or rhythmic noise needs more lags than all the proposals can afford to try.
            exact = np.var(values - family.fit) < PREDICTED
            if exact or self._savings(values, [family], self._richer)[0] >= MARGIN:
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

    @cached_property
    def _richer(self) -> Autoregressions:
        return Autoregressions(
            self._present, self._trial, min(MOST_OWN_LAGS, self._most), held=True
        )

    def _innovations(self, values: Array) -> tuple[int, Array]:
        table = self._noise.table(self._full(values))
        order, taps = self._noise.filters(table, self.cost)
        return int(order), taps @ table

    def _savings(self, values: Array, families: list[Family], noise: Autoregressions) -> Array:
        """With a Gaussian prior of the best width on a family's numbers (Hansen and Yu 2001).

        That width is measured against the noise that the family leaves. Otherwise any slow series
        would pass for a trend.
        """
        whole, count = noise.table(self._full(values)), len(noise.rows)
        order, taps = noise.filters(whole, self.cost)
        left = values - np.array([family.fit for family in families])
        tables = noise.table(self._full(left))
        orders, filters = noise.filters(tables, self.cost)
        before, after = (taps @ whole) ** 2, (filters[:, None] @ tables)[:, 0]
        signal, after = (filters @ whole - after) ** 2, after**2
        # Chance gains more where the noise is wild, so that variance counts, as in a sandwich.
        nearby = scipy.ndimage.uniform_filter1d(after, CALM_SCALES[-1])
        variance, energy = after.mean(axis=1) + ROUNDING, signal.sum(axis=1) + ROUNDING
        wildness = np.maximum(np.einsum("ij,ij->i", signal, nearby) / energy / variance, 1)
        most = CLIP**2 * before.mean()  # a few large shocks are no time terms
        before, after = (np.minimum(one, most).mean(axis=-1) + ROUNDING for one in (before, after))
        gains = count / 2 * np.log(before / after) / wildness + self.cost * (order - orders)
        # The first row of a trial has no past, so it costs the nats of the whole spread.
        gains += self._trials / 2 * np.log(values.var() / (left.var(axis=1) + ROUNDING))
        numbers, naming = np.array([(family.numbers, family.naming) for family in families]).T
        by_chance = -count / 2 * np.log1p(-numbers / len(self._rows))
        widths = np.log(np.maximum(energy / variance / wildness / 2 / by_chance, 1))
        return np.asarray(gains - by_chance * (1 + widths) - naming)

    def _full(self, values: Array) -> Array:
        return scattered(values, self._rows, len(self._present))
