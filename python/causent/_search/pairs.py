"""Pairs of parents that tell nothing one at a time, as in y = a xor b."""

from typing import NamedTuple

import numpy as np
import scipy

from .._support.arrays import Array
from .._support.memory import batches, require_memory


class Pair(NamedTuple):
    """Two columns of `shapes`, and the score that their product must reach to be believed."""

    first: int
    second: int
    critical: float


def strongest_pair(
    sources: Array, owners: Array, free: Array, targets: Array, alpha: float
) -> Pair | None:
    """Return the product of two sources that best correlates with a target, if beyond chance.

    Column j of `sources` belongs to `owners[j]`; a pair needs two owners, and a `free` column.
    All products are scored by two matrix products, against Bonferroni's bound.
    """
    require_memory("the candidates' squares", *sources.shape, itemsize=sources.itemsize)
    squares, rows = sources * sources, np.flatnonzero(free)
    best, pair = 0.0, (0, 0)
    for y in targets.T.astype(np.float32):
        for part in batches(len(rows), max(sources.shape)):
            chunk = rows[part]
            weighted = sources[:, chunk] * y[:, None]
            scores = (weighted.T @ sources) ** 2 / ((weighted * weighted).T @ squares + 1e-6)
            scores[owners[chunk, None] == owners] = 0
            i, j = np.unravel_index(scores.argmax(), scores.shape)
            if scores[i, j] > best:
                best, pair = float(scores[i, j]), (int(chunk[i]), int(j))
    tests = max(1, targets.shape[1] * len(rows) * (len(owners) - len(rows) / 2))
    critical = -float(scipy.special.ndtri(alpha / tests / 2))
    return Pair(*pair, critical) if best > critical**2 else None
