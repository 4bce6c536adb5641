"""Columns on one time axis, and the rows whose pasts exist."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import Array
from .._support.checks import choice
from .._support.errors import warn
from .._support.optional import is_a
from .columns import Column, Table, read_labels

# Ascending row numbers. A range spares long unbroken series an array.
Rows = Array | range


def listed(rows: Rows) -> Array:
    return np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows


class LaggedColumn(NamedTuple):
    """A column, `lag` rows before the present."""

    column: Column
    lag: int


def history(
    columns: Iterable[Column], first: int, length: int = 1, step: int = 1
) -> list[LaggedColumn]:
    return [LaggedColumn(column, first + i * step) for column in columns for i in range(length)]


def widened(terms: Iterable[LaggedColumn], lookback: int) -> list[LaggedColumn]:
    """Return the terms and the `lookback` rows before each, without repeats."""
    if lookback:
        terms = [
            LaggedColumn(column, lag + i) for column, lag in terms for i in range(lookback + 1)
        ]
    return list(dict.fromkeys(terms))


def embed(series: Sequence[tuple[Array, int]], rows: Rows, dtype: Any = np.float64) -> Array:
    """Return one column for each (values, lag), at the given rows. It may be a view."""
    if len(rows) > 0 and rows[-1] - rows[0] == len(rows) - 1:
        columns = [values[rows[0] - lag : rows[-1] - lag + 1] for values, lag in series]
    else:
        columns = [values[listed(rows) - lag] for values, lag in series]
    table = np.asarray(columns[0] if len(columns) == 1 else columns, dtype)
    return table.reshape(len(series), len(rows)).T


@dataclass(frozen=True)
class Timeline:
    """Where trials start, and how many steps each row lies after the one before."""

    length: int
    starts: Array  # the first row of each trial
    steps: Array | None = None  # None if nothing is skipped

    @cached_property
    def trial(self) -> Array:
        return np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=self.length))

    @cached_property
    def elapsed(self) -> Array:
        """Each row's steps since its trial began."""
        total = np.arange(self.length) if self.steps is None else np.cumsum(self.steps)
        elapsed: Array = total - total[self.starts][self.trial]
        return elapsed

    @cached_property
    def times(self) -> Array:
        """Ascending times, with trials further apart than any lag or Theiler window."""
        if len(self.starts) == 1 and self.steps is None:
            return np.arange(self.length, dtype=float)
        times: Array = self.elapsed + self.trial * (float(self.elapsed.max()) + 2.0**31)
        return times

    def rows(self, lags: Iterable[int]) -> Rows:
        """Return the rows from which no lag reaches past a gap or out of the trial."""
        lags = [0, *lags]
        back, ahead = min(max(lags), self.length), min(-min(lags), self.length)
        if len(self.starts) == 1 and self.steps is None:
            return range(back, self.length - ahead)
        rows = np.arange(back, self.length - ahead)
        return rows.compress(self.times[rows + ahead] - self.times[rows - back] == back + ahead)


def complete(terms: Iterable[LaggedColumn], rows: Rows) -> Rows:
    """Return those of `rows` at which no term is missing."""
    for column, lag in terms:
        if column.missing is not None:
            rows = listed(rows)
            rows = rows.compress(~column.missing[rows - lag])
    return rows


