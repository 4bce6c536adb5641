"""Families of seasons: harmonics of a series' strongest line, and whole periods that have it."""

import math
from collections.abc import Iterator

import numpy as np
import scipy

from .. import _core
from .._support.arrays import Array
from .projection import Levels
from .time_families import Family
from .tuning import MARGIN, MOST_HARMONICS, ROWS_A_COLUMN, ROWS_A_LEVEL

_OVERSAMPLING = 8  # of the periodogram, so that a line's peak is found to a parabola's accuracy
_SPARSEST = 64  # steps of time for each row; a periodogram of more would be too large
_NEAR = 16  # whole periods that are tried, to each side of a line's


def of_seasons(values: Array, whitened: Array, time: Array) -> Iterator[Family]:
    """Periods of which the strongest line, before or after whitening, is a harmonic."""
    span = int(np.ptp(time)) + 1
    if not ROWS_A_LEVEL**2 <= span <= _SPARSEST * len(time):
        return
    lines = [_strongest_line(series, time, span) for series in (values, whitened)]
    values = values.astype(np.float32)  # as the core takes them
    for frequency in lines[: 1 + (abs(lines[0] - lines[1]) > 0.5 / span)]:
        yield from _of_harmonics(values, time, frequency, math.log(span))
        for period in _whole_periods(values, time, frequency, span):
            yield from _of_profiles(values, time, period, round(period * frequency))


def _of_harmonics(values: Array, time: Array, frequency: float, naming: float) -> Iterator[Family]:
    """With a fixed amplitude, and with one that grows. The terms hold twice the harmonics."""
    most = int(min(MOST_HARMONICS, 0.5 / frequency, len(values) / 2 / ROWS_A_COLUMN)) or 1
    name = f"cycle of about {float(f'{1 / frequency:.2g}'):g} rows"
    growth = time - time.sum() / len(time)
    growth /= math.sqrt(growth @ growth / len(time))
    waves = _core.waves(time, frequency, most, None)
    growing = _core.waves(time, frequency, min(most, MOST_HARMONICS // 2) or 1, growth)
    for basis, width in (waves, 2), (growing, 4):
        counts = sorted({min(width << i, len(basis)) for i in range(MOST_HARMONICS.bit_length())})
        for count, fit in zip(counts, _core.NestedFits(basis).of(values, counts), strict=True):
            yield Family(name, fit, count, naming, basis[: 2 * count], True)


def _of_profiles(values: Array, time: Array, period: int, line: int) -> Iterator[Family]:
    """A level for each phase. A smooth profile is cheaper, and gives the same terms."""
    (profile, _), phase = _core.profile(values, time, period), time % period
    spectrum, naming = np.fft.rfft(profile), math.log(period) + MARGIN
    for count in {min(harmonics, period // 2) for harmonics in (line, 3 * line, 9 * line, period)}:
        fit = np.fft.irfft(spectrum[: count + 1], period)[phase]
        numbers = min(2 * count, period - 1)
        yield Family(f"cycle of {period} rows", fit, numbers, naming, [Levels(phase)], True)


def _whole_periods(values: Array, time: Array, frequency: float, span: int) -> set[int]:
    """Return the shortest whole period that has this line, and the one that explains most."""

    def explained(period: int) -> float:
        return _core.profile(values, time, period)[1] - 2 * period * noise

    noise, found = float(values @ values) / len(values), []
    slack, longest = 1 / 3 / span, len(values) // ROWS_A_LEVEL  # a third of a cycle out of step
    for harmonic in range(1, MOST_HARMONICS + 1):
        nearest = round(harmonic / frequency)
        first = max(nearest - _NEAR, math.floor(harmonic / (frequency + slack)) + 1, 2)
        last = min(nearest + _NEAR, math.ceil(harmonic / (frequency - slack)) - 1, longest)
        if first <= last:
            found.append(max((explained(period), period) for period in range(first, last + 1)))
    return {found[0][1], max(found)[1]} if found else set()


def has_a_line(values: Array, time: Array) -> bool:
    """Whether the periodogram of a series that is about white has a peak beyond chance."""
    span = int(np.ptp(time)) + 1
    if span > _SPARSEST * len(time):
        return False
    power = np.abs(scipy.fft.rfft(np.bincount(time - time.min(), values), 2 * span)) ** 2
    return bool(power.max() > (math.log(span) + MARGIN) * (values @ values))


def _strongest_line(values: Array, time: Array, span: int) -> float:
    size = scipy.fft.next_fast_len(_OVERSAMPLING * span, real=True)
    power = np.abs(scipy.fft.rfft(np.bincount(time - time.min(), values).astype("f4"), size)) ** 2
    first = 2 * size // span  # anything slower is a trend
    peak = first + int(power[first:].argmax())
    before, top, after = power[peak - 1], power[peak], power[min(peak + 1, len(power) - 1)]
    inside = top > max(before, after)
    offset = (after - before) / (4 * top - 2 * before - 2 * after) if inside else 0
    return float(peak + offset) / size
