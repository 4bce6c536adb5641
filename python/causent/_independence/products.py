"""Parents that tell nothing one at a time: a screen of the products of pairs."""

import math

import numpy as np

from .._model.fit import Fit, at
from .._model.tuning import STRAIGHT_PRODUCT
from .._support.memory import require_memory
from .base import Variables
from .lag_prior import LagPrior
from .responses import Responses
from .statistic import log_chi_square

PAIRED = 48  # lagged columns up to which all have waves, and longer lags are tried unasked
_MOST_PAIRED = 400  # the conditions and the shortest lags first; the work grows as their square


def best_product(
    fit: Fit, responses: Responses, variables: Variables, weights: LagPrior, allowance: float
) -> tuple[float, Variables]:
    """Return the two whose product tells most, with a weighted Bonferroni bound on its log p."""
    given = set(fit.curved)
    ordered = sorted(variables, key=lambda v: ((v.columns[0], v.lag) not in given, v.lag))
    owners = [(v, column) for v in ordered for column in v.columns][:_MOST_PAIRED]
    if len(owners) < 2:
        return 0.0, ()
    require_memory("the candidates' shapes", len(fit.rows), 3 * len(owners), 4, itemsize=4)
    held = np.array([(column, v.lag) in given for v, column in owners])
    # Among many, only the conditions have waves, and only the mean is looked at, with the classical
    # variance. The test of each source has the rest of its products with the conditions.
    few = len(owners) <= PAIRED + held.sum()
    counts = np.where(held | few, 3, 1).tolist()
    values = responses.weigh(responses.values[: None if few else responses.means]).astype(
        np.float32
    )
    tables = [
        at(fit.recording[column].shapes[:count], fit.rows, v.lag)
        for (v, column), count in zip(owners, counts, strict=True)
    ]
    owner = np.repeat(np.arange(len(tables)), list(map(len, tables)))
    held, lags = held[owner], np.array([v.lag for v, _ in owners])[owner]
    # Straight factors are the likeliest, and one lag for both is as likely as all other pairs.
    single = weights.of([v for v, _ in owners]).astype(np.float32)[owner]
    single[np.diff(owner, prepend=-1) > 0] *= STRAIGHT_PRODUCT
    prior = single[:, None] * single
    prior[lags[:, None] == lags] *= len(set(lags))
    prior[(owner[:, None] == owner) | (held[:, None] & held)] = 0
    if not prior.any():
        return 0.0, ()
    with np.errstate(divide="ignore"):
        log_prior = np.log(2 * prior / prior.sum() / len(values), dtype=np.float32)

    shapes = np.concatenate(tables, dtype=np.float32)
    squares, best, ends = shapes * shapes, -math.inf, (0, 0)
    for response in values:
        weighted = shapes * response
        weighted_squares, scores = weighted * weighted, (weighted @ shapes.T) ** 2
        scores /= 1e-3 + (weighted_squares @ squares.T if few else weighted_squares.sum(1)[:, None])
        scores += 2 * log_prior
        if scores.max() > best:
            best, ends = scores.max(), divmod(int(scores.argmax()), len(scores))
    product = responses.left((shapes[ends[0]] * shapes[ends[1]]).astype(float)[None])
    score = responses.squared_scores(product[None])[0].max()
    score = max(math.sqrt(score) - allowance, 0) ** 2
    log_p = float(log_chi_square(np.array(score), np.array(1)) - log_prior[ends])
    return min(log_p, 0.0), [owners[owner[i]][0] for i in ends]
