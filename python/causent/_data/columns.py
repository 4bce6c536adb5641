"""A variable's cells as a column of numbers, with labels numbered and fill values found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import _core
from .._support.arrays import Array
from .._support.errors import DROP, OMIT, InputError, Row, warn
from .cells import Cells, is_text, numbered
from .dates import durations, kind_of_texts
from .fill_values import far_values

MOST_SYMBOLS = 16

# A number with a sign, currency, unit or brackets around it. A letter before it makes it a name.
_DRESSED_NUMBER = re.compile(
    r"(?:\W*|[A-Z]{1,3}[$ ](?=\W*\d+[.,]\d))(\d[\d.,/:' -]*)(?:\D.{0,11})?"
)


@dataclass(eq=False)
class Column:
    """One series: uint8, int64, or float64 with NaN where it is missing. Labels are numbered."""

    name: str  # as messages call it
    values: Array
    extent: tuple[float, float]  # the least and the greatest value
    missing: Array | None = None
    labels: bool = False
    far: Sequence[float] = ()  # values that recur far from all others, and so set no scale

    @property
    def present(self) -> Array:
        return self.values if self.missing is None else self.values[~self.missing]

    @property
    def constant(self) -> bool:
        return self.extent[0] == self.extent[1]

    @property
    def whole(self) -> bool:
        if self.values.dtype.kind != "f":
            return True
        return all(float(end).is_integer() for end in self.extent) and not np.any(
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

    def placed(self, order: Array | None, places: Array | None, length: int) -> Column:
        """Return its rows in `order`, at `places` among `length` rows. The others are missing."""
        if order is None and places is None:
            return self
        values = self.values if order is None else self.values[order]
        if places is not None:
            values, recorded = np.full(length, np.nan), values
            values[places] = recorded
        missing = None if places is None and self.missing is None else np.isnan(values)
        return Column(self.name, values, self.extent, missing, self.labels, self.far)


def column_of(name: str, cells: Cells, omit: bool) -> Column:
    """Check a variable's cells. Without `omit`, none may be missing."""
    values, missing = cells
    if missing is not None and missing.all():
        raise InputError(f"{name} has no values; ", DROP)
    if is_text(values) and kind_of_texts(values) == "duration":
        values = durations(name, values)
    labels = values.dtype.kind == "O" and not all(isinstance(item, int) for item in values)
    if labels:
        _require_labels(name, values)
        values = numbered(values)
    if values.dtype.kind in "biuO":
        values = _exact_integers(values)
    elif values.dtype.kind in "fm":
        values = (
            values / np.timedelta64(1, "s") if values.dtype.kind == "m" else values.astype(float)
        )
    else:
        raise TypeError(f"{name} must hold real numbers or labels, not {values.dtype}")
    if missing is not None and not omit:
        raise InputError(
            f"{name} is missing (NaN or masked) in ",
            Row(int(missing.argmax())),
            "; pass ",
            OMIT,
            " to drop the rows that need it",
        )
    column = _column(name, values, missing, labels)
    codes, strays = ([], []) if labels else far_values(column.present, column.extent)
    if codes:
        filled = np.isin(column.values, codes)
        warn(_far_message(name, codes, filled), ", so those rows count as missing")
        column = _column(name, values, filled if missing is None else filled | missing, labels)
    if strays:
        column.far = strays
        text = _far_message(name, strays, np.isin(column.values, strays))
        warn(text, "; if that marks missing values, replace it with NaN and pass ", OMIT)
    if max(-column.extent[0], column.extent[1]) >= 1e150:
        raise InputError(
            f"{name} is infinite, or beyond 1e150, in ",
            Row(int(np.argmax(np.abs(column.values) >= 1e150))),
            "; replace that with NaN and pass ",
            OMIT,
        )
    return column


def _column(name: str, values: Array, missing: Array | None, labels: bool) -> Column:
    present = values if missing is None else values[~missing]
    extent = present.min().item(), present.max().item()
    if missing is not None:
        values = np.where(missing, np.nan, values)
    return Column(name, values, extent, missing, labels)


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


def _require_labels(name: str, values: Array) -> None:
    """Refuse text that would be taken for labels, and so lose its links, but is something else."""
    distinct = list(dict.fromkeys(values.tolist()))
    if len(distinct) <= MOST_SYMBOLS:
        return
    matches = [_DRESSED_NUMBER.fullmatch(str(item).strip()) for item in distinct]
    figures = {match[1] for match in matches if match}
    if len(figures) > MOST_SYMBOLS and 2 * matches.count(None) < len(distinct):
        odd = next((item for item, m in zip(distinct, matches, strict=True) if not m), values[0])
        raise InputError(
            f"{name} looks like numbers or dates but holds text, such as {odd!r} in ",
            Row(values.tolist().index(odd)),
            ". Convert it (mind units, decimal commas and marks for missing values), or ",
            DROP,
        )
    if len(distinct) > 0.8 * len(values):
        raise InputError(
            f"{name} holds text, such as {values[0]!r}, that differs in nearly every row, so as "
            "labels it can tell nothing. Convert it to numbers or dates, or ",
            DROP,
        )


def _far_message(name: str, values: list[float], rows: Array) -> str:
    listed = " and ".join(f"{value:.9g}" for value in values)
    return f"{name} holds {listed} in {rows.sum()} rows, far from all its other values"
