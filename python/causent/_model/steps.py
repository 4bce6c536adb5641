"""Families of steps: segmentations of a series into ever fewer levels."""

import math
from collections.abc import Iterator

import numpy as np

from .._support.arrays import Array
from .projection import Levels
from .time_families import Family, growing, means, with_spares
from .tuning import ROWS_A_COLUMN, ROWS_A_LEVEL

_MOST_STEPS = 100
_NEAR_BEST = 0.125  # segments that gain this share of the most are cut in the same pass


def of_steps(values: Array, time: Array) -> Iterator[Family]:
    """Cut too finely, and then merge: a short stretch shows only between two cuts."""
    order = np.argsort(time, kind="stable")
    sums, cuttable = np.r_[0, np.cumsum(values[order])], np.r_[False, np.diff(time[order]) > 0]

    def levels(edges: Array) -> Array:
        groups = np.empty(len(values), np.intp)
        groups[order] = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
        return groups

    most, edges = min(len(values) // ROWS_A_COLUMN // 2, _MOST_STEPS), np.array([0, len(values)])
    while len(edges) - 2 <= most:
        cuts, gains = _best_cuts(sums, cuttable, edges)
        if not gains.any():
            break
        edges = np.union1d(edges, cuts[gains >= gains.max() * _NEAR_BEST])
    for count in [*growing(min(most, len(edges) - 2))][::-1]:
        spare = _strongest(sums, edges, with_spares(count))
        edges = _strongest(sums, spare, count)
        spare = np.setdiff1d(spare, edges, assume_unique=True)
        for first in (1, 2):  # a cut was placed among other steps, so place it again
            moved = np.arange(first, count + 1, 2)
            cuts, gains = _best_cuts(sums, cuttable, np.delete(edges, moved))
            spans = moved - 1 - np.arange(len(moved))
            edges[moved] = np.where(gains[spans] > 0, cuts[spans], edges[moved])
        naming = count * math.log(cuttable.sum() / count)
        terms = Levels(levels(np.union1d(edges, spare)))
        yield Family("steps", means(values, levels(edges)), count, naming, [terms])


def _strongest(sums: Array, edges: Array, count: int) -> Array:
    """Drop the cut that explains least, until so many are left."""
    kept, totals = edges.tolist(), sums[edges].tolist()

    def gain(i: int) -> float:
        left, right = kept[i] - kept[i - 1], kept[i + 1] - kept[i]
        step = (totals[i] - totals[i - 1]) / left - (totals[i + 1] - totals[i]) / right
        return float(step * step * left * right / (left + right))

    gains = [math.inf, *map(gain, range(1, len(kept) - 1)), math.inf]
    while len(kept) - 2 > count:
        weakest = gains.index(min(gains))
        del kept[weakest], totals[weakest], gains[weakest]
        for i in {max(weakest - 1, 1), min(weakest, len(kept) - 2)}:
            gains[i] = gain(i)
    return np.array(kept)


def _best_cuts(sums: Array, cuttable: Array, edges: Array) -> tuple[Array, Array]:
    """Return the best cut of each segment, and the squares that it explains."""
    lengths, starts, rows = np.diff(edges), edges[:-1], np.arange(len(cuttable))
    length, before = np.repeat(lengths, lengths), rows - np.repeat(starts, lengths)
    level = np.repeat(np.diff(sums[edges]) / lengths, lengths)
    excess = sums[:-1] - np.repeat(sums[starts], lengths) - before * level
    allowed = cuttable & (np.minimum(before, length - before) >= ROWS_A_LEVEL)
    gains = allowed * excess**2 * length / np.maximum(before * (length - before), 1)
    best = np.maximum.reduceat(gains, starts)
    return np.maximum.reduceat(rows * (gains == np.repeat(best, lengths)), starts), best
