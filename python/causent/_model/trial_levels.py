"""What a level for each trial does to a source.

A trial's mean holds its later rows. So a series less that mean seems to foretell the shocks that
it only follows, and the shorter the trials the more (Nickell 1981). Against a target with no
levels, a source therefore loses only the mean of its earlier rows. A target's levels take out the
source's whole mean, so there the source loses the part that follows the target.
"""

import numpy as np
import scipy

from .._support.arrays import Array
from .projection import Levels, beside
from .tuning import ROUNDING, ROWS_A_LEVEL


def most_beside_levels(trial: Array) -> int:
    """Return the most own lags. Those over most of a trial would stand in for its level."""
    return max(len(trial) // (int(np.count_nonzero(np.diff(trial))) + 1) // ROWS_A_LEVEL, 1)


def running(table: Array, trial: Array) -> Array:
    """Return the sums along the last axis, from the start of each trial. Trials are unbroken."""
    sums = np.cumsum(table, axis=-1)
    return np.asarray(sums - (sums - table)[..., np.searchsorted(trial, trial)])


def less_earlier_mean(within: Array, whole: Array, trial: Array) -> Array:
    """Return each series less its level as the rows so far tell it.

    `within` is `whole` less all its time terms. The fewer the rows, and the smaller the levels,
    the more of the level stays in: it is what shows a link in the first rows.
    """
    counts, last = running(np.ones(len(trial)), trial), np.searchsorted(trial, trial, "right") - 1
    levels = running(whole, trial)[:, last] / counts[last]
    levels -= levels.mean(axis=1, keepdims=True)
    rows_a_level = within.var(axis=1) / (levels.var(axis=1) + ROUNDING)
    table = within + levels
    return np.asarray(table - running(table, trial) / (counts + rows_a_level[:, None]))


def echo(source: Array, target: Array, order: int, trial: Array) -> Array:
    """Return the part of a source that follows the target, then or later, as its memory keeps it.

    Both series are less their levels. The source's autoregression has this `order`.
    """
    count, rows = len(trial), np.arange(len(trial))
    depth, lags = rows - np.searchsorted(trial, trial), np.arange(order + 1)[:, None]
    target = target - target[rows - depth]  # since its level holds its later rows
    table = np.vstack([source[rows - lags[1:]], target[rows - lags]])
    kept = depth >= order
    if not kept.any():
        return np.zeros(count)
    within = beside(int(kept.sum()), [], [Levels(trial[kept])])
    design, values = within.left(table[:, kept]), source[kept]
    memory = _slopes(design, values)[:order]
    # The levels take about this much from the memory (Nickell 1981).
    lost = (1 + memory.sum()) * within.rank / max(kept.sum() - within.rank, 1)
    memory[0] += min(lost, max(1 - memory.sum(), 0))
    drive = _slopes(design[order:], values - memory @ design[:order])
    bands = np.r_[1, -memory][:, None] * (depth[(rows + lags) % count] >= lags)
    return np.asarray(scipy.linalg.lapack.dtbtrs(bands, drive @ table[order:] * kept, uplo="L")[0])


def _slopes(design: Array, values: Array) -> Array:
    gram = design @ design.T
    ridge = ROUNDING * design.shape[1] * np.eye(len(gram))
    return np.asarray(np.linalg.solve(gram + ridge, design @ values))
