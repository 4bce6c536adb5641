"""The series of one call."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .._data.columns import Column
from .._data.timeline import Timeline
from .._support.arrays import Array
from .sampling import Sampling
from .series import Series
from .tuning import ROWS_A_COLUMN, SHORT_LAG


class Recording:
    """The series of one call, each made when it is first needed. Lags reach `span` rows.

    Unless `timed`, no series has time terms.
    """

    def __init__(
        self, columns: Sequence[Column], timeline: Timeline, span: int, timed: bool = True
    ) -> None:
        self.timed = timed
        self.timeline, self._columns, self._span = timeline, dict.fromkeys(columns), span
        self._series: dict[Column, Series] = {}
        self._samplings: dict[bytes, Sampling] = {}

    def __getitem__(self, column: Column) -> Series:
        known = self._series.get(column)
        return known or self._series.setdefault(column, Series(column, self.timeline, self))

    def __contains__(self, column: Column) -> bool:
        """Whether a column was recorded, and is no estimate of a hidden driver."""
        return column in self._columns

    def sampling(self, missing: Array | None, timeline: Timeline) -> Sampling:
        """Return that of a series. Those that lack the same rows of the recording share one."""
        present = np.ones(timeline.length, bool) if missing is None else ~missing
        if timeline is not self.timeline:
            return Sampling(present, timeline)
        if (key := np.packbits(present).tobytes()) not in self._samplings:
            self._samplings[key] = Sampling(present, timeline)
        return self._samplings[key]

    def drop_trends(self) -> None:
        """Free their basis, which is thirty series, once the time terms are found."""
        for sampling in self._samplings.values():
            vars(sampling).pop("trends", None)

    def derived(self, values: Array) -> Series:
        """Return the series of some values that were not recorded, and have no time axis."""
        column = Column("a derived series", values, (values.min(), values.max()))
        return Series(column, Timeline(len(values), np.zeros(1, np.intp)), self)

    @cached_property
    def switches(self) -> Array:
        """The recent pasts of the series that switch at times of their own."""
        found = [s for s in map(self.__getitem__, self._columns) if s.switches]
        lags = range(1, min(self._span, SHORT_LAG) + 1)
        pasts = [
            np.roll(s.curves[:3], lag, 1) for s in found if not s.own_time_terms for lag in lags
        ]
        length = self.timeline.length
        return np.vstack([np.empty((0, length)), *pasts])[: length // ROWS_A_COLUMN // 2]
