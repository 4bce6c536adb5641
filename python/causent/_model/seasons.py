"""Families of seasons: harmonics of a series' strongest line, and whole periods that have it."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from .. import _core
from .._support.arrays import Array
from .projection import Levels
from .ticks import Ticks, strongest_lines
from .time_families import Family
from .tuning import MARGIN, MOST_HARMONICS, ROWS_A_COLUMN, ROWS_A_LEVEL

_NEAR = 16  # whole periods that are tried, to each side of a line's
_CHANCE = 100  # periods that have a line among their high harmonics by chance; more are not tried


def of_seasons(values: Array, whitened: Array, ticks: Ticks) -> Iterator[Family]:
    """Periods of which the strongest line, before or after whitening, is a harmonic."""
    if ticks.span < ROWS_A_LEVEL**2 or ticks.is_sparse:
        return
    table = np.array([ticks.native.by_time(series) for series in (values, whitened)])
    # Gaps give a line aliases of nearly its height, which only a finer periodogram tells from it.
    lines, _ = strongest_lines(table, 2, 2 if ticks.span == len(values) else 8)
    noise = float(values @ values) / len(values)
    for i in range(1 + (abs(lines[0] - lines[1]) > 0.5 / ticks.span)):
        frequency = _core.sharpened(table[i], lines[i])
        yield from _of_harmonics(values, ticks, frequency)
        for period in _whole_periods(table[0], noise, ticks, frequency):
            yield from _of_profiles(table[0], ticks, period, round(period * frequency))


def _of_harmonics(values: Array, ticks: Ticks, frequency: float) -> Iterator[Family]:
    """With a fixed amplitude, and with one that grows. The terms hold twice the harmonics."""
    most = int(min(MOST_HARMONICS, 0.5 / frequency, len(values) / 2 / ROWS_A_COLUMN)) or 1
    name, naming = f"cycle of about {float(f'{1 / frequency:.2g}'):g} rows", math.log(ticks.span)
    bases = ticks.native.waves(frequency, most, min(most, MOST_HARMONICS // 2) or 1, ticks.growth)
    for basis, width in zip(bases, (2, 4), strict=True):
        counts = sorted({min(width << i, len(basis)) for i in range(MOST_HARMONICS.bit_length())})
        for count, fit in zip(counts, _core.NestedFits(basis).of(values, counts), strict=True):
            yield Family(name, fit, count, naming, basis[: 2 * count], True)


def _of_profiles(sums: Array, ticks: Ticks, period: int, line: int) -> Iterator[Family]:
    """A level for each phase. A smooth profile is cheaper, and gives the same terms."""
    spectrum, naming = np.fft.rfft(ticks.native.profile(sums, period)), math.log(period) + MARGIN
    counts = list({min(harmonics, period // 2) for harmonics in (line, 3 * line, 9 * line, period)})
    smooth = np.fft.irfft(
        spectrum * np.greater_equal.outer(counts, np.arange(len(spectrum))), period
    )
    for count, profile in zip(counts, smooth, strict=True):
        fit, numbers = ticks.native.repeated(profile), min(2 * count, period - 1)
        yield Family(f"cycle of {period} rows", fit, numbers, naming, _phases(ticks, period), True)


def _phases(ticks: Ticks, period: int) -> Iterator[Levels]:
    yield Levels(ticks.time % period)


def _whole_periods(sums: Array, noise: float, ticks: Ticks, frequency: float) -> set[int]:
    """Return the shortest whole period that has this line, and the one that explains most."""
    slack, longest = 1 / 3 / ticks.span, len(ticks.time) // ROWS_A_LEVEL  # a third of a cycle off
    ranges = []
    for harmonic in range(1, min(MOST_HARMONICS, int(longest * (frequency + slack))) + 1):
        nearest = round(harmonic / frequency)
        first = max(nearest - _NEAR, math.floor(harmonic / (frequency + slack)) + 1, 2)
        last = min(nearest + _NEAR, math.ceil(harmonic / (frequency - slack)) - 1, longest)
        if first <= last:
            ranges.append(range(first, last + 1))
    # A pulse has all harmonics alike, so its strongest line may be any of them.
    others = np.arange(2, min(longest, math.isqrt(3 * _CHANCE * ticks.span)) + 1)
    turns = others * frequency
    others = others[
        (turns > MOST_HARMONICS + 0.5) & (np.abs(turns - turns.round()) < slack * others)
    ]
    periods = [*itertools.chain(*ranges), *others.tolist()]
    explained = zip(ticks.native.explained(sums, periods), periods, strict=True)
    found = [(squares - 2 * period * noise, period) for squares, period in explained]
    return {max(found[: len(ranges[0]) if ranges else 1])[1], max(found)[1]} if found else set()


def has_a_line(values: Array, ticks: Ticks) -> bool:
    """Whether the periodogram of a series that is about white has a peak beyond chance."""
    if ticks.is_sparse:
        return False
    sums = ticks.native.by_time(values)
    (height,) = strongest_lines(sums[None], 0)[1]
    return bool(height * (sums @ sums) > (math.log(ticks.span) + MARGIN) * (values @ values))
