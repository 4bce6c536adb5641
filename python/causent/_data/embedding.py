"""Columns at lags: the rows at which they exist, whether those are enough, and their table."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.memory import require_memory
from .columns import Column
from .timeline import Rows, listed

LaggedColumn = tuple[Column, int]  # so many rows before the present


def lagged(columns: Iterable[Column], *lags: int) -> list[LaggedColumn]:
    return [(column, lag) for column in columns for lag in lags]


def widened(terms: Iterable[LaggedColumn], lookback: int) -> list[LaggedColumn]:
    """Return the terms and the `lookback` rows before each, without repeats."""
    if lookback:
        terms = [(c, lag + i) for c, lag in terms for i in range(lookback + 1)]
    return list(dict.fromkeys(terms))


def complete(terms: Iterable[LaggedColumn], rows: Rows) -> Rows:
    """Return those of `rows` at which no term is missing."""
    for column, lag in terms:
        if column.missing is not None:
            rows = listed(rows)
            rows = rows.compress(~column.missing[rows - lag])
    return rows


def least_to_test(conditions: int) -> int:
    """A fit spends a row on each condition, the constant and the source; a variance needs two."""
    return conditions + 4


def least_to_search(conditions: int) -> int:
    """Choosing among many tests needs the rows of one twice over, and one more condition's."""
    return 2 * least_to_test(conditions + 1)


def embed(series: Sequence[tuple[Array, int]], rows: Rows, dtype: Any = np.float64) -> Array:
    """Return one column for each (values, lag), at the given rows. It may be a view."""
    unbroken = len(rows) > 0 and rows[-1] - rows[0] == len(rows) - 1
    if unbroken and len({(id(values), lag - i) for i, (values, lag) in enumerate(series)}) == 1:
        (values, lag), width = series[0], len(series)  # a history is a view of its series
        span = np.asarray(values[rows[0] - lag - width + 1 : rows[-1] - lag + 1], dtype)
        return span[:, None] if width == 1 else _windows(span, width)
    require_memory("the lagged columns", len(rows), len(series), itemsize=np.dtype(dtype).itemsize)
    table = np.empty((len(series), len(rows)), dtype)
    for column, (values, lag) in zip(table, series, strict=True):
        column[:] = values[
            slice(rows[0] - lag, rows[-1] - lag + 1) if unbroken else listed(rows) - lag
        ]
    return table.T


def _windows(series: Array, width: int) -> Array:
    """Return `sliding_window_view(series, width)[:, ::-1]`, in a tenth of its time."""
    series, size = np.ascontiguousarray(series), series.itemsize
    shape, first = (len(series) - width + 1, width), (width - 1) * size
    return np.ndarray(shape, series.dtype, series.data.toreadonly(), first, (size, -size))
