"""A source's features in their order, and the nested tests on them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import _core
from .._data.embedding import LaggedColumn
from .._model.fit import Fit, at
from .._model.tuning import ROWS_FOR_CURVES, TESTS
from .._support.arrays import Array

PARTNERS = 3  # the latest parents, by which a source is multiplied


class Layout(NamedTuple):
    """A source has so many features of its own, then products of its line, then of its waves."""

    own: int
    lines: int
    waves: int

    def ends(self, part: str) -> tuple[int, int]:
        own, lines, waves = self
        if part in _FIRST:
            return 0, min(_FIRST[part] or own, own)
        return own, own + lines + waves * (part == "products")


_FIRST = {"line": 1, "square": 2, "coarse": 4, "fine": None}


def multipliers(
    fit: Fit, latest: Sequence[LaggedColumn], weights: Array | None
) -> tuple[Array, Array]:
    """Return the factors of a source's line, and those of its waves.

    The spread is one of the first, since a link may act only in the rows that weigh least.
    """
    rows, latest = fit.rows, [] if fit.linear else latest[:PARTNERS]
    partners = [at(fit.recording[column].shapes, rows, lag) for column, lag in latest]
    lines = [partner[0] for partner in partners]
    if weights is not None:
        lines.append((weights.min() / weights) ** 2)
    factors = np.reshape(lines, (-1, len(rows)))
    return factors, partners[0][1:] if partners else factors[:0]


def nested_log_p(
    scores: Array, live: Array, layout: Layout, means: int, rows: int, labels: Array
) -> Array:
    """Join the tests on z^2 as (term, feature, response). The first responses are of the `means`.

    `live` says which features count.
    """
    sides = (0, means), (means, scores.shape[2])
    tests = np.array([layout.ends(part) + sides[shape] for part, shape, _ in TESTS], np.int32)
    weights = np.array([[weight for *_, weight in TESTS]] * 2)
    weights[:, 1:] *= min(1, rows / ROWS_FOR_CURVES) ** 2
    weights[1, :3] /= 10  # no label comes first
    return _core.nested_log_p(scores, live, tests, weights[labels.astype(np.intp)])
