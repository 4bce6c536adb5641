"""The sample behind one estimate of I(X;Y|Z) or H(Y|Z)."""

import copy
import math
from collections.abc import Sequence

import numpy as np

from .._core import Workers
from .._data.columns import Column
from .._data.embedding import LaggedColumn, complete, embed, widened
from .._data.timeline import Rows, Timeline, listed
from .._support.arrays import Array
from .._support.memory import require_memory
from .base import Estimator

_COPIES = 5  # of a sample, at once: itself, jittered, joined, and in two of KSG's trees


class Encoded:
    """Columns on one time axis, as one estimator sees them."""

    def __init__(self, columns: Sequence[Column], timeline: Timeline, estimator: Estimator) -> None:
        self.timeline = timeline
        self.estimator = estimator
        self._encoded = estimator.encode_all(columns)
        self.alphabet = estimator.alphabet(self._encoded)
        self.dtype = (
            np.uint8 if self.alphabet <= 256 else np.int32 if self.alphabet < math.inf else float
        )

    def rows(self, terms: Sequence[LaggedColumn]) -> Rows:
        """Return the rows at which every term exists."""
        terms = widened(terms, self.estimator.lookback)
        return complete(terms, self.timeline.rows(lag for _, lag in terms))

    def embed(self, terms: Sequence[LaggedColumn], rows: Rows) -> Array:
        return embed([(self._encoded[c], lag) for c, lag in terms], rows, self.dtype)


class Sample:
    """Embedded X, Y and Z. X and Z lose the columns that can tell nothing, and may end up empty."""

    def __init__(
        self,
        encoded: Encoded,
        source: Sequence[LaggedColumn],
        target: Sequence[LaggedColumn],
        given: Sequence[LaggedColumn],
        rows: Rows | None = None,
    ) -> None:
        self.encoded, self.estimator = encoded, encoded.estimator
        self.target, self.given = target, given
        terms = [*source, *target, *given]
        self.rows = encoded.rows(terms) if rows is None else rows
        self.least_rows = least = self.estimator.least_rows(len(terms))
        if len(self.rows) < least:
            raise ValueError(
                f"only {len(self.rows)} of {encoded.timeline.given} rows are usable with lags "
                f"up to {max(lag for _, lag in terms)}, but {self.estimator} needs {least}; give "
                "more rows, or shorter histories"
            )
        what, size = "the lagged columns and their copies", np.dtype(encoded.dtype).itemsize
        require_memory(what, len(self.rows), len(terms), _COPIES, itemsize=size)
        x, self.y, self.z = (encoded.embed(part, self.rows) for part in (source, target, given))
        # Jitter would turn a constant into a real condition, which algorithm 2 gives a radius.
        varying = [_varies(self.z, c, head) for c, head in enumerate(_heads(self.z))]
        self.z = self.z if all(varying) else self.z[:, varying]
        self.telling = self.informative(self.y)
        keep = self.informative(x) if any(self.telling) else [False] * len(source)
        self.source = [term for term, kept in zip(source, keep, strict=True) if kept]
        self.x = x if all(keep) else x[:, keep]
        self._states = encoded.alphabet ** min(len(terms), 64)
        self._value: tuple[float, Array | None] | None = None

    def part(self, places: Array) -> Sample:
        """Return the same sample at some places among its rows."""
        other = copy.copy(self)
        other.rows, other._value = listed(self.rows)[places], None
        other.x, other.y, other.z = (np.asfortranarray(t[places]) for t in (self.x, self.y, self.z))
        return other

    def entropy(self, workers: Workers) -> Array:
        """The local values of H(Y|Z), in nats."""
        local = self.estimator.entropy(self.y, self.z, self.times, workers)
        return local + sum(self.estimator.log_unit(column) for column, _ in self.target)

    def advise(self) -> None:
        self.estimator.advise(self.x, self.y, self.z, self._states)

    def informative(self, table: Array) -> list[bool]:
        """Whether each column varies, and is not already among Z's."""
        given = list(enumerate(_heads(self.z)))
        return [
            _varies(table, c, head)
            and not any(head == other and (table[:, c] == self.z[:, j]).all() for j, other in given)
            for c, head in enumerate(_heads(table))
        ]

    @property
    def times(self) -> Array:
        series = [(self.encoded.timeline.times, 0)] if self.estimator.needs_order else []
        return embed(series, self.rows)

    def value(self, workers: Workers) -> tuple[float, Array | None]:
        """I(X;Y|Z) in nats, and its local values if they came with it."""
        self._value = self._value or self._estimate(workers)  # a test asks for it again
        return self._value

    def _estimate(self, workers: Workers) -> tuple[float, Array | None]:
        quick = (
            self.estimator.quick_value(self.x, self.y, self.z, self._states)
            if self.source
            else None
        )
        if quick is not None:
            return quick, None
        local = self.information(workers)
        return float(local.mean()), local

    def information(self, workers: Workers) -> Array:
        """The local values of I(X;Y|Z), in nats."""
        if not self.source:
            return np.zeros(len(self.rows))
        return self.estimator.information(self.x, self.y, self.z, self.times, workers)

    def information_of(self, xs: Array, width: int, workers: Workers) -> Array:
        """I(X;Y|Z) for other sources: each `width` adjacent columns of `xs`."""
        return self.estimator.information_batch(xs, width, self.y, self.z, self.times, workers)


def _heads(table: Array) -> list[list[float]]:
    """Return each column's first values, which mostly settle whether it varies or is another's."""
    return list(table[:16].T.tolist())


def _varies(table: Array, column: int, head: list[float]) -> bool:
    return head.count(head[0]) < len(head) or bool((table[:, column] != head[0]).any())
