"""The default test: does a source tell anything of the target, given Z? See docs/method.md."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy

from .. import _core
from .._model.residuals import CLIP, Residuals, autocorrelation
from .._resampling import surrogates
from .._resampling.p_values import MaxStatistic
from .._support.arrays import Array
from .._support.memory import batches, require_memory

# Weak links are most often nearly linear. So that the other scores cost the plain correlation
# little power, each gives away this much, in standard deviations.
_CURVED_HANDICAP = 0.3
_SPREAD_HANDICAP = 0.6
_SHAPELESS_HANDICAP = 0.6
_STRETCHES_SPENT = 4


class _Scores(NamedTuple):
    """One row a score, one column a version of the target."""

    values: Array
    owners: Array
    handicap: float
    two_sided: bool = False


class _Standardised(NamedTuple):
    """Each score on the data, and the largest under each surrogate of one kind."""

    observed: Array
    owners: Array
    null: Array


class DefaultTest:
    """Some sources against one target.

    Column j of `x` belongs to source `owners[j]`, and is NaN where missing. `symbols`, if the
    data are such, holds those of the first columns.
    """

    def __init__(self, target: Residuals, x: Array, owners: Array, symbols: Array | None) -> None:
        self._target, self._owners, self._symbols = target, owners, symbols
        rows, width = x.shape
        require_memory("the sources' residuals and their features", rows, 2 * width)
        self._residuals = np.empty((rows, width), order="F")
        self._autocorrelation = np.empty(width)
        features, taken = np.empty((1 if target.linear else 2, width, rows), np.float32), []
        for part in batches(width, rows):
            target.workers.poll()
            missing = np.isnan(x[:, part])
            gaps = missing.any()
            fit = target.regression.fit(np.where(missing, 0, x[:, part]) if gaps else x[:, part])
            self._residuals[:, part] = residuals = target.floored(fit)
            self._autocorrelation[part] = autocorrelation(residuals)
            taken.append(fit.taken)
            features[0, part] = residuals.T.clip(-CLIP, CLIP)
            if not target.linear:
                sizes = target.regression.fit(np.sqrt(1 + residuals**2))
                features[1, part] = target.floored(sizes).T
            if gaps:
                self._residuals[:, part][missing] = np.nan
                features[:, part][:, missing.T] = 0
        self._features, self._taken = features.reshape(-1, rows), np.hstack(taken)
        self._locally = None if target.linear else target.locally()
        self._in_time = target.in_time()
        self.resamples = bool(self._locally or self._in_time)
        self._drawn: dict[int, tuple[list[_Scores], Array]] = {}

    def run(self, count: int, allowances: Array | None = None, enough: float = 1) -> MaxStatistic:
        """Judge on `count` surrogates, reusing those of an earlier call.

        A score counts only as far as it stands out from every kind of surrogate that suits the
        target, less its source's allowance. A p-value above `enough` stands without more kinds.
        """
        kinds = [
            self._resampled(0, self._locally, count) if self._locally else self._analytic(count)
        ]
        while True:
            owners = kinds[0].owners
            statistics = np.min([kind.observed for kind in kinds], axis=0)
            statistics -= 0 if allowances is None else allowances[owners]
            best = statistics.argmax()
            results = [
                MaxStatistic(int(owners[best]), float(statistics[best]), kind.null)
                for kind in kinds
            ]
            hardest = max(results, key=lambda result: result.p_value)
            if hardest.p_value > enough or len(kinds) > len(self._in_time):
                return hardest
            kinds.append(self._resampled(len(kinds), self._in_time[len(kinds) - 1], count))

    def _analytic(self, count: int) -> _Standardised:
        """Correlations alone, against the quantiles of the largest of so many normal scores."""
        scores = list(self._correlations(np.arange(len(self._residuals))[None]))
        owners = np.concatenate([s.owners for s in scores])
        observed = np.abs(np.concatenate([s.values[:, 0] for s in scores]))
        deflation = self._deflation(np.ones(len(self._taken)))
        return _Standardised(
            observed * deflation[owners], owners, _largest_normal(len(owners), count)
        )

    def _resampled(self, kind: int, draw: surrogates.Draw, count: int) -> _Standardised:
        drawn, deflation = self._drawn.get(kind, ([], np.empty(0)))
        done = drawn[0].values.shape[1] if drawn else 0
        for size in surrogates.batch_sizes(count + 1 - done, len(self._residuals)):
            rows, observed = draw(size), not drawn
            if observed:
                sample = self._target.values[rows[:16].T].reshape(rows.shape[1], -1)
                deflation = self._deflation(
                    np.mean(self._target.regression.along_axes(sample) ** 2, axis=1)
                )
                rows[0] = np.arange(rows.shape[1])
            scores = [*self._correlations(rows), *self._shapeless(rows, observed, kind == 0)]
            held = sum(len(some.values) for some in scores)  # twice, while a batch is joined on
            require_memory("the surrogates' scores", 2 * held, count + 1)
            drawn = (
                scores
                if observed
                else [
                    old._replace(values=np.hstack([old.values, new.values]))
                    for old, new in zip(drawn, scores, strict=True)
                ]
            )
        self._drawn[kind] = drawn, deflation
        tables = (_standardised(scores, deflation) for scores in drawn)
        firsts, nulls = zip(
            *((t[:, 0].copy(), t[:, 1:].max(axis=0, initial=-np.inf)) for t in tables), strict=True
        )
        owners = np.concatenate([scores.owners for scores in drawn])
        return _Standardised(np.concatenate(firsts), owners, np.max(nulls, axis=0))

    def _deflation(self, energies: Array) -> Array:
        """Return the factor that makes each source's scores comparable with surrogates'.

        Two residuals both avoid the axes that both fits took, so they meet in fewer dimensions
        than a residual and a surrogate do. `energies` are the surrogates' along each axis.
        """
        shared = energies @ np.minimum(self._taken, self._target.taken.max(axis=1, keepdims=True))
        # Where the source and Z are both slow, rows come in stretches that count as one, and the
        # fit spends a few of those. Two random walks would otherwise look linked.
        slow = np.clip(self._autocorrelation * self._target.autocorrelation, 0, 0.999)
        stretches = np.minimum(_STRETCHES_SPENT * 2 * slow / (1 - slow), 0.6 * len(self._residuals))
        shared = np.maximum(shared, stretches)
        most = np.zeros(self._owners.max() + 1)
        np.maximum.at(most, self._owners, shared / len(self._residuals))
        return np.asarray(np.sqrt(np.maximum(1 - most, 0)))

    def _correlations(self, rows: Array) -> Iterator[_Scores]:
        """Correlate the sources and their sizes with the residual and its size.

        Each is studentised, so that a variance that changes with Z does not pass for a link.
        """
        target, width = self._target, len(self._owners)
        rows, parts = rows.astype(np.intp), batches(*self._features.shape)
        for curved, table in enumerate([target.level, target.size]):
            for column in table.T:
                y = column.astype(np.float32).take(rows)
                sums = (self._features @ y.T).astype(float)
                y *= y
                squares = np.vstack([self._features[some] ** 2 @ y.T for some in parts])
                values = sums / np.sqrt(squares + 1e-20)
                for part in range(len(values) // width):
                    handicap = _CURVED_HANDICAP * part + _SPREAD_HANDICAP * curved
                    yield _Scores(values[part * width :][:width], self._owners, handicap, True)

    def _shapeless(self, rows: Array, observed: bool, local: bool) -> Iterator[_Scores]:
        """Score dependence of any shape: column by column, then a lone source as a whole."""
        target, workers = self._target, self._target.workers
        if target.linear:
            return
        lone = not self._owners.any()
        y, z = target.symbols
        if self._symbols is None or y is None or z is None:
            x: Array = self._residuals
            y = target.values
            pairs = [(1, column) for column in y.T]
            if lone and x.shape[1] + y.shape[1] > 2:
                pairs.append((x.shape[1], y))
            for width, part in pairs:
                values = _core.coincidence_scores(x, width, part, rows, target.z, workers)
                yield _Scores(values, self._owners[::width].repeat(2), _SHAPELESS_HANDICAP)
            return
        x, y = self._symbols, _core.joint_states(y)[:, None]
        for width in [1, x.shape[1]] if lone and x.shape[1] > 1 else [1]:

            def information(ys: Array, given: Array, width: int = width) -> Array:
                return _core.symbol_mutual_information_batch(x, width, ys.T, 1, given, workers)

            if local:  # counts need exact states, not neighbours
                within = surrogates.within_states(z, target.rng, workers)(len(rows))
                within[: int(observed)] = rows[: int(observed)]
                values = information(y.take(within), z)
            else:  # Z moves with Y: I(X; Y | Z) = I(X; Y, Z) - I(X; Z)
                both, given = _core.joint_states(np.hstack([y, z])), _core.joint_states(z)
                values = information(both.take(rows), z[:, :0]) - information(
                    given.take(rows), z[:, :0]
                )
            yield _Scores(values, self._owners[: x.shape[1] : width], _SHAPELESS_HANDICAP)


@functools.lru_cache(maxsize=16)
def _largest_normal(scores: int, count: int) -> Array:
    """Return `count` even quantiles of the largest magnitude among so many normal scores."""
    shares = (np.arange(1, count + 1) / (count + 1)) ** (1 / scores)
    quantiles: Array = -scipy.special.ndtri((1 - shares) / 2)
    quantiles.setflags(write=False)
    return quantiles


def _standardised(scores: _Scores, deflation: Array) -> Array:
    """Measure each value against all the others in its row.

    That treats the data and the surrogates alike, and a strong link does not saturate its score.
    """
    values, count = scores.values.copy(), scores.values.shape[1]
    values -= values[:, 1:].mean(axis=1, keepdims=True)
    values[:, 0] *= deflation[scores.owners]
    centred = values - values.mean(axis=1, keepdims=True)
    z = centred / (centred.std(axis=1, keepdims=True) + 1e-9)
    z *= np.sqrt(max(count - 2, 1) / np.maximum(count - 1 - z * z, 1e-6))
    return np.asarray((np.abs(z) if scores.two_sided else z) - scores.handicap)
