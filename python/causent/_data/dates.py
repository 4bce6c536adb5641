"""Dates and times of day that are written as text."""

import contextlib
import datetime
import re
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

from .._support.arrays import Array
from .._support.errors import DROP, InputError, Option, Row
from .._support.optional import optional
from .calendar import MONTHS, composed, counted

_MONTH = rf"(?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_CLOCK = r"(?P<h>\d+):(?P<m>\d\d)(?::(?P<s>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?"
_DAY = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}}[-/](?:0?[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])[-/]\d{{4}}"
    rf"|[0-3]?\d(?:[-/]|\. ?)[0-3]?\d(?:[-/]|\. ?)(?:\d{{4}}|\d\d)|\d{{8}}(?=[t ]\d)"
    rf"|\d{{1,4}}\.?[-/ ]?{_MONTH}(?:[-/ ]?\d{{2,4}})?|{_MONTH}[-/ ](?:\d\d?,?[-/ ])?\d{{2,4}}"
)
_DATE = re.compile(
    rf"(?P<weekday>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>{_DAY})"
    rf"(?:(?P<joint>,? +|t|_)(?P<clock>{_CLOCK}|\d{{6}})"
    rf"(?P<zone> ?[a-z]{{0,5}} ?(?:[-+]\d\d(?::?\d\d)?)?))?",
    re.IGNORECASE,
)
_PERIODS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/: ]?(?P<unit>[qmw])(?P<count>\d\d?)",
        r"(?P<unit>[qmw])(?P<count>\d\d?)[-/ ](?P<year>\d{4})",
    )
]
_TIME_OF_DAY = re.compile(_CLOCK, re.IGNORECASE)
_ISO = re.compile(r"\d{4}-\d\d(-\d\d([ T][\d:.]+(?P<zone>Z|[+-]\d\d:?\d\d)?)?)?")
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_FORMAT = Option("date_format", ..., "the column as dates, as pandas.to_datetime makes them")


def kind_of_text(text: str) -> str | None:
    """Return "date" or "duration", if the text looks like one."""
    if _DATE.fullmatch(text) or any(period.fullmatch(text) for period in _PERIODS):
        return "date"
    return "duration" if _TIME_OF_DAY.fullmatch(text) else None


