"""Tests on the estimator's own values: against surrogates, or against the paper's threshold."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from .._core import Workers
from .._data.embedding import LaggedColumn, complete, widened
from .._data.timeline import Rows
from .._support.arrays import Array
from .._support.memory import batches
from ..estimators.sample import Encoded, Sample
from .base import (
    Candidate,
    Conditioned,
    Evidence,
    LaggedVariable,
    Scoring,
    Test,
    Variables,
    columns_of,
)


class Estimates:
    """Causation entropies, in nats, at some rows and given the `known` drivers."""

    def __init__(
        self, encoded: Encoded, rows: Rows, workers: Workers, known: Sequence[LaggedColumn] = ()
    ) -> None:
        self.encoded, self.rows, self.workers, self._known = encoded, rows, workers, list(known)

    def at(self, rows: Rows) -> Estimates:
        return Estimates(self.encoded, rows, self.workers, self._known)

    def sample(self, target: Variables, source: Variables, given: Variables) -> Sample | None:
        """Return the sample on the rows that are complete in it, unless those are too few."""
        x, y, z = columns_of(source), columns_of(target), self._known + columns_of(given)
        estimator = self.encoded.estimator
        rows = self._holding(x + y + z, self.rows)
        if len(rows) < estimator.least_rows(len(x + y + z)):
            return None
        return Sample(self.encoded, x, y, z, rows)

    def _holding(self, terms: list[LaggedColumn], rows: Rows) -> Rows:
        terms = widened(terms, self.encoded.estimator.lookback)
        return complete(terms, self.encoded.timeline.reaching(rows, max(lag for _, lag in terms)))

    def value(
        self, target: Variables, source: LaggedVariable, given: Variables
    ) -> tuple[float, int]:
        """Return a source's causation entropy and the rows behind it."""
        sample = self.sample(target, [source], given)
        return (0.0, 0) if sample is None else (sample.value(self.workers)[0], len(sample.rows))

    def values(self, target: Variables, sources: Variables, given: Variables) -> Array:
        """Return each source's causation entropy: in batches, if they share rows and width."""
        widths, values = {len(source.columns) for source in sources}, np.full(len(sources), np.nan)
        sample = self.sample(target, [], given) if len(widths) == 1 else None
        if sample is not None and any(sample.telling):
            rows = self._holding(columns_of(sources), sample.rows)
            shared, (width,) = len(rows) == len(sample.rows), widths
            for part in batches(len(sources), len(sample.rows) * width) if shared else []:
                xs = self.encoded.embed(columns_of(sources[part]), sample.rows)
                if all(sample.informative(xs)):
                    values[part] = sample.information_of(xs, width, self.workers)
        for i in np.flatnonzero(np.isnan(values)).tolist():
            values[i] = self.value(target, sources[i], given)[0]
        return values

    def ranked(self, target: Variables, sources: Variables) -> Iterator[LaggedVariable]:
        """Yield the source that tells most, given those before it, and so on (Eq. 38-39)."""
        left, given = list(sources), list[LaggedVariable]()
        while left:
            best = int(self.values(target, left, given).argmax()) if len(left) > 1 else 0
            given.append(left.pop(best))
            yield given[-1]


class ThresholdTest(Test):
    """The paper's rule: a source passes if its causation entropy reaches a tolerance (Eq. 40)."""

    def __init__(self, estimates: Estimates, threshold: float) -> None:
        self._estimates, self._threshold = estimates, threshold

    def condition(self, target: Variables, given: Variables, tested: Variables = ()) -> Conditioned:
        def score(candidates: Sequence[Candidate]) -> list[Evidence]:
            values = self._estimates.values(target, [c[0] for c in candidates], given).tolist()
            return [Evidence(math.nan, v, c) for v, c in zip(values, candidates, strict=True)]

        return Scoring(score)

    def adjusted(self, evidence: Evidence, among: float) -> float:
        return -math.inf if evidence.strength >= self._threshold and evidence.strength else 0.0
