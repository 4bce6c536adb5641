"""The default test: does a source tell anything of the target, given Z? See docs/method.md."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy

from . import _core, _surrogates
from ._checks import Array
from ._residuals import Residuals

# Weak links are most often nearly linear. So that the other scores cost the plain correlation
# little power, each gives away this much, in standard deviations.
_CURVED_HANDICAP = 0.3
_SHAPELESS_HANDICAP = 0.6


def p_value(statistic: float, null: Array) -> float:
    """(1 + #{null >= statistic}) / (1 + surrogates), with near-ties counted as ties."""
    return (1 + int(np.sum(null >= statistic - 1e-10 * max(1, abs(statistic))))) / (1 + len(null))


class Verdict(NamedTuple):
    """The best source, its statistic, and the largest statistic of any under each surrogate."""

    best: int
    statistic: float
    null: Array

    @property
    def p_value(self) -> float:
        return p_value(self.statistic, self.null)


class _Scores(NamedTuple):
    """One row a score, one column a version of the target."""

    values: Array
    owners: Array
    handicap: float
    two_sided: bool = False


class DefaultTest:
    """Some sources against one target.

    Column j of `x` belongs to source `owners[j]`, and is NaN where missing. `symbols`, if the
    data are such, holds those of the first columns.
    """

    def __init__(self, target: Residuals, x: Array, owners: Array, symbols: Array | None) -> None:
        self._target, self._owners, self._symbols = target, owners, symbols
        missing = np.isnan(x)
        x = np.where(missing, 0, x)
        residuals, spent = target.regress(x)
        self._residuals = np.where(missing, np.nan, residuals)
        features = [np.clip(residuals, -4, 4)]
        if not target.linear:
            features.append(target.regress(np.sqrt(1 + x * x))[0])
        self._features = np.vstack([np.where(missing, 0, f).T for f in features]).astype(np.float32)
        # Two residuals both avoid the directions that both fits used. They meet in fewer
        # dimensions than a residual and a surrogate do, which inflates their correlation.
        shared = np.minimum(spent, target.spent.max()) / len(x)
        self._deflation = np.tile(np.sqrt(np.maximum(1 - shared, 0)), len(features))
        self._drawn: dict[int, list[_Scores]] = {}

    def verdict(self, count: int) -> Verdict:
        """Judge on `count` surrogates, reusing those of an earlier call.

        A source must stand out from every kind of surrogate that suits the target, so the kind
        that is hardest on the best source decides.
        """
        target = self._target
        kinds = [
            self._analytic(count) if target.linear else self._resampled(0, target.locally, count)
        ]
        kinds += [self._resampled(i + 1, draw, count) for i, draw in enumerate(target.in_time)]
        best = int(np.min([statistics for statistics, _ in kinds], axis=0).argmax())
        verdicts = [Verdict(best, float(statistics[best]), null) for statistics, null in kinds]
        return max(verdicts, key=lambda verdict: (verdict.p_value, -verdict.statistic))

    def _analytic(self, count: int) -> tuple[Array, Array]:
        """Correlations alone, against the quantiles of the largest of so many normal scores."""
        scores = list(self._correlations(np.arange(len(self._residuals))[None], observed=True))
        statistics = self._by_owner([s._replace(values=np.abs(s.values)) for s in scores])[:, 0]
        shares = (np.arange(1, count + 1) / (count + 1)) ** (1 / sum(len(s.values) for s in scores))
        return statistics, -scipy.special.ndtri((1 - shares) / 2)

    def _resampled(self, kind: int, draw: _surrogates.Draw, count: int) -> tuple[Array, Array]:
        drawn = self._drawn.get(kind, [])
        done = drawn[0].values.shape[1] if drawn else 0
        for size in _surrogates.batches(count + 1 - done, len(self._residuals)):
            rows, observed = draw(size), not drawn
            if observed:
                rows[0] = np.arange(rows.shape[1])
            scores = [
                *self._correlations(rows, observed),
                *self._shapeless(rows, observed, kind == 0),
            ]
            drawn = (
                scores
                if observed
                else [
                    old._replace(values=np.hstack([old.values, new.values]))
                    for old, new in zip(drawn, scores, strict=True)
                ]
            )
        self._drawn[kind] = drawn
        statistics = self._by_owner([_standardised(scores) for scores in drawn])
        return statistics[:, 0], statistics[:, 1:].max(axis=0)

    def _correlations(self, rows: Array, observed: bool) -> Iterator[_Scores]:
        """Correlate the sources and their sizes with the residual and its size.

        Each is studentised, so that a variance that changes with Z does not pass for a link.
        """
        target, width = self._target, len(self._owners)
        rows, squares = rows.astype(np.intp), self._features**2
        for curved, table in enumerate(
            [target.level] if target.linear else [target.level, target.size]
        ):
            for column in table.T:
                y = column.astype(np.float32).take(rows)
                sums = (self._features @ y.T).astype(float)
                y *= y
                values = sums / np.sqrt(squares @ y.T + 1e-20)
                if observed:
                    values[:, 0] *= self._deflation
                for part in range(len(values) // width):
                    handicap = _CURVED_HANDICAP * (curved + part)
                    yield _Scores(values[part * width :][:width], self._owners, handicap, True)

    def _shapeless(self, rows: Array, observed: bool, local: bool) -> Iterator[_Scores]:
        """Score dependence of any shape: column by column, then a lone source as a whole."""
        target, workers = self._target, self._target.workers
        if target.linear:
            return
        lone = not self._owners.any()
        y, z = target.symbols
        if self._symbols is None or y is None or z is None:
            x, y = self._residuals, target.values
            pairs = [(1, column) for column in y.T]
            if lone and x.shape[1] + y.shape[1] > 2:
                pairs.append((x.shape[1], y))
            for width, part in pairs:
                values = _core.coincidence_scores(x, width, part, rows, target.z, workers)
                yield _Scores(values, self._owners[::width].repeat(2), _SHAPELESS_HANDICAP)
            return
        if local:  # counts need exact states, not neighbours
            within = _surrogates.within_states(z, target.rng, workers)(len(rows))
            rows = np.vstack([rows[:1], within[1:]]) if observed else within
        x, ys = self._symbols, _core.joint_states(y).take(rows).T
        for width in {1, x.shape[1] if lone else 1} - {0}:
            values = _core.symbol_mutual_information_batch(x, width, ys, 1, z, workers)
            yield _Scores(values, self._owners[: x.shape[1] : width], _SHAPELESS_HANDICAP)

    def _by_owner(self, all_scores: list[_Scores]) -> Array:
        """Return each source's best score, for each version of the target."""
        values = np.vstack([scores.values - scores.handicap for scores in all_scores])
        owners = np.concatenate([scores.owners for scores in all_scores])
        order = np.argsort(owners, kind="stable")
        return np.maximum.reduceat(
            values[order], np.flatnonzero(np.diff(owners[order], prepend=-1))
        )


def _standardised(scores: _Scores) -> _Scores:
    """Measure each value against all the others in its row.

    That treats the data and the surrogates alike, and a strong link does not saturate its score.
    """
    values, count = scores.values, scores.values.shape[1]
    centred = values - values.mean(axis=1, keepdims=True)
    z = centred / (centred.std(axis=1, keepdims=True) + 1e-9)
    z *= np.sqrt(max(count - 2, 1) / np.maximum(count - 1 - z * z, 1e-6))
    return scores._replace(values=np.abs(z) if scores.two_sided else z)
