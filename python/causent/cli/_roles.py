"""Which columns are time, which label trials, and which are variables."""

from __future__ import annotations

import contextlib
from argparse import Namespace
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._data.columns import read
from .._support.arrays import Array
from .._support.errors import warn
from .._support.optional import optional
from ._reading import Sheet

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_LEAST_STEPS = 12  # in fewer, a variable may well rise throughout by chance


class Roles:
    """Hands out a sheet's variables, on its time axis. `chosen` are those that the user named."""

    def __init__(self, sheet: Sheet, args: Namespace, chosen: Sequence[Hashable]) -> None:
        self._sheet, self._chosen, self._omit = sheet, chosen, args.nan_policy == "omit"
        excluded = sheet.find("--exclude", args.exclude)
        if both := [name for name in chosen if name in excluded]:
            raise ValueError(f"column {both[0]!r} is both chosen and in --exclude")
        self._values: dict[Hashable, Series[Any]] = {}
        self.trials: Array | None = None
        self._trial_columns = sheet.find("--trials", args.trials)
        if self._trial_columns:
            labels = [self._whole(sheet.labels(n), "label it") for n in self._trial_columns]
            self.trials = optional("pandas").MultiIndex.from_arrays(labels).factorize()[0]
        free = [n for n in sheet.names if n not in excluded and n not in self._trial_columns]

        given = sheet.find("--time", [args.time] if args.time else None)
        self.clocks = given + [n for n in free if n not in given and self._is_clock(n)]
        self.variables = [name for name in free if name not in self.clocks]
        for name in self.clocks:
            if name not in given and sheet.kind(name) == "number":
                warn(f"column {name!r} counts time or rows, so it is not a variable")
        self._times = self._time_axis(given or self.clocks, bool(given), args.date_format)
        if self._times is None and len(sheet.empty):
            warn(
                f"empty rows, from line {sheet.empty[0]} on, are left out; in a row that stands "
                "for a missed step, write NA and pass --nan-policy omit"
            )

    def frame(self, names: Sequence[Hashable]) -> DataFrame:
        columns = {}
        for name in names:
            if name not in self.variables:
                role = "labels the trials" if name in self._trial_columns else "is time"
                raise ValueError(f"column {name!r} {role}, so it cannot be a variable")
            values = self._column(name)
            if not self._omit:
                self._whole(values, "pass --nan-policy omit to drop the rows that need it")
            if name not in self._chosen:
                self._question_order(name)
            columns[name] = values.reset_index(drop=True)
        frame: DataFrame = optional("pandas").DataFrame(columns)
        return (
            frame if self._times is None else frame.set_axis(optional("pandas").Index(self._times))
        )

    def _column(self, name: Hashable) -> Series[Any]:
        if name not in self._values:
            self._values[name] = self._sheet.values(name)
        return self._values[name]

    def _whole(self, values: Series[Any], remedy: str) -> Series[Any]:
        if values.isna().all():
            raise ValueError(f"column {values.name!r} is empty; leave it out with --exclude")
        if values.isna().any():
            where = f"{self._sheet.row_word} {values.isna().idxmax()}"
            raise ValueError(f"column {values.name!r} has no value in {where}; {remedy}")
        return values

    def _steps(self, name: Hashable) -> Array:
        """Return a column's changes within trials, signed so that most rise; none for labels."""
        if self._sheet.kind(name) != "number":
            return np.empty(0)
        steps = np.diff(self._column(name).to_numpy(float, na_value=np.nan))
        steps = steps if self.trials is None else steps[np.diff(self.trials) == 0]
        steps = steps[np.isfinite(steps)]
        return steps[:0] if len(steps) < _LEAST_STEPS else steps * np.sign(np.sign(steps).sum())

    def _is_clock(self, name: Hashable) -> bool:
        if (kind := self._sheet.kind(name)) != "number":
            return kind == "time"
        # A column that cannot be read is reported if and when it is used.
        with contextlib.suppress(ValueError):
            if _finest({name: self._column(name).dropna()}) is not None:
                return True
            steps = self._steps(name)
            even = len(steps) > 0 and steps[0] > 0 and np.ptp(steps) <= 1e-6 * steps[0]
            return bool(even) and name not in self._chosen
        return False

    def _question_order(self, name: Hashable) -> None:
        """A column that only rises may be time, a trial's number or a running total."""
        steps = self._steps(name)
        if not steps.any():
            return
        if (steps > 0).all() and name == self._sheet.names[0] and self._times is None:
            raise ValueError(
                f"column {name!r} runs one way throughout, as time does; pass it as --time, leave "
                "it out with --exclude, or list it in --columns if it is a variable"
            )
        if (steps >= 0).all() or np.mean(steps > 0) > 0.9:
            warn(
                f"column {name!r} seldom or never turns back, but is taken for a variable; if it "
                "counts time, rows or trials, pass it as --time, --exclude or --trials"
            )

    def _time_axis(self, names: list[Hashable], given: bool, form: str | None) -> Array | None:
        dated = [n for n in names if given or self._sheet.kind(n) == "time"][:1]
        if form and not dated:
            raise ValueError("--date-format needs a column of dates; name it with --time")
        clocks = {}
        for name in names:
            values = self._sheet.values(name, form if name in dated else None)
            if values.dtype.kind not in "Mmiuf":
                raise ValueError(
                    f"--time names {name!r}, which holds text such as {values.iloc[0]!r}; give its "
                    "--date-format"
                )
            clocks[name] = self._whole(values, "give it one, or see --skip-footer and --exclude")
        days, hours = ([v for v in clocks.values() if v.dtype.kind == kind] for kind in "Mm")
        if len(days) == len(hours) == 1 and (days[0] == days[0].dt.normalize()).all():
            return _finest({"time": days[0] + hours[0]})
        if (times := _finest(clocks)) is not None or not clocks:
            return times
        return next(iter(clocks.values())).to_numpy()


def _finest(columns: dict[Any, Series[Any]]) -> Array | None:
    """Return the time axis that `discover` would find among these columns."""
    rows = max(map(len, columns.values()), default=0)
    return read("the file", {**columns, None: np.zeros(rows)}).times if rows else None
