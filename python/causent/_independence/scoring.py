"""Candidates against the residual of one fit. The core has the statistic: see docs/method.md."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import _core
from .._data.columns import Column
from .._data.embedding import LaggedColumn, least_to_search
from .._model.fit import Fit, responses_of
from .._model.series import Series
from .._model.subsets import best_subset
from .._model.tuning import MARGIN, ORDER_COST, PAIRS_SHARE, SHARED_SHOCKS, SHORT_LAG, UNIT_ROOT
from .._support.arrays import Array
from .._support.memory import require_memory
from .base import NO_EVIDENCE, Candidate, Conditioned, Evidence, Variables
from .lag_prior import LagPrior
from .statistic import joined

PARTNERS = 3  # the latest parents, by which a source is multiplied
PAIRED = 48  # lagged columns up to which all have waves, and longer lags are tried unasked
_MOST_PAIRED = 400  # the conditions and the shortest lags first; the work grows as their square


class Conditions(NamedTuple):
    """With `own`, the candidates are the target's past. `latest` are the fit's curved terms."""

    fit: Fit
    own: bool
    latest: Sequence[LaggedColumn]  # the latest first
    apart: Callable[[Series, Series], Series]  # `Series.apart_from`, which all fits may share


class Scorer(Conditioned):
    """`allowance` is taken off every normal score. A p-value allows for all of `prior`'s lags.

    With `whole_past`, a candidate's hypothesis is of all of its source's past.
    """

    def __init__(
        self,
        conditions: Conditions,
        prior: LagPrior,
        allowance: float = 0,
        whole_past: bool = False,
    ) -> None:
        self.fit, self._own, self._latest, self._apart = conditions
        self._prior, self._allowance, self._whole_past = prior, allowance, whole_past
        self._responses = self.fit.derived(responses_of, self._own)
        self._idle = self.fit.freedom < 3 or not self._responses.means

    @cached_property
    def _native(self) -> _core.Scorer:
        fit = self.fit
        partners = [] if fit.linear else fit.terms(self._latest[:PARTNERS])
        least = least_to_search(len(fit.curved))
        return _core.Scorer(self._responses, partners, self._allowance, least)

    def score(self, candidates: Sequence[Candidate]) -> list[Evidence]:
        """Test each candidate: by each of its lags, and by all of them together."""
        if self._idle:
            return [NO_EVIDENCE] * len(candidates)
        return [self._with_products(one, self._by_lags(one)) for one in candidates]

    def _by_lags(self, candidate: Candidate) -> Evidence:
        fit, terms, state = self.fit, list[tuple[_core.Source, int]](), 0.0
        for _, lag, columns in candidate:
            for column in columns:
                fading = self._fades(series := self._source(column, lag))
                if not terms and len(columns) == 1 and self._has_a_state(series):
                    # The score of a unit root's level has the wide tails of Dickey and Fuller's.
                    state = UNIT_ROOT[fit.aim.is_timed] / 2.5 if fading else 1
                terms.append((series.native(fit.linear, fading), lag))
        require_memory("a source's lags and their copies", len(fit.rows), len(terms), 3)
        log_p, share, best, window = self._native.score(terms, self._prior.of(candidate), state)
        width = len(terms) // len(candidate)
        places = [best, *([] if window is None else self._needed(window) // width)]
        return Evidence(log_p, -log_p, [candidate[i] for i in dict.fromkeys(places)], share=share)

    def _source(self, column: Column, lag: int) -> Series:
        """Return a series as a test against this fit may use it, where trials have levels."""
        series, (target, now) = self.fit.recording[column], self.fit.target[0]
        if not self.fit.aim.has_levels:
            return series.past_only
        return series if lag <= now or series is target else self._apart(series, target)

    def _has_a_state(self, series: Series) -> bool:
        """Whether that counts: not if the conditions hold some of this source."""
        return self._whole_past and all(
            column is not series.column for column, _ in self.fit.curved
        )

    def _has_products(self, candidate: Candidate) -> bool:
        """Whether its columns are tested in pairs too, since they may matter only together."""
        return len(candidate) > 1 or len(candidate[0].columns) > 1

    def _with_products(self, candidate: Candidate, evidence: Evidence) -> Evidence:
        if self.fit.linear or not self._has_products(candidate):
            return evidence
        product, pair = self.best_product(candidate)
        both = np.array([evidence.log_p, min(product - math.log(evidence.share), 0)])
        log_p = float(joined(both, np.array([1 - PAIRS_SHARE, PAIRS_SHARE])))
        lags = list(dict.fromkeys(pair)) if both[1] < both[0] - MARGIN else evidence.lags
        return evidence._replace(log_p=log_p, strength=-log_p, lags=lags)

    def _needed(self, covariances: Array) -> Array:
        """Return the lines of a window that can stand for it; of a short one, all."""
        if (count := len(covariances) - 1) <= 2 * SHORT_LAG:
            return np.arange(count)
        costs, every = np.full(count, ORDER_COST), np.ones(count, bool)
        return best_subset(covariances, len(self.fit.rows), costs, every).columns

    def _fades(self, series: Series) -> bool:
        """Whether a unit root biases its sums: beside another, or where it shares the shocks."""
        if self._own or not series.wanders:
            return False
        return self._responses.wander or self.fit.derived(_shares_shocks, series)

    def best_product(self, variables: Variables) -> tuple[float, Variables]:
        """Return the two whose product tells most, and a weighted Bonferroni bound on its log p."""
        if self.fit.linear or self._idle:
            return 0.0, ()
        given = set(self.fit.curved)
        owners = [(v, (column, v.lag)) for v in variables for column in v.columns]
        owners = sorted(owners, key=lambda one: (one[1] not in given, one[0].lag))[:_MOST_PAIRED]
        terms, weights = [term for _, term in owners], self._prior.of([v for v, _ in owners])
        require_memory("the candidates' shapes", len(self.fit.rows), len(terms), 3, itemsize=4)
        held = len(given.intersection(terms))
        # The test of each source has the products with the conditions that are left out among many.
        log_p, *ends = self._native.best_product(
            self.fit.terms(terms), weights, held, len(terms) > PAIRED + held
        )
        return log_p, [owners[i][0] for i in ends] if log_p else ()


def _shares_shocks(fit: Fit, series: Series) -> bool:
    shocks, residual = series.innovations[fit.rows], fit.derived(responses_of, False).values[0]
    return bool((shocks @ residual) ** 2 > SHARED_SHOCKS**2 * (shocks @ shocks) * len(residual))
