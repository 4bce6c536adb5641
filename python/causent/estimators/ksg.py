"""The nearest-neighbour estimator."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from .. import _core
from .._core import Workers
from .._data.columns import Column
from .._support.arrays import Array
from .._support.checks import flag, real, whole
from .._support.limits import MOST_NEIGHBOURS
from .base import Estimator

# Standard deviations between two labels: more than between any neighbours in the other columns.
_LABEL_SPACING = 100


@dataclass(frozen=True, kw_only=True)
class KSG(Estimator):
    """Kraskov, Stögbauer and Grassberger's estimator; for entropy, Kozachenko and Leonenko's.

    Parameters
    ----------
    k : int
        Nearest neighbours. More give less variance and more bias.
    ksg_id : {1, 2}
        Kraskov's algorithm: one radius, or one for each of X, Y and Z.
    minkowski_p : float
        The norm inside each of X, Y and Z, from 1 to infinity. The three combine by maximum.
    noise_level : float, None or False
        The jitter that breaks ties, in standard deviations of each column. It is seeded, so an
        estimate repeats exactly. 0, None and False turn it off.
    normalize : bool
        Z-score each series first.
    theiler : int
        Rows within so many steps, in the same trial, are not each other's neighbours.
    shared_radius : bool
        With ``ksg_id=2``, use algorithm 1's radius, as infomeasure's manual prints it. That
        formula is biased; it is here to reproduce earlier numbers.

    Examples
    --------
    >>> x, e = np.random.default_rng(0).normal(size=(2, 2000))
    >>> print(f"{ce.mutual_information(x, x + e, estimator=ce.KSG(k=8)):.1f}")
    0.3
    """

    k: int = field(default=4, kw_only=False)
    ksg_id: int = 1
    minkowski_p: float = math.inf
    noise_level: float | None = 1e-8
    normalize: bool = True
    theiler: int = 0
    shared_radius: bool = False

    def __post_init__(self) -> None:
        whole("k", self.k, 1, MOST_NEIGHBOURS)
        whole("ksg_id", self.ksg_id, 1, 2)
        if self.minkowski_p != math.inf:
            real("minkowski_p", self.minkowski_p, 1)
        if self.noise_level is not None and self.noise_level is not False:
            real("noise_level", self.noise_level, 0, 1)
        flag("normalize", self.normalize)
        whole("theiler", self.theiler, 0, 10**9)
        if flag("shared_radius", self.shared_radius) and self.ksg_id != 2:
            raise ValueError("shared_radius=True is a variant of algorithm 2; pass ksg_id=2 too")

    @property
    def _options(self) -> _core.KsgOptions:
        noise = self.noise_level or 0.0
        return _core.KsgOptions(
            self.k, self.ksg_id, bool(self.shared_radius), self.minkowski_p, noise, self.theiler
        )

    @property
    def needs_order(self) -> bool:
        return self.theiler > 0

    def least_rows(self, columns: int) -> int:
        return self.k + 1

    def encode(self, column: Column) -> Array:
        return super().encode(column) if self.normalize else column.values

    def encode_all(self, columns: Sequence[Column]) -> dict[Column, Array]:
        """Labels have no order, so rows of different labels are never neighbours (Ross 2014)."""
        encoded = super().encode_all([column for column in columns if not column.labels])
        if labels := [column for column in columns if column.labels]:
            spreads = [_core.standardize(values, True)[1][0] for values in encoded.values()]
            spacing = _LABEL_SPACING * float(max(spreads, default=0) or 1)
            encoded |= {column: spacing * column.values for column in labels}
        return encoded

    def log_unit(self, column: Column) -> float:
        return super().log_unit(column) if self.normalize else 0.0

    def entropy(self, x: Array, z: Array, times: Array, workers: Workers) -> Array:
        return _core.ksg_entropy(x, z, times, self._options, workers)

    def information(self, x: Array, y: Array, z: Array, times: Array, workers: Workers) -> Array:
        return _core.ksg_mutual_information(x, y, z, times, self._options, workers)

    def information_batch(
        self, xs: Array, width: int, y: Array, z: Array, times: Array, workers: Workers
    ) -> Array:
        return _core.ksg_mutual_information_batch(xs, width, y, z, times, self._options, workers)
