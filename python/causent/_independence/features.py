"""A source's features in their order, and the nested tests on them."""

from collections.abc import Callable, Sequence

import numpy as np

from .._data.embedding import LaggedColumn
from .._model.fit import Fit, at
from .._model.tuning import FEATURES, ROWS_FOR_CURVES, TESTS
from .._support.arrays import Array
from .statistic import joined, log_chi_square

PARTNERS = 3  # the latest parents, by which a source is multiplied
FACTORS = PARTNERS + 1  # and the spread, since a link may act only in the rows that weigh least
_PARTS = {
    "line": (0, 1),
    "square": (0, 2),
    "coarse": (0, 4),
    "fine": (0, FEATURES),
    "times a parent": (FEATURES, FEATURES + FACTORS),
    "products": (FEATURES, FEATURES**2),
}
_ENDS = np.array([_PARTS[name] for name, *_ in TESTS]).T
_OF_SHAPE = np.array([int(shape) for _, shape, _ in TESTS])


def multipliers(
    fit: Fit, latest: Sequence[LaggedColumn], weights: Array | None
) -> tuple[Array, Array]:
    """Return the factors of a source's line, with rows of 0 for those lacking; and of its waves."""
    rows, latest = fit.rows, [] if fit.linear else latest[:PARTNERS]
    partners = [at(fit.recording[column].shapes, rows, lag) for column, lag in latest]
    lines = [partner[0] for partner in partners]
    if weights is not None:
        lines.append((weights.min() / weights) ** 2)
    factors = np.zeros((FACTORS * bool(lines), len(rows)))
    factors[: len(lines)] = np.reshape(lines, (-1, len(rows)))
    return factors, partners[0][1:] if partners else factors[:0]


def nested_log_p(
    scores: Array,
    live: Array,
    of_shape: Array,
    rows: int,
    labels: Array,
    tail: Callable[[Array, Array], Array] = log_chi_square,
) -> Array:
    """Join the tests on z^2 as (term, feature, response). `live` says which features count."""
    sides = np.array([~of_shape, of_shape], float).T
    sums = np.zeros((len(scores), scores.shape[1] + 1, 3))
    sums[:, 1:, :2], sums[:, 1:, 2] = scores @ sides, live
    np.cumsum(sums, axis=1, out=sums)
    first, last = np.minimum(_ENDS, scores.shape[1])
    statistics = sums[:, last, _OF_SHAPE] - sums[:, first, _OF_SHAPE]
    freedom = (sums[:, last, 2] - sums[:, first, 2]) * sides.sum(axis=0)[_OF_SHAPE]
    weights = np.array([weight for *_, weight in TESTS]) * (freedom > 0)
    weights[:, 1:] *= min(1, rows / ROWS_FOR_CURVES) ** 2
    weights[labels, :3] /= 10  # no label comes first
    return joined(tail(statistics, freedom), weights)
