"""A target with its conditioning set regressed out, and the surrogates that suit what is left."""

import itertools
from collections.abc import Sequence

import numpy as np
import scipy

from .. import _core
from .._core import Workers
from .._data.embedding import LaggedColumn
from .._resampling import surrogates
from .._support.arrays import Array, unit
from .._support.memory import require_memory
from .features import Features
from .regression import Fit, Regression, bumps, curves, jumps, spread_out
from .time_terms import differ_by_group, differ_by_trial, group_means, time_terms

# In a deterministic system a residual is only the fit's own error, which other series may share.
# Noise of this share of the linear residual's spread drowns it.
_FLOOR = 0.05
_ROUNDING = 1e-6
CLIP = 4
_COPIES = 5  # of the conditions: scaled, with own lags, with time terms, spread out, curved
_LEAST_TRIALS_TO_SWAP = 8


class Residuals:
    """The terms `target` given the terms `given` and its time terms, at `rows`."""

    def __init__(
        self,
        features: Features,
        target: Sequence[LaggedColumn],
        given: Sequence[LaggedColumn],
        rows: Array,
        known_terms: Array | None,
        rng: np.random.Generator,
        workers: Workers,
    ) -> None:
        self.rows, self.rng, self.workers, self.linear = rows, rng, workers, features.linear
        workers.poll()
        self.timeline = features.encoded.timeline
        require_memory("the conditions and their copies", len(rows), len(given), _COPIES)
        y, z = features.embed(target, rows), unit(features.embed(given, rows))
        self.time_terms = (
            time_terms(y, z, rows, self.timeline.elapsed) if known_terms is None else known_terms
        )
        linear, stages = np.hstack([z, self.time_terms[rows]]), []
        self.autocorrelation = autocorrelation(z).max(initial=0)
        self._trial = trial = self.timeline.trial[rows]
        if trial[0] != trial[-1] and differ_by_trial(y, linear, trial):
            # These few columns do the work of one a trial.
            linear = np.hstack([linear, group_means(np.hstack([y, z]), trial)])
        for term, column in zip(given, z.T, strict=True):
            if term.column.labels and len(labels := np.unique(column)) <= len(rows) / 4:
                linear = np.hstack([linear, column[:, None] == labels[2:]])
        self.z, replaced = (z, np.empty(0, bool)) if self.linear else spread_out(z)
        if not self.linear and len(rows) >= 4 * (linear.shape[1] + 3) and z.size:
            stages.append(curves(np.hstack([z, self.z[:, replaced]])))
            if self.z.shape[1] > 1:
                stages.append(bumps(self.z, rng))
        for attempt in range(3):
            self.regression = Regression(linear, stages)
            fit = self.regression.fit(y)
            self.error = float(np.mean(fit.residuals**2))
            self.values, self.taken = self.floored(fit), fit.taken
            if self.linear or attempt == 2 or not (steps := jumps(z, self.values)):
                break
            linear = np.column_stack([linear, *steps])
        self.level = np.clip(self.values, -CLIP, CLIP)
        sizes = np.abs(self.level)
        # The linear test scores no sizes, so it gets no columns of them.
        self.size = sizes[:, :0] if self.linear else self.regression.fit(sizes).residuals
        self.symbols = features.symbols(target, rows), features.symbols(given, rows)

    def floored(self, fit: Fit) -> Array:
        """Return a fit's residuals, floored and standardised. They are changed in place."""
        residuals = fit.residuals
        if not self.linear:
            noise = self.rng.random(residuals.T.shape, np.float32).T - 0.5
            residuals += np.sqrt(12) * (_FLOOR * fit.linear_spread + _ROUNDING) * noise
        spread = np.sqrt(np.einsum("ij,ij->j", residuals, residuals) / len(residuals))
        residuals *= (spread > _ROUNDING / 2) / np.maximum(spread, _ROUNDING)
        return residuals

    def locally(self) -> surrogates.Draw:
        """Surrogates that keep the residual's dependence on Z."""
        z = self.symbols[1]
        # Neighbouring states stand in for one another only if the fit has caught how they differ.
        # Where the states are too sparse to show that, those of two columns may. Unequal variances
        # inflate the F-test, hence the 2.
        if z is not None:
            every = range(z.shape[1])
            groups = [every, *itertools.islice(itertools.combinations(every, 2), 100)]
            states = [_core.joint_states(z[:, group]) for group in groups]
            unlike = [one for one in states if differ_by_group(self.values, self.z[:, :0], one, 2)]
            if unlike:
                return surrogates.within_states(np.column_stack(unlike), self.rng, self.workers)
        return surrogates.among_neighbours(self.z, self.rng, self.workers)

    def in_time(self) -> list[surrogates.Draw]:
        """Surrogates that keep the residual's structure in time, where it may have any."""
        trial, draws = self._trial, []
        clustered = not self.linear and _autocorrelated(self.size, trial)
        # With no Z nothing has taken the target's memory out, and that may be nonlinear.
        unchecked = self.z.shape[1] == 0 and not self.linear
        if clustered or unchecked or _sticky(self.symbols[0]) or _autocorrelated(self.level, trial):
            draws.append(surrogates.shifted(trial, self.rng))
        if clustered:  # calm and wild stretches may be shared with a source
            when = np.hstack([self.z, unit(self.rows[:, None])])
            draws.append(surrogates.among_neighbours(when, self.rng, self.workers))
        if np.count_nonzero(np.diff(trial)) + 1 >= _LEAST_TRIALS_TO_SWAP:
            draws.append(
                surrogates.across_trials(trial, self.timeline.elapsed[self.rows], self.rng)
            )
        return draws if trial[0] == trial[-1] else list(filter(surrogates.moves_rows, draws))


def autocorrelation(table: Array) -> Array:
    """Return each standardised column's correlation with its last value."""
    correlations: Array = np.einsum("ij,ij->j", table[1:], table[:-1]) / (len(table) - 1)
    return correlations


def _sticky(symbols: Array | None) -> bool:
    """Whether symbols come in runs. Each run ends just once, which no permutation respects."""
    if symbols is None:
        return False
    states = _core.joint_states(symbols)
    by_chance = np.sum((np.bincount(states) / len(states)) ** 2)
    return bool(np.mean(states[1:] == states[:-1]) - by_chance > 0.2 * (1 - by_chance))


def _autocorrelated(table: Array, trial: Array) -> bool:
    """Whether the Ljung-Box test, on ten lags inside the trials, rejects at 1% for any column."""
    series = np.ascontiguousarray(unit(table).T)
    statistics, lags = np.zeros(len(series)), 0
    for lag in range(1, min(10, len(table) // 4) + 1):
        later, pairs = series[:, lag:], len(table) - lag
        if trial[0] != trial[-1]:
            same = trial[lag:] == trial[:-lag]
            later, pairs = later * same, int(np.count_nonzero(same))
        if pairs:
            statistics += np.array(list(map(np.dot, later, series[:, :-lag]))) ** 2 / pairs
            lags += 1
    return lags > 0 and bool(scipy.special.chdtrc(lags, statistics.max()) < 0.01)
