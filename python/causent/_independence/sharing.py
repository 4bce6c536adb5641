"""Which variables move together at the same time, beyond what their pasts explain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._model.fit import Fit, responses_of
from .._model.series import Series
from .._model.tuning import FEATURES, PREDICTED, TESTS
from .._support.arrays import Array, scattered
from .._support.memory import batches, require_memory
from .statistic import joined, log_chi_square

_STRAIGHT = TESTS[0][-1]  # the weight of two residuals' plain correlation


class Shocks(NamedTuple):
    """One variable's responses at every row of the timeline; 0 where its model has none."""

    series: list[Series]  # whose curves count too
    values: Array
    floors: Array
    means: int  # so many are of the mean, and come first


def shocks_of(fit: Fit | None) -> Shocks | None:
    if fit is None:
        return None
    responses = fit.derived(responses_of, False)
    values = scattered(responses.values, fit.rows, fit.recording.timeline.length)
    series = [] if fit.linear else [one for one, _ in fit.target]
    return Shocks(series, values, np.array(responses.floors), responses.means)


def dependence(shocks: Sequence[Shocks]) -> tuple[Array, Array]:
    """Return each pair's log p-value; and that of being linked directly, not through the others."""
    sizes = [len(one.values) for one in shocks]
    firsts, length = np.cumsum([0, *sizes[:-1]]), shocks[0].values.shape[1]
    require_memory("the residuals of all series", sum(sizes), length, 4, itemsize=4)
    table = np.vstack([one.values for one in shocks])
    floors = np.concatenate([one.floors for one in shocks])
    is_mean = np.concatenate([np.arange(len(one.values)) < one.means for one in shocks])
    means, squares = np.array([one.means for one in shocks]), table * table
    present = np.array([one.values[0] != 0 for one in shocks], "f4")
    straight, curved = np.zeros((2, len(shocks), len(shocks)))
    for part in batches(len(shocks), 4 * FEATURES * max(length, len(table))):
        features, extra, lines = zip(*map(_features, shocks[part]), strict=True)
        starts, counts = np.cumsum([0, *map(len, lines[:-1])]), list(map(len, lines))
        sums, classical, sandwich = _moments(np.vstack(features), table, present, squares)
        scores = sums**2 / (np.maximum(classical.repeat(sizes, axis=1), sandwich) + PREDICTED)
        scores /= 1 + np.concatenate(extra)[:, None] + floors
        both, tests = np.concatenate(lines)[:, None] & is_mean, np.outer(means[part], means)
        straight[part] = _by_variable(scores * both, starts, firsts, tests)
        curved[part] = _by_variable(scores * ~both, starts, firsts, np.outer(counts, sizes) - tests)
    direct = np.zeros((len(table), len(table)))
    direct[np.ix_(is_mean, is_mean)] = _partial_scores(table[is_mean])
    whitened = _by_variable(direct, firsts, firsts, np.outer(means, means))
    weights = np.array([_STRAIGHT, *[(1 - _STRAIGHT) / 2] * 2])
    if not any(one.series for one in shocks):
        weights[1:] = 0
    # A straight dependence shows in the curves too, so those count only where they show more.
    bent = np.minimum(curved, curved.T) < straight
    alone = joined(np.stack([straight, curved, curved.T], axis=-1), weights)
    alone = np.minimum(alone, alone.T)
    return alone, np.where(bent, alone, np.maximum(alone, whitened))


def _features(one: Shocks) -> tuple[Array, Array, Array]:
    """Return a variable's responses and curves; their floors; and which are of its mean."""
    features = np.vstack([one.values, *(series.features[1:] for series in one.series)], dtype="f4")
    floors = np.append(one.floors, np.full(len(features) - len(one.floors), one.floors[0]))
    return features, floors, np.arange(len(features)) < one.means


def _moments(features: Array, table: Array, present: Array, squares: Array) -> list[Array]:
    """Return the sums of products, and their classical and sandwich variances."""
    totals = [np.zeros((len(features), len(other))) for other in (table, present, squares)]
    for part in batches(table.shape[1], 8 * len(features)):
        some = features[:, part]
        totals[0] += some @ table[:, part].T
        totals[1] += (some * some) @ present[:, part].T
        totals[2] += (some * some) @ squares[:, part].T
    return totals


def _by_variable(scores: Array, starts: Array, firsts: Array, tests: Array) -> Array:
    """Return Bonferroni's bound over each pair's block of z^2, in which so many are tests."""
    largest = np.maximum.reduceat(np.maximum.reduceat(scores, starts), firsts, axis=1)
    log_p = log_chi_square(largest, np.minimum(tests, 1)) + np.log(np.maximum(tests, 1))
    return np.asarray(np.minimum(log_p, 0))


def _partial_scores(table: Array) -> Array:
    """Return z^2 of each pair's correlation given all the other rows, as far as there are rows."""
    rows = int(np.count_nonzero(table, axis=1).min())
    if len(table) > rows / 2:
        return np.full((len(table), len(table)), np.inf)
    gram = (table @ table.T).astype(float) / rows
    inverse = np.linalg.inv(gram + PREDICTED**0.5 * np.eye(len(table)))
    squares = inverse**2 / np.outer(np.diag(inverse), np.diag(inverse))
    return np.asarray(-(rows - len(table)) * np.log1p(-np.minimum(squares, 1 - PREDICTED)))
