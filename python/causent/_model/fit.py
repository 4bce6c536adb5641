"""A target given its conditions: its time terms, its own past, and curves in its parents."""

from collections.abc import Sequence

import numpy as np

from .. import _core
from .._data.embedding import LaggedColumn
from .._support.arrays import Array
from .._support.deriving import Deriving
from .._support.memory import require_memory
from .projection import Levels
from .recording import Recording
from .time_terms import TimeTerms
from .tuning import FEATURES, ROWS_A_COLUMN, ROWS_A_LEVEL


def at(table: Array, rows: Array, lag: int) -> Array:
    """Return a table's columns `lag` before `rows`: a view, if those are unbroken."""
    first, last = rows.item(0) - lag, rows.item(-1) - lag
    if last - first == len(rows) - 1 and first >= 0:
        return table[..., first : last + 1]
    return np.asarray(table.take(rows - lag, axis=-1, mode="clip"))


class Fit(Deriving):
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
        self.target = [(recording[column], lag) for column, lag in target]
        self.given = [(recording[column], lag) for column, lag in [*curved, *straight]]
        terms = TimeTerms()
        for series, _ in self.target:
            whole = condensed and series.time_terms
            terms |= TimeTerms([series.values - series.anomaly]) if whole else series.time_terms
        self.is_timed, self.condensed, self.has_levels = bool(terms), condensed, terms.of_trials
        self.levels = [*(one.at(rows) for one in terms.levels), *self._cells()]

        within = self.has_levels or condensed
        given = [((s if within else s.past_only).native(linear), lag) for s, lag in self.given]
        axes = len(given) + (0 if linear else FEATURES * len(curved))
        require_memory("the conditions' axes and their copies", len(rows), axes, 3)
        spreads = [] if linear else [(s.spread, lag) for s, lag in self.target]
        self.native = _core.Fit(
            rows,
            recording.timeline.depth,
            terms.projection(rows, self.levels),
            len(terms.levels),
            terms.own,
            [at(spread, rows, lag) for spread, lag in spreads if spread is not None],
            [(series.native(linear), lag) for series, lag in self.target],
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
        curved = [] if self.linear else self.given[: len(self.curved)]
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
