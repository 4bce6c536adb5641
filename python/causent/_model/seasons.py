"""Families of what recurs: seasons, pulses on a schedule, and rhythms whose period drifts."""

import math
from collections.abc import Iterator

import numpy as np
import scipy

from .. import _core
from .._core import Contest, Ticks
from .._support.arrays import Array
from .projection import Levels
from .time_families import Family, of_standing_out
from .tuning import MARGIN, ROWS_A_LEVEL

_FAINT = 0.005  # of the innovations' variance; a fainter line does not bend the filter to hide it


def of_seasons(contest: Contest, ticks: Ticks) -> Iterator[Family]:
    """Periods of which the strongest line, before or after whitening, is a harmonic."""
    span, values, whitened = ticks.span, contest.values, contest.whitened
    if span < ROWS_A_LEVEL**2 or ticks.is_sparse:
        return
    table = np.array([ticks.by_time(values), ticks.by_time(whitened)])
    # Gaps give a line aliases of nearly its height, which only a finer periodogram tells from it.
    (plain, height), (white, _) = strongest_lines(table, 2, 1 if span == len(values) else 8)
    bends = 2 * height / len(values) * (values @ values) > _FAINT * (whitened @ whitened)
    lines = [(table[0], plain)] if bends else []
    if not bends or abs(plain - white) > 0.5 / span:
        lines.append((table[1], white))
    for series, line in lines:
        peak = _core.sharpened(series, line)
        frequency = contest.with_its_harmonics(ticks, peak)
        if waves := contest.offer_harmonics(ticks, frequency):
            yield Family(_about(frequency), waves, True)
        if waves := contest.offer_growing(ticks, peak):
            yield Family(_about(peak), waves, True)
        if period := contest.offer_profiles(ticks, frequency):
            yield Family(f"cycle of {period} rows", [Levels(ticks.times % period)], True)


def _about(frequency: float) -> str:
    return f"cycle of about {float(f'{1 / frequency:.2g}'):g} rows"


def of_pulses(contest: Contest, ticks: Ticks) -> Iterator[Family]:
    """The few phases that stand out, where a pulse is too seldom to show in a periodogram."""
    if period := contest.pulse_period(ticks):
        name, phases = f"pulse every {period} rows", ticks.times % period
        yield from of_standing_out(name, contest, phases, math.log(ticks.span))


def of_drifting_rhythms(contest: Contest, ticks: Ticks) -> Iterator[Family]:
    windows = contest.windows(ticks)
    if len(windows) and (waves := contest.offer_rhythms(ticks, strongest_lines(windows, 1))):
        yield Family("drifting rhythm", waves, True)


def has_a_line(values: Array, ticks: Ticks) -> bool:
    """Whether the periodogram of a series that is about white has a peak beyond chance."""
    if ticks.span == 1 or ticks.is_sparse:
        return False
    sums = ticks.by_time(values)
    ((_, height),) = strongest_lines(sums[None], 0)
    return bool(height * (sums @ sums) > (math.log(ticks.span) + MARGIN) * (values @ values))


def strongest_lines(table: Array, cycles: int, padding: int = 1) -> list[tuple[float, float]]:
    """Return the frequency of each series' strongest line, and its power over the mean power.

    The table is by time, in single precision. A line with fewer `cycles` is a trend.
    """
    width = table.shape[1]
    size = 2 * scipy.fft.next_fast_len((padding * width + 1) // 2, real=True)
    spectra: Array = scipy.fft.rfft(table, size).view(np.float32)
    return _core.peaks(spectra, max(cycles * size // width, 1), size, padding > 1)
