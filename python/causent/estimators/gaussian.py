"""The linear estimator."""

import math
from dataclasses import dataclass

import numpy as np

from .._checks import Array
from .._core import Workers
from .._input import Column
from .._workers import serial_blas
from .base import Estimator

# Variances below this, on standardised columns, are rounding error.
_TINY = 1e-24


@dataclass(frozen=True)
class Gaussian(Estimator):
    """Exact for jointly Gaussian series, and blind to nonlinear links.

    Transfer entropy under it is half of Granger causality.

    Examples
    --------
    >>> x, e = np.random.default_rng(0).normal(size=(2, 20000))
    >>> print(f"{ce.mutual_information(x, x + e, estimator='gaussian', base=2):.1f}")
    0.5
    """

    def least_rows(self, columns: int) -> int:
        return columns + 1

    def encode(self, column: Column) -> Array:
        self._require_numbers(column)
        return super().encode(column)

    def entropy(self, x: Array, z: Array, times: Array, workers: Workers) -> Array:
        x, z = x - x.mean(axis=0), z - z.mean(axis=0)
        with serial_blas():
            residuals = x - z @ np.linalg.lstsq(z, x, rcond=1e-10)[0] if z.shape[1] else x
            axes, lengths, _ = np.linalg.svd(residuals, full_matrices=False)
        variances = np.maximum(lengths**2 / len(x), _TINY)
        local: Array = ((axes * lengths) ** 2 / variances + np.log(2 * math.pi * variances)) / 2
        # A direction with no variance adds its constant alone, and so cancels in a difference.
        local[:, variances == _TINY] = math.log(2 * math.pi * math.e * _TINY) / 2
        total: Array = local.sum(axis=1)
        return total

    def information(self, x: Array, y: Array, z: Array, times: Array, workers: Workers) -> Array:
        before = self.entropy(y, z, times, workers)
        local: Array = before - self.entropy(y, np.hstack([x, z]), times, workers)
        return local
