"""The columns that the default test works on.

They are the recorded values under every estimator: bins and ordinal patterns leave real dependence
behind in the conditioning set, which a test on them would take for a link.
"""

from collections.abc import Sequence

import numpy as np
import scipy

from .._data.columns import Column
from .._data.embedding import LaggedColumn, embed
from .._data.timeline import Rows
from .._support.arrays import Array, unit, without
from ..estimators import Discrete, Gaussian
from ..estimators.sample import Encoded
from .regression import linear_basis

_HEAVY_KURTOSIS = 3
SHAPES = 3


class Features:
    """Encoded columns, tamed."""

    def __init__(self, encoded: Encoded, columns: Sequence[Column]) -> None:
        self.encoded = encoded
        self.linear = isinstance(encoded.estimator, Gaussian)
        self._tamed = {column: _tamed(column) for column in dict.fromkeys(columns)}
        self._innovations: dict[Column, Array] = {}
        self._shapes: dict[Column, Array] = {}

    def embed(self, terms: Sequence[LaggedColumn], rows: Rows) -> Array:
        """Return the terms' values, with NaN where they are missing."""
        return embed([(self._tamed[column], lag) for column, lag in terms], rows)

    def shapes(self, terms: Sequence[LaggedColumn], rows: Rows) -> Array:
        """Return the `shapes` of each term, side by side."""
        for column, _ in terms:
            if column not in self._shapes:
                self._shapes[column] = shapes(self._tamed[column]).T.astype(np.float32, order="C")
        series = [(shape, lag) for column, lag in terms for shape in self._shapes[column]]
        return embed(series, rows, np.float32)

    def innovations(self, columns: Sequence[Column], rows: Rows) -> Array:
        """Return what each column's last few values do not linearly predict; 0 where missing."""
        for column in columns:
            if column not in self._innovations:
                values = np.nan_to_num(self._tamed[column])
                past = np.column_stack([np.r_[np.zeros(lag), values[:-lag]] for lag in (1, 2, 3)])
                left = unit(without(linear_basis(past), values))[:, 0].clip(-4, 4)
                self._innovations[column] = np.where(np.isnan(self._tamed[column]), 0, left)
        return embed([(self._innovations[column], 0) for column in columns], rows)

    def symbols(self, terms: Sequence[LaggedColumn], rows: Rows) -> Array | None:
        """Return the terms' symbols, if the estimator is `Discrete`."""
        discrete = isinstance(self.encoded.estimator, Discrete)
        return self.encoded.embed(terms, rows) if discrete else None


def quantiles(values: Array) -> Array:
    """Return each value's rank as a share, strictly between 0 and 1; ties share theirs."""
    ranks: Array = scipy.stats.rankdata(values, nan_policy="omit")
    return (ranks - 0.5) / np.count_nonzero(~np.isnan(values))


def shapes(values: Array) -> Array:
    """Return a series, and one period of a cosine and of a sine over its ranks; 0 where missing."""
    angles = 2 * np.pi * quantiles(values)
    table = np.column_stack([np.clip(values, -2.5, 2.5), np.cos(angles), np.sin(angles)])
    return np.nan_to_num(unit(table.round(9)))


def _tamed(column: Column) -> Array:
    """Z-score a series; if its tails are heavy, take its normal scores first.

    Only then, because ranks bend the smooth maps that the regression would fit exactly.
    """
    values = unit(column.values)[:, 0]
    if np.nanmean((values * values) ** 2) - 3 > _HEAVY_KURTOSIS:
        values = unit(scipy.special.ndtri(quantiles(column.values.astype(float))))[:, 0]
    return values
