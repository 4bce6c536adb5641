"""A link's value: the fall in the entropy of the residual (Sun and Bollt, Definition 1).

Each entropy here is a value for each row, whose mean it is.
"""

import numpy as np

from .._core import Noise
from .._support.arrays import Array
from .chances import MOST_VALUES, entropies
from .fit import Fit
from .tuning import ORDER_COST, ROWS_A_COLUMN


def information(without: Fit, with_link: Fit, own: bool) -> Array:
    """Return each row's part in H(Y | others) - H(Y | all), in nats, from the two fits.

    With `own`, the link is from the target's past.
    """
    rows, fits = with_link.rows, [without, with_link]
    local, smooth = np.zeros(len(rows)), list[int]()
    noises = [fit.derived(_noise, not own, ORDER_COST) for fit in fits]
    # Weights that only just pay in one fit would pass for the link, or hide it.
    if bool(noises[0].numbers) != bool(noises[1].numbers):
        noises = [fit.derived(_noise, not own, 0) for fit in fits]
    for place, (series, lag) in enumerate(with_link.target):
        if series.discrete or series.levels < min(MOST_VALUES, len(series.rows) / ROWS_A_COLUMN):
            local += np.subtract(*entropies(fits, noises, series, lag))
        else:
            smooth.append(place)
    if smooth:
        before, after = (  # the fit with the link is the same for all of a target's
            fit.derived(_of_noise, noise, *smooth) for fit, noise in zip(fits, noises, strict=True)
        )
        local += before[0] - after[0]
        # Estimates of shape are rough, so they count only where the noise is not normal.
        if noises[1].numbers or min(before[1].sum(), after[1].sum()) < -after[2] * len(rows):
            local += before[1] - after[1]
    return local


def _noise(fit: Fit, recent: bool, cost: float) -> Noise:
    return Noise(fit.native, recent, cost)


def _of_noise(fit: Fit, noise: Noise, *smooth: int) -> tuple[Array, Array, float]:
    """Return the nats of normal noise of this spread; the shape's part; and the error of that."""
    series, firsts = [fit.target[place][0] for place in smooth], fit.native.firsts
    untied = [one.levels >= len(one.rows) / 2 for one in series]
    return noise.entropy([firsts[place] for place in smooth], untied)
