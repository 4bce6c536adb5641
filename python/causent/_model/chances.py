"""The entropy of a target of few values, from the chances that a fit gives each of them."""

import numpy as np

from .._support.arrays import Array, at, unit
from .fit import Fit, Weights
from .scale import shares
from .series import Series

MOST_VALUES = 32
_STEPS = 30  # of Newton's iteration, at most; it goes on and on where the target is certain
_RIDGE = 1e-3


def entropies(fits: list[Fit], noises: list[Weights], series: Series, lag: int) -> list[Array]:
    """Return each row's part in the entropy under each fit, by the model that suits the last.

    Free chances for every value spend many numbers, so counts do better with two for each row.
    """
    codes = at(series.codes, fits[0].rows, lag)
    common = np.argsort(-np.bincount(codes), kind="stable")[: MOST_VALUES - 1]
    flags = np.vstack([codes == common[:, None], ~np.isin(codes, common)]).astype(float)
    flags = flags[flags.any(axis=1)]
    free, held_out = _free(fits[-1], flags)
    if not series.column.labels and len(flags) > 2:
        tilted, numbers = _tilted(fits[-1], noises[-1], flags, series, lag)
        if tilted.mean() + numbers / 2 / len(codes) < held_out:
            rest = zip(fits[:-1], noises, strict=False)
            return [*(_tilted(*both, flags, series, lag)[0] for both in rest), tilted]
    return [*(_free(fit, flags)[0] for fit in fits[:-1]), free]


def _free(fit: Fit, flags: Array) -> tuple[Array, float]:
    """By least squares on the flags, with Miller and Madow's correction; and on rows held out."""
    count, residuals = flags.shape[1], fit.projection.left(flags)

    def nats(chances: Array) -> Array:
        chances = np.maximum(chances, 0.1 / count)
        return np.asarray(-np.log(np.sum(flags * chances, axis=0) / chances.sum(axis=0)))

    numbers = np.mean(np.sum(flags - residuals > 1 / count, axis=0) - 1) * fit.projection.rank
    held_out = nats(flags - residuals / fit.projection.kept).mean()
    return nats(flags - residuals) + numbers / 2 / count, float(held_out)


def _tilted(fit: Fit, noise: Weights, flags: Array, series: Series, lag: int) -> tuple[Array, int]:
    """By one law, tilted toward each row's fitted mean and spread (Rathouz and Gao 2009).

    The family holds Poisson's and the binomial law. The count of its numbers follows.
    """
    count, values = flags.shape[1], at(series.values, fit.rows, lag)
    if noise.values is None:
        mean, spread = fit.projection.fitted(values).round(5), []
    else:
        weighted = fit.projection.weighted(noise.values).fitted(values * noise.values)
        mean, spread = (weighted / noise.values).round(5), [np.log(noise.values)]
    waves = np.cos(np.pi * np.arange(1, 3)[:, None] * shares(mean))
    told = np.nan_to_num(unit(np.array([mean, *spread, *waves]).T).T)
    levels = flags @ np.array([at(series.unscaled, fit.rows, lag), values**2]).T
    powers = levels.T / flags.sum(axis=1)
    # Each number is the weight of one function of the row times one function of the value.
    kinds, tilts = np.vstack([np.ones(count), told]), np.arange(1, len(told) + 1)
    kind = np.r_[[0] * len(flags), tilts, tilts[: 1 + len(spread)]]
    of_row, pairs = kinds[kind], (kinds[:, None] * kinds).reshape(-1, count)
    of_value = np.vstack([np.eye(len(flags)), powers[[0] * len(told) + [1] * (1 + len(spread))]])
    sums, seen = np.vecdot(of_row, of_value @ flags), (flags.argmax(axis=0), np.arange(count))

    def tried(weights: Array) -> tuple[float, Array, Array]:
        """Return the loss, each row's nats, and its chances."""
        logs = (of_value.T * weights) @ of_row
        logs -= logs.max(axis=0)
        totals = (chances := np.exp(logs)).sum(axis=0)
        nats = np.log(totals) - logs[seen]
        return float(_RIDGE / 2 * weights @ weights + nats.sum()), nats, chances / totals

    weights = np.r_[np.log(flags.mean(axis=1)), np.zeros(len(sums) - len(flags))]
    least, nats, chances = tried(weights)
    for _ in range(_STEPS):
        expected = of_row * (of_value @ chances)
        moments = (pairs @ chances.T).reshape(len(kinds), len(kinds), -1)[np.ix_(kind, kind)]
        curvature = np.vecdot(moments * of_value, of_value[:, None]) - expected @ expected.T
        slope = sums - expected.sum(axis=1) - _RIDGE * weights
        step = np.linalg.solve(curvature + _RIDGE * np.eye(len(sums)), slope)
        if step @ slope < 0.01:
            break
        while (new := tried(weights + step))[0] > least and np.abs(step).max() > _RIDGE:
            step /= 2
        weights, (least, nats, chances) = weights + step, new
    numbers = fit.projection.rank + noise.numbers + len(sums) - 3
    return nats + numbers / 2 / count, numbers
