"""The times that fields give, alone or as the parts of a date."""

from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import Array
from .._support.errors import TIME, InputError, Option, Row
from . import calendar
from .cells import is_text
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


def times_of(field: Field) -> Array:
    values: Array = field.values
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
    return Clock([field], calendar.spelled_dates(times_of(field)))


def clock_of_parts(fields: list[Field]) -> Clock:
    """Several fields are the parts of a date: by their names, or else from the year down."""
    if len(fields) == 1:
        return clock_of(fields[0])
    parts: list[tuple[str, Array]] = []
    for field in fields:
        times = every_value(field, "lacks the time of", "drop that row")
        if kind_of(field) or not (parts or calendar.unit_named(field.key) or is_text(times)):
            times = clock_of(field).times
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


def dated_clocks(fields: list[Field]) -> list[Clock]:
    """Return each column of dates, with any time of day, and a year with its finer parts."""
    units = _units(fields)
    clocks = [_refined(clock_of(field), units) for field in fields if kind_of(field) == "date"]
    if len(chain := _chain("year", units)) > 1:
        times = calendar.composed([(unit, _part(unit, units[unit])) for unit in chain])
        named = dict.fromkeys([*chain, "quarter", "week"])  # those two only repeat the others
        clocks.append(Clock([units[unit] for unit in named if unit in units], times))
    return clocks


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


def _chain(unit: str, units: dict[str, Field]) -> list[str]:
    """Return a unit and each next finer one, for as long as there is a field for it."""
    finer = next((one for one in calendar.finer_units(unit) if one in units), None)
    rest = _chain(finer, units) if finer else []
    return [unit, *rest] if unit in units or unit == "date" else []


def _part(unit: str, field: Field) -> Any:
    values = every_value(field, "lacks the time of", "drop that row")
    return times_of(field) if unit == "duration" else calendar.counted(unit, values)


def _refined(clock: Clock, units: dict[str, Field]) -> Clock:
    """Add the time of day to a date, if that tells more rows apart."""
    chain = _chain("date", units)[1:]
    if not chain or (distinct := len(np.unique(clock.times))) > 0.9 * len(clock.times):
        return clock
    times = calendar.composed([("date", clock.times), *((u, _part(u, units[u])) for u in chain)])
    finer = Clock([*clock.fields, *map(units.__getitem__, chain)], times)
    return finer if len(np.unique(times)) > distinct else clock
