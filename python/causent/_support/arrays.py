"""Small operations on tables of numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core

Array = NDArray[Any]
Sheet = Array | list[Array]  # a series in each row


def unit(table: Array) -> Array:
    """Z-score each column, passing over NaN."""
    return _core.standardize(table, False)[0]


def scattered(values: Array, rows: Array, length: int) -> Array:
    """Return `length` columns, with those of `values` at `rows` and 0 elsewhere."""
    if len(rows) == length:
        return values
    full = np.zeros((*values.shape[:-1], length), values.dtype)
    full[..., rows] = values
    return full


def at(table: Array, rows: Array, lag: int) -> Array:
    """Return a table's columns `lag` before `rows`: a view, if those are unbroken."""
    first, last = rows.item(0) - lag, rows.item(-1) - lag
    if last - first == len(rows) - 1 and first >= 0:
        return table[..., first : last + 1]
    return np.asarray(table.take(rows - lag, axis=-1, mode="clip"))
