"""Families of steps: segmentations of a series into ever fewer levels."""

import math
from collections.abc import Iterator

import numpy as np

from .. import _core
from .._support.arrays import Array
from .projection import Levels
from .time_families import Family, growing, with_spares
from .tuning import ROWS_A_COLUMN, ROWS_A_LEVEL

_MOST_STEPS = 100


def of_steps(values: Array, time: Array) -> Iterator[Family]:
    """From the most steps to the fewest. The terms hold some spare ones."""
    order = np.argsort(time, kind="stable")
    sums, cuttable = np.r_[0, np.cumsum(values[order])], np.r_[False, np.diff(time[order]) > 0]
    places, most = np.empty_like(order), min(len(values) // ROWS_A_COLUMN // 2, _MOST_STEPS)
    places[order], choices = np.arange(len(order)), np.count_nonzero(cuttable)
    segments = _core.Segments(sums, cuttable, ROWS_A_LEVEL, most)
    for count in [*growing(min(most, segments.cuts))][::-1]:
        edges, finer = segments.merge(count, with_spares(count))
        lengths, totals = edges[1:] - edges[:-1], sums[edges]
        fit = ((totals[1:] - totals[:-1]) / lengths).repeat(lengths)[places]
        groups = np.arange(len(finer) - 1).repeat(finer[1:] - finer[:-1])[places]
        yield Family("steps", fit, count, count * math.log(choices / count), [Levels(groups)])
