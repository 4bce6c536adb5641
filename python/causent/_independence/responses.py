"""What a source is tested against: a fit's residuals, and their sizes."""

import math

import numpy as np
import scipy

from .._model.autoregression import Autoregressions
from .._model.fit import Fit
from .._model.tuning import CLIP, NOISE_ORDER
from .._support.arrays import Array
from .statistic import orthonormal

_CALM_SCALES = (2, 8, 32)  # rows over which a residual's size may persist


class Responses:
    """Uncorrelated residuals of unit variance, one in each row.

    With `own`, the candidates are the target's past, so its memory is no nuisance.
    """

    def __init__(self, fit: Fit, own: bool) -> None:
        self._fit, self._freedom = fit, max(fit.freedom, 1)
        spreads = np.sqrt(fit.variances + fit.floors)
        scaled, floors = fit.residuals / spreads[:, None], fit.floors / spreads**2
        if np.abs(scaled).max() > CLIP:
            scaled = fit.projection.left(scaled.clip(-CLIP, CLIP))
        sized = [] if fit.linear else fit.continuous
        order = [*fit.means, *(i for i in range(len(scaled)) if i not in fit.means)]
        sizes = [self._size(np.sqrt(scaled[i] ** 2 + floors[i]), own) for i in sized]
        table = np.vstack([scaled[order], *sizes])
        axes, live = (part[0] for part in orthonormal(table[None]))
        variances = np.einsum("ij,ij->i", axes, table)[live] ** 2 / self._freedom

        self.values = axes[live] * math.sqrt(self._freedom)
        self.of_shape = (np.arange(len(live)) >= len(fit.means))[live]
        self._floors = floors[[*order, *sized]][live] / variances
        self._squares = self.values**2 / np.maximum(1 - fit.projection.leverage, 0.1)
        self._filters = [] if own else self._memories()
        # The estimate of the bias falls short by up to half, for the same reason.
        timed = fit.is_timed and live.any()
        self._corrected = (
            self.values + 2 * np.array(list(map(fit.leaked, self.values))) if timed else None
        )

    def _size(self, size: Array, own: bool) -> Array:
        """Return a residual's size, less what the conditions and its sizes round about tell."""
        left = self._fit.projection.left
        if own or len(size) < 2 * _CALM_SCALES[-1]:
            return left(size[None])
        size = size - size.mean()
        filters = [([0, 1 / scale], [1, 1 / scale - 1]) for scale in _CALM_SCALES]
        calms = [scipy.signal.lfilter(*one, size) for one in filters]
        table = left(
            np.vstack([*calms, scipy.signal.lfilter(*filters[-1], size[::-1])[::-1], size])
        )
        axes = orthonormal(table[None, :-1])[0][0]
        return np.asarray(table[-1:] - (table[-1:] @ axes.T) @ axes)

    def _memories(self) -> list[tuple[int, Array, float]]:
        """Return each response that has memory, its autoregression, and its innovations' share."""
        count, found = self.values.shape[1], []
        noise = Autoregressions(np.ones(count, bool), np.zeros(count, int), NOISE_ORDER)
        for i, response in enumerate(self.values):
            if order := noise.best(response, math.log(count) / 2)[0]:
                slopes = noise.coefficients(response, order)
                largest = np.abs(np.roots(np.r_[1, -slopes])).max()
                slopes *= min(1, (1 - 1 / count) / largest) ** np.arange(1, order + 1)
                share = (
                    np.mean(noise.innovations(response, order)[noise.rows] ** 2) / response.var()
                )
                found.append((i, np.r_[1, -slopes], float(share)))
        return found

    def squared_scores(self, axes: Array) -> Array:
        """Return z^2 for each of some unit features and each response, as (..., response).

        The variance is the larger of the classical and the sandwich one, both of what the feature
        leaves. Student's t, with the rows that the feature rests on, is mapped to a normal score.
        """
        shape, axes = axes.shape[:-1], axes.reshape(-1, axes.shape[-1])
        squares = axes * axes
        sums, fourth = axes @ self.values.T, np.einsum("ij,ij->i", squares, squares)[:, None]
        sandwich = squares @ self._squares.T
        squares *= axes
        sandwich += sums * (sums * fourth - 2 * (squares @ self.values.T))
        sandwich /= np.maximum(1 - fourth, 1e-3) ** 2
        classical = (self._freedom - sums**2) / max(self._freedom - 1, 1)
        variances = np.maximum(np.maximum(classical, sandwich), 0)
        for i, denominator, share in self._filters:  # Bartlett's formula for the long-run variance
            filtered = scipy.signal.lfilter([1], denominator, axes)
            variances[:, i] *= np.maximum(share * np.einsum("ij,ij->i", filtered, filtered), 1)
        if self._corrected is not None:  # a sum counts as far as it holds with and without
            other = axes @ self._corrected.T
            sums = np.where(sums * other > 0, np.minimum(np.abs(sums), np.abs(other)), 0)
        freedom = np.clip(3 / np.maximum(fourth, 1e-12) - 2, 1, max(self._freedom - 1, 1))
        # Wallace's (1959) approximation, which keeps its accuracy far into the tail.
        scores = freedom * np.log1p(sums**2 / (variances + self._floors) / freedom)
        scores *= ((8 * freedom + 1) / (8 * freedom + 3)) ** 2
        return np.asarray(scores.reshape(*shape, len(self.values)))
