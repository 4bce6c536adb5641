"""One series of any library's type, as plain numbers, times or labels."""

import datetime
import decimal
import numbers
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import Array
from .dates import instants

_EPOCH = datetime.date(1970, 1, 1)


class Cells(NamedTuple):
    """One value a row. A missing row holds a copy of another's, so whole numbers stay whole."""

    values: Array
    missing: Array | None = None

    @property
    def present(self) -> Array:
        return self.values if self.missing is None else self.values[~self.missing]


def components(name: str, values: Array, missing: Array | None = None) -> list[Cells]:
    """Return the series whose rows hold `values`, except those `missing`, which it leaves out.

    That is one series, unless each cell is a vector or a record.
    """
    if values.ndim > 1:
        columns = values.reshape(len(values), -1).T
        return [cells for column in columns for cells in components(name, column, missing)]
    kind = values.dtype.kind
    if kind == "O" and len(values) and isinstance(values[0], dict | list | np.ndarray):
        return components(name, _stacked(name, values), missing)
    if kind in "fMmO" and (absent := _absent(values)).any():
        missing = np.zeros(len(values), bool) if missing is None else missing.copy()
        missing[~missing] = absent
        values = values[~absent]
    if kind in "OUST":
        values = _interpreted(name, values)
    if missing is None or len(values) == len(missing):
        return [Cells(values)]
    filled = np.zeros(len(missing), values.dtype) if len(values) else np.zeros(len(missing))
    if len(values):
        filled[missing], filled[~missing] = values[:1], values
    return [Cells(filled, missing)]


def is_text(values: Array) -> bool:
    return values.dtype.kind == "O" and isinstance(values[0], str)


def plain(values: Array) -> list[Any]:
    """Return Python's own objects. numpy would give the finest times as integers."""
    kind = values.dtype.kind
    return list(values.astype(f"{kind}8[us]").tolist() if kind in "Mm" else values.tolist())


def numbered(values: Array, *, ordered: bool = False) -> Array:
    """Number the distinct values from 0: objects by first appearance, unless `ordered`."""
    if values.dtype.kind != "O":
        return np.unique(values, return_inverse=True)[1]
    items = values.tolist()
    distinct = list(dict.fromkeys(items))
    if ordered:
        distinct.sort(key=str)
    codes = {item: code for code, item in enumerate(distinct)}
    return np.fromiter(map(codes.__getitem__, items), np.int64, len(items))


def _stacked(name: str, values: Array) -> Array:
    try:
        keys = list(values[0]) if isinstance(values[0], dict) else None
        rows = [list(cell) if keys is None else [cell[key] for key in keys] for cell in values]
        table: Array = np.stack([np.array(row, object) for row in rows])
    except LookupError, TypeError, ValueError:
        table = np.empty(0)
    if table.size == 0:
        raise TypeError(f"the cells of {name} hold sequences of different lengths, or empty ones")
    return table


def _absent(values: Array) -> Array:
    if values.dtype.kind != "O":
        return np.asarray(values != values)
    if set(map(type, values.tolist())) == {str}:
        return np.zeros(len(values), bool)
    na = getattr(sys.modules.get("pandas"), "NA", None)  # it refuses to be compared
    absent = np.array([value is None or value is na for value in values], bool)
    np.not_equal(values, values, out=absent, where=~absent)
    return absent


def _interpreted(name: str, values: Array) -> Array:
    """Find the numbers or times among objects; anything else is labels."""
    items: list[Any] = values.tolist()
    kinds = set(map(type, items))

    def all_are(*classes: Any) -> bool:
        return all(issubclass(kind, classes) for kind in kinds)

    if any(kind.__hash__ is None for kind in kinds):
        raise TypeError(f"the cells of {name} hold whole sequences; give each its own column")
    if all_are(int):
        return values  # they may pass 64 bits
    if all_are(datetime.timedelta, np.timedelta64):
        return np.array(items, "m8[us]")
    if all_are(numbers.Real, decimal.Decimal, np.bool_):
        return values.astype(float)
    if all_are(datetime.date, np.datetime64):
        return instants(items)
    if all_are(datetime.time):
        return instants([datetime.datetime.combine(_EPOCH, item) for item in items]).view("m8[us]")
    if all(kind.__module__.startswith("cftime") for kind in kinds):
        # A model's calendar, such as 360 days a year, has durations but not our dates.
        origin = items[0].replace(year=1970, month=1, day=1, hour=0, minute=0, second=0)
        return np.array([item - origin for item in items], "m8[us]").view("M8[us]")
    return values.astype(object)


def joint(labels: Sequence[Array], *, ordered: bool = False) -> Array:
    """Number the combinations of some labels from 0."""
    codes = numbered(labels[0], ordered=ordered)
    for more in labels[1:]:
        codes = numbered(codes * len(codes) + numbered(more, ordered=ordered))
    return codes
