"""Standard errors over independent units: the trials if there are several, else blocks of rows."""

import functools
import math
from typing import NamedTuple

import numpy as np
import scipy

from .. import _core
from .._data.timeline import Timeline
from .._support.arrays import Array

MANY_TRIALS = 4  # with fewer, Student's t would make every interval over twice as wide

Interval = tuple[float, float]


class Units(NamedTuple):
    """Runs of rows. A trial is named by its own number, and a block by one past all trials'."""

    names: Array
    firsts: Array
    rows: int

    @property
    def codes(self) -> Array:
        """Each row's unit, from 0."""
        return np.repeat(np.arange(len(self.firsts)), np.diff(self.firsts, append=self.rows))


def units_of(timeline: Timeline, rows: Array) -> Units:
    if len(timeline.starts) >= MANY_TRIALS:
        trial = timeline.trial[rows]
        if len(firsts := np.flatnonzero(np.diff(trial, prepend=-1))) >= MANY_TRIALS:
            return Units(trial[firsts], firsts, len(rows))
    firsts = _blocks(len(rows))
    return Units(len(timeline.starts) + rows[firsts], firsts, len(rows))


@functools.lru_cache
def _blocks(rows: int) -> Array:
    """Blocks outlast ever more memory as the rows grow, and there are ever more of them."""
    count = min(round(2 * math.sqrt(rows)), rows)
    return np.arange(count - 1, count * rows + count - 1, rows) // count


class Measured(NamedTuple):
    """An estimate, each unit's part in its error, and the degrees of freedom of that."""

    units: Array
    value: float
    parts: list[float]
    freedom: float

    @staticmethod
    def of(value: float, influence: Array, weights: Array, units: Units) -> Measured:
        """Return it from each row's part in its error, and the rows' weights in it."""
        parts, shares = np.add.reduceat([influence, weights], units.firsts, axis=1).tolist()
        return Measured(units.names, *_core.measured(value, parts, shares, units.rows))

    @staticmethod
    def of_mean(local: Array, units: Units) -> Measured:
        return Measured(units.names, *_core.measured_mean(local, units.firsts))

    def times(self, factor: float) -> Measured:
        parts = [factor * part for part in self.parts]
        return Measured(self.units, factor * self.value, parts, self.freedom)

    @property
    def error(self) -> float:
        return math.hypot(*self.parts)

    def interval(self) -> Interval:
        return around(self.value, self.error, self.freedom)

    def interval_of_nats(self, rows: int) -> Interval:
        """An information is a square, whose variance grows by up to 2 / rows for each nat.

        So its interval leans upward. The rest of the variance is that of the fit's own noise.
        """
        low, high = self.interval()
        growth = min(self.error**2 / self.value, 2 / rows) if self.value > 0 else 2 / rows
        lean = around(0, math.sqrt(growth) / 2, self.freedom)[1] ** 2
        return min(max(low + lean, 0) * (self.value > lean), self.value), high + lean

    def log_p_of_same(self, other: Measured) -> float:
        """Welch's test that both estimate one number. A trial that is in both counts once."""
        names, codes = np.unique(np.r_[self.units, other.units], return_inverse=True)
        parts = np.bincount(codes, self.parts + other.times(-1).parts)
        errors = np.array([self.error, other.error]) + np.finfo(float).tiny
        shares = (errors / math.hypot(*errors)) ** 2
        freedom = min(1 / np.sum(shares**2 / [self.freedom, other.freedom]), len(names) - 1)
        # Exact fits differ by their rounding alone.
        error = math.hypot(*parts, 1e-6 * self.value, 1e-6 * other.value) or 1
        tail = scipy.special.stdtr(freedom, -abs(self.value - other.value) / error)
        return math.log(max(2 * tail, np.finfo(float).tiny))


def around(value: float, error: float, freedom: float, level: float = 0.95) -> Interval:
    half = _quantile(freedom, level) * error
    return value - half, value + half


@functools.lru_cache
def _quantile(freedom: float, level: float) -> float:
    return float(scipy.special.stdtrit(freedom, (1 + level) / 2))
