"""P-values from surrogates."""

import numpy as np
import scipy

from .._support.arrays import Array


def p_value(statistic: float, null: Array) -> float:
    """(1 + #{null >= statistic}) / (1 + surrogates), with near-ties counted as ties."""
    return (1 + int(np.sum(null >= statistic - 1e-10 * max(1, abs(statistic))))) / (1 + len(null))


def q_values(p_values: Array) -> Array:
    """Return Benjamini and Hochberg's adjustment, over those that are not NaN."""
    adjusted, tested = p_values.copy(), ~np.isnan(p_values)
    adjusted[tested] = scipy.stats.false_discovery_control(p_values[tested])
    return adjusted
