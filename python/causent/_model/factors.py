"""Hidden drivers: what the innovations of several series share."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._data.columns import Column
from .._data.embedding import LaggedColumn
from .._support.arrays import Array, at
from .._support.memory import require_memory
from .curves import unit_rows
from .fit import Fit
from .projection import beside
from .recording import Recording
from .tuning import CLIP, LEAST_SHARING, MARGIN, PREDICTED, ROWS_A_COLUMN

_MOST = 5


class Factors(NamedTuple):
    """Estimates of the drivers, and the share of their variance that the past predicts."""

    columns: list[Column]
    memory: float
    sharing: Sequence[Column] = ()  # the series that they are estimated from
    news: Array = np.empty((0, 0))  # their innovations


def find_factors(recording: Recording, columns: Sequence[Column], lags: int) -> Factors:
    """Return the principal components of the innovations that stand out from noise."""
    series = [recording[column] for column in columns if not column.labels]
    count, length = len(series), recording.timeline.length
    if count <= LEAST_SHARING or length < ROWS_A_COLUMN * LEAST_SHARING:
        return Factors([], 0.0)
    lags = min(lags, length // ROWS_A_COLUMN // count)
    require_memory("the innovations and the lags of all series", length, count, 3 + 3 * lags)
    own = unit_rows(np.array([s.innovations for s in series]))
    # Links make innovations alike too, so the components are of what all pasts leave.
    levels = np.zeros((count, lags + length), np.float32)
    for row, one in zip(levels, series, strict=True):
        row[lags:] = one.anomaly
    projection = beside(length, [row[i : i + length] for i in range(lags) for row in levels])
    table = unit_rows(projection.left_in_single(own))
    table.clip(-CLIP, CLIP, out=table)
    energies, axes = np.linalg.eigh((table @ table.T).astype(float) / length)
    edge, found = (1 + (math.sqrt(count) + math.sqrt(2 * MARGIN)) / math.sqrt(length)) ** 2, []
    for i in range(1, min(_MOST, count // 3) + 1):
        # Marchenko and Pastur's edge and a margin, for the variance that larger components leave.
        if energies[-i] < edge * energies[: count - i + 1].mean():
            break
        if np.sum(axes[:, -i] ** 4) < 1 / LEAST_SHARING:
            found.append(axes[:, -i] @ own)
    if not found:
        return Factors([], 0.0)
    left = np.sum(projection.left(np.array(found)) ** 2) / (length - projection.rank)
    memory = max(1 - float(left / np.var(found, axis=1).sum()), 0)
    factors = [Column("a factor", one, (one.min(), one.max())) for one in found]
    return Factors(factors, memory, [one.column for one in series], own)


def hidden_share(fit: Fit, hidden: Sequence[LaggedColumn], factors: Factors) -> float:
    """Return the share of a fit's residual that the hidden drivers' past explains, or else 0.

    An estimate of a driver is a blend of sources, so it also tells of a target that just one of
    them drives. Then that source tells more, and leaves the blend next to nothing.
    """
    rows, residual, (variance, *_) = fit.rows, fit.native.residual, fit.native.variances

    def left(terms: Sequence[LaggedColumn]) -> float:
        projection = fit.projection.extended(
            [at(fit.recording[c].anomaly, rows, k) for c, k in terms]
        )
        return float(np.sum(projection.left([residual]) ** 2) / max(len(rows) - projection.rank, 1))

    def gain(before: float, after: float) -> float:
        return len(rows) * math.log((before + PREDICTED) / (after + PREDICTED))

    chance, blend = 2 * math.sqrt(2 * len(hidden)), left(hidden)
    if gain(variance, blend) < chance:
        return 0.0
    reach, single = range(1, max(lag for _, lag in hidden)), residual.astype(np.float32)
    sums = np.array([at(factors.news, rows, lag) @ single for lag in reach])
    lag, place = divmod(int(np.abs(sums).argmax()), len(factors.sharing))
    best = factors.sharing[place], reach[lag]
    alone = left([best])
    if gain(blend, alone) > 2 * MARGIN and gain(alone, left([best, *hidden])) < chance:
        return 0.0
    return float(1 - blend / (variance + PREDICTED))
