"""The times that fields give, alone or as the parts of a date."""

from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import Array
from .._support.errors import TIME, InputError, Option, Row
from . import calendar
from .cells import is_text, joint
from .dates import dates, durations, kind_of_texts
from .frames import Field


class Clock(NamedTuple):
    """A time for each row, and the fields that it comes from."""

    fields: list[Field]
    times: Array


def every_value(field: Field, lacks: str, remedy: str) -> Array:
    if len(field.components) > 1:
        raise ValueError(f"{field.title} must hold one value a row, not {len(field.components)}")
    values, missing = field.components[0]
    if missing is not None:
        raise InputError(f"{field.title} {lacks} ", Row(int(missing.argmax())), f"; {remedy}")
    return values


def kind_of(field: Field) -> str | None:
    """Return "date" or "duration", if the field holds such."""
    if field.date_format:
        return "date"
    if is_text(field.values):
        return kind_of_texts(field.values)
    return {"M": "date", "m": "duration"}.get(field.values.dtype.kind)


def holds_numbers(field: Field) -> bool:
    """Whether a field holds numbers, or whole ones as text."""
    if is_text(values := field.values):
        return all(str(text).isdecimal() and len(text) < 19 for text in values)
    return bool(values.dtype.kind in "iuf")


def _past_midnight(times: Array) -> Array:
    """Times of day that run one way go on into the next day."""
    day = np.timedelta64(1, "D")
    if times.max() >= day or min(calendar.rises_and_falls(times)) > 0.1 * len(times):
        return times
    return np.asarray(times - day * np.r_[0, np.rint(np.diff(times) / day).cumsum().astype(int)])


def times_of(field: Field) -> Array:
    values: Array = field.values
    if is_text(values) and holds_numbers(field) and not field.date_format:
        return values.astype(np.int64)
    if field.date_format or is_text(values):
        if kind_of(field) == "duration":
            return durations(field.title, values)
        return dates(field.title, values, field.date_format)
    if values.dtype.kind == "O" and isinstance(values[0], int):
        values = (values - values.min()).astype(float) if values.max() >> 63 else values.astype(int)
    if values.dtype.kind not in "Mmiuf":
        raise InputError(f"{field.title} holds {values[0]!r}, which is no time; see ", TIME)
    return values


def clock_of(field: Field) -> Clock:
    every_value(field, "lacks the time of", "drop that row")
    times = calendar.spelled_dates(times_of(field))
    of_day = times.dtype.kind == "m" and is_text(field.values)
    return Clock([field], _past_midnight(times) if of_day else times)


def clock_of_parts(fields: list[Field]) -> Clock:
    """Several fields are the parts of a date: by their names, or else from the year down."""
    if len(fields) == 1:
        return clock_of(fields[0])
    parts: list[tuple[str, Array]] = []
    for field in fields:
        times = every_value(field, "lacks the time of", "drop that row")
        if kind_of(field) or not (parts or calendar.unit_named(field.key) or is_text(times)):
            times = calendar.spelled_dates(times_of(field))
        if times.dtype.kind in "Mm":
            parts.append(("date" if times.dtype.kind == "M" else "duration", times))
            continue
        units = calendar.finer_units(parts[-1][0]) if parts else ("year",)
        if parts and parts[-1][0] == "year":  # the shortest cycle that holds the values
            units = ("quarter",) * (field is fields[-1]) + ("month", "week", "day")
        for unit in filter(None, [calendar.unit_named(field.key), *units]):
            if (values := calendar.counted(unit, times)) is not None:
                parts.append((unit, values))
                break
        else:
            text = f" lists the parts of a date, the year first, but {field.title} is no such part"
            raise InputError(Option("time"), text)
    return Clock(fields, calendar.composed(parts))


def dated_clocks(clocks: list[Clock], fields: list[Field], labels: list[Array]) -> list[Clock]:
    """Join each of some clocks, and a year or a day among `fields`, with their finer parts."""
    units = _units(fields)
    if not units:
        return clocks
    found = []
    for clock in clocks:
        unit = "date" if clock.times.dtype.kind == "M" else calendar.unit_named(clock.fields[0].key)
        found.append(_refined(clock, [(unit, clock.times)], units, labels) if unit else clock)
    for unit in [unit for unit in ("year", "day") if unit in units][:1]:
        coarse = Clock([units[unit]], _part(unit, units[unit]))
        if (clock := _refined(coarse, [(unit, coarse.times)], units, labels)) is not coarse:
            implied = [units[u] for u in ("quarter", "month", "week") if u in units]
            found.append(Clock(list(dict.fromkeys(clock.fields + implied)), clock.times))
    return found


def _units(fields: list[Field]) -> dict[str, Field]:
    """Return the fields that are named as parts of a date and hold such, and a time of day."""
    units: dict[str, Field] = {}
    for field in fields:
        if kind_of(field) == "duration":
            units.setdefault("duration", field)
        unit = calendar.unit_named(field.key)
        if unit and calendar.counted(unit, field.values) is not None:
            units.setdefault(unit, field)
    return units


def _part(unit: str, field: Field) -> Any:
    values = every_value(field, "lacks the time of", "drop that row")
    return times_of(field) if unit == "duration" else calendar.counted(unit, values)


def _refined(
    clock: Clock, parts: calendar.Parts, units: dict[str, Field], labels: list[Array]
) -> Clock:
    """Add finer parts to a time for as long as it repeats within trials, and they mend that."""

    def distinct(one: Clock) -> int:
        return int(joint([*labels, one.times]).max()) + 1

    options = [clock]
    if distinct(clock) <= 0.9 * len(clock.times):
        for unit in filter(units.__contains__, calendar.finer_units(parts[-1][0])):
            more = [*parts, (unit, _part(unit, units[unit]))]
            finer = Clock([*clock.fields, units[unit]], calendar.composed(more))
            options.append(_refined(finer, more, units, labels))
    return max(options, key=distinct)
