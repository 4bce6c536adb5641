"""What a source is tested against: a fit's residuals, and their sizes."""

import functools
import math

import numpy as np
import scipy

from .. import _core
from .._model.autoregression import Autoregressions, recent_means
from .._model.fit import Fit
from .._model.noise import Noise
from .._model.tuning import CLIP, LEAST_SPREAD, NOISE_ORDER, ROUNDING, ROWS_A_COLUMN
from .._support.arrays import EXPLAINED, Array, orthonormal


class Responses:
    """Uncorrelated residuals of unit variance, one in each row.

    With `own`, the candidates are the target's past, so its memory is no nuisance.
    """

    def __init__(self, fit: Fit, own: bool) -> None:
        self._spreads, self._freedom = [] if fit.linear else fit.spreads, max(fit.freedom, 1)
        self.wander = not own and any(fit.recording[column].wanders for column, _ in fit.curved)
        noise = Noise(fit, recent=not own)
        self.weights, self.weigh, self._projection = noise.weights, noise.weigh, noise.projection
        self._kept, scaled, floors = noise.projection.kept, noise.residuals, noise.floors
        sized = [] if fit.linear else fit.continuous
        for i in sized:
            _, tamed, slope = noise.robust(i)
            variance = tamed @ tamed / self._freedom + floors[i] * slope**2
            scaled[i], floors[i] = tamed / math.sqrt(variance), floors[i] * slope**2 / variance
        if np.abs(scaled).max() > CLIP:
            scaled = self._projection.left(scaled.clip(-CLIP, CLIP))
        order = [*fit.means, *(i for i in range(len(scaled)) if i not in fit.means)]
        sizes = [self._size(np.sqrt(scaled[i] ** 2 / self._kept + floors[i]), own) for i in sized]
        table = np.vstack([scaled[order], *sizes])
        axes, live = orthonormal(table)
        variances = np.einsum("ij,ij->i", axes, table[live]) ** 2 / self._freedom

        self.values = axes * math.sqrt(self._freedom)
        self.means = int(np.count_nonzero(live < len(fit.means)))  # so many come first
        self.floors = floors[[*order, *sized]][live] / variances
        self._squares = self.values**2 / self._kept
        self._expected = self._corrected = self.values[:0]
        if not fit.linear and not fit.continuous and len(live):
            powers = np.array([self._squares[0], np.abs(self.values[0]) ** 3])
            self._expected = np.maximum(powers - self._projection.left(powers), LEAST_SPREAD)
        self._memories = np.zeros((len(live), 1)) if own or not len(live) else self._memory()
        if fit.is_timed and len(live):
            # The estimate of the bias falls short by up to half, for the same reason.
            leaked = [self._projection.leaked(one, *fit.timed) for one in self.values]
            self._corrected = self.values + 2 * len(fit.rows) / self._freedom * np.array(leaked)

    @property
    def axes(self) -> Array:
        """The conditions but for their levels, as orthonormal and weighted rows."""
        return self._projection.axes

    def left(self, table: Array) -> Array:
        """Return what the conditions leave of some series, with the rows weighted.

        The table is overwritten.
        """
        if self.weights is not None:
            table *= self.weights
        return self._projection.left(table, spent=True)

    def _size(self, size: Array, own: bool) -> Array:
        """Return a residual's size, less what the conditions and its sizes round about tell."""
        left = self._projection.left
        known = list(self._spreads)
        if not own and len(size) >= ROWS_A_COLUMN**2:
            known += [*recent_means(size), recent_means(size[::-1])[-1, ::-1]]
        table = left(np.array([*known, size]), spent=True)
        if not known:
            return table
        root = np.linalg.cholesky(table @ table.T + ROUNDING * len(size) * np.eye(len(table))).T
        # Levels make a size seem to fall with its neighbours', so no slope may be negative.
        return np.asarray(
            table[-1:] - scipy.optimize.nnls(root[:, :-1], root[:, -1])[0] @ table[:-1]
        )

    def _memory(self) -> Array:
        """Return each response's share of innovations, and then the slopes of its autoregression.

        The fit of a unit root always leaves some memory, though too little to be seen.
        """
        count = self.values.shape[1]
        noise = _unbroken(count, NOISE_ORDER)
        covariances = noise.covariances(self.values)
        orders, taps = noise.filters(covariances, -count if self.wander else math.log(count) / 2)
        found = np.zeros(taps.shape)
        for i in orders.nonzero()[0]:
            slopes = -taps[i, : orders[i]]
            largest = np.abs(np.roots(np.append(1, -slopes))).max()
            slopes *= min(1, (1 - 1 / count) / largest) ** np.arange(1, len(slopes) + 1)
            found[i, 0] = max(taps[i] @ covariances[i] @ taps[i], 0) / self.values[i].var()
            found[i, 1:][: len(slopes)] = slopes
        return found

    def of_means(self, features: Array) -> tuple[Array, Array]:
        """Return the running sums of z^2 over each candidate's features, and their freedom.

        The features are (candidate, feature, row), and the responses those of the mean.
        """
        scores, live = self.squared_scores(features, self.means)
        return scores.sum(axis=2).cumsum(axis=1), live.cumsum(axis=1) * self.means

    def squared_scores(self, features: Array, count: int | None = None) -> tuple[Array, Array]:
        """Return z^2 as (candidate, feature, response), and which features are not null.

        Each feature is less the candidate's earlier ones. The responses are the first `count`.
        """
        return _core.squared_scores(
            features,
            self.values[:count],
            self._squares[:count],
            self.floors[:count],
            self._freedom,
            self._memories[:count],
            self._corrected[:count],
            self._expected,
            EXPLAINED * features.shape[2],
        )


@functools.lru_cache(maxsize=4)
def _unbroken(count: int, most: int) -> Autoregressions:
    return Autoregressions(np.ones(count, bool), np.zeros(count, int), most)
