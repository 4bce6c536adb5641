"""What the default test offers a search beside its scores: where to look, and what to swap."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from .._core import Source
from .._model.fit import Fit
from .._model.tuning import KEPT_ROWS, PREDICTED, TIE
from .._support.arrays import Array
from .._support.memory import require_memory
from .base import Candidate, LaggedVariable, Variables, columns_of
from .lag_prior import LagPrior
from .scoring import PARTNERS, Conditions, Scorer
from .statistic import log_chi_square

_SHORTLIST = 4  # sources tested first; half as many proposals of long lags are tested
_RIVAL = 0.25  # of the best quick log p; a source with less is tested only if those above it fail
_FAINT = 0.15  # of the best normal score; on a thousand rows, less would not pass anyway


class SearchScorer(Scorer):
    """`refit` adds variables to the conditions."""

    def __init__(
        self,
        conditions: Conditions,
        prior: LagPrior,
        allowance: float,
        refit: Callable[[Variables], Fit | None],
    ) -> None:
        fit = conditions.fit
        super().__init__(
            conditions, prior, allowance, whole_past=not (conditions.own or fit.linear)
        )
        self._refit = refit
        self._is_full = fit.freedom < len(fit.rows) / 3  # more parents would leave no rows to test

    def _has_products(self, candidate: Candidate) -> bool:
        return len(candidate[0].columns) > 1  # `pair` has those of its lags

    def screen(self, sources: Variables, lags: Sequence[int], free: Array, level: float) -> Array:
        if self._idle or level >= 0:
            return super().screen(sources, lags, free, level)
        weights = self._prior.table(sources, lags)
        return self._native.screen(self._columns(sources), lags, weights, free, level)

    def shortlists(self, candidates: Mapping[Candidate, float]) -> list[Sequence[Candidate]]:
        order, best = list(candidates), min(candidates.values())
        count = sum(candidates[one] <= _RIVAL * best for one in order[:_SHORTLIST])
        return [] if self._is_full else [order[:count], order[count:_SHORTLIST], order[_SHORTLIST:]]

    def _columns(self, sources: Variables) -> list[list[Source]]:
        recording, linear = self.fit.recording, self.fit.linear
        return [[recording[column].native(linear) for column in one.columns] for one in sources]

    def jointly(self, variables: Variables, alpha: float) -> tuple[Variables, Variables]:
        """Sources that cancel, or that are many, show only in one straight fit of them all."""
        fit = self.fit
        owners = [v for v in sorted(variables, key=lambda v: v.lag) for _ in v.columns]
        while owners and len(owners) > fit.freedom / 3:
            owners = [variable for variable in owners if variable.lag < owners[-1].lag]
        if not owners or self._idle:
            return (), ()
        require_memory("the candidates", len(fit.rows), len(owners), itemsize=4)
        terms = fit.terms(columns_of(free := list(dict.fromkeys(owners))))
        scores = np.maximum(self._responses.joint_scores(terms) - self._allowance, 0)
        log_p = log_chi_square(scores**2, np.ones(len(scores)))
        passing = np.flatnonzero(log_p < math.log(alpha / len(free))).tolist()
        found = sorted(passing, key=lambda i: -log_p[i])
        # In a long record, lines stand in for a parent's curve, and each would cost many fits.
        best = self._responses.quick_scores(terms).max() if len(found) > PARTNERS else 0
        first = dict.fromkeys(owners[i] for i in found if scores[i] >= _FAINT * best)
        return list(first), list(dict.fromkeys(owners[i] for i in found if owners[i] not in first))

    def further(
        self,
        sources: Variables,
        lags: Sequence[int],
        free: Array,
        least: float | None = None,
    ) -> Sequence[Candidate]:
        if self._idle or self._is_full:
            return ()
        weights, found = self._prior.table(sources, lags), []
        for nats, i, first, end in self._native.propose(
            self._columns(sources), lags, weights, free, least is not None, _SHORTLIST // 2
        ):
            chosen = itertools.compress(lags[first:end], free[i, first:end])
            if (least is None or nats >= least) and (some := tuple(map(sources[i].at, chosen))):
                found.append(some)
        return found

    def pair(self, variables: Variables, alpha: float) -> Variables:
        log_p, pair = self.best_product(variables)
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
