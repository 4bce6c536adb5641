"""The search for one target's parents (Sun and Bollt 2014; Sun, Taylor and Bollt 2015)."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from .._core import Workers
from .._data.embedding import complete, embed, least_to_search
from .._data.timeline import Rows, listed
from .._independence.default import DefaultTest
from .._model.features import SHAPES, Features, shapes
from .._model.residuals import Residuals
from .._resampling.p_values import MaxStatistic
from .._support.arrays import Array
from . import pairs
from .candidates import LaggedVariable, Problem, columns_of

# Enough surrogates to see that a link is overwhelming, by this margin over all of them.
_FEW = 63
_MARGIN = 2.0
# The shares of alpha spent on single parents and on pairs.
_SINGLES, _PAIRS = 0.9, 0.1
# Above this correlation between adjacent lags, their difference is a candidate too.
_SLOW = 0.8
# Above this one, two variables are told apart by how well they fit.
_TWIN = 0.95
# The share of a same-time correlation, beyond chance, that a lagged score must exceed.
_HIDDEN_DRIVER_SHARE = 0.2


def surrogates_for(alpha: float) -> int:
    """Return enough surrogates to resolve `alpha`; with the data, they fill whole vectors."""
    return 64 * math.ceil(max(4, 0.05 / alpha)) - 1


def share_of_others(problem: Problem) -> float:
    """The target's own lag 1 is tested apart from the other candidates, and needs its share."""
    apart = problem.own_lag in problem.candidates
    return max(len(problem.candidates) - apart, 1) / max(len(problem.candidates), 1)


def _overwhelms(result: MaxStatistic, critical: Array | None = None) -> bool:
    return bool(
        result.statistic
        > _MARGIN + max(result.null.max(), 0 if critical is None else critical.max())
    )


def prune(
    parents: list[LaggedVariable],
    required: list[LaggedVariable],
    test_parent: Callable[[LaggedVariable, list[LaggedVariable]], MaxStatistic],
    alpha: float,
) -> dict[LaggedVariable, float]:
    """Drop the weakest parent that fails given the others, until none does. Return the p-values."""
    results: dict[LaggedVariable, MaxStatistic] = {}
    while True:
        # Dropping a parent that tells nothing cannot bring down an overwhelming one.
        results = {
            p: results[p] if p in results and _overwhelms(results[p]) else test_parent(p, parents)
            for p in parents
        }
        failing = [p for p in parents if results[p].p_value > alpha and p not in required]
        if not failing:
            return {parent: result.p_value for parent, result in results.items()}
        parents.remove(min(failing, key=lambda parent: results[parent].statistic))


class _Candidate(NamedTuple):
    """Lagged variables taken together, and the columns that speak for them at the rows."""

    parents: tuple[LaggedVariable, ...]
    columns: Array


