"""A quick look at many lags at once, which says where the full test is worth its time."""

from collections.abc import Collection, Hashable, Sequence

import numpy as np

from .._model.fit import Fit, at
from .._model.tuning import MARGIN, ROUNDING, SHORT_LAG
from .._support.arrays import Array, scattered
from .._support.memory import batches
from .base import Candidate, Variables
from .lag_prior import LagPrior
from .responses import Responses

PARTNERS = 3  # the latest parents, by which a source is multiplied


def proposals(
    fit: Fit,
    responses: Responses,
    prior: LagPrior,
    sources: Variables,
    lags: Sequence[int],
    barred: Collection[tuple[Hashable, int]],
) -> list[tuple[float, Candidate]]:
    """Score each source's likeliest lag with its neighbours, and window of lags; best first."""
    found = []
    for source, scores in zip(sources, _scores(fit, responses, sources, lags), strict=True):
        weights = prior.at(source.name, lags)
        free = np.array([(source.name, lag) not in barred for lag in lags])
        if not free.any():
            continue
        evidence = scores**2 / 2 - MARGIN
        evidence[0, :, :2] += MARGIN  # weak links are mostly straight
        singles = np.where(free, evidence.max(axis=(0, 2)) + np.log(weights), -np.inf)
        best = int(singles.argmax())
        lone = singles[best], slice(max(best - 1, 0), best + 2)
        for score, part in lone, max(_windows(scores[0, :, 0], weights, free), key=lambda w: w[0]):
            chosen = np.array(lags)[part][free[part]].tolist()
            found.append((score, tuple(source._replace(lag=lag) for lag in chosen)))
    return sorted(found, key=lambda one: -one[0])


def window_ends(count: int) -> Array:
    """Return the numbers of first lags that are tested together: each twice the last, and all."""
    return np.unique(np.minimum(SHORT_LAG << np.arange(count.bit_length()), count))


def _windows(scores: Array, weights: Array, free: Array) -> list[tuple[float, slice]]:
    """Score the sum of each window, and the sum of its squares, by Chernoff's bound."""
    ends = window_ends(len(scores))
    mean = np.maximum(np.cumsum(scores**2)[ends - 1] / ends, 1)
    evidence = np.maximum(np.cumsum(scores)[ends - 1] ** 2 / ends, ends * (mean - 1 - np.log(mean)))
    evidence = evidence / 2 + np.log(np.diff(np.cumsum(weights)[ends - 1], prepend=0)) - MARGIN
    return [
        (e if free[:end].any() else -np.inf, slice(end))
        for e, end in zip(evidence, ends, strict=True)
    ]


def _scores(fit: Fit, responses: Responses, sources: Variables, lags: Sequence[int]) -> list[Array]:
    """Return each source's correlations, as normal scores, by (response, lag, feature).

    A column's first feature is its innovation, which stands out even beside its other lags.
    """
    timeline, values = fit.recording.timeline, responses.weigh(responses.values)
    if not fit.linear:
        partners = [
            at(fit.recording[c].shapes[0], fit.rows, lag) for c, lag in fit.curved[:PARTNERS]
        ]
        values = np.vstack([values, *(values[0] * partner for partner in partners)])
    # The responses are moved, and not the sources, which are many more.
    padded = np.zeros((len(values), timeline.length + lags[-1]))
    padded[:, fit.rows] = values
    depth = scattered(timeline.depth, np.arange(timeline.length), padded.shape[1])
    ahead, depths = (
        np.lib.stride_tricks.sliding_window_view(one, timeline.length, axis=-1)
        for one in (padded, depth)
    )
    series = [fit.recording[column] for source in sources for column in source.columns]
    tables = [s.features[: 1 if fit.linear and not s.column.labels else None] for s in series]
    size, reach = len(values) * len(lags), np.array(lags)
    sums, energies = [np.zeros((1 + len(table), size)) for table in tables], np.zeros(size)
    for part in batches(timeline.length, 8 * size):
        moved = ahead[:, reach, part]
        if len(timeline.starts) > 1 or timeline.steps is not None:
            moved *= depths[reach, part] >= reach[:, None]
        moved = moved.reshape(size, -1)
        energies += np.einsum("ij,ij->i", moved, moved)
        for total, one, table in zip(sums, series, tables, strict=True):
            total[0] += moved @ one.innovations[part]
            total[1:] += table[:, part] @ moved.T
    columns = iter(
        total / np.sqrt(np.outer(one.energies[: len(total)], energies) + ROUNDING)
        for total, one in zip(sums, series, strict=True)
    )
    return [
        np.vstack([next(columns) for _ in source.columns]).T.reshape(len(values), len(lags), -1)
        for source in sources
    ]
