"""Small operations on tables of numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core

Array = NDArray[Any]


def unit(table: Array) -> Array:
    """Z-score each column, passing over NaN."""
    return _core.standardize(table, False)[0]


def without(basis: Array, values: Array) -> Array:
    """Return what an orthonormal basis leaves of `values`."""
    left: Array = values - basis @ (basis.T @ values)
    return left


def scattered(values: Array, rows: Array, length: int) -> Array:
    """Return `length` columns, with those of `values` at `rows` and 0 elsewhere."""
    if len(rows) == length:
        return values
    full = np.zeros((*values.shape[:-1], length), values.dtype)
    full[..., rows] = values
    return full