def align(
    tables: Sequence[Table], trials: Any, nan_policy: Any, *, lagged: bool = True
) -> Timeline:
    """Check that the tables describe the same rows, and return their time axis.

    Without `lagged`, rows out of order are taken for plain samples.
    """
    first = tables[0]
    indexed = next((table for table in tables if table.index is not None), first)
    timed = next((table for table in tables if table.times is not None), first)
    omit = choice("nan_policy", nan_policy, ["raise", "omit"]) == "omit"
    for table in tables:
        if table.rows != first.rows:
            raise ValueError(
                f"{first.name} has {first.rows} rows but {table.name} has {table.rows}; "
                "they must cover the same times"
            )
        _require_same_index(indexed, table.name, table.index)
        for column in table.columns:
            if column.missing is not None and not omit:
                raise ValueError(
                    f"{column.name} is missing (NaN or masked) in row {column.missing.argmax()}; "
                    'pass nan_policy="omit" to drop the rows that need it'
                )

    if timed.times is not None:
        _require_same_dates(tables)

    starts = np.zeros(1, np.intp)
    if trials is not None:
        labels = read_labels("trials", trials)
        if len(labels) != first.rows:
            raise ValueError(
                f"trials has {len(labels)} labels for {first.rows} rows; give one a row"
            )
        if is_a(trials, "pandas", "DataFrame", "Series"):
            _require_same_index(indexed, "trials", trials.index)
        starts = np.flatnonzero(np.r_[True, labels[1:] != labels[:-1]])
    steps = None if timed.times is None else _steps(timed.name, timed.times, starts, lagged)
    return Timeline(first.rows, starts, steps)


def _require_same_index(table: Table, name: str, index: Any) -> None:
    if index is not None and table.index is not None and not index.equals(table.index):
        raise ValueError(
            f"{table.name} and {name} have different indexes; align them, or pass "
            ".to_numpy() to pair the rows by position"
        )


def _require_same_dates(tables: Sequence[Table]) -> None:
    dated = [(table.name, table.times) for table in tables if table.times is not None]
    for (name, dates), (other_name, others) in itertools.pairwise(dated):
        alike = (
            len({"iuf" if c.dtype.kind in "iuf" else c.dtype.kind for c in (dates, others)}) == 1
        )
        if alike and (differ := dates != others).any():
            row = differ.argmax()
            raise ValueError(
                f"{name} and {other_name} have different times: {dates[row]} and {others[row]} in "
                f"row {row}; align them, or drop the dates to pair the rows by position"
            )


def _steps(name: str, times: Array, starts: Array, lagged: bool) -> Array | None:
    """Return the steps from each row's predecessor to it, or None if all are 1."""
    inside = np.ones(len(times), bool)
    inside[starts] = False
    if not inside.any():
        return None
    elapsed = times if times.dtype.kind == "f" else times - times.min()
    gaps = np.diff(elapsed.astype(float), prepend=0.0)
    # A coarse clock may repeat a time now and then.
    stalled = inside & (gaps < 0 if np.mean(gaps[inside] == 0) < 0.1 else gaps <= 0)
    if stalled.any():
        if not lagged:
            return None
        row = stalled.argmax()
        raise ValueError(
            f"the times of {name} do not ascend: row {row} is at {times[row]}, after "
            f"{times[row - 1]}. Sort the rows, label separate recordings with `trials`, or reset "
            "the index if it is not time"
        )
    short = gaps[inside & (gaps > 0)]
    usual = np.median(short[short < 1.75 * np.quantile(short, 0.1, method="lower")])
    steps = np.where(gaps > 1.5 * usual, np.minimum(np.rint(gaps / usual), 2.0**20), 1)

    if times.dtype.kind == "M" and steps.max() > 1:
        # Days are counted from each trial's own hour.
        hours = np.repeat(
            times[starts] - times[starts].astype("M8[D]"), np.diff(starts, append=len(times))
        )
        days = (times - hours + np.timedelta64(12, "h")).astype("M8[D]")
        weekdays = np.bincount((days.astype(int) + 3) % 7, minlength=7) > 0  # from Monday
        daily = np.median(np.diff(days).astype(int)) == 1
        if daily and weekdays.sum() >= 4:  # weekdays that never occur are no gaps
            steps[1:] = np.maximum(1, np.busday_count(days[:-1], days[1:], weekmask=weekdays))
    steps[starts] = 1
    if lagged and (share := np.mean(steps > 1)) > 0.4:
        warn(
            f"{share:.0%} of the steps in the times of {name} are gaps, which no past reaches "
            "across; "
            "resample to one rate, or drop the times to take the rows as evenly spaced"
        )
    return steps.astype(np.int64) if steps.max() > 1 else None
