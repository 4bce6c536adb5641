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
    most = min(len(values) // ROWS_A_COLUMN // 2, _MOST_STEPS)
    segments = _core.Segments(values, time, ROWS_A_LEVEL, most)
    choices = segments.choices
    for count in [*growing(min(most, segments.cuts))][::-1]:
        fit, starts = segments.merge(count, with_spares(count))
        yield Family("steps", fit, count, count * math.log(choices / count), _levels(time, starts))


def _levels(time: Array, starts: list[int]) -> Iterator[Levels]:
    yield Levels(np.searchsorted(starts, time, "right"))
