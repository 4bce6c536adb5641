"""Searches and rankings on the estimator's own values."""

from collections.abc import Iterator, Sequence

import numpy as np

from .._core import Workers
from .._data.embedding import complete, widened
from .._independence.surrogate import null_values, surrogates_of
from .._resampling.p_values import MaxStatistic
from .._support.arrays import Array
from .._support.memory import batches
from ..estimators.sample import Encoded, Sample
from .candidates import LaggedVariable, Problem, columns_of
from .selection import prune, share_of_others


class Ranking:
    """Causation entropies into one target, in nats."""

    def __init__(self, encoded: Encoded, problem: Problem, workers: Workers) -> None:
        self.encoded, self.problem, self.workers = encoded, problem, workers

    def sample(
        self, source: Sequence[LaggedVariable], given: Sequence[LaggedVariable]
    ) -> Sample | None:
        """Return the sample on the rows that are complete in it, unless those are too few."""
        problem, estimator = self.problem, self.encoded.estimator
        x, y, z = (
            columns_of(source),
            columns_of([problem.target]),
            problem.known + columns_of(given),
        )
        rows = complete(widened(x + y + z, estimator.lookback), problem.rows)
        if len(rows) < estimator.least_rows(len(x + y + z)):
            return None
        return Sample(self.encoded, x, y, z, rows)

    def value(self, parent: LaggedVariable, given: Sequence[LaggedVariable]) -> tuple[float, int]:
        """Return a parent's causation entropy and the rows behind it."""
        sample = self.sample([parent], given)
        if sample is None:
            return 0.0, 0
        return sample.value(self.workers)[0], len(sample.rows)

    def values(
        self, candidates: Sequence[LaggedVariable], given: Sequence[LaggedVariable]
    ) -> Array:
        """Return each candidate's causation entropy: at once, if they share rows and width."""
        terms, widths = columns_of(candidates), {len(candidate.columns) for candidate in candidates}
        sample = self.sample([], given) if len(widths) == 1 else None
        if sample is not None and any(sample.telling):
            rows = complete(widened(terms, self.encoded.estimator.lookback), sample.rows)
            if len(rows) == len(sample.rows):
                parts = batches(len(candidates), len(rows) * widths.pop())
                return np.concatenate([self._batch(sample, candidates[p], given) for p in parts])
        return np.array([self.value(candidate, given)[0] for candidate in candidates])

    def _batch(
        self, sample: Sample, candidates: Sequence[LaggedVariable], given: Sequence[LaggedVariable]
    ) -> Array:
        xs = self.encoded.embed(columns_of(candidates), sample.rows)
        if all(sample.informative(xs)):
            return sample.information_of(xs, len(candidates[0].columns), self.workers)
        return np.array([self.value(candidate, given)[0] for candidate in candidates])

    def ranked(
        self, candidates: Sequence[LaggedVariable], given: Sequence[LaggedVariable] = ()
    ) -> Iterator[LaggedVariable]:
        """Yield the candidate that tells most, given those before it, and so on (Eq. 38-39)."""
        left, given = list(candidates), list(given)
        while left:
            given.append(left.pop(int(self.values(left, given).argmax()) if len(left) > 1 else 0))
            yield given[-1]

    def above(self, threshold: float) -> dict[LaggedVariable, tuple[float, int]]:
        """The paper's search: rank the candidates until one falls below `threshold` (Eq. 40)."""
        chosen: dict[LaggedVariable, tuple[float, int]] = {}
        for parent in self.problem.required:
            chosen[parent] = self.value(parent, list(chosen))
        for parent in self.ranked(self.problem.candidates, self.problem.required):
            value, rows = self.value(parent, list(chosen))
            if value < threshold or value == 0:
                break
            chosen[parent] = value, rows
        return chosen

    def tested(
        self, method: str, alpha: float, rng: np.random.Generator
    ) -> dict[LaggedVariable, float]:
        """Search by the estimate itself, against surrogate sources made by `method`."""
        problem, count = self.problem, max(199, int(5 / alpha))
        alpha *= share_of_others(problem)
        own_lag = problem.own_lag

        def test(candidates: list[LaggedVariable], given: list[LaggedVariable]) -> MaxStatistic:
            values, null = np.zeros(len(candidates)), np.full(count, -np.inf)
            seed = rng.integers(2**63)  # all candidates are reordered alike
            for i, candidate in enumerate(candidates):
                sample = self.sample(
                    [candidate], [p for p in dict.fromkeys([*given, own_lag]) if p != candidate]
                )
                if sample is not None and sample.source:
                    draw = surrogates_of(sample, method, np.random.default_rng(seed), self.workers)
                    shuffled = null_values(sample, draw, count, self.workers)
                    # Each candidate has its own bias, which its surrogates share.
                    both = np.r_[sample.value(self.workers)[0], shuffled]
                    values[i] = both[0] - both.mean()
                    null = np.maximum(null, shuffled - both.mean())
            return MaxStatistic(int(values.argmax()), float(values.max()), np.maximum(null, 0))

        parents = problem.required + [p for p in problem.candidates if p == own_lag]
        left, critical = [p for p in problem.candidates if p != own_lag], np.zeros(count)
        while left:
            result = test(left, parents)
            if result.p_value > alpha:
                critical = result.null
                break
            parents.append(left.pop(result.best))

        def test_parent(parent: LaggedVariable, parents: list[LaggedVariable]) -> MaxStatistic:
            result = test([parent], parents)
            return result._replace(null=np.maximum(result.null, critical))

        return prune(parents, problem.required, test_parent, alpha)
