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
from .._support.arrays import Array, orthonormal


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
        axes, live = (part[0] for part in orthonormal(table[None]))
        variances = np.einsum("ij,ij->i", axes, table)[live] ** 2 / self._freedom

        self.values = axes[live] * math.sqrt(self._freedom)
        self.of_shape = (np.arange(len(live)) >= len(fit.means))[live]
        self.floors = floors[[*order, *sized]][live] / variances
        self._squares = self.values**2 / self._kept
        self._expected = None
        if not fit.linear and not fit.continuous and live.any():
            powers = np.array([self._squares[0], np.abs(self.values[0]) ** 3])
            self._expected = np.maximum(powers - self._projection.left(powers), LEAST_SPREAD)
        self._filters = [] if own else self._memories()
        self._corrected = None
        if fit.is_timed and live.any():
            # The estimate of the bias falls short by up to half, for the same reason.
            leaked = [self._projection.leaked(one, *fit.timed) for one in self.values]
            self._corrected = self.values + 2 * len(fit.rows) / self._freedom * np.array(leaked)

    @property
    def axes(self) -> Array:
        """The conditions but for their levels, as orthonormal and weighted rows."""
        return self._projection.axes

    def left(self, table: Array) -> Array:
        """Return what the conditions leave of some series, with the rows weighted."""
        return self._projection.left(self.weigh(table))

    def _size(self, size: Array, own: bool) -> Array:
        """Return a residual's size, less what the conditions and its sizes round about tell."""
        left = self._projection.left
        known = list(self._spreads)
        if not own and len(size) >= ROWS_A_COLUMN**2:
            known += [*recent_means(size), recent_means(size[::-1])[-1, ::-1]]
        table = left(np.array([*known, size]))
        if not known:
            return table
        root = np.linalg.cholesky(table @ table.T + ROUNDING * len(size) * np.eye(len(table))).T
        # Levels make a size seem to fall with its neighbours', so no slope may be negative.
        return np.asarray(
            table[-1:] - scipy.optimize.nnls(root[:, :-1], root[:, -1])[0] @ table[:-1]
        )

    def _memories(self) -> list[tuple[int, Array, float]]:
        """Return each response that has memory, its autoregression, and its innovations' share.

        The fit of a unit root always leaves some, though too little to be seen.
        """
        count, found, noise = self.values.shape[1], [], _unbroken(self.values.shape[1], NOISE_ORDER)
        covariances = noise.covariances(self.values)
        orders = noise.filters(covariances, math.log(count) / 2)[0].tolist()
        for i, covariance in enumerate(covariances):
            if order := noise.most if self.wander else orders[i]:
                slopes, _, variance, _ = noise.fitted(covariance, order)
                largest = np.abs(np.roots(np.r_[1, -slopes])).max()
                slopes *= min(1, (1 - 1 / count) / largest) ** np.arange(1, order + 1)
                found.append((i, slopes[None], variance / self.values[i].var()))
        return found

    def of_means(self, features: Array) -> tuple[Array, Array]:
        """Return the running sums of z^2 over each candidate's features, and their freedom.

        The features are (candidate, feature, row), and the responses those of the mean.
        """
        axes, live = orthonormal(features)
        scores = self.squared_scores(axes)[..., ~self.of_shape].sum(axis=2)
        return np.cumsum(scores, axis=1), np.cumsum(live, axis=1) * np.sum(~self.of_shape)

    def squared_scores(self, features: Array) -> Array:
        """Return z^2 as (candidate, feature, response), for features of unit length.

        The variance is the larger of the classical and the sandwich one, both of what the feature
        leaves. Student's t, with the rows that the feature rests on, is mapped to a normal score.
        """
        axes = features.reshape(-1, features.shape[-1])
        moments = _core.score_moments(axes, self.values, self._squares)
        sums, sandwich, cubes = (moments[:, i:-1:3] for i in range(3))
        fourth = moments[:, -1:]
        sandwich += sums * (sums * fourth - 2 * cubes)
        sandwich /= np.maximum(1 - fourth, 1e-3) ** 2
        classical = (self._freedom - sums**2) / max(self._freedom - 1, 1)
        memory = np.ones_like(sums)
        for i, slopes, share in self._filters:  # Bartlett's formula for the long-run variance
            filtered = _core.recursions(axes, slopes)
            memory[:, i] = np.maximum(share * np.einsum("ij,ij->i", filtered, filtered), 1)
        variances = np.maximum(np.maximum(classical, sandwich), 0) * memory + self.floors
        if self._corrected is not None:  # a sum counts as far as it holds with and without
            other = axes @ self._corrected.T
            sums = np.clip(sums, np.minimum(other, 0), np.maximum(other, 0))
        freedom = np.clip(3 / np.maximum(fourth, 1e-12) - 2, 1, max(self._freedom - 1, 1))
        # Wallace's (1959) approximation, which keeps its accuracy far into the tail.
        scores = freedom * np.log1p(sums**2 / variances / freedom)
        scores *= ((8 * freedom + 1) / (8 * freedom + 3)) ** 2
        if self._expected is not None:
            firsts = np.s_[:: features.shape[1], 0]
            plain = sums[firsts] / np.sqrt(memory[firsts])
            counted = _deviances(features[:, 0], plain, self._expected, self.floors[0])
            scores[firsts] = np.maximum(scores[firsts], counted)
        return np.asarray(scores.reshape(*features.shape[:2], len(self.values)))


@functools.lru_cache(maxsize=4)
def _unbroken(count: int, most: int) -> Autoregressions:
    return Autoregressions(np.ones(count, bool), np.zeros(count, int), most)


def _deviances(axes: Array, sums: Array, moments: Array, floor: float) -> Array:
    """Return the deviance of a Poisson count with each sum's variance and size of jumps.

    `moments` has each row's expected square and cube. A sandwich would not do: it grows with the
    coincidences of rare events, and so hides them.
    """
    variances = np.maximum((axes * axes) @ moments[0], 1) + floor
    jumps = np.maximum(np.abs(axes) ** 3 @ moments[1] / variances, 1e-6)
    excess = np.abs(sums) * jumps / variances
    return np.asarray(2 * variances / jumps**2 * ((1 + excess) * np.log1p(excess) - excess))
