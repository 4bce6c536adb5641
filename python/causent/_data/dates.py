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
from .calendar import MONTHS, composed, counted, rises_and_falls

_MONTH = rf"(?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_CLOCK = r"(?P<h>\d+):(?P<m>\d\d)(?::(?P<s>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?"
_YEAR = r"(?:1[6-9]|2[0-3])\d\d"
_DAY = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|{_YEAR}[-/](?:0?[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])[-/]{_YEAR}"
    rf"|\d?\d(?:[-/]|\. ?)[0-3]?\d(?:[-/]|\. ?)(?:\d{{4}}|\d\d)|\d{{8}}(?=[t ]\d)"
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
_ISO = re.compile(r"\d{4}-(0[1-9]|1[0-2])(-\d\d([ T][\d:.]+(?P<zone>Z|[+-]\d\d:?\d\d)?)?)?")
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_FORMAT = Option("date_format", ..., "the column as dates, as pandas.to_datetime makes them")


def kind_of_text(text: str) -> str | None:
    """Return "date" or "duration", if the text looks like one."""
    if (
        _ISO.fullmatch(text)
        or _DATE.fullmatch(text)
        or any(period.fullmatch(text) for period in _PERIODS)
    ):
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
            if not np.isnat(times := texts.astype("M8")).any():
                return times
    if not form and (period := next((p for p in _PERIODS if p.fullmatch(first)), None)):
        return _periods(title, texts, period)

    texts = np.array([str(text).strip() for text in texts], object)
    orders = {form or _format(first, order): order for order in ("dmy", "mdy", "ymd")}
    readings = [_reading(texts, form, order) for order in orders.values()]
    unread = min(map(np.isnat, readings), key=np.count_nonzero)
    if unread.any():
        _refuse(title, texts, int(unread.argmax()), "is not a date like the others")
    readings = [times for times in readings if not np.isnat(times).any()]
    # A wrong reading turns back again and again.
    turns = [min(rises_and_falls(times)) for times in readings]
    readings = [times for times, n in zip(readings, turns, strict=True) if n <= 2 * min(turns)]
    for others in readings[1:]:
        if (differ := readings[0] != others).any():
            row = int(differ.argmax())
            one, other = (times[row].astype("M8[D]") for times in (readings[0], others))
            _refuse(title, texts, row, f"may be {one} or {other}")
    return readings[0]


def _refuse(title: str, texts: Array, row: int, fault: str) -> NoReturn:
    raise InputError(
        f"{texts[row]!r} in ", Row(row), f" of {title} {fault}; give ", _FORMAT, ", or ", DROP
    )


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


def _reading(texts: Array, form: str | None, order: str) -> Array:
    """Let pandas read the cells, a layout at a time. NaT marks those from the first that fails."""
    times, left = np.full(len(texts), "NaT", "M8[us]"), np.arange(len(texts))
    while len(left) and (layout := form or _format(texts[left[0]], order)):
        year = "%d" in layout and "%y" not in layout.lower()  # strptime wants one with a day
        cells, whole = texts[left] + " 1900" * year, layout + " %Y" * year
        read = optional("pandas").to_datetime(cells, format=whole, utc=True, errors="coerce")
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


def _format(text: str, order: str) -> str | None:
    """Return the `strptime` format of a date. Where it leaves a choice, `order` decides."""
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
    if len(words) == 2:  # Jan-01 has a day or a year
        free = ["%m"] if not named else ["%d"] if order == "dmy" else ["%y"]
    else:
        if fixed[0] == "%Y":
            order = "ymd"
        elif ("%Y" in fixed and order == "ymd") or fixed[0] in ("%b", "%B"):
            order = "mdy"
        if order == "mdy" and "." in match["day"]:  # 1.2.2024 is 1 February
            order = "dmy"
        settled = "m" * named + "y" * ("%Y" in fixed)
        free = [f"%{letter}" for letter in order if letter not in settled]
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
