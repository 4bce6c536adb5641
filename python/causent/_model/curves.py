"""Functions of a series: one in each row, of unit variance, and in the core's single precision."""

import numpy as np

from .._support.arrays import Array
from .scale import shares
from .tuning import CLIP, ROUNDING


def flags_of(codes: Array, count: int) -> Array:
    """Return those of the commonest labels."""
    common = np.argsort(-np.bincount(codes), kind="stable")[:count]
    return unit_rows(np.array(codes == common[:, None], float))


def curves_and_shapes(values: Array, count: int) -> tuple[Array, Array]:
    """Return `Series.curves` and `Series.shapes`."""
    cosine = np.cos(np.pi * shares(values))
    waves = np.polynomial.chebyshev.chebvander(cosine, max(count - 2, 2)).T
    curves = np.vstack([values, values * values, waves[1:]])
    sine = 2 * cosine * np.sqrt(1 - cosine * cosine)
    shapes = np.array([values.clip(-CLIP, CLIP), waves[2], sine])
    return unit_rows(curves[:count]), unit_rows(shapes)


def unit_rows(table: Array) -> Array:
    """Z-score each row in place, and return that in single precision. A constant becomes 0."""
    table -= table.mean(axis=1, keepdims=True)
    deviations = np.sqrt(np.vecdot(table, table) / table.shape[1])
    table /= np.where(deviations > ROUNDING, deviations, np.inf)[:, None]
    return table.astype(np.float32, copy=False)
