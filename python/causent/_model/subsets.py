"""The columns that describe a series in the fewest nats, found on one Gram matrix."""

import math
from typing import NamedTuple

import numpy as np

from .._support.arrays import Array
from .tuning import PREDICTED

_EVEN, _ODD = 24 / (16 * math.sqrt(3) - 27), 36 / (8 * math.sqrt(3) - 9)


class Subset(NamedTuple):
    columns: Array
    slopes: Array
    variance: float


def best_subset(gram: Array, rows: int, costs: Array, start: Array) -> Subset:
    """Explain the last column by others, each at its cost in nats. A cost of 0 keeps it in.

    The search begins with the columns `start`, since some may help only together.
    """
    table, held = gram.copy(), np.zeros(len(costs), bool)

    def sweep(i: int) -> None:
        pivot, line = table[i, i], table[i].copy()
        table[:] -= np.outer(line, line / pivot)
        table[i] = table[:, i] = line / abs(pivot)
        table[i, i] = -1 / pivot
        held[i] = not held[i]

    for i in np.flatnonzero(start | (costs == 0)).tolist():
        if table[i, i] > PREDICTED and held.sum() < rows / 3:
            sweep(i)
    for _ in range(4 * len(costs)):
        pivots, variance = table.diagonal()[:-1], table[-1, -1] + PREDICTED
        movable = np.where(held, costs > 0, pivots > PREDICTED)
        after = variance - table[-1, :-1] ** 2 / np.where(movable, pivots, np.inf)
        change = rows / 2 * np.log(np.maximum(after, PREDICTED) / variance)
        change = np.where(movable, change + np.where(held, -costs, costs), 0)
        if change.min(initial=0) > -PREDICTED:
            break
        sweep(int(change.argmin()))
    return Subset(np.flatnonzero(held), table[-1, :-1][held], max(table[-1, -1], 0) + PREDICTED)


def negentropy(values: Array) -> float:
    """Return the nats a row by which noise beats normal noise of its spread (Hyvärinen 1998)."""
    scores = (values - values.mean()) / (values.std() + PREDICTED)
    bell = np.exp(-(scores**2) / 2)
    return float(_ODD * np.mean(scores * bell) ** 2 + _EVEN * (bell.mean() - math.sqrt(0.5)) ** 2)
