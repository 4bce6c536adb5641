"""The family of a rhythm whose period drifts: a wave with a smooth phase."""

import functools
import math
from collections.abc import Iterator
from statistics import median

import numpy as np
import scipy

from .._core import NestedFits
from .._support.arrays import Array
from .ticks import Ticks, strongest_lines
from .time_families import Family, with_spares
from .tuning import MARGIN, ROWS_A_COLUMN, ROWS_A_LEVEL

_WINDOWS = 8  # side by side; the period is read in each, and in those halfway between
_LEAP = 8  # cycles a window; a line that mostly swerves by more is the noise's
_SWERVE = 0.75  # of its usual cycles, likewise; red noise has such lines among its slowest
_DEGREES = (2, 3, 5, 9, 15)  # of the phase; there are no more readings than the last


def of_drifting_rhythms(values: Array, ticks: Ticks) -> Iterator[Family]:
    """Follow the strongest line from window to window, and fit a polynomial to its phase."""
    time, span = ticks.time, ticks.span
    if min(span, len(time)) < _WINDOWS * ROWS_A_COLUMN * 2 or span > ROWS_A_LEVEL * len(time):
        return
    series, width = ticks.native.by_time(values), span // _WINDOWS
    if (phase := _ridge(series, width)) is None:
        return
    size = scipy.fft.next_fast_len(span + width)
    window = scipy.fft.fft(_taper(width), size)
    for _ in range(2):  # what is left beside the wave turns slowly, by the phase's error
        cosine, sine = _turn(phase)
        slow = scipy.fft.ifft(scipy.fft.fft(series * (cosine - 1j * sine), size) * window)
        slow = slow[(width - 1) // 2 :][:span]
        slow[1:] *= slow[:-1].conj()
        phase += np.cumsum(np.angle(slow), dtype=float)
    powers = np.polynomial.chebyshev.chebvander(2 * time / span - 1, with_spares(_DEGREES[-1])).T
    powers = powers.astype(np.float32)
    # The line of the phase may be too long for single precision, and is set aside.
    line = phase[0] + (phase[-1] - phase[0]) * time / (span - 1)
    bend = phase[time] - line
    smooth = (line + fit for fit in NestedFits(powers[1 : _DEGREES[-1] + 1]).of(bend, _DEGREES))
    cycles = np.ptp(phase) / (2 * np.pi)
    for degree, angles in zip(_DEGREES, smooth, strict=True):
        if 2 * with_spares(degree) > len(values) / ROWS_A_COLUMN:
            return
        cosine, sine = _turn(angles)
        # A small change of the phase adds the sine times that change.
        basis = [cosine, *(sine * powers[: degree + 1])]
        terms = _terms(cosine, sine, powers[: with_spares(degree) + 1])
        (fit,) = NestedFits(basis).of(values, [len(basis)])
        naming = math.log(span) + (degree - 1) * math.log(1 + cycles)  # each to within a cycle
        yield Family("drifting rhythm", fit, len(basis), naming, terms, True)


def _turn(angles: Array) -> tuple[Array, Array]:
    """Return their cosines and sines, in single precision."""
    turns = angles / (2 * np.pi)
    within = (2 * np.pi * (turns - np.rint(turns))).astype(np.float32)
    return np.cos(within), np.sin(within)


def _terms(cosine: Array, sine: Array, powers: Array) -> Iterator[Array]:
    turn = cosine + 1j * sine
    waves = np.vstack([turn * powers, turn**2])
    yield from [*waves.real, *waves.imag]


@functools.lru_cache(maxsize=2)
def _taper(width: int) -> Array:
    return np.hanning(width).astype(np.float32)


def _ridge(series: Array, width: int) -> Array | None:
    """Return the phase that the windows' strongest lines add up to, if most have such a line."""
    starts = range(0, len(series) - width + 1, width // 2)
    windows = np.array([series[start : start + width] for start in starts])
    windows -= windows.mean(axis=1, keepdims=True)
    windows *= _taper(width)
    lines, heights = strongest_lines(windows, 1)
    usual = median(lines) * width  # cycles a window
    if median(heights) < math.log(width) + MARGIN or usual <= 1.5:
        return None
    triples = [lines[i : i + 3] for i in range(len(lines) - 2)]
    if median(abs(a - 2 * b + c) for a, b, c in triples) * width > min(_LEAP, _SWERVE * usual):
        return None
    centres = np.array(starts) + width / 2
    rates = [lines[0], *map(median, triples), lines[-1]]
    return np.cumsum(2 * np.pi * np.interp(np.arange(len(series)), centres, rates))
