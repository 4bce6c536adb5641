"""Each column as the model sees it: tamed, with its time terms, its own order and its features."""

import copy
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .. import _core
from .._data.columns import Column
from .._data.timeline import Timeline
from .._support.arrays import Array, at, scattered, unit
from .._support.memory import require_memory
from .curves import curves_and_shapes, flags_of
from .scale import rescaled
from .seasons import has_a_line
from .time_terms import TimeTerms, find_time_terms, holds_its_values
from .trial_levels import echo, less_earlier_mean
from .tuning import (
    FADING,
    FEATURES,
    MOST_OWN_LAGS,
    MOSTLY_TIME,
    ORDER_COST,
    PREDICTED,
    ROOT_ERROR,
    ROUNDING,
    ROWS_A_COLUMN,
    SMOOTH,
    UNIT_ROOT,
)

if TYPE_CHECKING:
    from .recording import Recording


class Fitted(NamedTuple):
    """An autoregression's slopes and innovations, and the standard error of the slopes' sum."""

    slopes: Array
    innovations: Array
    error: float


class Series:
    """One column. Its tables hold a function of it in each row, and 0 where it is missing."""

    def __init__(self, column: Column, timeline: Timeline, others: Recording) -> None:
        self.column, self._timeline, self._others = column, timeline, others
        self._sampling = sampling = others.sampling(column.missing, timeline)
        self.present, self.rows = sampling.present, sampling.rows
        self._taken, self._filled = sampling.taken, sampling.filled
        values = self._recorded
        values, self.scale = (unit(values)[:, 0], None) if column.labels else rescaled(values)
        self.values = self._filled(values)
        self._natives: dict[tuple[bool, bool], _core.Source] = {}

    @cached_property
    def deviation(self) -> float:
        """The standard deviation, in the data's units."""
        return float(_core.standardize(self._recorded, False)[1][0])

    @cached_property
    def unscaled_time(self) -> Array:
        """What the time terms explain of `unscaled`."""
        return np.asarray(self.unscaled - self._without_time(self.unscaled[None])[0])

    @cached_property
    def unscaled(self) -> Array:
        """The values as they were recorded, at unit variance."""
        return self._filled(unit(self._recorded)[:, 0]) if self.scale else self.values

    @property
    def _recorded(self) -> Array:
        return np.asarray(self._taken(self.column.values), float)

    @cached_property
    def levels(self) -> int:
        """The number of its different values."""
        return int(np.count_nonzero(np.diff(np.sort(self._recorded)))) + 1

    @cached_property
    def discrete(self) -> bool:
        if self.column.labels:
            return True
        first = self._recorded[: 4 * FEATURES].tolist()  # these mostly settle it
        return len(set(first)) <= FEATURES and self.levels <= FEATURES

    @cached_property
    def codes(self) -> Array:
        return self._filled(np.unique(self._taken(self.column.values), return_inverse=True)[1])

    @cached_property
    def switches(self) -> bool:
        return self.discrete and holds_its_values(self._taken(self.values))

    @cached_property
    def own_time_terms(self) -> TimeTerms:
        recorded = self._others.timed and self.column in self._others and not self.column.constant
        return self._time_terms(np.empty((0, len(self.values)))) if recorded else TimeTerms()

    @cached_property
    def time_terms(self) -> TimeTerms:
        """Steps that follow a recorded switch are its effect, unless time explains that too."""
        if self.switches or not self.own_time_terms:
            return self.own_time_terms
        switches = self._others.switches
        return self._time_terms(switches) if len(switches) else self.own_time_terms

    @cached_property
    def anomaly(self) -> Array:
        """The values, less their time terms."""
        return np.asarray(self._without_time(self.values[None])[0])

    @cached_property
    def past_only(self) -> Series:
        """The same series, with no trace of a trial's later rows in its anomaly and features."""
        if not self.time_terms.of_trials:
            return self
        whole = np.vstack([self.values, self.curves])[:, self.rows]
        return self._with(less_earlier_mean(self._table, whole, self._sampling.trial))

    def apart_from(self, target: Series) -> Series:
        """Return the same series, less what follows the target inside each trial."""
        table, order = self._table, min(max(self.order, 1), self._sampling.most_beside_levels)
        slopes = table @ table[0] / (table[0] @ table[0] + ROUNDING)
        follows = echo(table[0], self._taken(target.anomaly), order, self._sampling.trial)
        return self._with(table - np.outer(slopes, follows))

    @property
    def _table(self) -> Array:
        return np.vstack([self.anomaly, self.features])[:, self.rows]

    def _with(self, table: Array) -> Series:
        """Return a copy with another `_table`, and the same dynamics."""
        other, table = copy.copy(self), self._filled(table)
        vars(other).update(_autoregression=self._autoregression, _natives={})
        other.anomaly, other.features = table[0], table[1:].astype(np.float32)
        for derived in "state", "fading_features":
            vars(other).pop(derived, None)
        return other

    @property
    def is_time(self) -> bool:
        """Whether it is a function of time alone."""
        return bool(self.time_terms) and bool(self.features.var(axis=1).max() < PREDICTED)

    @cached_property
    def past(self) -> _core.Lagged:
        most = self._sampling.most_beside_levels if self.time_terms.of_trials else MOST_OWN_LAGS
        return self._sampling.past(min(most, MOST_OWN_LAGS))

    @cached_property
    def _autoregression(self) -> Fitted:
        return Fitted(*self.past.fit(self.anomaly, ORDER_COST))

    @cached_property
    def order(self) -> int:
        """How many of its own lags make its residual white."""
        return len(self._autoregression.slopes)

    @property
    def innovations(self) -> Array:
        """What its past leaves of each row; 0 where there is no past."""
        return self._autoregression.innovations

    @cached_property
    def spread(self) -> Array | None:
        """The size of its innovations as time tells it, if that has a season."""
        rows = self.past.rows
        if self.discrete or len(rows) < ROWS_A_COLUMN**2:
            return None
        sizes = unit(np.sqrt(np.abs(self.innovations[rows])))[:, 0]
        quick = sizes - _core.recent_means(sizes).mean(axis=0)
        if not has_a_line(quick, _core.Ticks(self._timeline.elapsed[rows])):
            return None
        missing = scattered(np.ones(len(rows), bool), rows, len(self.present)) == 0
        sampling = self._others.sampling(missing, self._timeline)
        # A weight that knew its own row's size would pass for a narrower noise.
        terms = find_time_terms(sizes, sampling, np.empty((0, len(missing))), own_shapes=False)
        if not terms:
            return None
        projection = terms.projection(rows)
        others = sizes - projection.left(sizes[None])[0] / projection.kept
        return scattered(others, rows, len(missing))

    @cached_property
    def state(self) -> Array | None:
        """What its past up to each row foretells of the next, if that is more than the row."""
        if self.order < 2 or self.column.labels or self.wanders:
            return None
        past = self._sampling.past(self.order, held=True)
        taps, state = (
            np.r_[self._autoregression.slopes[: past.most], 0],
            np.zeros(len(self.present)),
        )
        state[past.rows - 1] = past.filtered(self.anomaly, taps)
        return np.asarray(state / (state.std() or 1), np.float32)

    @property
    def curves(self) -> Array:
        """Itself, its square, and cosines of its rank; for labels, the commonest ones' flags."""
        return self._tables[0]

    @property
    def shapes(self) -> Array:
        """The factors of products: itself, and one period of a cosine and a sine of its rank."""
        return self._tables[1]

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        require_memory("the features of a series", FEATURES, len(self.present))
        count, values = min(FEATURES, max(self.levels - 1, 1)), self._taken(self.values)
        if self.column.labels:
            curves = self._filled(flags_of(self._taken(self.codes), count))
            return curves, curves[:3]
        if not self.discrete and self.time_terms.curves:  # a trend's ranks would be only time
            anomaly = self._taken(self.anomaly)
            values = unit(anomaly)[:, 0] if anomaly.var() <= MOSTLY_TIME else values
        curves, shapes = map(self._filled, curves_and_shapes(values, count))
        return curves, curves[:3] if self.discrete else shapes

    @cached_property
    def features(self) -> Array:
        """Its curves, less its time terms."""
        return self._without_time(self.curves)

    def features_for(self, linear: bool) -> Array:
        """Return its features. A linear test needs only the first, unless they are flags."""
        return self.anomaly[None] if linear and not self.column.labels else self.features

    def native(self, linear: bool, fading: bool = False) -> _core.Source:
        """Return its tables for the core. With `fading`, its state is its level."""
        if (source := self._natives.get((linear, fading))) is None:
            features, labels = self.features_for(linear), self.column.labels
            curved = labels or not linear
            values: Array = self.values.astype(np.float32)
            source = self._natives[linear, fading] = _core.Source(
                values,
                self.anomaly if self.time_terms else values,
                self.innovations,
                self.curves if curved else [],
                self.fading_features[: len(features)] if fading else features,
                self.shapes if curved else [],
                None if linear else self.anomaly if fading else self.state,
                self.column.missing,
                labels,
                self.discrete,
                fading or bool(self.time_terms),
            )
        return source

    @cached_property
    def wanders(self) -> bool:
        """Whether it may have a unit root: Dickey and Fuller's statistic does not rule that out."""
        if self.order == 0:
            return False
        slopes, error = self._autoregression.slopes, min(self._autoregression.error, ROOT_ERROR)
        return bool(1 - slopes.sum() < UNIT_ROOT[bool(self.time_terms)] * error)

    @cached_property
    def is_smooth(self) -> bool:
        """Whether even its changes persist, so long that its curves fit slow noise as time does."""
        if self.order < 2:
            return False
        changes, rows = np.diff(self.anomaly), self.past.rows
        now, last = at(changes, rows, 1), at(changes, rows, 2)
        if now @ last <= SMOOTH * (now @ now):
            return False
        # Bartlett's count of the independent rows that it is worth, from its spectrum.
        response = np.fft.rfft(np.r_[1, -self._autoregression.slopes], len(self.rows))
        power = 1 / (np.abs(response) ** 2 + ROUNDING**2)
        return bool(2 * power.sum() ** 2 / (power @ power) < ROWS_A_COLUMN**2)

    @cached_property
    def fading_features(self) -> Array:
        """Fading sums of its features' changes, which are stationary (Kostakis et al. 2015)."""
        table = self._taken(self.features)
        changes = np.diff(table, prepend=table[:, :1])
        changes[:, 1:] *= np.diff(self._timeline.times[self.rows]) == 1
        memory = max(0, 1 - FADING / np.sqrt(len(self.rows)))
        return self._filled(_core.fading_sums(changes, memory))

    def _time_terms(self, switches: Array) -> TimeTerms:
        return find_time_terms(self._taken(self.values), self._sampling, switches)

    def _without_time(self, table: Array) -> Array:
        if not self.time_terms:
            return table
        left = self.time_terms.projection(self.rows).left(self._taken(table))
        return self._filled(left.astype(table.dtype, copy=False))
