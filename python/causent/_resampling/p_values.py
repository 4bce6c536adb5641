"""P-values from surrogates."""

from typing import NamedTuple

import numpy as np

from .._support.arrays import Array


def p_value(statistic: float, null: Array) -> float:
    """(1 + #{null >= statistic}) / (1 + surrogates), with near-ties counted as ties."""
    return (1 + int(np.sum(null >= statistic - 1e-10 * max(1, abs(statistic))))) / (1 + len(null))


class MaxStatistic(NamedTuple):
    """The best source, its statistic, and the largest statistic of any under each surrogate."""

    best: int
    statistic: float
    null: Array

    @property
    def p_value(self) -> float:
        return p_value(self.statistic, self.null)
