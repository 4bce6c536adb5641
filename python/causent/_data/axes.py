"""Which series give each row's time, its trial, and whether it is a target."""

import itertools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.errors import TIME, InputError, Option, Row, warn
from . import calendar
from .cells import numbered
from .clocks import Clock, clock_of, clock_of_parts, dated_clocks, every_value, kind_of, times_of
from .frames import Field, Frame, equal, read, shared_index


class Axes:
    """What the options `time`, `trials` and `where` name and, where they are None, a guess.

    `taken` holds the fields that are therefore no variables.
    """

    def __init__(self, frames: Sequence[Frame], time: Any, trials: Any, where: Any) -> None:
        self._frames, self._index = frames, shared_index(frames)
        self.taken: set[Field] = set()
        self.clock: Clock | None = None
        self.labels: list[Array] = []  # rows that agree in all of these are of one trial
        self.where: Array | None = None
        self.time_given, self.trials_named, self.trials_guessed = time is not None, False, False

        if where is not None:
            self.where = _flags(self._fields("where", where)[0])
        if trials is not None:
            fields, self.trials_named = self._fields("trials", trials)
            self.labels = [every_value(field, "has no label in", "give it one") for field in fields]
        if time is not None:
            self.clock = clock_of_parts(self._fields("time", time)[0])
        levels = [level for level in self._index if level not in self.taken]
        if self.clock:
            self.taken |= {f for frame in frames for f in frame.fields if _counts_anyway(f)}
        else:
            self.clock = self._guess(levels)
        if len(self._index) > 1:
            self._read_panel(levels, guess_trials=trials is None)

    @property
    def timed(self) -> str:
        """The name of the argument that the time comes from."""
        first = self.clock.fields[0] if self.clock else None
        return next((f for f in self._frames if first in f.fields + f.index), self._frames[0]).name

    def _fields(self, option: str, value: Any) -> tuple[list[Field], bool]:
        """Return the fields that an option names or holds, and whether it named them."""
        rows = self._frames[0].rows
        known = [*self._index, *(field for frame in self._frames for field in frame.fields)]
        keys = [field.key for field in known if field.key is not None]
        names = _names(value, keys, rows)
        if names is None:
            own = read(option, value)
            if own.rows != rows:
                what = "labels" if option == "trials" else "values"
                text = f" has {own.rows} {what} for {rows} rows; give one a row, or a name"
                raise InputError(Option(option), text)
            shared_index([*self._frames, own])
            if option != "where":  # its column may be a stimulus, whose past matters
                self._take([k for k in known if any(equal(k, field) for field in own.fields)])
            return own.fields, False
        fields = []
        for name in names:
            found = [field for field in known if field.key == name]
            if not found:
                text = f" names {name!r}, which is no column or index level; they are {keys}"
                raise InputError(Option(option), text)
            for one, other in itertools.pairwise(found):
                if not equal(one, other):
                    raise ValueError(f"{one.title} and {other.title} differ; align them")
            self._take(found)
            fields.append(found[0])
        return fields, True

    def _take(self, fields: list[Field]) -> None:
        """An argument that is only such a series is meant as a variable too."""
        alone = {frame.fields[0] for frame in self._frames if len(frame.fields) == 1}
        self.taken |= set(fields) - alone

    def _guess(self, levels: list[Field]) -> Clock | None:
        """Return the finest time of any frame. Frames that have times of one kind must agree."""
        indexed, found = self._clocks(levels), []
        for frame in self._frames:
            if clocks := self._take_clocks(frame) + (indexed if frame.index else []):
                found.append((frame.name, self._best(clocks)))
        for (name, one), (other_name, other) in itertools.pairwise(found):
            _require_same_times(name, one.times, other_name, other.times)
        self.taken |= _fields_of(indexed)
        if found:
            return self._best([clock for _, clock in found])
        # Mere row numbers show which rows were dropped, where nothing else does.
        if len(self._index) == len(levels) == 1 and levels[0].role == "level":
            return clock_of(levels[0]) if levels[0].values.dtype.kind in "iuf" else None
        return None

    def _take_clocks(self, frame: Frame) -> list[Clock]:
        """Return the times among a frame's columns. A name never takes its last variable."""
        free = [field for field in frame.fields if field not in self.taken]
        if clocks := self._clocks(free):
            if {field for field in free if field.wanted} <= _fields_of(clocks):
                clocks = [clock for clock in clocks if kind_of(clock.fields[0]) == "date"]
            self.taken |= _fields_of(clocks)
            for clock in clocks:
                _announce(clock)
        return clocks

    def _best(self, clocks: list[Clock]) -> Clock:
        return clocks[0] if all(c is clocks[0] for c in clocks) else max(clocks, key=self._merit)

    def _clocks(self, fields: list[Field]) -> list[Clock]:
        """Return every time that these fields give, alone or together."""
        if not (fields := [field for field in fields if _may_be_time(field)]):
            return []
        fields = [f for f in fields if f.role != "variable" or kind_of(f) == "date"]
        clocks = dated_clocks(fields)
        used = _fields_of(clocks)
        return clocks + [clock_of(f) for f in fields if f not in used and self._counts_time(f)]

    def _counts_time(self, field: Field) -> bool:
        """Whether durations, or numbers named like time, also run as time does."""
        if _is_counter(field):
            return True
        named = calendar.is_time_name(field.key)
        if field.role == "level":
            named = named or calendar.unit_named(field.key) is not None
        if not (kind_of(field) == "duration" or (named and field.values.dtype.kind in "iuf")):
            return False
        if field.role == "level":
            return True
        times = times_of(field)
        if self._merit(Clock([], times))[1]:
            return True
        # The rows of named trials may come in any order, but then the trials share their times.
        if not (named and self.trials_named):
            return False
        recur = len(np.unique(times)) < 0.75 * len(times)
        return recur and joint([*self.labels, times]).max() + 1 == len(times)

    def _merit(self, clock: Clock) -> tuple[bool, bool, int, bool]:
        """Whether it is more than row numbers; whether it runs one way; how fine; whether dates.

        Row numbers would hide that the true times repeat, as they do in a panel.
        """
        numbers = any(_is_counter(f) or str(f.key).lower() == "index" for f in clock.fields)
        times = clock.times
        if self.trials_named:
            times = times[np.argsort(joint(self.labels), kind="stable")]
        rises, falls = (
            np.count_nonzero(c) for c in (times[1:] > times[:-1], times[1:] < times[:-1])
        )
        runs = max(rises, falls) > 0.74 * max(len(times) - 1, 1)
        dated = times.dtype.kind in "Mm"
        return dated or not numbers, bool(runs), int(rises + falls), dated

    def _read_panel(self, levels: list[Field], guess_trials: bool) -> None:
        """In an index of several levels, what is not time says whose row it is."""
        rows = self._frames[0].rows
        timed = any(level in self.clock.fields for level in self._index) if self.clock else False
        levels = [f for f in levels if f not in self.taken and not self._is_time_level(f)]
        unique = joint([level.values for level in self._index]).max() + 1 == rows
        if unique and not timed and not any(map(self._is_time_level, self._index)):
            counts = [level for level in levels if level.values.dtype.kind in "iuf"]
            years = [f for f in counts if f.values.min() > 1600 and f.values.max() < 2400]
            if counts := years or counts:
                levels.remove(counts[-1])
                if self.clock is None:
                    self.clock = clock_of(counts[-1])
                    if len(counts) > 1:
                        text = f"the last level of numbers in {counts[-1].title} is taken for time"
                        warn(text, "; if another is, name it with ", TIME)
        levels = [level for level in levels if numbered(level.values).max() + 1 < rows]
        if guess_trials and levels:
            self.labels = [every_value(level, "has no label in", "give it one") for level in levels]
            self.trials_named = self.trials_guessed = True

    def _is_time_level(self, level: Field) -> bool:
        return kind_of(level) == "date" or self._counts_time(level)


