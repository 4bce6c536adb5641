"""What time alone explains of a target: trends, steps and seasons.

Two series that follow the same clock look linked unless the test conditions on it. A target that
shows no sign of the clock cannot be linked through it, and then the test keeps its dimensions.
"""

from typing import NamedTuple

import numpy as np
import scipy

from ._checks import Array
from ._regression import linear_basis, orthonormal, waves, without

_MOST_PATTERNS = 8
_MOST_STEPS = 3
_OVERSAMPLING = 8


class Clock(NamedTuple):
    """Columns to condition on, one row a row of the recording."""

    given: Array  # joins Z
    covariates: Array  # regressed out linearly

    def at(self, rows: Array) -> "Clock":
        return Clock(self.given[rows], self.covariates[rows])


def find_clock(y: Array, z: Array, rows: Array, clock: Array) -> Clock:
    """Find the clock of `y` given `z`. Both are at `rows`; `clock` is the time of every row."""
    given, covariates = [np.empty((len(clock), 0))], [np.empty((len(clock), 0))]
    time = clock[rows]
    if len(rows) < 30 + 2 * z.shape[1] or np.ptp(time) < 2:
        return Clock(given[0], covariates[0])

    basis = linear_basis(z)
    slow = orthonormal(without(basis, waves(time, 4)))[0]
    residuals = without(basis, y)
    sizes = without(basis, np.abs(residuals))
    if min(_chance(slow, column) for column in np.hstack([residuals, sizes]).T) < 0.05:
        given.append(clock[:, None].astype(float))

    steps = 0
    for _ in range(min(_MOST_PATTERNS, len(rows) // 30)):
        basis = linear_basis(z, waves(time, 2), np.hstack(covariates)[rows])
        residuals = without(basis, y)
        line, frequency = max(_sharpest_line(column, time) for column in residuals.T)
        step, moment = max(_sharpest_step(column, time, basis) for column in residuals.T)
        if line > 1 and (line > step or steps == _MOST_STEPS):
            phase = 2 * np.pi * frequency * clock
            covariates.append(np.column_stack([np.cos(phase), np.sin(phase)]))
        elif step > 1 and steps < _MOST_STEPS:
            covariates.append((clock >= moment)[:, None].astype(float))
            steps += 1
        else:
            break
    return Clock(np.hstack(given), np.hstack(covariates))


def _chance(axes: Array, residual: Array) -> float:
    """The chance that noise lies as far along the axes as `residual` does."""
    energy = np.sum((axes.T @ residual) ** 2) / (np.mean(residual**2) + 1e-20)
    return float(scipy.special.chdtrc(max(axes.shape[1], 1), energy))


def _sharpest_line(residual: Array, time: Array) -> tuple[float, float]:
    """Return the sharpest spectral line, as a multiple of what noise reaches, and its frequency."""
    span = int(np.ptp(time)) + 1
    if span < 32 or span > 100 * len(time):
        return 0.0, 0.0
    size = _OVERSAMPLING * scipy.fft.next_fast_len(span, real=True)
    power = np.abs(np.fft.rfft(np.bincount(time - time.min(), residual), size)) ** 2
    # The background is the median of some 30 independent frequencies round about.
    bands = max(1, span // 64)
    width = len(power) // bands
    levels = np.median(power[: bands * width].reshape(bands, width)[:, ::4], axis=1) / np.log(2)
    background = np.interp(np.arange(len(power)), (np.arange(bands) + 0.5) * width, levels)
    ratio = power / (background + 1e-20)
    first = 2 * _OVERSAMPLING  # anything slower is a trend
    peak = first + int(ratio[first:].argmax())
    offset = 0.0
    if peak + 1 < len(power):
        before, top, after = power[peak - 1 : peak + 2]
        if top > max(before, after):
            offset = (after - before) / (2 * (2 * top - before - after))
    return float(ratio[peak] / (1.3 * np.log(20 * span))), (peak + offset) / size


def _sharpest_step(residual: Array, time: Array, basis: Array) -> tuple[float, float]:
    """Return the clearest change of level, as a multiple of what noise reaches, and its time."""
    order = np.argsort(time, kind="stable")
    before = np.arange(1, len(time))
    length = before - np.sum(np.cumsum(basis[order], axis=0)[:-1] ** 2, axis=1)
    energy = (
        np.cumsum(residual[order])[:-1] ** 2
        / np.maximum(length, 1)
        / (np.mean(residual**2) + 1e-20)
    )
    energy[(np.diff(time[order]) == 0) | (np.minimum(before, len(time) - before) < 5)] = 0
    best = int(energy.argmax())
    return float(energy[best] / 14), float(time[order][best + 1])
