"""Small operations on tables of numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core

Array = NDArray[Any]

_EXPLAINED = 1e-7  # a feature that keeps less of its variance is among the conditions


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


def orthonormal(features: Array) -> tuple[Array, Array]:
    """Make each candidate's features orthonormal, in order. Return them, and which are not null."""
    gram = features @ features.swapaxes(1, 2)
    whitening = _core.whitenings(gram, _EXPLAINED * features.shape[2], True)
    return whitening @ features, whitening.any(axis=2)
