"""P-values in logs."""

from .. import _core
from .._support.arrays import Array

log_chi_square = _core.log_chi_square  # of the upper tails; with no freedom, 0


def joined(log_p: Array, weights: Array) -> Array:
    """Return the log of the weighted harmonic mean of p-values, along the last axis (Wilson 2019).

    The weights are for all rows, or for each.
    """
    count = log_p.shape[-1]
    means = _core.joined(log_p.reshape(-1, count), weights.reshape(-1, count))
    return means.reshape(log_p.shape[:-1])
