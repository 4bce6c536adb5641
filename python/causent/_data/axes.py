"""Which series give each row's time, its trial, and whether it is a target."""

import itertools
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.errors import InputError, Option
from .cells import is_text
from .clocks import Clock, clock_of_parts, every_value, kind_of
from .frames import Field, Frame, equal, read, shared_index
from .guess import TimeGuess, is_counter
from .panels import read_panel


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
        self.names: dict[str, list[Hashable]] = {}  # by option: as given, or a panel's levels
        self.time_given, self.trials_named, self.trials_guessed = time is not None, False, False

        if where is not None:
            self.where = _flags(self._fields("where", where)[0])
        if trials is not None:
            fields, self.trials_named = self._fields("trials", trials)
            self.labels = [every_value(field, "has no label in", "give it one") for field in fields]
        if time is not None:
            self.clock = clock_of_parts(self._fields("time", time)[0])
        if self.clock:
            self.taken |= {f for frame in frames for f in frame.fields if _counts_anyway(f)}
        else:
            guess = TimeGuess(self.taken, self.labels if self.trials_named else [])
            self.clock = guess.clock(frames, self._index)
        if len(self._index) > 1 or any(is_text(level.values) for level in self._index):
            self.clock, levels = read_panel(self._index, self.taken, self.clock, trials is None)
            if levels:
                self.labels = [every_value(one, "has no label in", "give it one") for one in levels]
                self.trials_named = self.trials_guessed = True
                for option, some in (
                    ("trials", levels),
                    ("time", self.clock and self.clock.fields),
                ):
                    if some and all(field.key is not None for field in some):
                        self.names.setdefault(option, [field.key for field in some])

    @property
    def timed(self) -> str:
        """The name of the argument that the time comes from."""
        first = self.clock.fields[0] if self.clock else None
        return next((f for f in self._frames if first in f.fields + f.index), self._frames[0]).name

    def fields(self, option: str, value: Any) -> list[Field]:
        """Return the fields that a further option names or holds, such as the rows' groups."""
        return self._fields(option, value)[0]

    def _fields(self, option: str, value: Any) -> tuple[list[Field], bool]:
        """Return the fields that an option names or holds, and whether it named them."""
        rows = self._frames[0].rows
        known = [*self._index, *(field for frame in self._frames for field in frame.fields)]
        keys = [field.key for field in known if field.key is not None]
        names = _names(value, keys, rows)
        if names is None:
            own = read(option, value)
            own = replace(own, fields=[field for field in own.fields if field.wanted])
            own = own if own.rows == rows else _along_level(own, self._index)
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
        self.names[option] = names
        return fields, True

    def _take(self, fields: list[Field]) -> None:
        """An argument that is only such a series is meant as a variable too."""
        alone = {frame.fields[0] for frame in self._frames if len(frame.fields) == 1}
        self.taken |= set(fields) - alone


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


def _along_level(own: Frame, index: list[Field]) -> Frame:
    """Repeat a series that has a value for each label of one level, such as an epoch's times."""
    for level in index if len(own.index) == len(own.fields) == 1 else []:
        labels, cells = own.index[0].values, own.fields[0].components[0]
        if level.key is not None and level.key == own.index[0].key and cells.missing is None:
            places = {label: i for i, label in enumerate(labels.tolist())}
            rows = [places.get(label, -1) for label in level.values.tolist()]
            if -1 not in rows:
                return read(own.name, cells.values[rows])
    return own


def _flags(fields: list[Field]) -> Array:
    values = every_value(fields[0], "has no value in", "make it true or false")
    if len(fields) > 1 or values.dtype.kind not in "biufO" or not set(values.tolist()) <= {0, 1}:
        raise InputError(Option("where"), " must hold True or False for each row")
    if not values.any():
        raise InputError(Option("where"), " is false in every row, so there is nothing to explain")
    return values.astype(bool)


def _counts_anyway(field: Field) -> bool:
    """Whether a field is no variable, even where another is the time."""
    return is_counter(field) or (len(field.components) == 1 and kind_of(field) == "date")
