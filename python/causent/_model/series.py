"""Each column as the model sees it: tamed, with its time terms, its own order and its features."""

import copy
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import scipy

from .. import _core
from .._data.columns import Column
from .._data.timeline import Timeline
from .._support.arrays import Array, scattered, unit
from .._support.memory import require_memory
from .autoregression import Autoregressions, recent_means
from .scale import rescaled, shares
from .seasons import has_a_line
from .time_terms import TimeTerms, find_time_terms, holds_its_values
from .trial_levels import echo, less_earlier_mean, most_beside_levels
from .tuning import (
    CLIP,
    FADING,
    FEATURES,
    MOST_OWN_LAGS,
    MOSTLY_TIME,
    ORDER_COST,
    PREDICTED,
    ROOT_ERROR,
    ROUNDING,
    ROWS_A_COLUMN,
    UNIT_ROOT,
)

if TYPE_CHECKING:
    from .recording import Recording


class Series:
    """One column. Its tables hold a function of it in each row, and 0 where it is missing."""

    def __init__(self, column: Column, timeline: Timeline, others: Recording) -> None:
        self.column, self._timeline, self._others = column, timeline, others
        self.present = np.ones(timeline.length, bool) if column.missing is None else ~column.missing
        self.rows = np.flatnonzero(self.present)
        values = column.values[self.rows].astype(float)
        self._codes, self._counts = np.unique(values, return_inverse=True, return_counts=True)[1:]
        values, self.scale = (unit(values)[:, 0], None) if column.labels else rescaled(values)
        self.values = self._filled(values)

    @property
    def levels(self) -> int:
        """The number of its different values."""
        return len(self._counts)

    @cached_property
    def deviation(self) -> float:
        """The standard deviation, in the data's units."""
        return float(_core.standardize(self.column.values[self.rows].astype(float), False)[1][0])

    @cached_property
    def unscaled_time(self) -> Array:
        """What the time terms explain of `unscaled`."""
        return np.asarray(self.unscaled - self._without_time(self.unscaled[None])[0])

    @cached_property
    def unscaled(self) -> Array:
        """The values as they were recorded, at unit variance."""
        return self._filled(unit(self.column.values[self.rows].astype(float))[:, 0])

    @property
    def discrete(self) -> bool:
        return self.column.labels or self.levels <= FEATURES

    @cached_property
    def codes(self) -> Array:
        codes = np.zeros(len(self.present), np.intp)
        codes[self.rows] = self._codes
        return codes

    @cached_property
    def switches(self) -> bool:
        return self.discrete and holds_its_values(self.values[self.rows])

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
        return self._with(less_earlier_mean(self._table, whole, self._trial))

    def apart_from(self, target: Series) -> Series:
        """Return the same series, less what follows the target inside each trial."""
        table, order = self._table, min(max(self.order, 1), most_beside_levels(self._trial))
        slopes = table @ table[0] / (table[0] @ table[0] + ROUNDING)
        follows = echo(table[0], target.anomaly[self.rows], order, self._trial)
        return self._with(table - np.outer(slopes, follows))

    @property
    def _trial(self) -> Array:
        return np.asarray(self._timeline.trial[self.rows])

    @property
    def _table(self) -> Array:
        return np.vstack([self.anomaly, self.features])[:, self.rows]

    def _with(self, table: Array) -> Series:
        """Return a copy with another `_table`, and the same dynamics."""
        dynamics = {name: getattr(self, name) for name in ("order", "wanders", "innovations")}
        other, table = copy.copy(self), self._filled(table)
        vars(other).update(dynamics, anomaly=table[0], features=table[1:])
        for derived in "state", "fading_features":
            vars(other).pop(derived, None)
        return other

    @property
    def is_time(self) -> bool:
        """Whether it is a function of time alone."""
        return bool(self.time_terms) and bool(self.features.var(axis=1).max() < PREDICTED)

    @cached_property
    def past(self) -> Autoregressions:
        most = most_beside_levels(self._trial) if self.time_terms.of_trials else MOST_OWN_LAGS
        return Autoregressions(self.present, self._timeline.trial, min(most, MOST_OWN_LAGS))

    @cached_property
    def order(self) -> int:
        """How many of its own lags make its residual white."""
        scale = self.anomaly[self.rows].std() or 1
        return self.past.order(self.anomaly / scale, ORDER_COST)

    @cached_property
    def innovations(self) -> Array:
        return self.past.innovations(self.anomaly, self.order)

    @cached_property
    def spread(self) -> Array | None:
        """The size of its innovations as time tells it, if that has a season."""
        rows = self.past.rows
        if self.discrete or len(rows) < ROWS_A_COLUMN**2:
            return None
        sizes = unit(np.sqrt(np.abs(self.innovations[rows])))[:, 0]
        quick = sizes - recent_means(sizes).mean(axis=0)
        if not has_a_line(quick, self._timeline.elapsed[rows]):
            return None
        full = np.full(len(self.present), np.nan)
        full[rows] = sizes
        terms = find_time_terms(full, self._timeline, np.empty((0, len(full))))
        if not terms:
            return None
        return scattered(sizes - terms.projection(rows).left(sizes[None])[0], rows, len(full))

    @cached_property
    def state(self) -> Array | None:
        """What its past up to each row foretells of the next, if that is more than the row."""
        if self.order < 2 or self.column.labels or self.wanders:
            return None
        past = Autoregressions(self.present, self._timeline.trial, self.order, held=True)
        slopes = self.past.coefficients(self.anomaly, self.order)[: past.most]
        state = np.zeros(len(self.present))
        state[past.rows - 1] = slopes @ past.table(self.anomaly)[:-1]
        return state / (state.std() or 1)

    @cached_property
    def _varying(self) -> tuple[Array, Array]:
        """What the curves are functions of, and its ranks. A trend's ranks would be only time."""
        values = self.values[self.rows]
        if not self.discrete and self.time_terms.curves:
            anomaly = self.anomaly[self.rows]
            values = unit(anomaly)[:, 0] if anomaly.var() <= MOSTLY_TIME else values
        return values, shares(values)

    @cached_property
    def curves(self) -> Array:
        """Itself, its square, and cosines of its rank; for labels, the commonest ones' flags."""
        require_memory("the features of a series", FEATURES, len(self.present))
        count = min(FEATURES, max(self.levels - 1, 1))
        if self.column.labels:
            common = np.argsort(-self._counts, kind="stable")[:count]
            table = (self._codes == common[:, None]).astype(float)
        else:
            values, ranks = self._varying
            waves = np.cos(np.pi * np.arange(1, count - 1)[:, None] * ranks)
            table = np.vstack([values, values * values, waves])[:count]
        return self._filled(unit(table.T).T)

    @cached_property
    def features(self) -> Array:
        """Its curves, less its time terms."""
        return self._without_time(self.curves)

    def features_for(self, linear: bool) -> Array:
        """Return its features. A linear test needs only the first, unless they are flags."""
        return self.anomaly[None] if linear and not self.column.labels else self.features

    @cached_property
    def wanders(self) -> bool:
        """Whether it may have a unit root: Dickey and Fuller's statistic does not rule that out."""
        if self.order == 0:
            return False
        table = self.past.table(self.anomaly / (self.anomaly[self.rows].std() or 1))
        past, count = table[: self.order], table.shape[1]
        inverse = np.linalg.inv(past @ past.T + ROUNDING * count * np.eye(self.order))
        slopes = inverse @ (past @ table[-1])
        variance = np.mean((table[-1] - slopes @ past) ** 2) * inverse.sum()
        error = min(np.sqrt(max(variance, 0)), ROOT_ERROR)
        return bool(1 - slopes.sum() < UNIT_ROOT[bool(self.time_terms)] * error)

    @cached_property
    def fading_features(self) -> Array:
        """Fading sums of its features' changes, which are stationary (Kostakis et al. 2015)."""
        table = self.features[:, self.rows]
        changes = np.diff(table, prepend=table[:, :1])
        changes[:, 1:] *= np.diff(self._timeline.times[self.rows]) == 1
        memory = max(0, 1 - FADING / np.sqrt(len(self.rows)))
        return self._filled(scipy.signal.lfilter([1], [1, -memory], changes))

    @cached_property
    def shapes(self) -> Array:
        """The factors of products: itself, and one period of a cosine and a sine of its rank."""
        if self.discrete:
            return self.curves[:3]
        values, ranks = self._varying
        angles = 2 * np.pi * ranks
        table = np.array([values.clip(-CLIP, CLIP), np.cos(angles), np.sin(angles)])
        return self._filled(unit(table.T).T)

    def finer_curves(self, count: int) -> Array:
        """Return `count` functions of it for a basis, beyond the straight line."""
        if self.discrete or count < 2:
            return self.curves[1 : 1 + count]
        return np.vstack([self.curves[1], self.curves[0] ** 3 / 4, self.curves[2:count]])

    def _time_terms(self, switches: Array) -> TimeTerms:
        return find_time_terms(
            np.where(self.present, self.values, np.nan), self._timeline, switches
        )

    def _without_time(self, table: Array) -> Array:
        if not self.time_terms:
            return table
        return self._filled(self.time_terms.projection(self.rows).left(table[:, self.rows]))

    def _filled(self, table: Array) -> Array:
        return scattered(table, self.rows, len(self.present))