def kind_of_texts(texts: Array) -> str | None:
    """Return what most of some cells, from all over a column, look like."""
    kinds = [kind_of_text(str(text).strip()) for text in texts[:: 1 + len(texts) // 16]]
    return max(["date", "duration", None], key=kinds.count)


def instants(items: Sequence[Any]) -> Array:
    """Return Python's dates as numpy's, in UTC where they have a zone."""
    naive = [
        item.replace(tzinfo=None) - item.utcoffset() if getattr(item, "tzinfo", None) else item
        for item in items
    ]
    return np.array(naive, "M8[us]")


def durations(title: str, texts: Array) -> Array:
    """Read 7:35 or 7:35:20 pm as the time since midnight. A stopwatch's hours may pass 24."""
    seconds = np.empty(len(texts))
    for row, text in enumerate(texts):
        if not (match := _TIME_OF_DAY.fullmatch(str(text).strip())):
            _refuse(title, texts, row, "is not a time like the others")
        hours = int(match["h"])
        if match["half"]:
            hours = hours % 12 + 12 * (match["half"].lower() == "pm")
        seconds[row] = 3600 * hours + 60 * int(match["m"])
        seconds[row] += float((match["s"] or "0").replace(",", "."))
    return np.rint(1e6 * seconds).astype("m8[us]")


def dates(title: str, texts: Array, form: str | None = None) -> Array:
    """Read a column of dates in UTC: by the format `form`, or else in the one way that fits all."""
    first = str(texts[0]).strip()
    if not form and (iso := _ISO.fullmatch(first)):
        with contextlib.suppress(ValueError, TypeError):  # the general way names the cell at fault
            if iso["zone"]:
                since = [datetime.datetime.fromisoformat(text) - _EPOCH for text in texts]
                return np.rint([1e6 * one.total_seconds() for one in since]).astype("M8[us]")
            if not np.isnat(times := texts.astype("M8[us]")).any():
                return times
    if not form and (period := next((p for p in _PERIODS if p.fullmatch(first)), None)):
        return _periods(title, texts, period)

    texts = np.array([str(text).strip() for text in texts], object)
    same = form or _format(first, True) == _format(first, False)
    readings = [
        _reading(texts, form, day_first) for day_first in ([True] if same else [True, False])
    ]
    unread = min(map(np.isnat, readings), key=np.count_nonzero)
    if unread.any():
        _refuse(title, texts, int(unread.argmax()), "is not a date like the others")
    readings = [times for times in readings if not np.isnat(times).any()]
    readings = [times for times in readings if _one_way(times)] or readings
    if (differ := readings[0] != readings[-1]).any():
        row = int(differ.argmax())
        one, other = (times[row].astype("M8[D]") for times in readings)
        _refuse(title, texts, row, f"may be {one} or {other}")
    return readings[0]


def _refuse(title: str, texts: Array, row: int, fault: str) -> NoReturn:
    raise InputError(
        f"{texts[row]!r} in ", Row(row), f" of {title} {fault}; give ", _FORMAT, ", or ", DROP
    )


def _one_way(times: Array) -> bool:
    return bool((times[1:] >= times[:-1]).all() or (times[1:] <= times[:-1]).all())


def _periods(title: str, texts: Array, period: re.Pattern[str]) -> Array:
    """Read 2019Q4, 2019M12 or 2019-W52."""
    numbers = np.empty((2, len(texts)))
    for row, text in enumerate(texts):
        if not (match := period.fullmatch(str(text).strip())):
            _refuse(title, texts, row, "is not a date like the others")
        numbers[:, row] = int(match["year"]), int(match["count"])
        unit = {"q": "quarter", "m": "month", "w": "week"}[match["unit"].lower()]
    if counted(unit, numbers[1]) is None:
        _refuse(title, texts, int(numbers[1].argmax()), f"is not a {unit}")
    return composed([("year", numbers[0]), (unit, numbers[1])])


def _reading(texts: Array, form: str | None, day_first: bool) -> Array:
    """Let pandas read the cells, a layout at a time. NaT marks those from the first that fails."""
    times, left = np.full(len(texts), "NaT", "M8[us]"), np.arange(len(texts))
    while len(left) and (layout := form or _format(texts[left[0]], day_first)):
        read = optional("pandas").to_datetime(texts[left], format=layout, utc=True, errors="coerce")
        times[left] = read.tz_localize(None).to_numpy()
        if "%y" in layout and not read.isna().all():
            times[left] = _in_one_century(times[left])
        if np.isnat(times[left[0]]):
            break
        left = left[np.isnat(times[left])]
    return times


def _in_one_century(times: Array) -> Array:
    """Two digits put 68 in 2068 and 69 in 1969. A record that spans both is of the 1900s."""
    years = np.unique(times[~np.isnat(times)].astype("M8[Y]"))
    holes = np.diff(years, append=years[0] + np.timedelta64(100, "Y"))
    late = times.astype("M8[Y]") > years[::-1][holes[::-1].argmax()]
    months = times.astype("M8[M]")
    return np.where(late, months - np.timedelta64(100, "Y") + (times - months), times)


def _format(text: str, day_first: bool) -> str | None:
    """Return the `strptime` format of a date. In Jan-01, `day_first` makes the number a day."""
    if not (match := _DATE.fullmatch(text)):
        return None
    words = re.findall(r"\d+|[a-zA-Z]+", match["day"])
    fixed = [
        ("%b" if len(word) == 3 else "%B")
        if word.isalpha()
        else {4: "%Y", 8: "%Y%m%d"}.get(len(word))
        for word in words
    ]
    named = any(word.isalpha() for word in words)
    if len(words) == 2:
        free = ["%m"] if not named else ["%d"] if day_first else ["%y"]
    elif named:
        free = ["%d", "%y"]
    elif fixed[0] == "%Y" or not (day_first or "." in match["day"]):  # 1.2.2024 is 1 February
        free = ["%m", "%d", "%y"]
    else:
        free = ["%d", "%m", "%y"]
    codes = iter([code or free.pop(0) for code in fixed])
    layout = re.sub(r"\d+|[a-zA-Z]+", lambda _: next(codes), match["day"])
    if weekday := match["weekday"]:
        layout = re.sub(r"\w+", lambda day: "%a" if len(day[0]) == 3 else "%A", weekday) + layout
    if clock := match["clock"]:
        codes = iter(["%I" if match["half"] else "%H", "%M", "%S", "%f"])
        clock = re.sub(r"\d+", lambda _: next(codes), clock) if match["h"] else "%H%M%S"
        layout += match["joint"] + re.sub(r"(?i)[ap]m$", "%p", clock)
        layout += re.sub(r"[-+].*", "%z", match["zone"])
    return layout
