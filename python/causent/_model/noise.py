"""A fit's noise: its rows weighted by their expected spread, and its tails drawn in."""

import math
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import Array, mean_square
from .autoregression import recent_means
from .fit import Fit, at
from .projection import Projection
from .tuning import CLIP, KNEE, LEAST_SPREAD, ROUNDING, ROWS_A_COLUMN

_QUARTILE = 0.6745  # of the standard normal
_STEPS = 5  # of Fisher's and of Huber's iteration, at most


class Robust(NamedTuple):
    """A robust fit's residual; the same with its tails drawn in; and the mean slope of that map."""

    residual: Array
    tamed: Array
    slope: float


class Noise:
    """The residuals of weighted least squares, at unit variance but for the `floors`.

    With `recent`, the sizes of the earlier residuals help to predict the spread. A test gains
    little from slight weights, but a value needs them: with a `cost`, in nats for each of their
    numbers, they are finer.
    """

    def __init__(self, fit: Fit, recent: bool, cost: float | None = None) -> None:
        self.weights, self.numbers = (None, 0) if fit.linear else _row_weights(fit, recent, cost)
        self.projection, residuals = fit.projection, fit.residuals
        if self.weights is not None:
            self.projection = fit.projection.weighted(self.weights, fit.timed[0])
            residuals = self.projection.left(residuals * self.weights)
        self.spreads = np.sqrt(np.vecdot(residuals, residuals) / max(fit.freedom, 1) + fit.floors)
        self.residuals, self.floors = (
            residuals / self.spreads[:, None],
            fit.floors / self.spreads**2,
        )

    def weigh(self, table: Any) -> Any:
        return table if self.weights is None else table * self.weights

    def robust(self, i: int) -> Robust:
        """Refit one response, so that a few large residuals do not blur the many small ones."""
        residual = self.residuals[i]
        for _ in range(_STEPS):
            middle = np.partition(np.abs(residual), half := len(residual) // 2)[half]
            spread = float(middle) / _QUARTILE
            knee = KNEE * math.sqrt(spread**2 + self.floors[i] + LEAST_SPREAD**2)
            tamed = knee * np.arcsinh(residual / knee)
            slope = float(np.sum(knee / np.sqrt(knee**2 + residual**2))) / len(residual)
            free = self.projection.left(tamed[None])[0]
            step = (tamed - free) / slope
            if step @ step < spread**2:  # within the error of one coefficient
                break
            residual = residual - step
        return Robust(residual, free, slope)


def log_linear(sizes: Array, projection: Projection) -> Array:
    """Return the log of the expected size, for sizes of mean 1, by Fisher's scoring."""
    fitted = np.zeros(len(sizes))
    for _ in range(_STEPS):
        step = np.minimum(sizes * np.exp(-fitted), CLIP**2) - 1
        fitted += (step - projection.left(step[None])[0]).clip(-2, 2)
    return fitted


def _row_weights(fit: Fit, recent: bool, cost: float | None) -> tuple[Array | None, int]:
    """Return the inverse of each row's expected spread, unless that is even; and its numbers."""
    means = fit.means
    sizes = np.sqrt((fit.residuals[means] ** 2).sum(axis=0) + fit.floors[means].sum())
    sizes *= len(sizes) / sizes.sum()
    table = [*np.log(recent_means(sizes) + LEAST_SPREAD)] if recent else []
    table += [*fit.spreads, fit.values[0] - fit.residuals[0]]
    for column, lag in fit.curved:
        shapes = at(fit.recording[column].shapes, fit.rows, lag)
        table += [*shapes, *np.abs(shapes[: cost is not None])]
    projection = Projection(len(sizes))
    (tamed,) = projection.left(np.minimum(sizes, CLIP)[None])
    projection.extend(np.array(table[: len(sizes) // (3 * ROWS_A_COLUMN)]))
    before, after = (mean_square(one) + ROUNDING for one in (tamed, *projection.left(tamed[None])))
    least = LEAST_SPREAD if cost is None else LEAST_SPREAD**2  # a floor lowers a value
    cost = math.log(len(sizes)) / 2 if cost is None else cost
    gain, numbers = len(sizes) / 2 * math.log(before / after), len(projection.axes)
    if not numbers or gain <= numbers * cost:  # with no numbers, a gain is only rounding
        return None, 0
    inverse: Array = 1 / (np.exp(log_linear(sizes, projection)) + least)
    return inverse / math.sqrt(mean_square(inverse)), numbers
