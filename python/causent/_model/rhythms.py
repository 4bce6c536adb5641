"""The family of a rhythm whose period drifts: a wave with a smooth phase."""

import math
from collections.abc import Iterator

import numpy as np
import scipy

from .._core import NestedFits
from .._support.arrays import Array
from .time_families import Family, with_spares
from .tuning import MARGIN, ROWS_A_COLUMN, ROWS_A_LEVEL

_WINDOWS = 8  # side by side; the period is read in each, and in those halfway between
_LEAP = 8  # cycles a window; a line that mostly swerves by more is the noise's
_DEGREES = (2, 3, 5, 9, 15)  # of the phase; there are no more readings than the last


def of_drifting_rhythms(values: Array, time: Array) -> Iterator[Family]:
    """Follow the strongest line from window to window, and fit a polynomial to its phase."""
    span = int(np.ptp(time)) + 1
    if min(span, len(time)) < _WINDOWS * ROWS_A_COLUMN * 2 or span > ROWS_A_LEVEL * len(time):
        return
    time, width = time - time.min(), span // _WINDOWS
    series = np.bincount(time, values)
    if (phase := _ridge(series, width)) is None:
        return
    size = scipy.fft.next_fast_len(span + width)
    window = scipy.fft.fft(np.hanning(width), size)
    for _ in range(2):  # what is left beside the wave turns slowly, by the phase's error
        slow = scipy.fft.ifft(scipy.fft.fft(series * np.exp(-1j * phase), size) * window)
        phase += np.unwrap(np.angle(slow[(width - 1) // 2 :][:span]))
    powers = np.polynomial.chebyshev.chebvander(2 * time / span - 1, with_spares(_DEGREES[-1])).T
    smooth = NestedFits(powers[1 : _DEGREES[-1] + 1]).of(phase[time], _DEGREES) + phase[time].mean()
    cycles = np.ptp(phase) / (2 * np.pi)
    for degree, angles in zip(_DEGREES, smooth, strict=True):
        if 2 * with_spares(degree) > len(values) / ROWS_A_COLUMN:
            return
        turn = np.exp(1j * angles)
        # A small change of the phase adds the sine times that change.
        basis = [turn.real, *(turn.imag * powers[: degree + 1])]
        terms = _terms(turn, powers[: with_spares(degree) + 1])
        (fit,) = NestedFits(basis).of(values, [len(basis)])
        naming = math.log(span) + (degree - 1) * math.log(1 + cycles)  # each to within a cycle
        yield Family("drifting rhythm", fit, len(basis), naming, terms, True)


def _terms(turn: Array, powers: Array) -> Iterator[Array]:
    waves = np.vstack([turn * powers, turn**2])
    yield from [*waves.real, *waves.imag]


def _ridge(series: Array, width: int) -> Array | None:
    """Return the phase that the windows' strongest lines add up to, if most have such a line."""
    windows = np.lib.stride_tricks.sliding_window_view(series, width)[:: width // 2]
    tapered = (windows - windows.mean(axis=1, keepdims=True)) * np.hanning(width)
    size = scipy.fft.next_fast_len(ROWS_A_LEVEL * width, real=True)
    power = np.abs(scipy.fft.rfft(tapered, size)) ** 2
    first = size // width  # anything slower is a trend
    peaks = first + power[:, first:].argmax(axis=1)
    heights = power[np.arange(len(peaks)), peaks] / (power.mean(axis=1) + 1e-300)
    if np.median(heights) < math.log(width) + MARGIN or np.median(peaks) <= 1.5 * first:
        return None
    if np.median(np.abs(np.diff(peaks, 2))) > _LEAP * first:
        return None
    centres = np.arange(len(peaks)) * (width // 2) + width / 2
    rates = scipy.ndimage.median_filter(peaks / size, 3, mode="nearest")
    return np.cumsum(2 * np.pi * np.interp(np.arange(len(series)), centres, rates))
