"""The scale on which a series is modelled: its own, its root's, its logarithm's or its ranks'."""

import numpy as np
import scipy

from .._support.arrays import Array, unit
from .tuning import BENDING, HEAVY_KURTOSIS, MARGIN

_SMALLEST = 1e-150  # of the largest value, so that no ratio overflows


def shares(values: Array) -> Array:
    """Return each value's rank, between 0 and 1."""
    codes, counts = np.unique(values, return_inverse=True, return_counts=True)[1:]
    return np.asarray(((np.cumsum(counts) - counts / 2) / len(values))[codes])


def rescaled(values: Array) -> tuple[Array, str | None]:
    """Return a series with unit variance, on a scale where no few rows decide every sum.

    The scale's name follows, unless it is the series' own.
    """
    evened, power = _evened(values)
    scores = unit(evened)[:, 0]
    # Ranks bend the smooth maps that the basis would fit exactly, so only heavy tails get them.
    if np.mean((scores * scores) ** 2) - 3 > HEAVY_KURTOSIS:
        return unit(scipy.special.ndtri(shares(values)))[:, 0], "normal scores"
    return scores, {0.5: "square root", 1: "logarithm"}.get(power)


def _evened(values: Array) -> tuple[Array, float]:
    """Return the root or the logarithm of a series whose changes grow with a power of its level.

    The level is that of earlier rows, so that skewed noise does not pass for this.
    """
    if values.min() < 0 or not np.diff(values[2:]).any():
        return values, 0
    scaled = np.maximum(values / values.max(), _SMALLEST * (values > 0))
    least = scaled[scaled > 0].min()
    levels, sizes = np.maximum((scaled[:-3] + scaled[1:-2]) / 2, least), np.abs(np.diff(scaled[2:]))

    def length(power: float) -> float:
        """The nats a row of Laplace changes, whose scale is that power of the level."""
        fit = np.log(np.mean(sizes / levels**power)) + power * np.log(levels).mean()
        return float(fit + (BENDING + MARGIN / len(sizes)) * (power > 0))

    power = min([0, 0.5, 1] if values.min() > 0 else [0, 0.5], key=length)
    return np.asarray(scipy.special.boxcox(scaled, 1 - power)) if power else values, power
