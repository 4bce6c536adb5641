"""P-values in logs."""

import numpy as np
import scipy

from .._support.arrays import Array


def log_chi_square(statistic: Array, freedom: Array) -> Array:
    """Return the log of the upper tail, which does not underflow. With no freedom it is 0."""
    half, shape = np.maximum(statistic / 2, 1e-300), np.maximum(freedom, 1) / 2
    tail = scipy.special.gammaincc(shape, half)
    far = (shape - 1) * np.log(half) - half - scipy.special.gammaln(shape)
    logs: Array = np.where(tail > 1e-280, np.log(np.maximum(tail, 1e-280)), far)
    return np.asarray(np.where(freedom > 0, logs, 0))


def near_log_chi_square(statistic: Array, freedom: Array) -> Array:
    """Return nearly the same, several times as fast (Wilson and Hilferty 1931)."""
    counted = np.maximum(freedom, 1)
    score = (np.cbrt(statistic / counted) - 1 + 2 / (9 * counted)) * np.sqrt(4.5 * counted)
    return np.asarray(scipy.special.log_ndtr(-score) * (freedom > 0))


def joined(log_p: Array, weights: Array) -> Array:
    """Return the log of the weighted harmonic mean of p-values, along the last axis (Wilson 2019).

    Far in the tail it is Bonferroni's bound, but it charges nothing for tests that agree. Nearer
    in, the mean is too small, and the factor is the second term of the tail of a sum of 1 / p.
    """
    top = np.max(np.where(weights > 0, -log_p, 0), axis=-1, keepdims=True)
    weights = weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300)
    total = np.sum(weights * np.exp(np.minimum(-log_p - top, 0)), axis=-1, keepdims=True)
    mean = np.minimum(-top - np.log(np.maximum(total, 1e-300)), 0)
    terms = (1 - weights) * (scipy.special.entr(weights) - weights * mean)
    excess = np.exp(mean) * terms.sum(axis=-1, keepdims=True)
    # The odds are scaled, and not the p-value, so that large ones stay apart.
    return np.asarray(mean + np.log1p(excess) - np.log1p(excess * np.exp(mean)))[..., 0]
