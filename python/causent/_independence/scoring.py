"""Candidates against the residual of one fit: the generalised covariance measure.

That is Shah and Peters's (2020) test, here on several features of the source. See docs/method.md.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from .._data.embedding import LaggedColumn, least_to_search
from .._model.fit import Fit, at
from .._model.series import FEATURES
from .._model.tuning import (
    HARMONIC_EXCESS,
    PREDICTED,
    ROWS_FOR_CURVES,
    SHORT_LAG,
    TESTS,
    TIE,
    WINDOWS,
)
from .._support.arrays import Array
from .._support.memory import batches, require_memory
from .base import (
    NO_EVIDENCE,
    Candidate,
    Conditioned,
    Evidence,
    LaggedVariable,
    Variables,
    columns_of,
)
from .responses import Responses
from .statistic import joined, log_chi_square, orthonormal

_PARTNERS = 3  # the latest parents, by which a source is multiplied
_PARTS = {
    "line": slice(1),
    "square": slice(2),
    "coarse": slice(4),
    "fine": slice(FEATURES),
    "times a parent": slice(FEATURES, FEATURES + _PARTNERS),
    "products": slice(FEATURES, None),
}
_SHORTLIST = 4
_MOST_PAIRED = 400  # lagged columns, the shortest lags first; the work grows as their square


def lag_weights(lags: Sequence[int]) -> Array:
    weights = 1 / np.maximum(np.abs(lags), SHORT_LAG)
    return np.asarray(weights / weights.sum())


class Scorer(Conditioned):
    """`allowance` is taken off every normal score. `refit` adds a variable to the conditions."""

    def __init__(
        self, fit: Fit, own: bool, allowance: float, refit: Callable[[LaggedVariable], Fit | None]
    ) -> None:
        self.fit, self._allowance, self._refit = fit, allowance, refit
        self._responses = Responses(fit, own)
        self._idle = fit.freedom < 3 or not len(self._responses.values)
        self._wanders = not own and any(fit.recording[column].wanders for column, _ in fit.curved)

    def score(self, candidates: Sequence[Candidate]) -> list[Evidence]:
        """Test each candidate: by each of its lags, and by all of them together."""
        if self._idle:
            return [NO_EVIDENCE] * len(candidates)
        found: dict[Candidate, Evidence] = {}
        alike: dict[tuple[int, ...], list[Candidate]] = {}
        for one in candidates:
            alike.setdefault((len(one[0].columns), *(v.lag for v in one)), []).append(one)
        rows = len(self.fit.rows)
        size = (
            16 * (1 if self.fit.linear else FEATURES) * rows
        )  # so that a batch stays in the cache
        for group in alike.values():
            width = len(columns_of(group[0]))
            for some in (group[part] for part in batches(len(group), width * size)):
                terms = [term for candidate in some for term in columns_of(candidate)]
                require_memory("a source's lags and their copies", rows, len(terms), 4)
                parts = [self._singles(terms[part]) for part in batches(len(terms), size)]
                singles, lines = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
                tables = singles.reshape(len(some), width), lines.reshape(len(some), width, rows)
                found |= zip(some, self._together(some, *tables), strict=True)
        return [found[candidate] for candidate in candidates]

    def _singles(self, terms: Sequence[LaggedColumn]) -> tuple[Array, Array]:
        """Return each lagged column's log p-value, and what the conditions leave of it."""
        features, of_shape = self._features(terms), self._responses.of_shape
        axes, live = orthonormal(features)
        scores = self._responses.squared_scores(axes)
        sides = [scores[..., of_shape == shape].sum(axis=2) for shape in (False, True)]
        counts = [np.count_nonzero(of_shape == shape) for shape in (False, True)]
        tests = [(_PARTS[name], int(shape)) for name, shape, _ in TESTS]
        statistics = np.array([sides[shape][:, part].sum(axis=1) for part, shape in tests]).T
        freedom = np.array([counts[shape] * live[:, part].sum(axis=1) for part, shape in tests]).T
        weights = np.array([weight for *_, weight in TESTS]) * (freedom > 0)
        weights[:, 1:] *= min(1, len(self.fit.rows) / ROWS_FOR_CURVES) ** 2
        weights[[column.labels for column, _ in terms], :3] /= 10  # no label comes first
        return joined(log_chi_square(statistics, freedom), weights), features[:, 0].copy()

    def _features(self, terms: Sequence[LaggedColumn]) -> Array:
        """Return each column's features, less the conditions, as (column, feature, row)."""
        fit, rows, left = self.fit, self.fit.rows, self.fit.projection.left
        partners = [at(fit.recording[c].shapes, rows, lag) for c, lag in fit.curved[:_PARTNERS]]
        width = FEATURES + (_PARTNERS + 4) * bool(partners)
        if fit.linear and not any(column.labels for column, _ in terms):
            width = 1
        features = np.zeros((len(terms), width, len(rows)))
        for table, (column, lag) in zip(features, terms, strict=True):
            series = fit.recording[column]
            fading = self._wanders and series.wanders
            own = at((series.fading_features if fading else series.features)[:width], rows, lag)
            table[: len(own)] = own
            if width > FEATURES:
                shapes = own[:3] if fading or series.time_terms else at(series.shapes, rows, lag)
                for i, partner in enumerate(partners):
                    table[FEATURES + i] = shapes[0] * partner[0]
                waves = (shapes[1:, None] * partners[0][1:]).reshape(-1, len(rows))
                table[FEATURES + _PARTNERS :][: len(waves)] = waves
        features = left(features.reshape(-1, len(rows))).reshape(features.shape)
        for table, (column, lag) in zip(features, terms, strict=True):
            if column.missing is not None and (absent := at(column.missing, rows, lag)).any():
                if len(rows) - absent.sum() < least_to_search(len(fit.curved)):
                    table[:] = 0
                else:  # that a value is missing tells nothing here
                    table -= table[:, ~absent].mean(axis=1, keepdims=True)
                    table[:] = left(table * ~absent)
        return features

    def _together(
        self, candidates: list[Candidate], singles: Array, lines: Array
    ) -> list[Evidence]:
        """Join the tests of single columns with those of windows of lags: all, and their sum.

        The candidates have the same lags and width. The arrays have a row for each.
        """
        width, count = len(candidates[0][0].columns), len(candidates[0])
        weights = lag_weights([variable.lag for variable in candidates[0]])
        best = (singles.reshape(-1, count, width).min(axis=2) - np.log(weights)).argmin(axis=1)
        log_p = alone = joined(singles, np.repeat(weights, width))
        ends = np.array([*(end for end in (3, 5, 10, 20, 40, 80) if end < count), count])
        ends, shown = ends[ends * width < self.fit.freedom / 3], np.zeros(len(candidates), int)
        if count * width > 1 and len(ends):
            windows = self._windows(lines[:, : ends[-1] * width], ends, width)
            shares = np.diff(np.cumsum(weights)[ends - 1], prepend=0)
            every = np.r_[WINDOWS[0], WINDOWS[1] * shares, WINDOWS[2] * shares]
            log_p = joined(np.column_stack([alone, windows]), every)
            # Where no lag shows it alone, the whole window does.
            shown = ends[windows.argmin(axis=1) % len(ends)] * (windows.min(axis=1) < alone - 2)
        if count * width > 1 or not self.fit.linear:
            # The odds are scaled, and not the p-value, so that large ones stay apart.
            log_p = log_p + np.log(HARMONIC_EXCESS / (1 + (HARMONIC_EXCESS - 1) * np.exp(log_p)))
            log_p = np.minimum(log_p, 0)
        if self._allowance:  # the last term keeps the order of those that it takes to zero
            log_p = -(np.maximum(np.sqrt(-2 * log_p) - self._allowance, 0) ** 2) / 2 + log_p / 1000
        return [
            Evidence(p, -p, list(dict.fromkeys([candidate[i], *candidate[:end]])))
            for candidate, p, i, end in zip(candidates, log_p.tolist(), best, shown, strict=True)
        ]

    def _windows(self, lines: Array, ends: Array, width: int) -> Array:
        """Return the log p-values of the first so many lags together, and then of their sums."""
        means, (count, _, rows) = ~self._responses.of_shape, lines.shape
        sums = np.cumsum(lines.reshape(count, -1, width, rows), axis=1)[:, ends - 1]
        found = []
        for table in lines, sums.reshape(-1, width, rows):
            axes, live = orthonormal(table)
            scores = self._responses.squared_scores(axes)[..., means].sum(axis=2)
            last = ends * width - 1 if table is lines else [-1]
            statistics, freedom = (np.cumsum(part, axis=1)[:, last] for part in (scores, live))
            found.append(log_chi_square(statistics, freedom * means.sum()).reshape(count, -1))
        return np.hstack(found)

    def _screen(self, variables: Variables) -> Array:
        """Return a quick score for each variable, with nothing taken out of its features."""
        fit, responses, best = self.fit, self._responses.values.T, np.zeros(len(variables))
        for i, variable in enumerate(variables):
            for column in variable.columns:
                table = fit.recording[column].features[: 1 if fit.linear else None]
                scores = at(table, fit.rows, variable.lag) @ responses
                best[i] = max(best[i], np.abs(scores).max(initial=0))
        return best

    def shortlists(self, candidates: Sequence[Candidate]) -> list[Sequence[Candidate]]:
        if self.fit.freedom < len(self.fit.rows) / 3:
            return []  # more parents would leave no rows to test them on
        ranked = sorted(candidates, key=lambda candidate: -self._screen(candidate).max())
        return [ranked[:_SHORTLIST], ranked[_SHORTLIST:]]

    def jointly(self, variables: Variables, alpha: float) -> Variables:
        """Sources that cancel, or that are many, show only in one straight fit of them all."""
        fit, free = self.fit, sorted(variables, key=lambda variable: variable.lag)
        while free and len(columns_of(free)) > fit.freedom / 3:
            free = [variable for variable in free if variable.lag < free[-1].lag]
        if len(free) < 2 or self._idle:
            return ()
        require_memory("the candidates and their copies", len(fit.rows), len(columns_of(free)), 3)
        lines = [at(fit.recording[c].features[0], fit.rows, lag) for c, lag in columns_of(free)]
        table, y = fit.projection.left(np.array(lines)), self._responses.values[0]
        inverse = np.linalg.inv(table @ table.T + 1e-6 * len(y) * np.eye(len(table)))
        slopes = inverse @ (sums := table @ y)
        variance = max(y @ y - slopes @ sums, 1e-6 * len(y)) / (fit.freedom - len(table))
        scores = np.maximum(
            np.abs(slopes) / np.sqrt(np.diag(inverse) * variance) - self._allowance, 0
        )
        log_p = log_chi_square(scores**2, np.ones(len(scores)))
        owners = [variable for variable in free for _ in variable.columns]
        level = math.log(min(alpha / len(free), 0.05))
        return list(dict.fromkeys(owners[i] for i in np.argsort(-log_p) if log_p[i] < level))

    def pair(self, variables: Variables, alpha: float) -> Variables:
        log_p, pair = self.best_product(variables)
        return pair if log_p <= math.log(alpha) else ()

    def best_product(self, variables: Variables) -> tuple[float, Variables]:
        """Return the two whose product tells most, with Bonferroni's bound on its log p-value."""
        fit, ordered = self.fit, sorted(variables, key=lambda variable: variable.lag)
        owners = [(v, column) for v in ordered for column in v.columns][:_MOST_PAIRED]
        if fit.linear or self._idle or len(owners) < 2:
            return 0.0, ()
        require_memory("the candidates' shapes", len(fit.rows), 3 * len(owners), 4, itemsize=4)
        tables = [at(fit.recording[column].shapes, fit.rows, v.lag) for v, column in owners]
        owner = np.repeat(np.arange(len(tables)), list(map(len, tables)))
        held = np.array([(column, v.lag) in fit.curved for v, column in owners])[owner]
        shapes = np.concatenate(tables, dtype=np.float32)
        squares, best, ends = shapes * shapes, 0.0, (0, 0)
        for response in self._responses.values.astype(np.float32):
            weighted = shapes * response
            scores = (weighted @ shapes.T) ** 2 / ((weighted * weighted) @ squares.T + 1e-3)
            scores[(owner[:, None] == owner) | (held[:, None] & held)] = 0
            if scores.max() > best:
                best, ends = scores.max(), divmod(int(scores.argmax()), len(scores))
        product = fit.projection.left((shapes[ends[0]] * shapes[ends[1]]).astype(float)[None])
        score = self._responses.squared_scores(orthonormal(product[None])[0]).max()
        score = max(math.sqrt(score) - self._allowance, 0) ** 2
        count = len(owner) ** 2 / 2 * len(self._responses.values)
        log_p = float(log_chi_square(np.array(score), np.array(1))) + math.log(count)
        return (min(log_p, 0.0), [owners[owner[i]][0] for i in ends]) if best else (0.0, ())

    def rival(self, candidate: Candidate, others: Variables) -> LaggedVariable | None:
        """Two variables may each hide the other from the test. Then the better fit decides."""
        if len(candidate) > 1 or not others or self._idle:
            return None
        own, scores = self._screen(candidate)[0], self._screen(others)
        if scores.max() < own / 2:
            return None
        best = others[int(scores.argmax())]
        mine, theirs = self._refit(candidate[0]), self._refit(best)
        if mine is None or theirs is None or len(theirs.rows) < 0.9 * len(mine.rows):
            return None
        base, one, other = (
            np.log(fit.variances + PREDICTED).sum() for fit in (self.fit, mine, theirs)
        )
        # A later variable that adds next to nothing to an earlier one is only its copy.
        earlier = TIE * (base - one) * np.sign(best.lag - candidate[0].lag)
        return best if other < one + earlier - 2 / len(mine.rows) else None
