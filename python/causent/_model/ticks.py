"""The times of a series' rows, and the lines in its periodogram."""

from functools import cached_property

import numpy as np
import scipy

from .. import _core
from .._support.arrays import Array, unit

_SPARSEST = 64  # steps of time for each row; a periodogram of more would be too large


class Ticks:
    """`time` counts from the earliest row. Rows of different trials may share one."""

    def __init__(self, time: Array) -> None:
        self.time = time - time.min() if time.min() else time
        self.span = int(self.time.max()) + 1
        self.is_sparse = self.span > _SPARSEST * len(time)

    @cached_property
    def native(self) -> _core.Ticks:
        return _core.Ticks(self.time)

    @cached_property
    def growth(self) -> Array:
        """The time, at unit variance."""
        return unit(self.time.astype(float))[:, 0].astype(np.float32)


def strongest_lines(
    table: Array, cycles: int, oversampling: int = 2
) -> tuple[list[float], list[float]]:
    """Return the frequency of each series' strongest line, and its power over the mean power.

    The table is by time, in single precision. A line with fewer `cycles` is a trend. With two
    points a cycle, a parabola fits a line's peak.
    """
    width = table.shape[1]
    size = scipy.fft.next_fast_len(oversampling * width, real=True)
    spectra: Array = scipy.fft.rfft(table, size).view(np.float32)
    places, heights = _core.peaks(spectra, max(cycles * size // width, 1))
    return [place / size for place in places], heights
