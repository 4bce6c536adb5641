"""Candidates against the residual of one fit: the generalised covariance measure.

That is Shah and Peters's (2020) test, here on several features of the source. See docs/method.md.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._data.embedding import LaggedColumn, least_to_search
from .._model.fit import Fit, at
from .._model.series import Series
from .._model.subsets import best_subset
from .._model.tuning import (
    FEATURES,
    MARGIN,
    ORDER_COST,
    PAIRS_SHARE,
    SHARED_SHOCKS,
    SHORT_LAG,
    STATE,
    UNIT_ROOT,
    WINDOWS,
)
from .._support.arrays import Array
from .._support.memory import batches, require_memory
from .base import (
    NO_EVIDENCE,
    Candidate,
    Conditioned,
    Evidence,
    Variables,
    columns_of,
)
from .features import Layout, multipliers, nested_log_p
from .lag_prior import LagPrior
from .products import best_product
from .responses import Responses
from .statistic import joined, log_chi_square
from .survey import window_ends


class Conditions(NamedTuple):
    """With `own`, the candidates are the target's past. `latest` are the fit's curved terms."""

    fit: Fit
    responses: Responses
    own: bool
    latest: Sequence[LaggedColumn]  # the latest first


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
        fit, self._responses, self._own, latest = conditions
        self._prior, self._depth = prior, fit.recording.timeline.depth[fit.rows]
        self.fit, self._allowance, self._whole_past = fit, allowance, whole_past
        self._multipliers = multipliers(fit, latest, self._responses.weights)
        self._idle = fit.freedom < 3 or not len(self._responses.values)

    def score(self, candidates: Sequence[Candidate]) -> list[Evidence]:
        """Test each candidate: by each of its lags, and by all of them together."""
        if self._idle:
            return [NO_EVIDENCE] * len(candidates)
        found: dict[Candidate, Evidence] = {}
        alike: dict[tuple[float, ...], list[Candidate]] = {}
        for one in candidates:
            alike.setdefault((len(one[0].columns), *self._prior.of(one).tolist()), []).append(one)
        rows = len(self.fit.rows)
        size = 16 * (1 if self.fit.linear else FEATURES) * rows  # a batch then fits the cache
        for group in alike.values():
            width = len(columns_of(group[0]))
            for some in (group[part] for part in batches(len(group), width * size)):
                terms = [term for candidate in some for term in columns_of(candidate)]
                require_memory("a source's lags and their copies", rows, len(terms), 4)
                parts = [self._singles(terms[part]) for part in batches(len(terms), size)]
                singles, lines = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
                tables = singles.reshape(len(some), width), lines.reshape(len(some), width, rows)
                found |= zip(some, self._together(some, *tables), strict=True)
        return [self._with_products(one, found[one]) for one in candidates]

    def _has_products(self, candidate: Candidate) -> bool:
        """Whether its columns are tested in pairs too, since they may matter only together."""
        return len(columns_of(candidate)) > 1

    def _with_products(self, candidate: Candidate, evidence: Evidence) -> Evidence:
        if self.fit.linear or not self._has_products(candidate):
            return evidence
        product, pair = self.best_product(candidate)
        both = np.array([evidence.log_p, min(product - math.log(evidence.share), 0)])
        log_p = float(joined(both, np.array([1 - PAIRS_SHARE, PAIRS_SHARE])))
        lags = list(dict.fromkeys(pair)) if both[1] < both[0] - MARGIN else evidence.lags
        return evidence._replace(log_p=log_p, strength=-log_p, lags=lags)

    def _singles(self, terms: Sequence[LaggedColumn]) -> tuple[Array, Array]:
        """Return each lagged column's log p-value, and what the conditions leave of it."""
        (features, layout), responses = self._features(terms), self._responses
        labels, rows = np.array([column.labels for column, _ in terms]), len(self.fit.rows)
        scores, live = responses.squared_scores(features)
        log_p = nested_log_p(scores, live, layout, responses.means, rows, labels)
        return log_p, features[:, 0].copy()

    def _features(self, terms: Sequence[LaggedColumn]) -> tuple[Array, Layout]:
        """Return each column's features, less the conditions, as (column, feature, row)."""
        fit, rows, left = self.fit, self.fit.rows, self._responses.left
        (factors, waves), owns, shapes = self._multipliers, [], []
        for column, lag in terms:
            series = fit.source(column, lag)
            fading = self._fades(series)
            own = series.features_for(fit.linear, fading)
            owns.append(at(own, rows, lag))
            plain = fading or series.time_terms or not len(factors)
            shapes.append(owns[-1][:3] if plain else at(series.shapes, rows, lag))
        curved = max(map(len, shapes)) - 1
        layout = Layout(max(map(len, owns)), len(factors), curved * len(waves))
        features = np.zeros((len(terms), sum(layout), len(rows)))
        for table, own, shape in zip(features, owns, shapes, strict=True):
            table[: len(own)] = own
            np.multiply(shape[0], factors, out=table[layout.own :][: layout.lines])
            products = table[layout.own + layout.lines :].reshape(curved, len(waves), len(rows))
            np.multiply(shape[1:, None], waves, out=products[: len(shape) - 1])
        features = left(features.reshape(-1, len(rows))).reshape(features.shape)
        shallowest = self._depth.min()
        for table, (column, lag) in zip(features, terms, strict=True):
            if column.missing is None and lag <= shallowest:
                continue
            absent = self._depth < lag
            gaps = column.missing is not None and at(column.missing, rows, lag)
            lost = np.count_nonzero(absent | gaps)
            if lost and len(rows) - lost < least_to_search(len(fit.curved)):
                table[:] = 0
            elif np.any(gaps):  # that a value is missing tells nothing here
                absent |= gaps
                table /= self._responses.weigh(np.ones(len(rows)))
                table -= table[:, ~absent].mean(axis=1, keepdims=True)
                table[:] = left(table * ~absent)
            elif lost:
                table[:, absent] = 0
        return features, layout

    def _together(
        self, candidates: list[Candidate], singles: Array, lines: Array
    ) -> list[Evidence]:
        """Join the tests of single columns with those of windows of lags: all, and their sum.

        The candidates have the same weights of lags, and width. The arrays have a row for each.
        """
        width, count = len(candidates[0][0].columns), len(candidates[0])
        weights = self._prior.of(candidates[0])
        covered, weights = min(weights.sum(), 1), weights / weights.sum()
        best = (singles.reshape(-1, count, width).min(axis=2) - np.log(weights)).argmin(axis=1)
        log_p = alone = joined(singles, np.repeat(weights, width))
        ends = window_ends(count)
        ends, shown = ends[ends * width < self.fit.freedom / 3], np.zeros(len(candidates), int)
        if count * width > 1 and len(ends):
            windows = self._windows(lines[:, : ends[-1] * width], ends, width)
            shares = np.diff(np.cumsum(weights)[ends - 1], prepend=0)
            every = np.r_[WINDOWS[0], WINDOWS[1] * shares, WINDOWS[2] * shares]
            log_p = joined(np.column_stack([alone, windows]), every)
            # Where no lag shows it alone, the whole window does.
            shown = ends[windows.argmin(axis=1) % len(ends)] * (
                windows.min(axis=1) < alone - MARGIN
            )
        if self._whole_past and width == 1:
            log_p = self._with_states(candidates, log_p)
        log_p, found = self._allowed(log_p, covered), []
        for one, p, i, end, table in zip(
            candidates, log_p.tolist(), best, shown, lines, strict=True
        ):
            places = [i, *self._needed(table[: end * width]) // width]
            found.append(Evidence(p, -p, [one[k] for k in dict.fromkeys(places)], share=covered))
        return found

    def _allowed(self, log_p: Array, covered: Array | float) -> Array:
        """Allow for the lags outside the `covered` share, which have p = 1, and for the drivers."""
        log_p = np.minimum(log_p - np.log(covered + (1 - covered) * np.exp(log_p) + 1e-300), 0)
        if self._allowance:  # the last term keeps the order of those that it takes to zero
            log_p = -(np.maximum(np.sqrt(-2 * log_p) - self._allowance, 0) ** 2) / 2 + log_p / 1000
        return np.asarray(log_p)

    def _needed(self, lines: Array) -> Array:
        """Return the lines of a window that can stand for it; of a short one, all."""
        if len(lines) <= 2 * SHORT_LAG:
            return np.arange(len(lines))
        table, count = np.vstack([lines, self._responses.values[0]]), lines.shape[1]
        costs, every = np.full(len(lines), ORDER_COST), np.ones(len(lines), bool)
        return best_subset(table @ table.T / count, count, costs, every).columns

    def _with_states(self, candidates: list[Candidate], log_p: Array) -> Array:
        """Join in each source's state, unless the conditions hold some of that source."""
        fit, held = self.fit, {column for column, _ in self.fit.curved}
        places, states, widths = [], [], []
        for i, ((_, lag, (column,)), *_) in enumerate(candidates):
            if column in held:
                continue
            series = fit.source(column, lag)
            fading = self._fades(series)
            state = series.anomaly if fading else series.state
            if state is not None:
                places.append(i)
                states.append(at(state, fit.rows, lag))
                # The score of a unit root's level has the wide tails of Dickey and Fuller's.
                widths.append(UNIT_ROOT[fit.is_timed] / 2.5 if fading else 1)
        if places:
            features = self._responses.left(np.array(states))[:, None]
            scores, freedom = self._responses.of_means(features)
            scores = scores[:, 0] / np.square(widths)
            both = np.c_[log_p[places], log_chi_square(scores, freedom[:, 0])]
            log_p[places] = joined(both, np.array([1 - STATE, STATE]))
        return log_p

    def _windows(self, lines: Array, ends: Array, width: int) -> Array:
        """Return the log p-values of the first so many lags together, and then of their sums."""
        count, _, rows = lines.shape
        sums = np.cumsum(lines.reshape(count, -1, width, rows), axis=1)[:, ends - 1]
        together = log_chi_square(*self._responses.of_means(lines))[:, ends * width - 1]
        summed = log_chi_square(*self._responses.of_means(sums.reshape(-1, width, rows)))[:, -1]
        return np.hstack([together, summed.reshape(count, -1)])

    def _fades(self, series: Series) -> bool:
        """Whether a unit root biases its sums: beside another, or where it shares the shocks."""
        if self._own or not series.wanders:
            return False
        shocks, residual = series.innovations[self.fit.rows], self._responses.values[0]
        shared = (shocks @ residual) ** 2 > SHARED_SHOCKS**2 * (shocks @ shocks) * len(residual)
        return self._responses.wander or bool(shared)

    def best_product(self, variables: Variables) -> tuple[float, Variables]:
        if self.fit.linear or self._idle:
            return 0.0, ()
        return best_product(self.fit, self._responses, variables, self._prior, self._allowance)
