"""Families of functions of time that may be in a series: trends, days and trials."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from .._core import NestedFits
from .._support.arrays import Array
from .projection import Levels
from .tuning import (
    ROUNDING,
    ROWS_A_COLUMN,
    ROWS_A_LEVEL,
)

_MOST_CURVES = 30
TRIAL_LEVELS = "level in each trial"


class Family(NamedTuple):
    """A proposal: its fit to a series, the numbers in that fit, and the nats that name it.

    `terms` are what a test then conditions on. They may hold more than the fit: a function of a
    seasonal series has harmonics that the series lacks. They are read once, and only if it is kept.
    """

    name: str  # as a network's settings call it
    fit: Array
    numbers: int
    naming: float
    terms: Iterable[Array | Levels]
    seasonal: bool = False
    own: float = 0.0  # if its terms are made of the series' values: their numbers for each row


def means(values: Array, groups: Array) -> Array:
    fit: Array = (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups]
    return fit


def with_spares(count: int) -> int:
    """Return a third more: beside several terms that show, there are some that do not."""
    return count + (count + 1) // 3


def growing(most: int) -> Iterator[int]:
    """Yield the sizes to try, up to `most`. The spares of each reach the next."""
    count = 0
    while count < most:
        yield (count := min(max(with_spares(count), count + 1), most))


def of_groups(name: str, values: Array, groups: Array) -> Iterator[Family]:
    count = int(np.count_nonzero(np.bincount(groups)))
    if 1 < count <= len(values) / (ROWS_A_LEVEL - 1):
        yield Family(name, means(values, groups), count - 1, 0.0, [Levels(groups)], True)


def of_days(values: Array, groups: Array) -> Iterator[Family]:
    """A level for each group of the calendar, or for the few that stand out, as holidays do."""
    yield from of_groups("calendar", values, groups)
    yield from of_standing_out("calendar", values, groups)


def of_standing_out(name: str, values: Array, groups: Array, naming: float = 0) -> Iterator[Family]:
    """A level for each of the few groups that stand out most, and one for all the others."""
    counts = np.bincount(groups)
    energies = np.bincount(groups, values) ** 2 / np.maximum(counts, 1) * (counts > 1)
    ranks = np.argsort(np.argsort(-energies, kind="stable")) + 1
    for count in growing(int(np.count_nonzero(energies)) // ROWS_A_LEVEL):
        few = np.minimum(ranks, count + 1)[groups]
        places = count * math.log(len(counts) / count)
        yield Family(name, means(values, few), count, naming + places, [Levels(few)])


def of_trials(
    values: Array, whole: Array, trial: Array, elapsed: Array, due: bool
) -> Iterator[Family]:
    """A level for each trial; its own trend, or size of the mean response; and that response.

    Where levels are `due`, they come before any other family. Short trials get them only so.
    """
    naming, plain = -1.0 * due * len(values), Levels(trial, of_trials=True)
    for levels in of_groups(TRIAL_LEVELS, values, trial):
        long = levels.numbers + 1 < len(values) / ROWS_A_COLUMN
        if long or due:
            yield Family(TRIAL_LEVELS, levels.fit, levels.numbers, naming, [plain])
        if not long:
            continue
        line, fit = _slopes(elapsed, values, trial)
        both, name = 2 * levels.numbers + 1, "level and trend in each trial"
        yield Family(name, levels.fit + fit, both, naming, [plain, line])
        shared = np.bincount(elapsed)[elapsed] >= ROWS_A_LEVEL  # else a trial is its own response
        if shared.any():
            # The mean of a few trials holds much of each, so they nearly always get this family.
            # That costs little, and they could not show a faint response whose size varies.
            size, fit = _slopes(shared * means(whole, elapsed), values, trial)
            held = levels.fit.var() < ROUNDING  # the levels may be there already
            numbers, name = levels.numbers if held else both, "level and response in each trial"
            own = len(np.unique(elapsed[shared])) / len(values)
            yield Family(name, levels.fit + fit, numbers, naming, [plain, size], own=own)
    yield from of_groups("response to the start of a trial", values, elapsed)


def _slopes(shape: Array, values: Array, trial: Array) -> tuple[Levels, Array]:
    """Return a slope on some shape for each trial, and their fit."""
    shape = shape - means(shape, trial)
    shape /= shape.std() or 1
    slopes = means(shape * values, trial) / (means(shape * shape, trial) + ROUNDING)
    return Levels(trial, shape), slopes * shape


class Trends:
    """A line, a parabola, and then ever finer cosines."""

    def __init__(self, time: Array) -> None:
        most = min(_MOST_CURVES, len(time) // ROWS_A_COLUMN, int(np.ptp(time)))
        self._counts, self._time = list(growing(most)), time
        if most:
            self._fits = NestedFits(list(self._curves(most)))

    def of(self, values: Array, most: int = _MOST_CURVES) -> Iterator[Family]:
        counts = [count for count in self._counts if count <= most]
        for count, fit in zip(counts, self._fits.of(values, counts) if counts else (), strict=True):
            terms = self._curves(with_spares(count))
            yield Family("trend", fit, count, (count - 1) * math.log(2), terms)

    def _curves(self, count: int) -> Iterator[Array]:
        share = self._time / self._time.max()
        yield from [2 * share - 1, (2 * share - 1) ** 2][:count]
        yield from np.polynomial.chebyshev.chebvander(np.cos(np.pi * share), count).T[1 : count - 1]
