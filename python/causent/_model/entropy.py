"""A link's value: the fall in the entropy of the residual (Sun and Bollt, Definition 1)."""

import numpy as np
import scipy

from .._support.arrays import Array
from .fit import Fit, at
from .series import Series
from .spread import log_linear
from .tuning import PREDICTED


def information(without: Fit, with_link: Fit) -> float:
    """Return H(Y | others) - H(Y | all) in nats, from the two fits. It is never negative."""
    total = 0.0
    for i, (series, lag) in zip(with_link.firsts, with_link.target, strict=True):
        if series.discrete:
            total += _of_symbols(without, series, lag) - _of_symbols(with_link, series, lag)
        else:
            before, after = (_of_shape(fit, i, series) for fit in (without, with_link))
            # Estimates of shape are rough, so they count only where the noise is not normal.
            total += before[0] - after[0]
            total += before[1] - after[1] if min(before[1], after[1]) < -0.05 or after[0] else 0
    return max(total + _of_covariance(without) - _of_covariance(with_link), 0.0)


def _of_covariance(fit: Fit) -> float:
    """The entropy of Gaussian noise like the continuous residuals, but for a constant."""
    residuals = fit.residuals[fit.continuous]
    covariance = residuals @ residuals.T / max(fit.freedom, 1) + PREDICTED * np.eye(len(residuals))
    return float(np.linalg.slogdet(covariance)[1] / 2)


def _of_shape(fit: Fit, i: int, series: Series) -> tuple[float, float]:
    """Return by how much a spread that follows the conditions, and then the shape, lower it."""
    if fit.variances[i] < PREDICTED or fit.freedom < len(fit.rows) / 2:
        return 0.0, 0.0
    squares = fit.residuals[i] ** 2 / fit.projection.kept
    squares /= squares.mean()
    log_variance = log_linear(squares, fit.projection)
    ratios = squares * np.exp(-log_variance)
    fitted = np.mean(log_variance + ratios - 1) / 2
    by_chance = (fit.projection.rank - 1) * ratios.var() / 4 / len(squares)
    spread = fitted + by_chance if fitted < -2 * by_chance else 0.0
    if series.levels < len(series.rows) / 2:  # ties have no differential entropy
        return float(spread), 0.0
    scaled: Array = fit.residuals[i] * (np.exp(-log_variance / 2) if spread else 1)
    with np.errstate(divide="ignore"):
        entropy = scipy.stats.differential_entropy(scaled / scaled.std(), method="ebrahimi")
    return float(spread), float(np.nan_to_num(entropy - (1 + np.log(2 * np.pi)) / 2, neginf=0))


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
