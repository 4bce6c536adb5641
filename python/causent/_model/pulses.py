"""The family of a pulse that recurs on a schedule, too seldom to show in a periodogram."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from .._support.arrays import Array
from .ticks import Ticks
from .time_families import Family, of_standing_out
from .tuning import MARGIN, MOST_HARMONICS, ROWS_A_LEVEL

_SHOCKS = 16  # the largest, among which a schedule is sought
_TRIPLES = np.array(list(itertools.combinations(range(_SHOCKS), 3))).T


def of_pulses(values: Array, whitened: Array, ticks: Ticks) -> Iterator[Family]:
    """The period is the one that divides the gaps between the largest shocks beyond chance."""
    times = np.sort(ticks.time[np.argpartition(np.abs(whitened), -_SHOCKS)[-_SHOCKS:]])
    first, second, third = times[_TRIPLES]
    divisors = np.gcd(second - first, third - second)[(first < second) & (second < third)]
    # A shorter period has no line that a season could not explain.
    divisors = divisors[
        (divisors > 2 * MOST_HARMONICS) & (divisors < ticks.span / (ROWS_A_LEVEL - 1))
    ]
    if len(divisors) < ROWS_A_LEVEL:
        return
    periods, counts = np.unique(divisors, return_counts=True)
    # Two numbers have a greatest common divisor g with a chance of 6 / (pi g)^2.
    surprises = counts * np.log(counts * (math.pi * periods) ** 2 / 6 / len(first))
    period, naming = int(periods[surprises.argmax()]), math.log(ticks.span)
    if surprises.max() > 2 * (naming + MARGIN) and period < len(values):
        yield from of_standing_out(
            f"pulse every {period} rows", values, ticks.time % period, naming
        )
