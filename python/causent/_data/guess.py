"""The time of a table that was given no `time`."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from .._support.arrays import Array
from .._support.errors import TIME, InputError, Row, warn
from . import calendar
from .cells import is_text, joint
from .clocks import Clock, clock_of, dated_clocks, holds_numbers, kind_of, times_of
from .frames import Field, Frame

_YEAR_OR_CLOCK = re.compile(r"(?<!\d)(1[89]|20)\d\d(?!\d)|\d:\d\d")


class TimeGuess:
    """Finds the time among the fields that are not yet `taken`, and adds those that it uses.

    `labels` are those of trials whose rows may come in any order.
    """

    def __init__(self, taken: set[Field], labels: list[Array]) -> None:
        self._taken, self._labels = taken, labels

    def clock(self, frames: Sequence[Frame], index: list[Field]) -> Clock | None:
        """Return the finest time of any frame. Frames that have times of one kind must agree."""
        levels = [level for level in index if level not in self._taken]
        if not levels and not any(_may_be_time(f) for frame in frames for f in frame.fields):
            return None
        indexed, found = self._clocks(levels, []), []
        for frame in frames:
            if clocks := self._of_columns(frame, indexed if frame.index else []):
                found.append((frame.name, self._best(clocks)))
        for (name, one), (other_name, other) in itertools.pairwise(found):
            _require_same_times(name, one.times, other_name, other.times)
        self._taken |= _fields_of(indexed)
        if found:
            return self._best([clock for _, clock in found])
        return _of_lone_level(levels[0]) if len(index) == len(levels) == 1 else None

    def _of_columns(self, frame: Frame, indexed: list[Clock]) -> list[Clock]:
        """Return the times of a frame. A name never takes its last variable."""
        free = [field for field in frame.fields if field not in self._taken]
        if clocks := self._clocks(free, indexed):
            if {field for field in free if field.wanted} <= _fields_of(clocks):
                clocks = [clock for clock in clocks if kind_of(clock.fields[0]) == "date"]
            self._taken |= _fields_of(clocks)
            for clock in clocks:
                _announce(clock)
        return clocks + indexed

    def _clocks(self, fields: list[Field], indexed: list[Clock]) -> list[Clock]:
        """Return every time that these fields give: alone, together, or with the index."""
        if not (fields := [field for field in fields if _may_be_time(field)]):
            return []
        dated = [field for field in fields if kind_of(field) == "date"]
        whole = [field for field in dated if field.components[0].missing is None]
        if whole or indexed:  # then dates that only some rows have are no time axis
            self._taken |= set(dated) - set(whole)
            dated = whole
        rest = [f for f in fields if f.role != "variable" and kind_of(f) != "date"]
        clocks = dated_clocks([*map(clock_of, dated), *indexed], rest, self._labels)
        clocks = [clock for clock in clocks if all(clock is not one for one in indexed)]
        used = _fields_of(clocks)
        return clocks + [clock_of(f) for f in rest if f not in used and self._counts_time(f)]

    def _counts_time(self, field: Field) -> bool:
        """Whether durations, or numbers named or spelled like time, also run as it does."""
        if field.role == "level" or is_counter(field):
            return is_time_level(field) or is_counter(field)
        named = calendar.is_time_name(field.key) or calendar.is_step_name(field.key)
        if kind_of(field) != "duration":
            if field.values.dtype.kind not in "iuf":
                return False
            if not (named := named or calendar.spelled_dates(field.values).dtype.kind == "M"):
                return False
        times = calendar.spelled_dates(times_of(field))
        if self._merit(Clock([], times))[1]:
            # A cycle, such as the hour of the day, is a variable.
            cycles = not self._labels and len(np.unique(times)) < 0.9 * len(times)
            return calendar.is_time_name(field.key) or not (named and cycles)
        # The rows of named trials may come in any order, but then the trials share their times.
        if not (named and self._labels):
            return False
        recur = len(np.unique(times)) < 0.75 * len(times)
        return recur and joint([*self._labels, times]).max() + 1 == len(times)

    def _best(self, clocks: list[Clock]) -> Clock:
        return clocks[0] if all(c is clocks[0] for c in clocks) else max(clocks, key=self._merit)

    def _merit(self, clock: Clock) -> tuple[bool, bool, int, bool]:
        """Whether it is more than row numbers; whether it runs one way; how fine; whether dates.

        Row numbers would hide that the true times repeat, as they do in a panel.
        """
        numbers = any(is_counter(f) or str(f.key).lower() == "index" for f in clock.fields)
        times, dated = clock.times, clock.times.dtype.kind in "Mm"
        if self._labels:
            times = times[np.argsort(joint(self._labels), kind="stable")]
        rises, falls = calendar.rises_and_falls(times)
        runs = max(rises, falls) > 0.74 * max(len(times) - 1, 1)
        return dated or not numbers, runs, rises + falls, dated


def is_counter(field: Field) -> bool:
    """Whether a field only numbers the rows."""
    saved = field.role == "column" and field.key in calendar.SAVED_INDEX
    return field.role == "counter" or (saved and field.values.dtype.kind in "iuf")


def is_time_level(level: Field) -> bool:
    """Whether a level of an index holds times, or numbers under a name for them."""
    named = calendar.is_time_name(level.key) or calendar.is_step_name(level.key)
    return bool(kind_of(level)) or (named and holds_numbers(level))


def _may_be_time(field: Field) -> bool:
    """Plain numbers need a name, or a mark, to be time."""
    marked = isinstance(field.key, str) or field.role == "counter"
    single = len(field.components) == 1 and field.role != "row numbers"
    return single and (marked or field.values.dtype.kind in "MmO")


def _of_lone_level(level: Field) -> Clock | None:
    """An index of numbers shows which rows were dropped. One of text may be names, or odd dates."""
    values = level.values
    if is_text(values):
        some = values[:: 1 + len(values) // 16]
        years = all(_YEAR_OR_CLOCK.search(str(text)) for text in some)
        spelled = holds_numbers(level) and calendar.spelled_dates(times_of(level)).dtype.kind == "M"
        return clock_of(level) if spelled or (years and len(set(some)) == len(some)) else None
    return clock_of(level) if level.role == "level" and values.dtype.kind in "iuf" else None


def _fields_of(clocks: list[Clock]) -> set[Field]:
    return {field for clock in clocks for field in clock.fields}


def _announce(clock: Clock) -> None:
    """Say so where a column is no variable on the strength of its name."""
    guessed = [field for field in clock.fields if field.wanted and not kind_of(field)]
    if guessed:
        titles = " and ".join(field.title for field in guessed)
        warn(
            f"{titles} {'is' if len(guessed) == 1 else 'are'} taken for time, and left out of the "
            "variables; to confirm or overrule that, give ",
            TIME,
        )


def _require_same_times(name: str, times: Array, other_name: str, others: Array) -> None:
    kinds = {"number" if t.dtype.kind in "iuf" else t.dtype.kind for t in (times, others)}
    if times is not others and len(kinds) == 1 and (differ := times != others).any():
        row = int(differ.argmax())
        raise InputError(
            f"{name} and {other_name} have different times: {times[row]} and {others[row]} in ",
            Row(row),
            "; align them, or drop the dates to pair the rows by position",
        )
