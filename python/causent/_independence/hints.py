"""What the default test offers a search beside its scores: where to look, and what to swap."""

import bisect
import itertools
import math
from collections.abc import Callable, Hashable, Mapping, Sequence

import numpy as np
import scipy

from .. import _core
from .._model.fit import Fit
from .._model.recording import Recording
from .._model.tuning import KEPT_ROWS, PREDICTED, TIE
from .._support.arrays import Array
from .._support.memory import require_memory
from .base import Candidate, LaggedVariable, Pool, Variables, columns_of
from .lag_prior import LagPrior
from .scoring import PARTNERS, Conditions, Scorer

_SHORTLIST = 4  # sources tested first; half as many proposals of long lags are tested
_RIVAL = 0.25  # of the best quick log p; a source with less is tested only if those above it fail
_FAINT = 0.15  # of the best normal score; on a thousand rows, less would not pass anyway


class SearchScorer(Scorer):
    """`name` is the target's. `refit` adds variables to the conditions."""

    def __init__(
        self,
        conditions: Conditions,
        prior: LagPrior,
        name: Hashable,
        allowance: float,
        refit: Callable[[Variables], Fit | None],
    ) -> None:
        fit = conditions.fit
        super().__init__(
            conditions, prior, allowance, whole_past=not (conditions.own or fit.linear)
        )
        self._name, self._refit = name, refit
        self._is_full = fit.freedom < len(fit.rows) / 3  # more parents would leave no rows to test

    def _has_products(self, candidate: Candidate) -> bool:
        return len(candidate[0].columns) > 1  # `pair` has those of its lags

    def screen(self, pool: Pool, lags: Sequence[int], free: Array, level: float) -> Array:
        if self._idle or level >= 0:
            return super().screen(pool, lags, free, level)
        weights = self._prior.table(pool, lags)
        return self._native.screen(self._pool(pool), lags, weights, free, level)

    def shortlists(self, candidates: Mapping[Candidate, float]) -> list[Sequence[Candidate]]:
        order, best = list(candidates), min(candidates.values())
        count = sum(candidates[one] <= _RIVAL * best for one in order[:_SHORTLIST])
        return [] if self._is_full else [order[:count], order[count:_SHORTLIST], order[_SHORTLIST:]]

    def _pool(self, pool: Pool) -> _core.Pool:
        return pool.derived(_native_pool, self.fit.recording, self.fit.linear)

    def jointly(
        self, pool: Pool, lags: Sequence[int], free: Array, alpha: float
    ) -> tuple[Variables, Variables]:
        """Sources that cancel, or that are many, show only in one straight fit of them all."""
        fit, totals = self.fit, [0, *itertools.accumulate((pool.widths @ free).tolist())]
        count = bisect.bisect(totals, fit.freedom / 3) - 1
        lags, free, tested = lags[:count], free[:, :count], free[:, :count].copy()
        if not self._own and self._name in pool.places:
            tested[pool.places[self._name]] = False
        if self._idle or not (tests := np.count_nonzero(tested)):
            return (), ()
        require_memory("the candidates", len(fit.rows), totals[count], itemsize=4)
        scores = self._native.joint_scores(self._pool(pool), lags, free).T
        least = self._allowance - scipy.special.ndtri(min(alpha / tests, 1) / 2)
        passing = tested.T & (scores > least)
        ranked = zip(scores[passing].tolist(), pool.flagged(passing.T, lags), strict=True)
        found = sorted(ranked, key=lambda one: one[0])
        # In a long record, lines stand in for a parent's curve, and each would cost many fits.
        best = 0.0
        if len(found) > PARTNERS and not fit.linear:
            terms = fit.terms(columns_of(pool.flagged(tested, lags)))
            best = self._responses.quick_scores(terms).max()
        first = [variable for score, variable in found if score - self._allowance >= _FAINT * best]
        return first, [variable for _, variable in found if variable not in first]

    def further(
        self,
        pool: Pool,
        lags: Sequence[int],
        free: Array,
        least: float | None = None,
    ) -> Sequence[Candidate]:
        if self._idle or self._is_full:
            return ()
        weights, found = self._prior.table(pool, lags), []
        for nats, i, first, end in self._native.propose(
            self._pool(pool), lags, weights, free, least is not None, _SHORTLIST // 2
        ):
            source = pool.sources[i]
            chosen = itertools.compress(lags[first:end], free[i, first:end])
            if (least is None or nats >= least) and (some := tuple(map(source.at, chosen))):
                found.append(some)
        return found

    def pair(
        self, pool: Pool, lags: Sequence[int], free: Array, parents: Variables, alpha: float
    ) -> Variables:
        if self.fit.linear:
            return ()
        log_p, pair = self.best_product(list(dict.fromkeys([*pool.flagged(free, lags), *parents])))
        return pair if log_p <= math.log(alpha) else ()

    def rival(self, candidate: Candidate, others: Variables) -> LaggedVariable | None:
        """Two variables may each hide the other from the test. Then the better fit decides."""
        if not others or self._idle:
            return None
        own, scores = (
            self._responses.quick_scores(self.fit.terms(columns_of(some)))
            for some in (candidate, others)
        )
        if scores.max() < own.max() / 2:
            return None
        best = [one for one in others for _ in one.columns][scores.argmax()]
        mine, theirs = self._refit(candidate), self._refit([best])
        if mine is None or theirs is None or len(theirs.rows) < KEPT_ROWS * len(mine.rows):
            return None
        base, one, other = (
            sum(math.log(variance + PREDICTED) for variance in fit.native.variances)
            for fit in (self.fit, mine, theirs)
        )
        # A later variable that adds next to nothing to an earlier one is only its copy.
        earlier = TIE * (base - one) * np.sign(best.lag - candidate[0].lag)
        return best if other < one + earlier - 2 / len(mine.rows) else None


def _native_pool(pool: Pool, recording: Recording, linear: bool) -> _core.Pool:
    return _core.Pool([[recording[c].native(linear) for c in one.columns] for one in pool.sources])
