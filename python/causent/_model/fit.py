"""A target given its conditions: its time terms, its own past, and curves in its parents."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .. import _core
from .._data.embedding import LaggedColumn
from .._support.arrays import Array, at
from .._support.deriving import Deriving
from .._support.memory import require_memory
from .projection import Levels
from .recording import Recording
from .time_terms import TimeTerms
from .tuning import FEATURES, ROWS_A_COLUMN, ROWS_A_LEVEL


class Aim:
    """A target at some rows, with its time terms. All fits on those rows share it.

    With `condensed`, for a few of the rows, the time terms are one column: their fit to all rows.
    """

    def __init__(
        self,
        recording: Recording,
        target: Sequence[LaggedColumn],
        rows: Array,
        linear: bool,
        condensed: bool = False,
    ) -> None:
        self.recording, self.rows, self.linear, self.condensed = recording, rows, linear, condensed
        self.target = [(recording[column], lag) for column, lag in target]
        self.terms = TimeTerms()
        for series, _ in self.target:
            if terms := series.time_terms:
                self.terms |= TimeTerms([series.values - series.anomaly]) if condensed else terms
        self.levels = [one.at(rows) for one in self.terms.levels]
        self.is_timed, self.has_levels = bool(self.terms), self.terms.of_trials
        self.natives = [(series.native(linear), lag) for series, lag in self.target]
        spreads = [] if linear else [(series.spread, lag) for series, lag in self.target]
        self.spreads = [at(spread, rows, lag) for spread, lag in spreads if spread is not None]

    @cached_property
    def time(self) -> _core.Projection:
        return self.terms.projection(self.rows, self.levels)


class Fit(Deriving):
    """Least squares of a target on `straight` terms, and on curves in the `curved` ones."""

    def __init__(
        self, aim: Aim, curved: Sequence[LaggedColumn], straight: Sequence[LaggedColumn]
    ) -> None:
        super().__init__()
        rows, recording, linear = aim.rows, aim.recording, aim.linear
        self.aim, self.rows, self.recording, self.linear = aim, rows, recording, linear
        self.target, self.curved = aim.target, curved
        self.given = [(recording[column], lag) for column, lag in [*curved, *straight]]
        cells = [] if linear else self._cells()
        self.levels = aim.levels + cells

        within = aim.has_levels or aim.condensed
        given = [((s if within else s.past_only).native(linear), lag) for s, lag in self.given]
        axes = len(given) + (0 if linear else FEATURES * len(curved))
        require_memory("the conditions' axes and their copies", len(rows), axes, 3)
        self.native = _core.Fit(
            rows,
            recording.timeline.depth,
            aim.terms.projection(rows, self.levels) if cells else aim.time,
            len(aim.levels),
            aim.terms.own,
            aim.spreads,
            aim.natives,
            given[: len(curved)],
            given[len(curved) :],
            linear,
        )
        self.freedom, self.projection = self.native.freedom, self.native.projection
        self.size = self.projection.size * len(rows)  # the numbers in its axes

    def terms(self, terms: Sequence[LaggedColumn]) -> list[tuple[_core.Source, int]]:
        """Return some lagged columns as the core takes them."""
        return [(self.recording[column].native(self.linear), lag) for column, lag in terms]

    def _cells(self) -> list[Levels]:
        """Return a level for each label, and for each joint state of as many symbols as fit."""
        curved = self.given[: len(self.curved)]
        symbols = [at(s.codes, self.rows, lag) for s, lag in curved if s.discrete]
        levels, states = [], None
        for codes in symbols:
            joint = codes if states is None else states * (codes.max() + 1) + codes
            distinct, joint = np.unique(joint, return_inverse=True)
            if len(distinct) <= len(self.rows) // ROWS_A_COLUMN:
                states = joint
            elif codes.max() < len(codes) / ROWS_A_LEVEL:
                levels.append(Levels(codes))
        several = states is not None and (len(symbols) > 1 or states.max() > 1)
        return [*levels, Levels(states)] if several and states is not None else levels


class Weights:
    """The inverse of each row's expected spread, unless that is even; and the `numbers` it took.

    With `recent`, earlier residuals help to predict the spread. Each number costs `cost` nats.
    """

    def __init__(self, fit: Fit, recent: bool, cost: float) -> None:
        self.values, self.numbers = fit.native.row_weights(recent, cost)


def responses_of(fit: Fit, own: bool) -> _core.Responses:
    """Return what a source is tested against. With `own`, the source is the target's past."""
    given = [] if own else [fit.recording[column] for column, _ in fit.curved]
    wander, smooth = any(one.wanders for one in given), any(one.is_smooth for one in given)
    return _core.Responses(fit.native, own, wander, smooth)
