"""A quick look at all sources and lags at once, which says where the full test is worth its time.

Nothing is taken out of the features here but for the line, and the variances are the classical.
"""

from collections.abc import Sequence

import numpy as np

from .. import _core
from .._model.bank import INNOVATION, LINE, STATE_ROW
from .._model.fit import Fit
from .._model.tuning import MARGIN, ROUNDING, SHORT_LAG, STATE, WINDOWS
from .._support.arrays import Array
from .base import Candidate, Variables
from .features import Layout, nested_log_p
from .lag_prior import LagPrior
from .responses import Responses
from .statistic import joined, log_chi_square

_WAVED = 5  # features that stand in for a source's waves, in products and in a look for a warning
_SHARED = 0.25  # where the conditions leave less of a source's line, only the full test can judge


class Survey:
    """Some sources against one fit. `free[source, lag]` says which are to be looked at."""

    def __init__(
        self,
        fit: Fit,
        responses: Responses,
        multipliers: tuple[Array, Array],
        prior: LagPrior,
        sources: Variables,
    ) -> None:
        self._fit, self._responses, self._prior, self._sources = fit, responses, prior, sources
        self._bank, self._multipliers = fit.recording.bank(fit.linear), multipliers
        self._columns = self._bank.places(c for source in sources for c in source.columns)
        self._widths = np.array([len(source.columns) for source in sources])
        self._firsts = np.cumsum(self._widths) - self._widths
        self._values = responses.weigh(responses.values / np.sqrt(1 + responses.floors[:, None]))

    def log_p(self, lags: Sequence[int], free: Array) -> tuple[Array, Array]:
        """Return each source's log p-value over a few lags, and whether that is in doubt."""
        count, responses, live = len(lags), self._responses, self._bank.live[:, self._columns].T
        scores = self._scores(slice(None), self._values, lags)
        axes = responses.weigh(responses.axes)
        explained = self._scores(slice(LINE, LINE + 1), axes, lags)[..., 0, :] ** 2
        kept = np.maximum(1 - explained.sum(axis=2) / len(self._fit.rows), ROUNDING)
        scores[:, :, LINE] /= np.sqrt(kept)[..., None]
        scores[:, :, LINE + 1 :] /= np.sqrt(np.maximum(kept, _SHARED))[..., None, None]
        tables, counted = [scores[:, :, LINE:STATE_ROW] ** 2], [live[:, LINE:STATE_ROW]]
        for part, factors in zip([1, _WAVED], self._multipliers, strict=True):
            rows = slice(LINE, LINE + part)
            products = self._scores(rows, self._products(factors), lags)
            tables.append(products.reshape(*kept.shape, -1, len(self._values)) ** 2)
            counted.append(live[:, rows].repeat(len(factors), axis=1))
        table, labels = np.concatenate(tables, axis=2), self._bank.labels[self._columns]
        singles = nested_log_p(
            table.reshape(-1, *table.shape[2:]),
            np.repeat(np.hstack(counted), count, axis=0),
            Layout(*(part.shape[2] for part in tables)),
            responses.means,
            len(self._fit.rows),
            np.repeat(labels, count),
        ).reshape(-1, count)

        weights = np.repeat(self._prior.table(self._sources, lags) * free, self._widths, axis=0)
        log_p, held = joined(singles, weights), weights > 0
        means = scores[..., : responses.means]
        if count > 1:
            news, used = means[:, :, INNOVATION] * held[..., None], np.maximum(held.sum(axis=1), 1)
            statistics = [
                np.sum(news**2, axis=(1, 2)),
                np.sum(news.sum(axis=1) ** 2, axis=1) / used,
            ]
            freedom = means.shape[-1] * np.array([used, np.ones_like(used)])
            windows = log_chi_square(np.array(statistics), freedom).T
            log_p = joined(np.column_stack([log_p, windows]), np.array(WINDOWS))
        if live.shape[1] > STATE_ROW:
            has = live[:, STATE_ROW] & held.all(axis=1)
            state = log_chi_square(
                np.sum(means[:, 0, STATE_ROW] ** 2, axis=1), has * means.shape[-1]
            )
            log_p = joined(np.c_[log_p, state], np.c_[1 - STATE * has, STATE * has])
        doubtful = np.logical_or.reduceat(np.any(held & (kept < _SHARED), axis=1), self._firsts)
        return np.minimum.reduceat(log_p, self._firsts), doubtful | (self._widths > 1)

    def proposals(
        self, lags: Sequence[int], free: Array, count: int, coarse: bool
    ) -> list[tuple[float, Candidate]]:
        """Return the best few, with their nats: a lag with its neighbours, or a window of lags.

        A column's innovation stands out even beside its other lags. With `coarse`, only a plain
        link in the mean shows.
        """
        values = self._values[: self._responses.means] if coarse else self._values
        scores = self._scores(slice(LINE + _WAVED if coarse else STATE_ROW), values, lags)
        evidence = scores**2 / 2 - MARGIN
        evidence[:, :, : LINE + 1, 0] += MARGIN  # weak links are mostly straight
        singles = evidence.max(axis=(2, 3))
        if not coarse and len(factors := self._multipliers[0]):
            products = self._scores(slice(LINE + 2), self._values[0] * factors, lags)
            singles = np.maximum(singles, (products**2).max(axis=(2, 3)) / 2 - MARGIN)
        weights = self._prior.table(self._sources, lags)
        singles = np.where(
            free, np.maximum.reduceat(singles, self._firsts) + np.log(weights), -np.inf
        )
        ends = window_ends(len(lags))
        windows = _windows(scores[self._firsts, :, INNOVATION, 0], weights, ends)
        windows[np.cumsum(free, axis=1)[:, ends - 1] == 0] = -np.inf
        best = np.c_[singles.max(axis=1), windows.max(axis=1)]
        found = []
        for place in np.argsort(-best, axis=None, kind="stable")[:count].tolist():
            (i, window), lone = divmod(place, 2), int(singles[place // 2].argmax())
            part = slice(ends[windows[i].argmax()]) if window else slice(max(lone - 1, 0), lone + 2)
            if chosen := np.array(lags)[part][free[i, part]].tolist():
                candidate = tuple(self._sources[i].at(lag) for lag in chosen)
                found.append((float(best[i, window]), candidate))
        return found

    def _products(self, factors: Array) -> Array:
        return np.reshape(factors[:, None] * self._values, (-1, len(self._fit.rows)))

    def _scores(self, rows: slice, values: Array, lags: Sequence[int]) -> Array:
        """Return normal scores as (column, lag, row of the bank, row of `values`)."""
        fit, table = self._fit, self._bank.table[rows]
        sources, depth = table.reshape(-1, table.shape[2]), fit.recording.timeline.depth[fit.rows]
        scores = _core.lagged_scores(sources, values, fit.rows, depth, lags, ROUNDING)
        scores = scores.reshape(*table.shape[:2], len(values), len(lags))
        return scores[:, self._columns].transpose(1, 3, 0, 2)


def window_ends(count: int) -> Array:
    """Return the numbers of first lags that are tested together: each twice the last, and all."""
    return np.array(sorted({min(SHORT_LAG << i, count) for i in range(count.bit_length())}))


def _windows(scores: Array, weights: Array, ends: Array) -> Array:
    """Score the sum of each window, and the sum of its squares, by Chernoff's bound."""
    sums, squares, shares = (
        np.cumsum(one, axis=1)[:, ends - 1] for one in (scores, scores**2, weights)
    )
    mean = np.maximum(squares / ends, 1)
    evidence = np.maximum(sums**2 / ends, ends * (mean - 1 - np.log(mean)))
    return np.asarray(evidence / 2 + np.log(np.diff(shares, prepend=0)) - MARGIN)
