"""Families of functions of time that may be in a series: trends, steps, seasons and trials."""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy

from .._support.arrays import Array
from .projection import Levels
from .tuning import (
    LEAST_CYCLES,
    LEAST_SEGMENT,
    MARGIN,
    MOST_HARMONICS,
    ROUNDING,
    ROWS_A_COLUMN,
    TREND_TERMS,
    TRIAL_CREDIT,
)

_OVERSAMPLING = 8  # of the periodogram, so that a line's peak is found to a parabola's accuracy


class Family(NamedTuple):
    """A proposal: its fit to a series, the numbers in that fit, and the nats that name it.

    `terms` are what a test then conditions on. They may hold more than the fit: a function of a
    seasonal series has harmonics that the series lacks.
    """

    fit: Array
    numbers: int
    naming: float
    terms: list[Array | Levels]
    seasonal: bool = False


def means(values: Array, groups: Array) -> Array:
    fit: Array = (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups]
    return fit


def of_groups(values: Array, groups: Array) -> Iterator[Family]:
    count = int(np.count_nonzero(np.bincount(groups)))
    if 1 < count <= len(values) / 3:
        yield Family(means(values, groups), count - 1, 0.0, [Levels(groups)], True)


def of_days(values: Array, groups: Array) -> Iterator[Family]:
    """A level for each group of the calendar, or for the few that stand out, as holidays do."""
    yield from of_groups(values, groups)
    counts = np.bincount(groups)
    energies = np.bincount(groups, values) ** 2 / np.maximum(counts, 1) * (counts > 1)
    ranks = scipy.stats.rankdata(-energies, "ordinal")
    for count in _growing(np.count_nonzero(energies) // LEAST_CYCLES):
        few = np.minimum(ranks, count + 1)[groups]
        yield Family(
            means(values, few), count, count * math.log(len(counts) / count), [Levels(few)]
        )


def _growing(most: int) -> list[int]:
    """Return sizes from 1 to `most`, each about half as large again as the last."""
    return sorted({min(math.ceil(1.4**i), most) for i in range(3 * int(most).bit_length())})


def of_trials(values: Array, whole: Array, trial: Array, elapsed: Array) -> Iterator[Family]:
    """A level for each trial, a trend for each, and a response locked to their starts."""
    for levels in of_groups(values, trial):
        others = len(values) / (levels.numbers + 1) - 1
        yield levels._replace(seasonal=False, naming=-TRIAL_CREDIT * levels.numbers)
        shapes = [elapsed, means(whole, elapsed)][: 1 + (levels.numbers >= LEAST_CYCLES)]
        for shape in shapes if others >= ROWS_A_COLUMN else ():
            shape = shape - means(shape, trial)
            shape /= shape.std() or 1
            slopes = means(shape * values, trial) / (means(shape * shape, trial) + ROUNDING)
            terms: list[Array | Levels] = [Levels(trial), Levels(trial, shape)]
            numbers = 2 * levels.numbers + 1
            yield Family(levels.fit + slopes * shape, numbers, 0.0, terms)
    yield from of_groups(values, elapsed)


def of_trends(values: Array, time: Array) -> Iterator[Family]:
    """A line, a parabola, and then ever finer cosines."""
    most = min(TREND_TERMS, len(values) // 12, int(np.ptp(time)))
    if most:
        share = time / time.max()
        waves = np.polynomial.chebyshev.chebvander(np.cos(np.pi * share), most + most // 3).T[1:]
        basis = np.vstack([2 * share - 1, (2 * share - 1) ** 2, waves])
        fits = _nested_fits(values, basis[:most])
        for count in _growing(most):
            # A curved trend is seldom just that, so it gets a third more.
            terms = list(basis[: count + math.ceil((count - 1) / 3)])
            yield Family(fits[count - 1], count, math.log(count), terms)


def of_steps(values: Array, time: Array) -> Iterator[Family]:
    """Segmentations into ever more levels, by splitting the segment that gains most."""
    order = np.argsort(time, kind="stable")
    sums, cuttable = np.r_[0, np.cumsum(values[order])], np.r_[False, np.diff(time[order]) > 0]

    def split(low: int, high: int) -> tuple[float, int, int, int]:
        at = np.arange(low + LEAST_SEGMENT, high - LEAST_SEGMENT + 1)
        if len(at := at[cuttable[at]]) == 0:
            return 0.0, low, low, high
        excess = sums[at] - sums[low] - (at - low) * (sums[high] - sums[low]) / (high - low)
        gains = excess**2 * (high - low) / ((at - low) * (high - at).astype(float))
        return -float(gains.max()), int(at[gains.argmax()]), low, high

    heap, cuts, next_size = [split(0, len(values))], [0, len(values)], 1
    for count in range(1, min(len(values) // 24, 100) + 1):
        gain, at, low, high = heapq.heappop(heap)
        if gain == 0:
            return
        cuts.append(at)
        heapq.heappush(heap, split(low, at))
        heapq.heappush(heap, split(at, high))
        if count >= next_size:
            next_size, edges = count + 1 + count // 4, sorted(cuts)
            for i in range(1, len(edges) - 1):  # an early cut was placed among other steps
                edges[i] = split(edges[i - 1], edges[i + 1])[1]
            groups = np.empty(len(values), np.intp)
            groups[order] = np.repeat(np.arange(count + 1), np.diff(edges))
            naming = count * max(math.log(cuttable.sum() / count / LEAST_SEGMENT), 0)
            yield Family(means(values, groups), count, naming, [Levels(groups)])


def of_seasons(values: Array, whitened: Array, time: Array) -> Iterator[Family]:
    """Periods of which the strongest line, before or after whitening, is a harmonic."""
    span = int(np.ptp(time)) + 1
    if span < 16 or span > 64 * len(time):
        return
    naming = math.log(span)
    terms: list[Array | Levels]
    lines = [_strongest_line(series, time, span) for series in (values, whitened)]
    for frequency in lines[: 1 + (abs(lines[0] - lines[1]) > 0.5 / span)]:
        most = int(min(MOST_HARMONICS, 0.5 / frequency, len(values) / 16)) or 1
        waves = _waves(frequency * time, most)
        fits = list(_nested_fits(values, waves))
        for count in {1, min(2, most), min(4, most), most}:
            yield Family(fits[2 * count - 1], 2 * count, naming, list(waves[: 4 * count]), True)
        growth = (time - time.mean()) / time.std()
        growing = np.hstack([waves, waves * growth]).reshape(-1, len(time))[:16]
        fits = list(_nested_fits(values, growing))
        for count in {1, min(3, most)}:
            terms = list(growing[: 4 * count + 4])
            yield Family(fits[4 * count - 1], 4 * count, naming + 1, terms, True)
        for period in _whole_periods(values, time, frequency, span):
            phase, cost = time % period, math.log(period) + 2
            terms = [Levels(phase)]
            profile = np.bincount(phase, values, period) / np.maximum(
                np.bincount(phase, None, period), 1
            )
            spectrum = np.fft.rfft(profile)
            line = round(period * frequency)
            for count in {line, 3 * line, 9 * line, period}:  # a smooth profile is cheaper
                fit = np.fft.irfft(spectrum[: count + 1], period)[phase]
                yield Family(fit, min(2 * count, period - 1), cost, terms, True)


def _whole_periods(values: Array, time: Array, frequency: float, span: int) -> set[int]:
    """Return the shortest whole period that has this line, and the one that explains most."""

    def explained(period: int) -> float:
        phase = time % period
        energy = np.bincount(phase, values) ** 2 / np.maximum(np.bincount(phase), 1)
        return float(energy.sum() - 2 * period * noise)

    noise, found = values.var(), []
    for harmonic in range(1, MOST_HARMONICS + 1):
        slack = 0.25 * harmonic / frequency**2 / span  # a quarter of a cycle over the record
        near = np.unique(np.rint(harmonic / frequency + np.linspace(-1, 1, 33) * min(slack, 16)))
        fitting = np.abs(harmonic / np.maximum(near, 1) - frequency) < 0.3 / span
        periods = near[fitting & (near >= 2) & (near <= len(values) / LEAST_CYCLES)].astype(int)
        if len(periods):
            found.append(max((explained(period), period) for period in periods.tolist()))
    return {found[0][1], max(found)[1]} if found else set()


def has_a_line(values: Array, time: Array) -> bool:
    """Whether the periodogram of a series that is about white has a peak beyond chance."""
    span = int(np.ptp(time)) + 1
    if span > 64 * len(time):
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
    return (
        float(peak + ((after - before) / (4 * top - 2 * before - 2 * after) if inside else 0))
        / size
    )


def _waves(cycles: Array, count: int) -> Array:
    turns = np.cumprod(np.broadcast_to(np.exp(2j * np.pi * cycles), (count, len(cycles))), axis=0)
    return np.stack([turns.real, turns.imag], axis=1).reshape(2 * count, -1)


def _nested_fits(values: Array, basis: Array) -> Array:
    """Return the least-squares fit on the first row of `basis`, on the first two, and so on."""
    basis = basis - basis.mean(axis=1, keepdims=True)
    factor = np.linalg.cholesky(basis @ basis.T + 1e-6 * len(values) * np.eye(len(basis)))
    axes = np.linalg.inv(factor) @ basis
    return np.cumsum((axes @ values)[:, None] * axes, axis=0)
