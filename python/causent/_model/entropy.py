"""A link's value: the fall in the entropy of the residual (Sun and Bollt, Definition 1).

Each entropy here is a value for each row, whose mean it is.
"""

import numpy as np

from .._support.arrays import Array
from .chances import MOST_VALUES, entropies
from .fit import Fit, Weights
from .tuning import ORDER_COST, ROWS_A_COLUMN


def information(without: Fit, with_link: Fit, own: bool) -> Array:
    """Return each row's part in H(Y | others) - H(Y | all), in nats, from the two fits.

    With `own`, the link is from the target's past.
    """
    rows, fits = with_link.rows, [without, with_link]
    local, smooth = np.zeros(len(rows)), list[int]()
    weights = [fit.derived(Weights, not own, ORDER_COST) for fit in fits]
    # Weights that only just pay in one fit would pass for the link, or hide it.
    if bool(weights[0].numbers) != bool(weights[1].numbers):
        weights = [fit.derived(Weights, not own, 0) for fit in fits]
    for place, (series, lag) in enumerate(with_link.target):
        if series.discrete or series.levels < min(MOST_VALUES, len(series.rows) / ROWS_A_COLUMN):
            local += np.subtract(*entropies(fits, weights, series, lag))
        else:
            smooth.append(place)
    if smooth:
        before, after = (  # the fit with the link is the same for all of a target's
            fit.derived(_of_noise, one, *smooth) for fit, one in zip(fits, weights, strict=True)
        )
        local += before[0] - after[0]
        # Estimates of shape are rough, so they count only where the noise is not normal.
        if weights[1].numbers or min(before[1].sum(), after[1].sum()) < -after[2] * len(rows):
            local += before[1] - after[1]
    return local


def _of_noise(fit: Fit, weights: Weights, *smooth: int) -> tuple[Array, Array, float]:
    """Return the nats of normal noise of this spread; the shape's part; and the error of that."""
    series, firsts = [fit.target[place][0] for place in smooth], fit.native.firsts
    untied = [one.levels >= len(one.rows) / 2 for one in series]
    normal, shape, error = fit.native.entropy(weights.values, [firsts[i] for i in smooth], untied)
    return normal + weights.numbers / 2 / len(normal), shape, error
