"""The time axis: the order of the rows, their trials, and the gaps between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._support.arrays import Array
from .._support.errors import TIME, TRIALS, InputError, Part, Row
from .._support.memory import require_memory
from .axes import Axes
from .cells import joint, plain
from .panels import PIVOT

# Ascending row numbers. A range spares long unbroken series an array.
Rows = Array | range

_LONGEST_GAP = 2**20  # steps; beyond any lag
_DAY = np.timedelta64(1, "D")


def listed(rows: Rows) -> Array:
    return np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows


@dataclass(frozen=True)
class Timeline:
    """Rows in time order, a trial after another.

    An absent step has a row too, at which every column is missing. So a lag is always a number of
    rows. A long gap has only as many such rows as a lag can reach.
    """

    length: int
    starts: Array  # the first row of each trial
    steps: Array | None = None  # how many each row lies after the one before; None if all are 1
    recorded: Array | None = None  # the rows that are not absent; None if all
    targets: Array | None = None  # whether `where` holds each row; None if all
    dates: Array | None = None  # of the recorded rows, if the times are such
    order: Array | None = None  # the input's row for each recorded one; None if its own number

    @property
    def given(self) -> int:
        """The number of the input's rows."""
        return self.length if self.recorded is None else len(self.recorded)

    @cached_property
    def trial(self) -> Array:
        return np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=self.length))

    @cached_property
    def elapsed(self) -> Array:
        """Each row's steps since its trial began."""
        total = self._every if self.steps is None else np.cumsum(self.steps)
        if len(self.starts) == 1 and self.steps is None:
            return total
        return np.asarray(total - total[self.starts][self.trial])

    @cached_property
    def depth(self) -> Array:
        """How far a lag can reach from each row: to the start of its trial, or to a long gap."""
        if self.steps is None:
            return self.elapsed
        rows, begins = self._every, (self.elapsed == 0) | (self.steps > 1)
        depth: Array = rows - np.maximum.accumulate(rows * begins)
        return depth

    @cached_property
    def times(self) -> Array:
        """Ascending times, with trials further apart than any lag or Theiler window."""
        if len(self.starts) == 1 and self.steps is None:
            return np.arange(self.length, dtype=float)
        times: Array = self.elapsed + self.trial * (float(self.elapsed.max()) + 2.0**31)
        return times

    @cached_property
    def calendar(self) -> list[Array]:
        """Each row's day of the month, from its start and its end, and of the year, given days."""
        if self.dates is None or len(days := self.dates.astype("M8[D]")) < 2:
            return []
        if np.median(np.abs(np.diff(days).astype(int))) > 1:
            return []
        months, counts = days.astype("M8[M]"), np.zeros((3, self.length), np.intp)
        rows = slice(None) if self.recorded is None else self.recorded
        day = (days - months).astype(int)
        left = (months + np.timedelta64(1, "M") - days).astype(int)
        counts[:, rows] = day, left, months.astype(int) % 12 * 31 + day
        return list(counts)

    def listed(self, rows: Rows) -> Array:
        """Return some rows as an array. All ranges share one."""
        return self._every[rows.start : rows.stop] if isinstance(rows, range) else rows

    @cached_property
    def _every(self) -> Array:
        rows = np.arange(self.length)
        rows.flags.writeable = False
        return rows

    def numbers(self, rows: Array) -> Array:
        """Return the input's numbers for some recorded rows."""
        places = rows if self.recorded is None else np.searchsorted(self.recorded, rows)
        return np.asarray(places if self.order is None else self.order[places])

    def reaching(self, rows: Rows, lag: int) -> Rows:
        """Return those of `rows` that have so long a past."""
        if isinstance(rows, range) and len(self.starts) == 1 and self.steps is None:
            return range(max(rows.start, lag), rows.stop)
        rows = listed(rows)
        return rows.compress(self.depth[rows] >= lag)

    def rows(self, lags: Iterable[int]) -> Rows:
        """Return the target rows from which no lag reaches out of the trial."""
        lags = [0, *lags]
        back, ahead = min(max(lags), self.length), min(-min(lags), self.length)
        if len(self.starts) == 1 and self.targets is None:
            return range(back, self.length - ahead)
        rows = np.arange(back, self.length - ahead)
        inside = self.trial[rows + ahead] == self.trial[rows - back]
        return rows.compress(inside if self.targets is None else inside & self.targets[rows])


