"""The rows that a series has, and all that depends on those alone. Most series share one."""

from functools import cached_property

import numpy as np

from .._core import Lagged, Ticks, Trends
from .._data.timeline import Timeline
from .._support.arrays import Array, scattered
from .._support.memory import require_memory
from .trial_levels import most_beside_levels


class Sampling:
    """`trial` and `elapsed` are given at the `rows`."""

    def __init__(self, present: Array, timeline: Timeline) -> None:
        self.present, self.timeline, self.rows = present, timeline, np.flatnonzero(present)
        self.trial, self.elapsed = timeline.trial[self.rows], timeline.elapsed[self.rows]
        self.trials = int(np.count_nonzero(np.diff(self.trial))) + 1
        self.most_beside_levels = most_beside_levels(self.trial)
        self._pasts: dict[tuple[int, bool], Lagged] = {}

    def past(self, most: int, held: bool = False) -> Lagged:
        """Return the own lags of any series that has these rows, up to as many as they afford."""
        if (most, held) not in self._pasts:
            require_memory(
                "a series' own lags and their rows", most + 1, len(self.rows), itemsize=4
            )
            self._pasts[most, held] = Lagged(self.present, self.timeline.trial, most, held)
        return self._pasts[most, held]

    @cached_property
    def ticks(self) -> Ticks:
        return Ticks(self.elapsed)

    @cached_property
    def trends(self) -> Trends:
        return Trends(self.ticks)

    def taken(self, table: Array) -> Array:
        """Return a table of the timeline at the rows: itself, if those are all."""
        return table if len(self.rows) == len(self.present) else table[..., self.rows]

    def filled(self, table: Array) -> Array:
        """Return a table that is given at the rows, with 0 at the timeline's others."""
        return scattered(table, self.rows, len(self.present))
