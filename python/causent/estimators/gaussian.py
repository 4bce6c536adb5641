"""The linear estimator."""

from dataclasses import dataclass

from .. import _core
from .._core import Workers
from .._data.columns import Column
from .._support.arrays import Array
from .base import Estimator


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
        return _core.gaussian_entropy(x, z, workers)

    def information(self, x: Array, y: Array, z: Array, times: Array, workers: Workers) -> Array:
        return _core.gaussian_informations(x, [x.shape[1]], y, z)[0][0]

    def information_batch(
        self, xs: Array, width: int, y: Array, z: Array, times: Array, workers: Workers
    ) -> Array:
        return _core.gaussian_information_batch(xs, width, y, z, workers)
