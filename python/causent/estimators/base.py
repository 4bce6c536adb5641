"""What every estimator provides: I(X;Y|Z) and H(X|Z) on embedded columns."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from .. import _core
from .._core import Workers
from .._data.columns import Column
from .._support.arrays import Array


class Estimator(ABC):
    """The base of `KSG`, `Binned`, `Discrete`, `Ordinal` and `Gaussian`.

    Its methods are internal. They take tables with one row a sample, and work in nats.
    """

    @property
    def lookback(self) -> int:
        """How many earlier rows go into one encoded value."""
        return 0

    @property
    def needs_order(self) -> bool:
        """Whether the order of the rows matters, even with no lags."""
        return self.lookback > 0

    def least_rows(self, columns: int) -> int:
        """The fewest rows that give an estimate on so many columns."""
        return 1

    def encode(self, column: Column) -> Array:
        """Transform a whole series, before it is embedded."""
        if column.far:
            return np.asarray((column.values - np.median(column.present)) / _spread(column))
        return _core.standardize(column.values, True)[0][:, 0]

    def encode_all(self, columns: Sequence[Column]) -> dict[Column, Array]:
        """Transform the series that one call uses together."""
        return {column: self.encode(column) for column in columns}

    def alphabet(self, encoded: dict[Column, Array]) -> float:
        """How many values any of these encoded series may take."""
        return math.inf

    def log_unit(self, column: Column) -> float:
        """The entropy that `encode` takes out of a column."""
        return float(np.log(_spread(column)))

    def advise(self, x: Array, y: Array, z: Array, states: float) -> None:
        """Warn if the estimate on these tables, of at most so many joint states, says little."""
        return

    @abstractmethod
    def entropy(self, x: Array, z: Array, times: Array, workers: Workers) -> Array:
        """The local values of H(X|Z)."""

    @abstractmethod
    def information(self, x: Array, y: Array, z: Array, times: Array, workers: Workers) -> Array:
        """The local values of I(X;Y|Z)."""

    def quick_value(self, x: Array, y: Array, z: Array, states: float) -> float | None:
        """I(X;Y|Z), where that is much cheaper than its local values."""
        return None

    @abstractmethod
    def information_batch(
        self, xs: Array, width: int, y: Array, z: Array, times: Array, workers: Workers
    ) -> Array:
        """I(X;Y|Z) for each X of `width` adjacent columns in `xs`."""

    def _require_numbers(self, column: Column) -> None:
        if column.labels:
            raise TypeError(
                f"{column.name} holds labels, but {type(self).__name__} needs numbers; "
                "use the default estimator"
            )


def _spread(column: Column) -> float:
    """Return the standard deviation, past any spikes and any values that recur far away."""
    values = column.values[~np.isin(column.values, column.far)] if column.far else column.values
    return float(_core.standardize(values, True)[1][0])
