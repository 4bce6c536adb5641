"""Small operations on tables of numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core

Array = NDArray[Any]

EXPLAINED = 1e-7  # a feature that keeps less of its variance is among the conditions


def unit(table: Array) -> Array:
    """Z-score each column, passing over NaN."""
    return _core.standardize(table, False)[0]


def mean_square(table: Array) -> Any:
    """Return that of each series. Of residuals it is their variance, and quicker than `var`."""
    return np.vecdot(table, table) / table.shape[-1]


def scattered(values: Array, rows: Array, length: int) -> Array:
    """Return `length` columns, with those of `values` at `rows` and 0 elsewhere."""
    if len(rows) == length:
        return values
    full = np.zeros((*values.shape[:-1], length), values.dtype)
    full[..., rows] = values
    return full


def orthonormal(table: Array) -> tuple[Array, Array]:
    """Make some series orthonormal, in order. Return those that are not null, and their places."""
    return _core.orthonormal(table, EXPLAINED * table.shape[1])
