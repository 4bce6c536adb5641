"""The spread of a target's noise, where its conditions or its recent past tell of it."""

import math

import numpy as np

from .._support.arrays import Array
from .autoregression import recent_means
from .fit import Fit, at
from .projection import Projection
from .tuning import CLIP, LEAST_SPREAD, ROUNDING, ROWS_A_COLUMN


def log_linear(sizes: Array, projection: Projection) -> Array:
    """Return the log of the expected size, for sizes of mean 1, by Fisher's scoring."""
    fitted = np.zeros(len(sizes))
    for _ in range(6):
        step = np.minimum(sizes * np.exp(-fitted), 2 * CLIP**2) - 1
        fitted += (step - projection.left(step[None])[0]).clip(-2, 2)
    return fitted


def row_weights(fit: Fit, recent: bool) -> Array | None:
    """Return the inverse of each row's expected spread, or None if that is even.

    With `recent`, the sizes of the earlier residuals help to predict it.
    """
    means = fit.means
    squares = (fit.residuals[means] ** 2 + fit.floors[means, None]).mean(axis=0)
    sizes = np.sqrt(squares) / np.sqrt(squares).mean()
    table = [*np.log(recent_means(sizes) + LEAST_SPREAD)] if recent else []
    table += [*fit.spreads, fit.values[0] - fit.residuals[0]]
    for column, lag in fit.curved:
        table += list(at(fit.recording[column].shapes, fit.rows, lag))
    projection = Projection(len(sizes))
    projection.extend(np.array(table[: len(sizes) // (3 * ROWS_A_COLUMN)]))
    tamed = np.minimum(sizes, CLIP)
    before, after = (one.var() + ROUNDING for one in (tamed, projection.left(tamed[None])))
    if len(sizes) * math.log(before / after) <= len(projection.axes) * math.log(len(sizes)):
        return None
    inverse: Array = 1 / (np.exp(log_linear(sizes, projection)) + LEAST_SPREAD)
    return inverse / math.sqrt(np.mean(inverse**2))
