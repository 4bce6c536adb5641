"""From whatever the user holds to plain columns."""

import datetime
import decimal
import numbers
import re
import sys
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core
from .._support.arrays import Array
from .._support.limits import MOST_ROWS, require_memory
from .._support.optional import is_a

MOST_SYMBOLS = 16
_ISO_DATE = re.compile(r"\d{4}-\d{2}(-\d{2}([ T][\d:.]+(Z|[+-]\d\d:?\d\d)?)?)?")
_FIGURES = re.compile(r"\s*[-+]?\d[\d.,/: -]*(e[-+]?\d+|[ap]m|%)?\s*", re.IGNORECASE)
_TIME_NAME = re.compile(
    r"t|date|year|day|step|index|unnamed: 0|(date)?time([ _]?(stamp|index|step|s|ms))?",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Column:
    """One series: uint8, int64, or float64 with NaN where it is missing. Labels are numbered."""

    name: str  # as messages call it
    values: Array
    extent: tuple[Any, Any]  # the least and the greatest value
    missing: Array | None = None
    labels: bool = False

    @property
    def present(self) -> Array:
        return self.values if self.missing is None else self.values[~self.missing]

    @property
    def whole(self) -> bool:
        if self.values.dtype.kind != "f":
            return True
        return all(end.is_integer() for end in self.extent) and not np.any(
            self.present != np.rint(self.present)
        )

    @property
    def symbolic(self) -> bool:
        """Whether it holds labels, a few whole numbers, or a constant."""
        low, high = self.extent
        if self.labels or low == high:
            return True
        return self.whole and (
            high - low < MOST_SYMBOLS or len(np.unique(self.present)) <= MOST_SYMBOLS
        )


@dataclass
class Table:
    """One argument. Each variable has one column, unless it is a node with a vector state."""

    name: str
    variables: dict[Hashable, list[Column]]
    times: Array | None = None
    index: Any = None  # pandas only

    def __post_init__(self) -> None:
        self.columns = [column for columns in self.variables.values() for column in columns]
        self.rows = len(self.columns[0].values)


def read(name: str, data: Any) -> Table:
    """Split an argument into its variables and, if it has one, its time axis."""
    index = data.index if is_a(data, "pandas", "DataFrame", "Series") else None
    parts = _parts(name, data)
    variables: dict[Hashable, list[Column]] = {}
    clocks: list[Array] = []
    for key, series in parts:
        title = name if len(parts) == 1 else f"column {key!r} of {name}"
        if key in variables:
            raise ValueError(f"{name} has two columns named {key!r}; rename one")
        arrays = [_unpack(title, one) for one in series]
        values, missing = arrays[0]
        if values.dtype.kind == "m" and not _runs_on(values):  # durations, not a clock
            arrays = [(one / np.timedelta64(1, "s"), absent) for one, absent in arrays]
        values, missing = arrays[0]
        if values.dtype.kind in "Mm" or (len(parts) > 1 and _counts_time(key, values)):
            if missing is not None:
                raise ValueError(f"{title} lacks the time of row {missing.argmax()}; drop that row")
            clocks.append(_as_dates(values))
        else:
            variables[key] = [_column(title, *array) for array in arrays]
    if not variables:
        raise ValueError(f"{name} has no columns of measurements")
    if index is not None:
        clocks += _index_clocks(f"the index of {name}", index)
    # The finest clock, and dates before mere numbers.
    clocks.sort(key=lambda c: (-np.count_nonzero(np.diff(c)), c.dtype.kind not in "Mm"))
    return Table(name, variables, clocks[0] if clocks else None, index)


def _index_clocks(name: str, index: Any) -> list[Array]:
    """Return a pandas index's levels of times; or itself, if it is one level of numbers."""
    if is_a(index, "pandas", "RangeIndex"):
        return [index.to_numpy()] if index.step < 0 else []
    clocks = []
    for level in range(index.nlevels):
        values, missing = _unpack(name, index.get_level_values(level).to_series())
        if values.dtype.kind in ("Mmiuf" if index.nlevels == 1 else "Mm"):
            if missing is not None:
                raise ValueError(f"{name} lacks the time of row {missing.argmax()}; drop that row")
            clocks.append(_as_dates(values))
    return clocks


def _as_dates(times: Array) -> Array:
    """Read whole numbers like 20240131 or 202401 as the dates they spell, if they all do."""
    if times.dtype.kind not in "iu" or not 1e5 < times[0] < 1e8:
        return times
    daily = bool(times[0] > 1e7)
    months, days = np.divmod(times, 100) if daily else (times, np.ones_like(times))
    years, months = np.divmod(months, 100)
    if (
        years.min() < 1600
        or years.max() > 2400
        or min(months.min(), days.min()) < 1
        or months.max() > 12
        or days.max() > 31
    ):
        return times
    firsts = (12 * (years.astype(int) - 1970) + months.astype(int) - 1).astype("M8[M]")
    return np.asarray(firsts.astype("M8[D]") + (days.astype(int) - 1))


def read_all(name: str, data: Any, rows: int | None = None) -> list[Table]:
    """Read an optional argument that is one series or a list of them, each of `rows` rows."""
    if data is None:
        return []
    listed = isinstance(data, list | tuple)
    if listed and data:
        # A list of more rows than columns is one table, unless its items are as long as a series.
        listed = np.ndim(data[0]) > 0 and (len(data) <= len(data[0]) or len(data[0]) == rows)
    if listed:
        return [read(f"{name}[{i}]", item) for i, item in enumerate(data)]
    return [read(name, data)]


def read_labels(name: str, data: Any) -> Array:
    """Return one label a row, as an array that compares with `!=`."""
    parts = _parts(name, data)
    if len(parts) != 1:
        raise ValueError(f"{name} must hold one label a row, not {len(parts)} columns")
    values, missing = _unpack(name, parts[0][1][0])
    if missing is not None:
        raise ValueError(f"{name} has no label in row {missing.argmax()}; give every row one")
    return values


def _parts(name: str, data: Any) -> list[tuple[Hashable, list[Any]]]:
    if isinstance(data, dict):
        parts = [(key, _parts(f"{name}[{key!r}]", item)) for key, item in data.items()]
        lengths = {key: len(part[0][1][0]) for key, part in parts}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"the series in {name} differ in length: {lengths}")
        return [(key, [s for _, series in part for s in series]) for key, part in parts]
    if (
        type(data) is np.ndarray
        and data.ndim == 1
        and 0 < data.size < 2**24
        and not data.dtype.names
    ):
        return [(0, [data])]
    if is_a(data, "pandas", "DataFrame"):
        return [(key, [series]) for key, series in data.items()]
    if is_a(data, "polars", "DataFrame"):
        return [(series.name, [series]) for series in data.get_columns()]
    if is_a(data, "pandas", "Series") or is_a(data, "polars", "Series"):
        return [(data.name or 0, [data])]
    try:
        array = data if np.ma.isMaskedArray(data) else np.asarray(data)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length; it must be a table") from None
    if array.dtype.kind == "U" and not isinstance(data, np.ndarray):
        array = np.asarray(data, dtype=object)  # numbers beside text stay numbers
    if array.dtype.names:
        return [(key, [array[key]]) for key in array.dtype.names]
    if array.ndim == 0:
        raise TypeError(f"{name} must be an array or a data frame, not {type(data).__name__}")
    if array.ndim > 3 or array.size == 0:
        raise ValueError(f"{name} has shape {array.shape}; expected (time,) or (time, variables)")
    if len(array) > MOST_ROWS:
        raise ValueError(
            f"{name} has {len(array)} rows, and the limit is {MOST_ROWS}; use a part of it"
        )
    require_memory(2 * array.size, f"reading {name}", "use a part of it")
    if array.ndim == 3 and len(array) < max(array.shape):
        raise ValueError(
            f"{name} has shape {array.shape}, but time must run down its first axis. If that axis "
            "holds trials, join them end to end and label the rows with `trials`"
        )
    if array.ndim == 2 and len(array) < min(array.shape[1] / 4, array.shape[1] - 16):
        raise ValueError(
            f"{name} has shape {array.shape}, but time must run down the rows; pass its transpose"
        )
    array = array.reshape(len(array), array.shape[1] if array.ndim > 1 else 1, -1)
    return [(j, list(array[:, j].T)) for j in range(array.shape[1])]


