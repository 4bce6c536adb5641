"""Estimators that turn values into symbols and count them."""

import numbers
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from .. import _core
from .._core import Workers
from .._data.columns import Column
from .._support.arrays import Array
from .._support.checks import choice, real, whole
from .._support.errors import warn
from .._support.limits import MOST_BINS
from .base import Estimator


class Counting(Estimator):
    """Plug-in estimates from the frequencies of symbols."""

    _remedy: ClassVar[str]

    def alphabet(self, encoded: dict[Column, Array]) -> float:
        tops = [
            c.extent[1] if values is c.values else values.max() for c, values in encoded.items()
        ]
        return int(max(tops, default=0)) + 1

    def log_unit(self, column: Column) -> float:
        return 0.0

    def advise(self, x: Array, y: Array, z: Array, states: float) -> None:
        rows = len(x)
        if rows < 20 or states < rows / 2:
            return
        states = int(_core.joint_states(np.hstack([x, y, z])).max()) + 1
        if states > rows / 2:
            warn(
                f"the possible states outnumber the samples ({states} different ones in {rows} "
                f"rows), so the estimate is mostly bias; {self._remedy}"
            )

    def entropy(self, x: Array, z: Array, times: Array, workers: Workers) -> Array:
        return _core.symbol_entropy(x, z, workers)

    def information(self, x: Array, y: Array, z: Array, times: Array, workers: Workers) -> Array:
        return _core.symbol_mutual_information(x, y, z, workers)

    def quick_value(self, x: Array, y: Array, z: Array, states: float) -> float | None:
        fits = x.dtype == np.uint8 and states <= min(_core.MOST_BYTE_STATES, 8 * len(x))
        return _core.byte_mutual_information(x, y, z) if fits else None

    def information_batch(
        self, xs: Array, width: int, y: Array, z: Array, times: Array, workers: Workers
    ) -> Array:
        return _core.symbol_mutual_information_batch(xs, width, y, y.shape[1], z, workers)[:, 0]


@dataclass(frozen=True)
class Discrete(Counting):
    """Each distinct value is a symbol: any integers, floats or strings.

    Examples
    --------
    >>> print(f"{ce.entropy(list('abacabad'), estimator=ce.Discrete(), base=2):.2f}")
    1.75
    """

    _remedy = "use shorter histories or, for continuous values, KSG or Binned"

    def encode(self, column: Column) -> Array:
        low, high = column.extent
        if column.missing is None and column.whole and high - low < 1024:
            return column.values - low if low else column.values
        return np.unique(column.values, return_inverse=True)[1]


@dataclass(frozen=True, kw_only=True)
class Binned(Counting):
    """Cut each column into bins, closed on the left; the last is closed on the right too.

    Parameters
    ----------
    bins : int or sequence of float
        The number of bins, or their ascending edges.
    range : (float, float), optional
        The span to divide evenly. By default, each column's own. Values outside it are an error.
    by : {"width", "quantile"}
        Bins of equal width, or with equally many rows.

    Examples
    --------
    >>> x = np.linspace(0, 1, 1600)
    >>> print(f"{ce.entropy(x, estimator=ce.Binned(16, range=(0, 1)), base=2):.2f}")
    4.00
    """

    bins: int | Sequence[float] = field(default=16, kw_only=False)
    range: tuple[float, float] | None = None
    by: str = "width"

    _remedy = "use fewer bins, shorter histories, or KSG"

    def __post_init__(self) -> None:
        choice("by", self.by, ["width", "quantile"])
        if np.ndim(self.bins) == 0:
            whole("bins", self.bins, 2, MOST_BINS)
        else:
            object.__setattr__(self, "bins", _ascending("bins", self.bins))
            if self.range is not None or self.by != "width":
                raise ValueError("bins gives the edges, so leave out range and by")
        if self.range is not None:
            object.__setattr__(self, "range", _ascending("range", self.range))
            if len(self.range) != 2 or self.by != "width":
                raise ValueError('range must be (low, high), and goes only with by="width"')

    def encode(self, column: Column) -> Array:
        if column.labels:
            return Discrete().encode(column)
        low, high = column.extent
        if isinstance(self.bins, Sequence):
            edges = np.array(self.bins)
        elif self.by == "quantile":
            edges = np.quantile(column.present, np.linspace(0, 1, self.bins + 1))
            # Where ties make the lowest bin empty, they get a bin to themselves.
            edges[1:][edges[1:] == low] = np.nextafter(low, np.inf)
        else:
            first, last = self.range or (low, high)
            edges = np.linspace(first, last, self.bins + 1)
        if low < edges[0] or high > edges[-1]:
            raise ValueError(
                f"{column.name} runs from {low} to {high}, outside the bins ({edges[0]} to "
                f"{edges[-1]}); widen them, or leave out range"
            )
        return np.searchsorted(edges[1:-1], column.values, side="right")


@dataclass(frozen=True)
class Ordinal(Counting):
    """A symbol is the order of the last `order` values (Bandt and Pompe 2002).

    Of two equal values, the earlier counts as the smaller.

    Examples
    --------
    >>> print(f"{ce.entropy([4, 7, 9, 10, 6, 11, 3], estimator=ce.Ordinal(3), base=2):.2f}")
    1.52
    """

    order: int = 3

    _remedy = "use a lower order or shorter histories"

    def __post_init__(self) -> None:
        whole("order", self.order, 2, 12)  # 12! patterns fit in 32 bits

    @property
    def lookback(self) -> int:
        return self.order - 1

    def encode(self, column: Column) -> Array:
        self._require_numbers(column)
        values = column.values
        patterns, falls = np.zeros((2, len(values)), np.int32)
        # The Lehmer code: digit d counts the values above x[t] among the d before it.
        for d in range(1, self.order):
            falls[d:] += values[:-d] > values[d:]
            patterns[1:] = patterns[:-1] * (d + 1) + falls[1:]
        return np.asarray(patterns)


def _ascending(name: str, values: Any) -> tuple[float, ...]:
    edges = () if isinstance(values, numbers.Real) else tuple(real(name, v) for v in values)
    if len(edges) < 2 or np.any(np.diff(edges) <= 0):
        raise ValueError(f"{name} must hold at least two ascending numbers, not {values!r}")
    return edges
