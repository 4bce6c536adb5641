"""What time alone explains of a target: trends, steps and seasons.

Two series that share such a term look linked unless the test conditions on it. A target that shows
no sign of one cannot be linked through it, and then the test keeps its dimensions.
"""

import numpy as np
import scipy

from .._support.arrays import Array, without
from .._support.memory import require_memory
from .regression import linear_basis

_MOST_PATTERNS = 8
_MOST_STEPS = 3
_OVERSAMPLING = 8
_OWN_LAGS = 4
_LONGEST_PROFILE = 300
# Fitting time to a target that does not follow it biases the test, so each sign must be this rare.
_LEVEL = 0.005


def time_terms(y: Array, z: Array, rows: Array, elapsed: Array) -> Array:
    """Return the trend, steps and seasons that `y` shows given `z`, as few columns as will do.

    `y` and `z` are at `rows`; `elapsed` is every row's time, and the result has a row for each.
    """
    none = np.empty((len(elapsed), 0))
    if len(rows) < 30 + 2 * z.shape[1] or np.ptp(elapsed[rows]) < 2:
        return none
    # The target's own memory would pass for a slow drift.
    z = np.hstack([z[_OWN_LAGS:], *(y[_OWN_LAGS - lag : -lag] for lag in range(1, _OWN_LAGS + 1))])
    y, rows = y[_OWN_LAGS:], rows[_OWN_LAGS:]
    time, most = elapsed[rows], min(_MOST_PATTERNS, len(rows) // 20)
    powers = np.polynomial.legendre.legvander(2 * elapsed / elapsed.max() - 1, most)[:, 1:]
    patterns, steps, least = none, 0, _degree_of_level(y, powers[rows])
    for _ in range(most):
        trend = powers[:, : max(least, _degree(y, np.hstack([z, patterns[rows]]), powers[rows]))]
        basis = linear_basis(z, trend[rows], patterns[rows])
        residuals = without(basis, y)
        line, frequency = max(_sharpest_line(column, time) for column in residuals.T)
        step, moment = max(_sharpest_step(column, time, basis) for column in residuals.T)
        if line > 1 and (line > step or steps == _MOST_STEPS):
            patterns = np.hstack([patterns, _season(frequency, residuals, rows, elapsed)])
        elif step > 1 and steps < _MOST_STEPS:
            patterns, steps = np.column_stack([patterns, elapsed >= moment]), steps + 1
        else:
            break
    return np.hstack([trend, patterns])


def group_means(table: Array, groups: Array) -> Array:
    """Return, for each row, the means of the rows in its group. Groups are numbered."""
    sizes = np.maximum(np.bincount(groups), 1)
    return np.column_stack([(np.bincount(groups, column) / sizes)[groups] for column in table.T])


def differ_by_trial(y: Array, z: Array, trial: Array) -> bool:
    """Whether any column of `y` has a level of its own in each trial.

    Memory makes the trials' means differ too, and fitting levels that are not there biases a test.
    """
    count = np.count_nonzero(np.diff(trial)) + 1
    length, means = len(trial) / count, group_means(y, trial)
    within = (y - means).var(axis=0) + 1e-20
    autocorrelation = np.mean((y - means)[1:] * (y - means)[:-1], axis=0) / within
    autocorrelation = np.clip(
        autocorrelation + (2 + 3 * autocorrelation) / length, 0, 0.99
    )  # short trials understate it
    # The share of an autoregression's variance that is in a trial's mean.
    ratio = (1 + autocorrelation) / (1 - autocorrelation) / length
    share = (
        ratio
        - 2
        * autocorrelation
        * (1 - autocorrelation**length)
        / (length * (1 - autocorrelation)) ** 2
    )
    excess = means.var(axis=0) / within * (1 - share) / share
    if length >= 8 and scipy.special.chdtrc(count - 1, count * excess.max()) < _LEVEL:
        return True
    pooled = min(float(np.mean(y[1:] * y[:-1], axis=0).max()), 0.95)
    return differ_by_group(y, z, trial, 1 + 2 * (1 + pooled) / (1 - pooled) / length)


def differ_by_group(y: Array, z: Array, groups: Array, inflation: float = 1) -> bool:
    """Whether, by an F-test given `z`, any column of `y` has a level of its own in each group."""
    extra = np.count_nonzero(np.bincount(groups)) - 1
    freedom = len(groups) - extra - z.shape[1] - 1
    if extra < 1 or freedom < 20:
        return False
    both = np.hstack([y, z])
    pooled, within = (
        without(linear_basis(table[:, y.shape[1] :]), table[:, : y.shape[1]]).var(axis=0)
        for table in (both, both - group_means(both, groups))
    )
    ratio = np.maximum(pooled - within, 0) * freedom / (extra * within + 1e-20)
    return bool(scipy.special.fdtrc(extra, freedom, ratio / inflation).min() < _LEVEL)


def _season(frequency: float, residuals: Array, rows: Array, elapsed: Array) -> Array:
    """Return a line's cosine and sine or, if it is one harmonic of a whole period with another
    shape, a column for each phase."""
    angle = 2 * np.pi * frequency * elapsed
    wave = np.column_stack([np.cos(angle), np.sin(angle)])
    span = np.ptp(elapsed[rows])
    for harmonic in (1, 2, 3):
        period = round(harmonic / frequency)
        fits = abs(harmonic / period - frequency) < 0.25 / span
        if (
            fits
            and period <= min(_LONGEST_PROFILE, len(rows) / 4)
            and differ_by_group(residuals, wave[rows], elapsed[rows] % period)
        ):
            return np.eye(period)[elapsed % period, 1:]
    return wave


def _degree_of_level(y: Array, powers: Array) -> int:
    """Return the degree of a trend that is most of `y`, even if its own past explains it.

    Two series that add up their steps, like counters, would otherwise be each other's clocks.
    """
    axes = np.linalg.qr(np.column_stack([np.ones(len(y)), powers[:, :3]]))[0]
    left = np.sum(y * y, axis=0) - np.cumsum((axes.T @ y) ** 2, axis=0)
    shares = (0.5, 0.1, 0.1)
    return max(
        (d + 1 for d in range(len(left) - 1) if np.any(left[d + 1] < shares[d] * left[d])),
        default=0,
    )


def _degree(y: Array, z: Array, powers: Array) -> int:
    """Return the degree of the trend: the one that gains most beyond what noise would."""
    basis = linear_basis(z)
    residuals = without(basis, y)
    axes = np.linalg.qr(without(basis, powers))[0]
    gains = np.cumsum((axes.T @ residuals) ** 2 / (np.mean(residuals**2, axis=0) + 1e-20), axis=0)
    # The first term must be significant at about _LEVEL, and each further one pay its way.
    net = gains.max(axis=1) - 5 - 4 * np.arange(1, len(gains) + 1)
    return int(np.r_[0, net].argmax())


def _sharpest_line(residual: Array, time: Array) -> tuple[float, float]:
    """Return the sharpest spectral line, as a multiple of what noise reaches, and its frequency."""
    span = int(np.ptp(time)) + 1
    if span < 32 or span > 100 * len(time):
        return 0.0, 0.0
    size = _OVERSAMPLING * scipy.fft.next_fast_len(span, real=True)
    require_memory("a series, its transform, its spectrum and their background", size, 4)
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
    return float(ratio[peak] / (1.3 * np.log(span / _LEVEL))), (peak + offset) / size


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
    return float(energy[best] / 17), float(time[order][best + 1])