def _unpack(name: str, series: Any) -> tuple[Array, Array | None]:
    """Return the values that are there, as numbers, times or objects, and a mask of any others."""
    if is_a(series, "pandas", "Series"):
        missing = series.isna().to_numpy()
        kept = series[~missing] if missing.any() else series
        kept = kept.dt.to_timestamp() if is_a(kept.dtype, "pandas", "PeriodDtype") else kept
        values = (kept.dt.tz_convert(None) if getattr(kept.dtype, "tz", None) else kept).to_numpy()
    elif is_a(series, "polars", "Series"):
        missing, values = series.is_null().to_numpy(), series.drop_nulls().to_numpy()
    elif np.ma.isMaskedArray(series):
        missing, values = np.ma.getmaskarray(series), series.compressed()
    else:
        missing, values = None, series

    if values.dtype.kind in "fMmO":
        if values.dtype.kind == "O":
            na = getattr(sys.modules.get("pandas"), "NA", None)  # it refuses to be compared
            absent = np.array([value is None or value is na for value in values], bool)
            np.not_equal(values, values, out=absent, where=~absent)
        else:
            absent = values != values
        if absent.any():
            missing = np.zeros(len(values), bool) if missing is None else missing.copy()
            missing[~missing] = absent
            values = values[~absent]
    if len(values) == 0:
        raise ValueError(f"{name} has no values")
    missing = None if len(values) == len(series) else missing
    return (_interpret(name, values) if values.dtype.kind in "OUST" else values), missing


