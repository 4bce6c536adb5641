"""Functions of a series: one in each row, of unit variance, and in the core's single precision."""

import numpy as np

from .._support.arrays import Array
from .scale import shares
from .tuning import CLIP, ROUNDING


def flags_of(codes: Array, count: int) -> Array:
    """Return those of the commonest labels."""
    common = np.argsort(-np.bincount(codes), kind="stable")[:count]
    return _unit_rows(np.array(codes == common[:, None], float))


def curves_and_shapes(values: Array, count: int) -> tuple[Array, Array]:
    """Return `Series.curves` and `Series.shapes`."""
    angles = np.pi * shares(values)
    curves = np.empty((max(count, 4), len(values)))
    cosine = curves[2] = np.cos(angles)
    curves[1], twice = 1, 2 * cosine
    for i in range(3, len(curves)):  # Chebyshev's recurrence
        np.subtract(twice * curves[i - 1], curves[i - 2], out=curves[i])
    curves[:2] = values, values * values
    shapes = np.array([values.clip(-CLIP, CLIP), curves[3], twice * np.sqrt(1 - cosine * cosine)])
    return _unit_rows(curves[:count]), _unit_rows(shapes)


def _unit_rows(table: Array) -> Array:
    table -= table.mean(axis=1, keepdims=True)
    deviations = np.sqrt(np.vecdot(table, table) / table.shape[1])
    table /= np.where(deviations > ROUNDING, deviations, np.inf)[:, None]
    return table.astype(np.float32)