def joint(labels: Sequence[Array], *, ordered: bool = False) -> Array:
    """Number the combinations of some labels from 0."""
    codes = numbered(labels[0], ordered=ordered)
    for more in labels[1:]:
        codes = numbered(codes * len(codes) + numbered(more, ordered=ordered))
    return codes


def _names(value: Any, keys: list[Hashable], rows: int) -> list[Hashable] | None:
    """Return the names that an option gives, or None if it holds one value a row."""
    if isinstance(value, str | int | np.integer) and not isinstance(value, bool):
        return [value]
    if not isinstance(value, list | tuple) or len(value) in (0, rows):
        return None
    if not all(isinstance(item, Hashable) for item in value):
        return None
    if isinstance(value, tuple) and value in keys:
        return [value]
    named = all(item in keys for item in value) or any(isinstance(item, str) for item in value)
    return list(value) if named and len(set(value)) == len(value) else None


def _flags(fields: list[Field]) -> Array:
    values = every_value(fields[0], "has no value in", "make it true or false")
    if len(fields) > 1 or values.dtype.kind not in "biufO" or not set(values.tolist()) <= {0, 1}:
        raise InputError(Option("where"), " must hold True or False for each row")
    if not values.any():
        raise InputError(Option("where"), " is false in every row, so there is nothing to explain")
    return values.astype(bool)


def _may_be_time(field: Field) -> bool:
    """Plain numbers need a name, or a mark, to be time."""
    marked = isinstance(field.key, str) or field.role == "counter"
    single = len(field.components) == 1 and field.role != "row numbers"
    return single and (marked or field.values.dtype.kind in "MmO")


def _is_counter(field: Field) -> bool:
    """Whether a field only numbers the rows."""
    saved = field.role == "column" and field.key in calendar.SAVED_INDEX
    return field.role == "counter" or (saved and field.values.dtype.kind in "iuf")


def _counts_anyway(field: Field) -> bool:
    """Whether a field is no variable, even where another is the time."""
    return _is_counter(field) or (len(field.components) == 1 and kind_of(field) == "date")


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
