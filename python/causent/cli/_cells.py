"""From a column of text to numbers, times or labels. A series' index holds its line numbers."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .._support.errors import warn
from .._support.optional import optional

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_MISSING = ["", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "nat", "null"]
_NO_NUMBER = [*_MISSING, "-", "--", ".", "?", "none", "\u2013", "\u2014"]  # these may be labels
_SENTINELS = [-999, -999.9, -9999, -9999.9, -99999]
_GAPS = "[ '\u00a0\u202f\u2019]"
_NUMBER = {
    point: rf"[-+{chr(0x2212)}]?(((\d+|[1-9]\d{{0,2}}(([{group}]|{_GAPS})\d{{3}})+)([{point}]\d*)?"
    rf"|[{point}]\d+)([eE][-+]?\d+)?|[Ii]nf(inity)?)"
    for point, group in [(".", ","), (",", ".")]
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"\d+:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?"
_DAY_AND_MONTH = r"(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)"
_DATE = (
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}}[-/]\d\d|\d\d?/\d{{4}}|{_DAY_AND_MONTH}"
    rf"|([a-z]+, )?(\d\d?\.?[- ]{_MONTH}|{_MONTH}( \d\d?,?)?)[- ]\d{{2,4}})"
    rf"((,? +|t){_CLOCK} ?(z|utc|gmt|[-+]\d\d(:?\d\d)?)?)?"
)


def is_blank(cells: Series[str]) -> Series[bool]:
    return cells.str.lower().isin(_NO_NUMBER)


def is_value(cells: Series[str]) -> Series[bool]:
    return _is_number(cells) | _is_time(cells)


def _is_number(cells: Series[str]) -> Series[bool]:
    return cells.str.fullmatch(f"({_NUMBER['.']}|{_NUMBER[',']})")


def _is_time(cells: Series[str]) -> Series[bool]:
    return cells.str.lower().str.fullmatch(f"({_DATE}|{_CLOCK})")


def _sample(cells: Series[str]) -> Series[str]:
    """Some hundred cells from all over a column, without the blank ones."""
    some = cells.iloc[:: 1 + len(cells) // 500]
    some = some[~is_blank(some)]
    return some if len(some) else cells[~is_blank(cells)].iloc[:500]


class Notation:
    """How one file writes its values."""

    def __init__(
        self, text: DataFrame, sep: str, decimal: str | None, missing: Sequence[str]
    ) -> None:
        self._text, self._sep, self._decimal, self._missing = text, sep, decimal, missing

    def kind(self, cells: Series[str]) -> str:
        """Return "time", "number" or "label": what most of the cells are."""
        some = _sample(cells[~cells.isin(self._missing)])
        if _is_time(some).mean() > 0.5:
            return "time"
        return "number" if some.empty or _is_number(some).mean() > 0.5 else "label"

    def labels(self, cells: Series[str]) -> Series[Any]:
        labels = cells.mask(cells.str.lower().isin(_MISSING) | cells.isin(self._missing))
        spellings: dict[str, str] = {}
        for label in labels.dropna().unique():
            first = spellings.setdefault(
                unicodedata.normalize("NFKC", label).casefold().rstrip("."), label
            )
            if first != label:
                warn(
                    f"column {cells.name!r} holds both {first!r} and {label!r}, which count as "
                    "different labels; spell them alike if they are one"
                )
                break
        return labels

    def numbers(self, cells: Series[str]) -> Series[Any]:
        given = self._given(cells)
        point = self._decimal or self._point(given)
        _require(
            given,
            given.str.fullmatch(f"({_NUMBER[point]})"),
            f"a number with {point!r} for its decimal mark",
            "--decimal, --na for a mark of missing values, --skip-footer, or --exclude",
        )
        plain = given.str.replace(f"[{'.' if point == ',' else ','}]|{_GAPS}", "", regex=True)
        plain = plain.str.replace(",", ".").str.replace("\u2212", "-")
        whole = plain.str.fullmatch(r"-?\d{1,18}").all()
        values: Series[Any] = plain.astype("int64" if whole else "float64")
        return self.without_marks(values).reindex(cells.index)

    def without_marks(self, values: Series[Any]) -> Series[Any]:
        """Blank the numbers that stand for a missing value."""
        marks = optional("pandas").to_numeric(list(self._missing), errors="coerce")
        values = values.mask(values.isin(marks))
        if (low := values.min()) in _SENTINELS and not (values[values > low] < low / 2).any():
            warn(f"column {values.name!r} holds {low:g}; if that means missing, pass --na={low:g}")
        return values

    def times(self, cells: Series[str], form: str | None) -> Series[Any]:
        """Return dates in UTC or, for times of day, the time since midnight."""
        pandas, given = optional("pandas"), self._given(cells)
        remedy = "--date-format, --skip-footer, or --exclude"
        if form is None and given.str.lower().str.fullmatch(_CLOCK).mean() > 0.5:
            clock = given.str.replace(",", ".").str.replace(
                r"^(\d+:\d\d)\b( ?[a-zA-Z]|$)", r"\1:00\2", regex=True
            )
            if clock.str.contains("[mM]").any():
                times = pandas.to_datetime(clock, format="mixed", errors="coerce")
                times -= times.dt.normalize()
            else:  # a stopwatch's hours may pass 24
                times = pandas.to_timedelta(clock, errors="coerce")
        else:
            if form is None:
                _require(given, _is_time(given), "a date", remedy)
            text = given if form else _year_first(given)
            times = pandas.to_datetime(text, format=form or "mixed", utc=True, errors="coerce")
        _require(given, times.notna(), "a date or time", remedy)
        result: Series[Any] = times.reindex(cells.index)
        return result

    def _given(self, cells: Series[str]) -> Series[str]:
        return cells[~(is_blank(cells) | cells.isin(self._missing))]

    def _point(self, cells: Series[str]) -> str:
        """Return the decimal mark that the column shows, or else the rest of the file."""
        marked = cells[cells.str.contains("[.,]")]
        if marked.empty:
            return "."
        if point := _shown(marked.iloc[:1000]) or _shown(marked):
            return point
        shown = {_shown(_sample(other)) for _, other in self._text.items()} - {None}
        if len(shown) == 1:
            return str(shown.pop())
        either = marked[_is_number(marked)]
        if (not shown and self._sep != ";" and not either.str.contains(",").any()) or either.empty:
            return "."
        raise ValueError(
            f"{either.iloc[0]!r} in line {either.index[0]} of column {cells.name!r} may hold a "
            "decimal mark or a thousands mark; pass --decimal . or --decimal ,"
        )


def _shown(cells: Series[str]) -> str | None:
    """Return the decimal mark under which more of the cells are numbers."""
    points, commas = (int(cells.str.fullmatch(f"({_NUMBER[p]})").sum()) for p in ".,")
    return None if points == commas else "." if points > commas else ","


def _year_first(dates: Series[str]) -> Series[str]:
    """Rewrite 31/01/2024 and 01/31/2024 as 2024-01-31, in one way for the whole column."""
    parts = dates.str.extract(rf"^{_DAY_AND_MONTH}\b(.*)").dropna()
    if parts.empty:
        return dates
    one, mark, other, year, rest = (parts[j] for j in range(5))
    day_first, month_first = (part.astype(int).max() > 12 for part in (one, other))
    if not (day_first or month_first or (mark == ".").all()):
        raise ValueError(
            f"{dates[parts.index[0]]!r} in line {parts.index[0]} of column {dates.name!r} may have "
            "the day or the month first; pass --date-format, such as %d/%m/%Y or %m/%d/%Y"
        )
    day, month = (other, one) if month_first else (one, other)
    year = year.where(year.str.len() == 4, (year < "69").map({True: "20", False: "19"}) + year)
    # With the year first, pandas would take a month past 12 for the day.
    _require(dates[parts.index], month.astype(int) <= 12, "a date like the others", "--date-format")
    dates = dates.copy()
    dates[parts.index] = year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + rest
    return dates


def _require(cells: Series[str], fit: Series[bool], what: str, flags: str) -> None:
    if not fit.all():
        line = int(fit.index[int(fit.argmin())])
        raise ValueError(
            f"{cells[line]!r} in line {line} of column {cells.name!r} is not {what}; mend it, or "
            f"see {flags}"
        )
