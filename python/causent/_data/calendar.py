"""Names that suggest time, and dates that come in parts: year, month, day and so on."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from .._support.arrays import Array

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

SAVED_INDEX = ("Unnamed: 0", "__index_level_0__")  # a pandas index, after CSV and after Arrow
_TIME_NAME = re.compile(
    r"index|t|date|year|day|step"
    r"|(date)?times?([ _]?(stamp|index|step|point|s|ms|[(\[]\w+[)\]]))?",
    re.IGNORECASE,
)
_STEP_NAME = re.compile(r"wave|period|round|sample|frame|tick|f?y(ea)?r|secs?", re.IGNORECASE)
TRIAL_NAME = re.compile(
    r"(trial|epoch|subject|participant|session|run|rep|repeat|repetition|replicat(e|ion)|member"
    r"|ensemble|reali[sz]ation)s?([ _]?(id|number))?",
    re.IGNORECASE,
)


class _Unit(NamedTuple):
    names: str
    months: int
    seconds: int
    first: int
    last: float
    finer: tuple[str, ...]  # the units that may come next, the most precise first


_DAY = 86400
_UNITS = {
    "year": _Unit("years?|yr|yyyy|yy", 12, 0, 1970, np.inf, ("month", "day", "week", "quarter")),
    "quarter": _Unit("quarter|qtr", 3, 0, 1, 4, ()),
    "month": _Unit("month|mon?|mth|mm", 1, 0, 1, 12, ("day",)),
    "week": _Unit("week|wk", 0, 7 * _DAY, 1, 53, ("day",)),
    "day": _Unit("day|dy|dd|doy|day.?of.?(year|month)", 0, _DAY, 1, 366, ("duration", "hour")),
    "hour": _Unit("hour|hr|hh", 0, 3600, 0, 24, ("minute",)),
    "minute": _Unit("minute|min", 0, 60, 0, 59, ("second",)),
    "second": _Unit("second|sec|ss", 0, 1, 0, 60, ()),
}
_UNIT_NAME = re.compile("|".join(f"(?P<{k}>{u.names})" for k, u in _UNITS.items()), re.IGNORECASE)

Parts = Sequence[tuple[str, Array]]  # a unit and its values; "date" and "duration" are units too


def is_time_name(key: Hashable) -> bool:
    """Whether a column is named like time. T is a temperature."""
    return isinstance(key, str) and key != "T" and bool(_TIME_NAME.fullmatch(key.strip()))


def is_step_name(key: Hashable) -> bool:
    """Whether a column is named like a count of time, as many a variable is too."""
    return isinstance(key, str) and bool(_STEP_NAME.fullmatch(key.strip()) or unit_named(key))


def rises_and_falls(times: Array) -> tuple[int, int]:
    later, earlier = times[1:], times[:-1]
    return int(np.count_nonzero(later > earlier)), int(np.count_nonzero(later < earlier))


def unit_named(key: Hashable) -> str | None:
    match = _UNIT_NAME.fullmatch(key.strip()) if isinstance(key, str) else None
    return match.lastgroup if match else None


def finer_units(unit: str) -> tuple[str, ...]:
    return () if unit == "duration" else _UNITS["day" if unit == "date" else unit].finer


def counted(unit: str, values: Array) -> Array | None:
    """Return the values as numbers of a unit, if they are such. Months may be names; Q1 is 1."""
    if values.dtype.kind == "O" and unit in ("month", "quarter"):
        words = MONTHS if unit == "month" else ("q1", "q2", "q3", "q4")
        number = {word: i for i, word in enumerate(words, 1)}
        values = np.array([number.get(str(value).lower()[:3], np.nan) for value in values])
    if values.dtype.kind not in "iuf" or unit not in _UNITS:
        return None
    whole = unit == "second" or bool((values == np.rint(values)).all())
    least = {"year": -(10**5), "week": 0}.get(unit, _UNITS[unit].first)
    fits = least <= values.min() and values.max() <= min(_UNITS[unit].last, 10**5)
    return values if whole and fits else None


def composed(parts: Parts) -> Array:
    """Return the dates that the parts add up to."""
    months, rest = np.zeros(len(parts[0][1]), np.int64), np.zeros(len(parts[0][1]), "m8[us]")
    for name, values in parts:
        if name in _UNITS:
            count = values.astype(float) - _UNITS[name].first
            months += (_UNITS[name].months * count).astype(np.int64)
            rest += np.rint(1e6 * _UNITS[name].seconds * count).astype("m8[us]")
        else:
            rest += values.astype(f"{values.dtype.kind}8[us]").view("m8[us]")
    dates: Array = months.astype("M8[M]") + rest
    return dates


def spelled_dates(times: Array) -> Array:
    """Read whole numbers like 202401, 20240131 or 2024013123 as the dates they spell, if all do."""
    if times.dtype.kind not in "iuf" or not 1e5 < times[0] < 1e14:
        return times
    if (
        (digits := len(str(int(times[0])))) % 2
        or (times != np.rint(times)).any()
        or np.abs(times).max() > 1e14
    ):
        return times
    parts, rest = [], times.astype(np.int64)
    for unit in ("month", "day", "hour", "minute", "second")[: digits // 2 - 2][::-1]:
        rest, values = np.divmod(rest, 100)
        if counted(unit, values) is None or (unit == "day" and values.max() > 31):
            return times
        parts.append((unit, values))
    return (
        composed([("year", rest), *parts]) if rest.min() >= 1600 and rest.max() <= 2400 else times
    )
