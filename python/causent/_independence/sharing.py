"""Which variables move together at the same time, beyond what their pasts explain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._model.fit import Fit
from .._model.series import Series
from .._model.tuning import PREDICTED, TESTS
from .._support.arrays import Array, scattered
from .._support.memory import batches, require_memory
from .responses import Responses
from .statistic import joined, log_chi_square

_STRAIGHT = TESTS[0][2]  # the weight of two residuals' plain correlation


class Shocks(NamedTuple):
    """One variable's responses at every row of the timeline; 0 where its model has none."""

    series: list[Series]  # whose curves count too
    values: Array
    floors: Array
    means: int  # so many are of the mean, and come first


def shocks_of(fit: Fit) -> Shocks:
    responses = fit.derived(Responses, False)
    values = scattered(responses.values, fit.rows, fit.recording.timeline.length)
    series = [] if fit.linear else [one for one, _ in fit.target]
    return Shocks(series, values.astype("f4"), responses.floors, responses.means)


def dependence(shocks: Sequence[Shocks]) -> tuple[Array, Array]:
    """Return each pair's log p-value; and that of being linked directly, not through the others."""
    count = len(shocks)
    firsts = np.cumsum([0, *(len(one.values) for one in shocks)])
    require_memory(
        "the residuals of all series", firsts[-1], shocks[0].values.shape[1], 4, itemsize=4
    )
    table = np.vstack([one.values for one in shocks])
    floors = np.concatenate([one.floors for one in shocks])
    is_mean = np.concatenate([np.arange(len(one.values)) < one.means for one in shocks])
    straight, curved, whitened = (np.zeros((count, count)) for _ in range(3))
    present, squares = (table != 0).astype("f4"), table * table

    def by_variable(scores: Array, counted: Array) -> Array:
        """Return Bonferroni's bound over the counted scores of each variable."""
        largest = np.maximum.reduceat((scores * counted).max(axis=0), firsts[:-1])
        tests = np.add.reduceat(counted.sum(axis=0), firsts[:-1])
        log_p = log_chi_square(largest, np.minimum(tests, 1)) + np.log(np.maximum(tests, 1))
        return np.asarray(np.minimum(log_p, 0))

    partial = _partial_scores(table[is_mean])
    for i, one in enumerate(shocks):
        curves = [series.features[1:] for series in one.series]
        features = np.vstack([one.values, *curves], dtype="f4")
        extra = np.r_[one.floors, np.full(len(features) - len(one.floors), one.floors[0])]
        scores = _scores(features, table, present, squares) / (1 + extra[:, None] + floors)
        lines = (np.arange(len(features)) < one.means)[:, None] & is_mean
        straight[i], curved[i] = by_variable(scores, lines), by_variable(scores, ~lines)
        direct = np.zeros_like(scores)
        direct[: one.means, is_mean] = partial[is_mean[: firsts[i]].sum() :][: one.means]
        whitened[i] = by_variable(direct, lines)
    weights = np.array([_STRAIGHT, *[(1 - _STRAIGHT) / 2] * 2])
    if not any(one.series for one in shocks):
        weights[1:] = 0
    # A straight dependence shows in the curves too, so those count only where they show more.
    bent = np.minimum(curved, curved.T) < straight
    alone = joined(np.stack([straight, curved, curved.T], axis=-1), weights)
    alone = np.minimum(alone, alone.T)
    return alone, np.where(bent, alone, np.maximum(alone, whitened))


def _scores(features: Array, table: Array, present: Array, squares: Array) -> Array:
    """Return z^2 for each pair of rows, with the larger of the classical and sandwich variance."""
    sums, classical, sandwich = np.zeros((3, len(features), len(table)))
    for part in batches(table.shape[1], 8 * len(features)):
        some = features[:, part]
        sums += some @ table[:, part].T
        classical += (some * some) @ present[:, part].T
        sandwich += (some * some) @ squares[:, part].T
    return np.asarray(sums**2 / (np.maximum(classical, sandwich) + PREDICTED))


def _partial_scores(table: Array) -> Array:
    """Return z^2 of each pair's correlation given all the other rows, as far as there are rows."""
    rows = int(np.count_nonzero(table, axis=1).min())
    if len(table) > rows / 2:
        return np.full((len(table), len(table)), np.inf)
    gram = (table @ table.T).astype(float) / rows
    inverse = np.linalg.inv(gram + PREDICTED**0.5 * np.eye(len(table)))
    squares = inverse**2 / np.outer(np.diag(inverse), np.diag(inverse))
    return np.asarray(-(rows - len(table)) * np.log1p(-np.minimum(squares, 1 - PREDICTED)))