def timeline_of(axes: Axes, rows: int, span: int, ordered: bool) -> Timeline:
    """Return the time axis.

    Lags reach over `span` steps. Unless `ordered`, rows out of order are taken for plain samples.
    """
    order, starts, steps = None, np.zeros(1, np.intp), None
    times = axes.clock.times if axes.clock else None
    if axes.labels:
        starts = np.flatnonzero(np.r_[True, np.any([v[1:] != v[:-1] for v in axes.labels], axis=0)])
    if ordered and (axes.trials_named or axes.time_given):
        order, starts = _sorted(axes, rows, starts)
    if axes.clock and times is not None:
        times = times if order is None else times[order]
        if (row := _stalled(times, starts, strictly=order is not None)) is None:
            steps = _steps(times, starts)
        elif ordered:
            raise _out_of_order(axes, times, row, row if order is None else int(order[row]))
    targets = axes.where if axes.where is None or order is None else axes.where[order]
    dates = times if times is not None and times.dtype.kind == "M" else None
    if steps is None or span == 0:
        return Timeline(rows, starts, steps, None, targets, dates, order)

    absent = np.minimum(steps - 1, min(span, _LONGEST_GAP))
    recorded = np.cumsum(absent + 1) - 1
    length = int(recorded[-1]) + 1
    require_memory("the time axis with its gaps", length)
    steps, leaps = np.ones(length, np.int64), steps - absent
    steps[recorded] = leaps
    if targets is not None:
        targets = np.isin(np.arange(length), recorded[targets])
    return Timeline(length, recorded[starts], steps, recorded, targets, dates, order)


def _sorted(axes: Axes, rows: int, runs: Array) -> tuple[Array | None, Array]:
    """Gather each named trial's rows, and sort them by time. `runs` start where the label changes.

    A label may also recur for whole recordings, as a condition does. Those stay apart.
    """
    times = axes.clock.times if axes.clock else None
    run = np.repeat(np.arange(len(runs)), np.diff(runs, append=rows))
    trial = joint(axes.labels, ordered=True) if axes.trials_named else run
    in_order = times is None or _stalled(times, runs, strictly=False) is None
    if in_order and trial.max() + 1 == len(runs):
        return None, runs
    order = np.lexsort([trial] if times is None else [times, trial])
    starts = np.flatnonzero(np.diff(trial[order], prepend=-1))
    # Interleaved rows make runs of one, which no recording is.
    recordings = in_order and np.mean(np.diff(runs, append=rows) == 1) < 0.25
    if recordings and (times is None or _stalled(times[order], starts, strictly=True) is not None):
        return None, runs
    return order, starts


def _intervals(times: Array, starts: Array) -> tuple[Array, Array]:
    """Return the time since each row's predecessor, and whether that is of the same trial."""
    inside = np.ones(len(times), bool)
    inside[starts] = False
    elapsed = times if times.dtype.kind == "f" else times - times.min()
    return np.diff(elapsed.astype(float), prepend=0.0), inside


def _stalled(times: Array, starts: Array, strictly: bool) -> int | None:
    """Return the first row that is not after the one before. A coarse clock may repeat a few."""
    intervals, inside = _intervals(times, starts)
    repeats = np.count_nonzero(inside & (intervals == 0))
    lenient = not strictly and repeats < 0.1 * np.count_nonzero(inside)
    stalled = inside & (intervals < 0 if lenient else intervals <= 0)
    return int(stalled.argmax()) if stalled.any() else None


def _out_of_order(axes: Axes, times: Array, row: int, given_row: int) -> InputError:
    assert axes.clock
    before, now = plain(times[row - 1 : row + 1])
    title = " and ".join(field.title for field in axes.clock.fields)
    fault = (
        f"the times of {axes.timed} do not ascend: ",
        Row(given_row),
        f" of {title} is at {now}, after {before}. ",
    )
    sort: tuple[Part, ...] = "Sort the rows, or have them sorted by naming their time with ", TIME
    return InputError(
        *fault,
        *(sort if len(np.unique(times)) > 0.9 * len(times) else [PIVOT]),
        ". If the rows are of several recordings, name the column that tells them apart with ",
        TRIALS,
        ". If this is not their time, or only a part of it, give ",
        TIME,
    )


def _steps(times: Array, starts: Array) -> Array | None:
    """Return the steps from each row's predecessor to it, or None if all are 1."""
    intervals, inside = _intervals(times, starts)
    short = intervals[inside & (intervals > 0)]
    if len(short) == 0 or short.max() <= 1.5 * short.min():
        return None
    short = short[short < 1.75 * np.quantile(short, 0.1, method="lower")]
    usual, days = np.median(short), 0.0
    if times.dtype.kind == "M":
        days = usual * (np.ones((), np.diff(times[:2]).dtype).astype("m8[ns]") / _DAY)
    if days >= 28:  # months differ in length, and a long gap must still be counted exactly
        usual = short.mean()
    steps = np.where(
        intervals > 1.5 * usual, np.minimum(np.rint(intervals / usual), _LONGEST_GAP), 1
    )
    if abs(days - 1) < 0.1:
        steps = _working_days(times, starts, steps)
    steps[starts] = 1
    return steps.astype(np.int64) if steps.max() > 1 else None


def _working_days(times: Array, starts: Array, steps: Array) -> Array:
    """In a daily record, the weekdays that never occur are no gaps."""
    # Days are counted from each trial's own hour.
    hours = times[starts] - times[starts].astype("M8[D]")
    hours = np.repeat(hours, np.diff(starts, append=len(times)))
    days = (times - hours + np.timedelta64(12, "h")).astype("M8[D]")
    weekdays = np.bincount((days.astype(int) + 3) % 7, minlength=7) > 0  # from Monday
    if weekdays.sum() < 4:
        return steps
    return np.append(1, np.maximum(1, np.busday_count(days[:-1], days[1:], weekdays.tolist())))