def _interpret(name: str, values: Array) -> Array:
    """Find the numbers or dates in objects and text; anything else is labels."""
    items = values.tolist()
    try:
        distinct = list(dict.fromkeys(items))
    except TypeError:
        raise TypeError(
            f"the cells of {name} hold whole sequences; give each its own column"
        ) from None
    if all(isinstance(item, numbers.Real | decimal.Decimal | np.bool_) for item in distinct):
        return values if all(isinstance(item, int) for item in distinct) else values.astype(float)
    if all(isinstance(item, str) and _ISO_DATE.fullmatch(item) for item in distinct):
        try:
            items = [datetime.datetime.fromisoformat(s if len(s) > 7 else s + "-01") for s in items]
        except ValueError as error:
            raise ValueError(f"{name} holds a date that does not exist: {error}") from None
        distinct = items
    if all(isinstance(item, datetime.date) for item in distinct):
        if getattr(items[0], "tzinfo", None):
            items = [item.astimezone(datetime.UTC).replace(tzinfo=None) for item in items]
        return np.array(items, "M8[us]")
    return values.astype(object)


def _counts_time(key: Hashable, values: Array) -> bool:
    """Whether a column of numbers is named like a clock and runs like one. T is a temperature."""
    named = isinstance(key, str) and key != "T" and _TIME_NAME.fullmatch(key.strip())
    return bool(named) and values.dtype.kind in "iuf" and _runs_on(values)


def _runs_on(values: Array) -> bool:
    later, earlier = values[1:], values[:-1]
    return bool(len(later) and max(np.mean(later > earlier), np.mean(later < earlier)) > 0.74)


def _column(name: str, values: Array, missing: Array | None) -> Column:
    labels = values.dtype.kind == "O" and not all(isinstance(item, int) for item in values)
    if labels:
        values = _number_labels(name, values)
    if values.dtype.kind in "biuO":
        values = _exact_integers(values)
    elif values.dtype.kind == "f":
        values = values.astype(np.float64)
    else:
        raise TypeError(f"{name} must hold real numbers or labels, not {values.dtype}")
    low, high = values.min().item(), values.max().item()
    if missing is not None:
        values, present = np.full(len(missing), np.nan), values
        values[~missing], low, high = present, float(low), float(high)
    if max(-low, high) >= 1e150:
        raise ValueError(
            f"{name} is infinite, or beyond 1e150, in row {np.argmax(np.abs(values) >= 1e150)}; "
            'replace that with NaN and pass nan_policy="omit"'
        )
    return Column(name, values, (low, high), missing, labels)


def _exact_integers(values: Array) -> Array:
    """Return bytes, or else int64 values that stay distinct as floats."""
    if values.dtype.kind == "i" and (narrow := _core.as_bytes(values)) is not None:
        return narrow
    low, high = int(values.min()), int(values.max())
    if high - low > 2**53:
        return np.unique(values, return_inverse=True)[1].astype(np.int64)
    if max(-low, high) > 2**53:
        values = values - values.min()
    return values.astype(np.uint8 if low >= 0 and high < 256 else np.int64)


def _number_labels(name: str, values: Array) -> Array:
    codes: dict[Hashable, int] = {}
    numbered = np.array([codes.setdefault(item, len(codes)) for item in values], np.int64)
    words = [item for item in codes if not _FIGURES.fullmatch(str(item))]
    if len(codes) > MOST_SYMBOLS and 2 * len(words) < len(codes):
        example = words[0] if words else values[0]
        raise ValueError(
            f"{name} looks like numbers or dates but holds text, such as {example!r}. Convert it "
            "(mind decimal commas and marks for missing values), or drop it"
        )
    return numbered
