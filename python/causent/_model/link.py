"""One link in its target's model: how much it tells, and its slope in the data's units."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .._core import Projection, measured_slope
from .._data.embedding import LaggedColumn
from .._resampling.units import Measured, units_of
from .._support.arrays import Array, at
from .entropy import information
from .fit import Fit
from .projection import beside
from .series import Series
from .time_families import means
from .tuning import ROWS_A_LEVEL


class LinkFit:
    """A target's fits without and with one source, on the same rows.

    `latest` are the other conditions that have curves, the latest first.
    """

    def __init__(
        self,
        without: Fit,
        with_link: Fit,
        source: Sequence[LaggedColumn],
        latest: Sequence[LaggedColumn],
    ) -> None:
        self.latest = latest
        self.without, self._with_link, self.rows = without, with_link, with_link.rows
        self.source = [(without.recording[column], lag) for column, lag in source]
        self.units = units_of(without.recording.timeline, self.rows)

    def value(self) -> Measured:
        """It is never negative."""
        own = self.source[0][0] is self.without.target[0][0]
        measured = Measured.of_mean(information(self.without, self._with_link, own), self.units)
        return measured._replace(value=max(measured.value, 0.0))

    @property
    def has_slope(self) -> bool:
        """Whether the source and the target are each one column of numbers."""
        ends = self.source + self.without.target
        return len(ends) == 2 and not any(series.column.labels for series, _ in ends)

    @cached_property
    def effect(self) -> Measured | None:
        """The target's mean change for a unit of the source, unless that has no meaning."""
        if not self.has_slope:
            return None
        (source, lag), (target, now) = self.source[0], self.without.target[0]
        found = self.slope(at(source.unscaled, self.rows, lag), at(target.unscaled, self.rows, now))
        return found and found.times(target.deviation / source.deviation)

    @cached_property
    def x(self) -> Array:
        """The source as it was recorded, at unit variance; labels as flags."""
        return self._recorded(self.source)

    @cached_property
    def y(self) -> Array:
        return self._recorded(self.without.target)

    @cached_property
    def projection(self) -> Projection:
        """The other conditions, also in their own units, and what time explains of the source."""
        fit, rows = self.without, self.rows
        rescaled = [(series, lag) for series, lag in fit.given if series.scale]
        timed = [*self.source, *rescaled, *fit.target[: fit.aim.condensed]]
        table = [at(series.unscaled, rows, lag) for series, lag in rescaled]
        table += [at(self._time_part(s), rows, lag) for s, lag in timed if s.time_terms]
        return fit.projection.extended(table) if table else fit.projection

    def partners(self, count: int) -> Array:
        """Return the latest conditions as they were recorded, less their means on these rows."""
        fit = self.without
        table = [at(fit.recording[c].unscaled, self.rows, lag) for c, lag in self.latest[:count]]
        return np.reshape([one - one.mean() for one in table], (-1, len(self.rows)))

    def slope(self, x: Array, y: Array) -> Measured | None:
        """Return the slope of y on x beside the conditions, unless those leave nothing of x."""
        found = measured_slope(x, y, self.projection, self._of_halves, self.units.firsts)
        return found and Measured(self.units.names, *found)

    @cached_property
    def _of_halves(self) -> Projection | None:
        """Levels of trials bias a slope, and those of half trials twice as much.

        So twice the one slope, less the other, has no bias (Dhaene and Jochmans 2015).
        """
        if self.without.aim.has_levels:
            trial = self.without.recording.timeline.trial[self.rows]
            first, last = np.searchsorted(trial, trial), np.searchsorted(trial, trial, "right")
            if np.median(last - first) >= ROWS_A_LEVEL:
                halves = 2 * trial + (2 * np.arange(len(trial)) >= first + last)
                levels = [
                    one._replace(groups=halves) if one.of_trials or one.weights is not None else one
                    for one in self.without.levels
                ]
                axes = self.projection.axes * math.sqrt(len(trial))
                return beside(len(trial), axes, levels)
        return None

    def _recorded(self, terms: Sequence[tuple[Series, int]]) -> Array:
        tables = [(s.curves if s.column.labels else s.unscaled[None], lag) for s, lag in terms]
        taken = [at(table, self.rows, lag) for table, lag in tables]
        return np.asarray(np.concatenate(taken) if len(taken) > 1 else taken[0], float)

    def _time_part(self, series: Series) -> Array:
        """A trial's mean looks ahead, so it is left out unless the target's level needs it."""
        part, rows = series.unscaled_time.copy(), series.rows
        if series.time_terms.of_trials and not self.without.aim.condensed:
            part[rows] -= means(part[rows], self.without.recording.timeline.trial[rows])
        return part
