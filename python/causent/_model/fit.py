"""A target given its conditions: its time terms, its own past, and curves in its parents."""

import itertools
import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from .. import _core
from .._data.columns import Column
from .._data.embedding import LaggedColumn
from .._support.arrays import Array, mean_square
from .._support.memory import require_memory
from .projection import Levels
from .recording import Recording
from .series import Series
from .time_terms import TimeTerms
from .tuning import (
    CLIP,
    FEATURES,
    FLOOR,
    MARGIN,
    MOST_FLOOR,
    PREDICTED,
    ROUNDING,
    ROWS_A_COLUMN,
    ROWS_A_LEVEL,
)

_SURFACE = 7  # curves of each of two conditions; the columns grow as its square
_MOST_PAIRED = 10  # conditions, the latest first
_MOST_FLAGS = 8  # of a target's labels, the commonest first


def at(table: Array, rows: Array, lag: int) -> Array:
    """Return a table's columns `lag` before `rows`: a view, if those are unbroken."""
    if rows[-1] - rows[0] == len(rows) - 1 and rows[0] - lag >= 0:
        return table[..., rows[0] - lag : rows[-1] - lag + 1]
    return np.asarray(table.take(rows - lag, axis=-1, mode="clip"))


class Fit:
    """Least squares of `target` on `straight` terms, and on curves in the `curved` ones.

    With `condensed`, for a few of the rows, the time terms are one column: their fit to all rows.
    """

    def __init__(
        self,
        recording: Recording,
        target: Sequence[LaggedColumn],
        curved: Sequence[LaggedColumn],
        straight: Sequence[LaggedColumn],
        rows: Array,
        linear: bool,
        condensed: bool = False,
    ) -> None:
        self.rows, self.recording, self.linear, self.curved = rows, recording, linear, curved
        own = [recording[column] for column, _ in target]
        given = [(recording[column], lag) for column, lag in curved]
        self.target = [(recording[column], lag) for column, lag in target]
        budget = len(rows) // ROWS_A_COLUMN
        terms = TimeTerms()
        for series in own:
            whole = condensed and series.time_terms
            terms |= TimeTerms([series.values - series.anomaly]) if whole else series.time_terms
        self.projection = projection = terms.projection(rows, *self._cells(given, budget))
        self.is_timed = bool(terms)
        self.timed = len(projection.axes), len(terms.levels)
        self.condensed, self.has_levels = condensed, terms.of_trials
        self._apart = dict[Column, Series]()
        self.given = [(recording[column], lag) for column, lag in [*curved, *straight]]
        within = self.has_levels or condensed
        lines = [at((s if within else s.past_only).anomaly, rows, lag) for s, lag in self.given]
        lines += [at(s.values, rows, lag) for s, lag in given if s.time_terms]
        for column, lag in straight:
            lines += list(at(recording[column].features[1:], rows, lag)) if column.labels else []
        require_memory("the conditions, as they are and as axes", len(rows), len(lines), 3)
        projection.extend(np.array(lines))

        parts = [at(self._responses(s), rows, lag) for s, (_, lag) in zip(own, target, strict=True)]
        if not linear and 1 < len(parts) <= 4:  # columns may depend on a source only together
            parts += [a[:1] * b[:1] for a, b in itertools.combinations(parts, 2)]
        self.values, self.firsts = np.vstack(parts), np.cumsum([0, *map(len, parts)])[: len(own)]
        self.residuals = projection.left(self.values)
        before = mean_square(self.residuals)
        if not linear and given:
            projection.extend(self._curves(given, budget - len(lines)))
            self.residuals = projection.left(self.values)
            self._add_surfaces(given, budget)
            self._add_jumps([(s, lag) for s, lag in given if not s.discrete], budget // 2)
        self._derived: dict[Hashable, Any] = {}
        self.freedom = round((len(rows) - projection.rank) * (1 - terms.own))
        self.variances = np.vecdot(self.residuals, self.residuals) / max(self.freedom, 1)
        self.floors = (
            np.clip(FLOOR * (before - self.variances), 0, MOST_FLOOR * self.variances) + PREDICTED
        )
        self.continuous = [i for i, s in zip(self.firsts, own, strict=True) if not s.discrete]
        self.means = np.concatenate(
            [
                np.arange(first, first + (len(part) if s.column.labels else 1))
                for first, part, s in zip(self.firsts, parts, own, strict=False)
            ]
        )

    def derived[T](self, make: Callable[..., T], *options: Hashable) -> T:
        """Return make(fit, *options), which is made only once."""
        if (key := (make, *options)) not in self._derived:
            self._derived[key] = make(self, *options)
        made: T = self._derived[key]
        return made

    @property
    def spreads(self) -> list[Array]:
        """What time tells of the size of the target's noise."""
        return [at(s.spread, self.rows, lag) for s, lag in self.target if s.spread is not None]

    def source(self, column: Column, lag: int) -> Series:
        """Return a series as a test against this fit may use it, where trials have levels."""
        series, (target, now) = self.recording[column], self.target[0]
        if not self.has_levels:
            return series.past_only
        if lag <= now or series is target:
            return series
        if column not in self._apart:
            self._apart[column] = series.apart_from(target)
        return self._apart[column]

    def _responses(self, series: Series) -> Array:
        """A few values differ in more than their mean, and labels have none."""
        if series.column.labels or (series.discrete and not self.linear):
            return series.curves[: _MOST_FLAGS if series.column.labels else 3]
        return np.atleast_2d(series.values)

    def _cells(self, given: list[tuple[Series, int]], budget: int) -> list[Levels]:
        """Return a level for each label, and for each joint state of as many symbols as fit."""
        symbols = [at(s.codes, self.rows, lag) for s, lag in given if s.discrete]
        if self.linear:
            return []
        levels, states = [], None
        for codes in symbols:
            joint = codes if states is None else states * (codes.max() + 1) + codes
            distinct, joint = np.unique(joint, return_inverse=True)
            if len(distinct) <= budget:
                states = joint
            elif codes.max() < len(codes) / ROWS_A_LEVEL:
                levels.append(Levels(codes))
        several = states is not None and (len(symbols) > 1 or states.max() > 1)
        return [*levels, Levels(states)] if several and states is not None else levels

    def _curves(self, given: list[tuple[Series, int]], budget: int) -> Array:
        """Return curves in each condition, and products of pairs, within a budget of columns."""
        smooth = [(series, lag) for series, lag in given if not series.discrete]
        pairs = list(itertools.combinations(range(len(given)), 2))
        pairs = pairs[: max(0, min(math.comb(_MOST_PAIRED, 2), (budget - len(smooth)) // 2))]
        count = min(FEATURES, max(budget - len(pairs), 0) // max(len(smooth), 1))
        require_memory(
            "the basis and its copies", len(self.rows), len(pairs) + count * len(smooth), 3
        )
        lines = [at(series.shapes[0], self.rows, lag) for series, lag in given]
        table = []
        for series, lag in smooth:
            line, square, *waves = at(series.curves[: max(count, 2)], self.rows, lag)
            table += [square, line * line * line / 4, *waves][:count]
        return np.array([*table, *(lines[i] * lines[j] for i, j in pairs)])

    def _add_surfaces(self, given: list[tuple[Series, int]], budget: int) -> None:
        """Add all products of two conditions' first curves, where the residual shows one."""
        if len(given) < 2:
            return
        tables = [
            at(series.curves[:_SURFACE], self.rows, lag) for series, lag in given[:_MOST_PAIRED]
        ]
        owners, curves = (
            np.repeat(np.arange(len(tables)), list(map(len, tables))),
            np.concatenate(tables, dtype=np.float32),
        )
        apart = owners[:, None] < owners
        while budget >= _SURFACE**2 // 2 and apart.any():
            spread = math.sqrt(mean_square(self.residuals[0])) or 1
            weighted = curves * (self.residuals[0] / spread).clip(-CLIP, CLIP).astype(np.float32)
            scores = (weighted @ curves.T) ** 2 / (weighted**2 @ (curves**2).T + ROUNDING) * apart
            i, j = (owners[k] for k in np.unravel_index(scores.argmax(), scores.shape))
            if scores.max() < 2 * (np.log(apart.sum()) + MARGIN):
                return
            side = min(_SURFACE, int(np.sqrt(budget)))
            surface = (tables[i][:side, None] * tables[j][:side]).reshape(-1, len(self.rows))
            self.projection.extend(surface)
            self.residuals, budget = self.projection.left(self.values), budget - len(surface)
            apart[np.ix_(owners == i, owners == j)] = False

    def _add_jumps(self, smooth: list[tuple[Series, int]], most: int) -> None:
        """Add a step wherever the residual leaps along a condition, as at a thermostat."""
        count = len(self.rows)
        if count < ROWS_A_COLUMN**2:
            return
        places = np.full(self.recording.timeline.length, -1)
        places[self.rows] = np.arange(count)
        side, bar = max(ROWS_A_LEVEL, count // 100), 2 * (math.log(count) + MARGIN)
        conditions = [(at(s.values, self.rows, lag), s.ascending, lag) for s, lag in smooth]
        for _ in range(min(most, 4 * len(smooth))):
            residual, axes = self.residuals[0], self.projection.axes
            noise = mean_square(residual) + ROUNDING
            jumps = [_core.jump(residual, noise, axes, places, *c, side, bar) for c in conditions]
            score, value = best = max(jumps)
            if score <= bar:
                return
            self.projection.extend(1.0 * (conditions[jumps.index(best)][0] <= value)[None])
            self.residuals = self.projection.left(self.values)
