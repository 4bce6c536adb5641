"""A link's value: the fall in the entropy of the residual (Sun and Bollt, Definition 1).

Each entropy here is a value for each row, whose mean it is.
"""

import math

import numpy as np
import scipy

from .._support.arrays import Array
from .chances import MOST_VALUES, entropies
from .fit import Fit
from .noise import Noise
from .tuning import ORDER_COST, PREDICTED, ROWS_A_COLUMN


def information(without: Fit, with_link: Fit, own: bool) -> Array:
    """Return each row's part in H(Y | others) - H(Y | all), in nats, from the two fits.

    With `own`, the link is from the target's past.
    """
    rows, fits = with_link.rows, [without, with_link]
    local, smooth = np.zeros(len(rows)), list[int]()
    noises = [fit.derived(Noise, not own, ORDER_COST) for fit in fits]
    # Weights that only just pay in one fit would pass for the link, or hide it.
    if (noises[0].weights is None) != (noises[1].weights is None):
        noises = [fit.derived(Noise, not own, 0) for fit in fits]
    for first, (series, lag) in zip(with_link.firsts, with_link.target, strict=True):
        if series.discrete or series.levels < min(MOST_VALUES, len(series.rows) / ROWS_A_COLUMN):
            local += np.subtract(*entropies(fits, noises, series, lag))
        else:
            smooth.append(first)
    if smooth:
        before, after = (  # the fit with the link is the same for all of a target's
            fit.derived(_of_noise, noise, *smooth) for fit, noise in zip(fits, noises, strict=True)
        )
        local += before[0] - after[0]
        # Estimates of shape are rough, so they count only where the noise is not normal.
        error = 1 / math.sqrt(len(rows) * _side(len(rows)))
        if noises[1].weights is not None or min(before[1].mean(), after[1].mean()) < -error:
            local += before[1] - after[1]
    return local


def _of_noise(fit: Fit, noise: Noise, *smooth: int) -> tuple[Array, Array]:
    """Return the nats of normal noise of this spread, less a constant; and the shape's part."""
    shape = np.zeros(len(fit.rows))
    residuals: Array = np.array([noise.robust(i).residual for i in smooth])
    residuals -= residuals.mean(axis=1, keepdims=True)
    residuals *= noise.spreads[list(smooth), None]
    covariance = residuals @ residuals.T / max(fit.freedom, 1) + PREDICTED * np.eye(len(residuals))
    squares = np.sum(residuals * np.linalg.solve(covariance, residuals), axis=0)
    squares *= len(fit.rows) / max(fit.freedom, 1)  # what the fit took of them varies too
    normal = (np.linalg.slogdet(covariance)[1] + squares - squares.mean()) / 2
    if noise.weights is not None:
        normal += noise.numbers / 2 / len(normal) - len(residuals) * np.log(noise.weights)
    for one, first in zip(residuals, smooth, strict=True):
        series, _ = fit.target[fit.firsts.tolist().index(first)]
        tied = series.levels < len(series.rows) / 2  # ties have no differential entropy
        if not tied and one.var() > PREDICTED and fit.freedom > len(fit.rows) / 2:
            shape += _beyond_normal(one / one.std())
    return normal, shape


def _side(count: int) -> int:
    """The values that a spacing spans, each way. More would blur a peak, and fewer are noisy."""
    return round(math.pow(count, 0.4))


def _beyond_normal(values: Array) -> Array:
    """The entropy by the spacings of the sorted values (Vasicek 1976), less the normal one.

    Spacings misjudge a tail, so they are of a map that draws it in, whose slope is allowed for.
    """
    count, order = len(values), np.argsort(values)
    low, middle, high = values[order[[count // 10, count // 2, -1 - count // 10]]]
    ranks = np.empty_like(order)
    ranks[order] = np.arange(count)
    side, width = _side(count), (high - low) / 2 or 1
    stretch = np.sqrt((values - middle) ** 2 + width**2)
    drawn = ((values - middle) / stretch)[order]
    first, last = np.maximum(ranks - side, 0), np.minimum(ranks + side, count - 1)
    spacings = (drawn[last] - drawn[first]) * count * stretch**2 * stretch / width**2
    if not spacings.all():
        return np.zeros(count)
    digammas = scipy.special.digamma(np.arange(1, 2 * side + 1))
    normal = (values**2 + math.log(2 * math.pi)) / 2
    return np.asarray(np.log(spacings) - digammas[last - first - 1] - normal)
