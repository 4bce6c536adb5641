"""The linear estimator."""

import math
from dataclasses import dataclass

import numpy as np

from .._core import Workers
from .._data.columns import Column
from .._support.arrays import Array
from .._support.threads import serial_blas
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
        with serial_blas():
            axes, lengths, _ = np.linalg.svd(_residuals(x, z), full_matrices=False)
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

    def quick_value(self, x: Array, y: Array, z: Array, states: float) -> float | None:
        return float(self.information_batch(x, x.shape[1], y, z, z[:, :0], Workers(1))[0])

    def information_batch(
        self, xs: Array, width: int, y: Array, z: Array, times: Array, workers: Workers
    ) -> Array:
        with serial_blas():
            left = _residuals(np.concatenate([y.T, xs.T]).T, z)
            y, sources = left[:, : y.shape[1]], left[:, y.shape[1] :].T.reshape(-1, width, len(y))
            energies, axes = np.linalg.eigh(sources @ sources.swapaxes(1, 2))
            shared = (
                axes.swapaxes(1, 2)
                @ (sources @ y)
                / np.sqrt(np.maximum(energies, 1e-14 * len(y)))[..., None]
            )
            before, after = (
                np.linalg.eigvalsh(c) / len(y)
                for c in (y.T @ y, y.T @ y - shared.swapaxes(1, 2) @ shared)
            )
        values: Array = np.log(np.maximum(before, _TINY) / np.maximum(after, _TINY)).sum(axis=1) / 2
        # Covariances square the rounding error, which matters only where the fit is nearly exact.
        for i in np.flatnonzero(after.min(axis=1) < 1e-8):
            values[i] = self.information(xs[:, i * width :][:, :width], y, z, times, workers).mean()
        return values


def _residuals(x: Array, z: Array) -> Array:
    axes, lengths, _ = np.linalg.svd(z - z.mean(axis=0), full_matrices=False)
    axes = axes[:, lengths > 1e-10 * lengths.max(initial=0)]
    left: Array = x - x.mean(axis=0)
    left -= axes @ (axes.T @ left)
    return left
