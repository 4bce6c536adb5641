"""The features of all series in one table, so that one matrix product looks at every source."""

from collections.abc import Iterable, Sequence

import numpy as np

from .._data.columns import Column
from .._support.arrays import Array, orthonormal
from .._support.memory import require_memory
from .series import Series
from .tuning import FEATURES, ROUNDING

# A series' rows: its innovations; its features, each less those before it; and its state.
INNOVATION, LINE, STATE_ROW = 0, 1, FEATURES + 1


class Bank:
    """`table[row, series]` has a mean square of 1, or is 0. A `linear` one stops at the line."""

    def __init__(self, series: Sequence[Series], linear: bool) -> None:
        self._places = {one.column: place for place, one in enumerate(series)}
        self.labels = np.array([one.column.labels for one in series])
        shape = LINE + 1 if linear and not self.labels.any() else STATE_ROW + 1, len(series)
        require_memory("the features of all series", *shape, len(series[0].values), itemsize=4)
        self.table = np.zeros((*shape, len(series[0].values)), np.float32)
        for rows, one in zip(self.table.swapaxes(0, 1), series, strict=True):
            if one.column.constant:
                continue
            features = one.features_for(linear)
            centred = features - one.present * features.mean(axis=1, keepdims=True)
            axes, kept = orthonormal(centred)
            rows[LINE + kept] = axes * np.sqrt(len(one.rows))
            for row, values in [
                (INNOVATION, one.innovations),
                (STATE_ROW, None if linear else one.state),
            ]:
                if values is not None:
                    rows[row] = values / np.sqrt(values @ values / len(one.rows) + ROUNDING)
        self.live = self.table.any(axis=2)

    def places(self, columns: Iterable[Column]) -> Array:
        return np.array([self._places[column] for column in columns], np.intp)
