"""A link's value: the fall in the entropy of the residual (Sun and Bollt, Definition 1)."""

import numpy as np
import scipy

from .._support.arrays import Array
from .fit import Fit, at
from .noise import Noise
from .series import Series
from .tuning import BENDING, PREDICTED


def information(without: Fit, with_link: Fit, own: bool) -> float:
    """Return H(Y | others) - H(Y | all) in nats, from the two fits. It is never negative.

    With `own`, the link is from the target's past.
    """
    total = sum(
        _of_symbols(without, series, lag) - _of_symbols(with_link, series, lag)
        for series, lag in with_link.target
        if series.discrete
    )
    if with_link.continuous:
        noises = Noise(without, recent=not own), Noise(with_link, recent=not own)
        before, after = map(_of_noise, (without, with_link), noises)
        total += before[0] - after[0]
        # Estimates of shape are rough, so they count only where the noise is not normal.
        if noises[1].weights is not None or min(before[1], after[1]) < -2 * BENDING:
            total += before[1] - after[1]
    return max(float(total), 0.0)


def _of_noise(fit: Fit, noise: Noise) -> tuple[float, float]:
    """Return the nats of normal noise of this spread, less a constant; and the shape's part."""
    shape = 0.0
    residuals: Array = np.array([noise.robust(i).residual for i in fit.continuous])
    residuals -= residuals.mean(axis=1, keepdims=True)
    residuals *= noise.spreads[fit.continuous, None]
    covariance = residuals @ residuals.T / max(fit.freedom, 1) + PREDICTED * np.eye(len(residuals))
    normal = np.linalg.slogdet(covariance)[1] / 2
    if noise.weights is not None:
        normal -= len(residuals) * np.log(noise.weights).mean()
    for one, series in zip(residuals, (s for s, _ in fit.target if not s.discrete), strict=True):
        tied = series.levels < len(series.rows) / 2  # ties have no differential entropy
        if not tied and one.var() > PREDICTED and fit.freedom > len(fit.rows) / 2:
            with np.errstate(divide="ignore"):
                entropy = scipy.stats.differential_entropy(one / one.std(), method="ebrahimi")
            shape += np.nan_to_num(entropy - (1 + np.log(2 * np.pi)) / 2, neginf=0)
    return float(normal), float(shape)


def _of_symbols(fit: Fit, series: Series, lag: int) -> float:
    """The entropy of the fitted chances of each value, with Miller and Madow's correction."""
    codes = at(series.codes, fit.rows, lag)
    common = np.argsort(-np.bincount(codes), kind="stable")[:31]
    flags = np.vstack([codes == common[:, None], ~np.isin(codes, common)]).astype(float)
    flags = flags[flags.any(axis=1)]
    chances = np.maximum(flags - fit.projection.left(flags), 0.1 / len(codes))
    chances /= chances.sum(axis=0)
    numbers = np.mean(np.sum(chances > 1 / len(codes), axis=0) - 1) * fit.projection.rank
    return float(-np.mean(np.log(np.sum(flags * chances, axis=0))) + numbers / 2 / len(codes))