class Search:
    """Add the best candidate while it beats the null of the maximum; then drop what fails it."""

    def __init__(
        self,
        features: Features,
        problem: Problem,
        alpha: float,
        rng: np.random.Generator,
        workers: Workers,
    ) -> None:
        self._features, self._problem, self._alpha = features, problem, alpha
        self._rng, self._workers = rng, workers
        self._many = surrogates_for(alpha)
        self._own_lag = problem.own_lag
        self._time_terms: Array | None = None
        self._singles = {
            parent: _Candidate((parent,), features.embed(columns_of([parent]), problem.rows))
            for parent in problem.candidates + problem.required
        }
        self._products: list[_Candidate] = []

    def run(self) -> dict[LaggedVariable, float]:
        """Return the parents and their p-values."""
        parents = list(self._problem.required)
        if self._own_lag in self._problem.candidates:
            parents.append(self._own_lag)
        differences = self._differences()
        critical, level = None, _SINGLES * self._alpha * share_of_others(self._problem)
        while True:
            held = {*parents, self._own_lag}
            candidates = [
                o for o in [*self._singles.values(), *differences] if not held.issuperset(o.parents)
            ]
            target = self._residuals([*parents, self._own_lag])
            if target is None or not candidates:
                break
            result = self._test(target, candidates)
            if result.p_value <= level:
                found = self._best_twin(candidates[result.best], candidates, parents).parents
            elif not (found := self._pair(target, parents)):
                critical = result.null
                break
            parents += [parent for parent in found if parent not in parents]
        return prune(parents, self._problem.required, partial(self._test_parent, critical), level)

    def _best_twin(
        self, best: _Candidate, candidates: list[_Candidate], parents: list[LaggedVariable]
    ) -> _Candidate:
        """Among nearly synchronised candidates, whose scores cannot differ, take the best fit."""
        (own, *others), filled = best.parents, np.nan_to_num(best.columns.ravel())

        def is_twin(candidate: _Candidate) -> bool:
            parent, *more = candidate.parents
            if more or others or parent.name == own.name or candidate.columns.size != filled.size:
                return False
            values = candidate.columns.ravel()
            product = filled @ values
            return bool(
                abs(np.nansum(filled * values) if math.isnan(product) else product)
                > _TWIN * filled.size
            )

        def error(candidate: _Candidate) -> float:
            target = self._residuals([*parents, self._own_lag, *candidate.parents])
            return math.inf if target is None else target.error

        twins = list(filter(is_twin, candidates))[:4]
        return min([best, *twins], key=error) if twins else best

    def _test_parent(
        self, critical: Array | None, parent: LaggedVariable, parents: list[LaggedVariable]
    ) -> MaxStatistic:
        """Test a parent given the others, against the null that stopped the forward steps."""
        target = self._residuals(
            [other for other in [*parents, self._own_lag] if other != parent], parent
        )
        if target is None:
            return MaxStatistic(0, 0.0, np.zeros(1))
        products = [
            o for o in self._products if parent in o.parents and set(parents).issuperset(o.parents)
        ]
        result = self._test(
            target, [self._singles[parent], *products], critical, settle=critical is None
        )
        if critical is None:
            return result
        # The candidates behind the critical values may have had next to no rows.
        return result._replace(null=np.maximum(np.sort(critical), np.sort(result.null)))

    def _residuals(
        self, parents: list[LaggedVariable], *tested: LaggedVariable
    ) -> Residuals | None:
        """Return the target given `parents`, unless too few rows hold them and `tested`."""
        problem = self._problem
        target, given = (
            columns_of([problem.target]),
            list(dict.fromkeys(problem.known + columns_of(parents))),
        )
        rows = listed(complete(target + given + columns_of(tested), problem.rows))
        if len(rows) < least_to_search(len(given)):
            return None
        residuals = Residuals(
            self._features, target, given, rows, self._time_terms, self._rng, self._workers
        )
        self._time_terms = residuals.time_terms
        return residuals

    def _test(
        self,
        target: Residuals,
        candidates: list[_Candidate],
        critical: Array | None = None,
        settle: bool = False,
    ) -> MaxStatistic:
        """Test the candidates, on few surrogates if that decides it and `settle` is not set."""
        columns = [(column, 0) for candidate in candidates for column in candidate.columns.T]
        x = embed(columns, self._among(target))
        owners = np.repeat(
            np.arange(len(candidates)), [candidate.columns.shape[1] for candidate in candidates]
        )
        singles = [candidate.parents[0] for candidate in candidates if len(candidate.parents) == 1]
        test = DefaultTest(
            target, x, owners, self._features.symbols(columns_of(singles), target.rows)
        )
        allowances, enough = self._allowances(target, candidates), max(0.2, self._alpha)
        if target.linear and critical is None and not settle:
            # Such a score can wait for the backward step to meet any surrogates.
            result = test.run(self._many, allowances, enough=0)
            if _overwhelms(result) or not test.resamples:
                return result
        if not settle and test.resamples:
            result = test.run(_FEW, allowances, enough)
            if _overwhelms(result, critical):
                return result._replace(null=np.resize(result.null, self._many))
        return test.run(self._many, allowances, enough)

    def _allowances(self, target: Residuals, candidates: list[_Candidate]) -> Array:
        """Return how much of each candidate's score a hidden common driver would explain.

        Such a driver shows as a source and a target that are surprised at the same moments. If it
        has any memory, it leaves a faint lagged dependence too, which is no link.
        """
        lagged = [
            [
                c
                for p in candidate.parents
                if p.lag and p.name != self._own_lag.name
                for c in p.columns
            ]
            for candidate in candidates
        ]
        columns = list(dict.fromkeys(column for some in lagged for column in some))
        if not columns:
            return np.zeros(len(candidates))
        innovations = self._features.innovations(columns, target.rows)
        scores = np.abs(innovations.T @ target.level) / np.sqrt(len(target.rows))
        shared = dict(zip(columns, scores.max(axis=1), strict=True))
        most = np.array([max(map(shared.__getitem__, some), default=0.0) for some in lagged])
        return np.asarray(_HIDDEN_DRIVER_SHARE * np.maximum(most - 3, 0))

    def _among(self, target: Residuals) -> Rows:
        """Return where the target's rows lie among the problem's."""
        rows = self._problem.rows
        return (
            range(len(rows))
            if len(rows) == len(target.rows)
            else np.searchsorted(listed(rows), target.rows)
        )

    def _differences(self) -> list[_Candidate]:
        """A slow source may act through its changes, which neither lag shows alone."""
        candidates = []
        for parent in self._problem.candidates:
            earlier = parent._replace(lag=parent.lag + 1)
            if earlier in self._singles and parent != self._own_lag:
                change = self._singles[parent].columns - self._singles[earlier].columns
                if np.nansum(change * change) < 2 * (1 - _SLOW) * change.size:
                    candidates.append(_Candidate((parent, earlier), change))
        return candidates

    def _pair(self, target: Residuals, parents: list[LaggedVariable]) -> tuple[LaggedVariable, ...]:
        """Return two parents that matter only together, if there are such."""
        if target.linear:
            return ()
        singles = list(self._singles)
        widths = [SHAPES * len(parent.columns) for parent in singles]
        owners = np.repeat(np.arange(len(singles)), widths)
        free = np.repeat([parent not in parents for parent in singles], widths)
        sources = self._features.shapes(columns_of(singles), target.rows)
        responses = target.regression.fit(
            np.hstack([*map(shapes, target.values.T), target.size])
        ).residuals
        pair = pairs.strongest_pair(sources, owners, free, responses, _PAIRS * self._alpha)
        if pair is None:
            return ()
        ends = singles[owners[pair.first]], singles[owners[pair.second]]
        first, second = (
            self._features.shapes(columns_of([end]), self._problem.rows)[:, [j - at]]
            for end, j in zip(ends, pair[:2], strict=True)
            for at in [np.searchsorted(owners, owners[j])]
        )
        product = _Candidate(ends, (first * second).astype(float))
        # Bonferroni's bound took the rows for independent; the surrogates do not.
        if self._test(target, [product], settle=True).statistic < 0.85 * pair.critical:
            return ()
        self._products.append(product)
        return product.parents
