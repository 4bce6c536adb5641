"""How a source's share of alpha is divided among its lags."""

import copy
import math
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from .._model.curves import unit_rows
from .._model.series import Series
from .._model.tuning import CLIP, LAG_DECAY, MARGIN, PLAIN_LINKS, SHORT_LAG, UNFORESEEN
from .._support.arrays import Array
from .._support.memory import require_memory
from .base import Pool, Variables

_NOBODY = object()
_MOST_COUNTED = 50  # series among which links are counted; the work grows as their square


class LagPrior:
    """A weight for each of `lags`, which sum to 1, and for those `beyond` them.

    The weights fall with a lag's place, and the long lags have at most `far` in all. They also
    follow `counts`, the network's plain links at each lag.
    """

    def __init__(
        self,
        lags: Iterable[int],
        beyond: Iterable[int] = (),
        far: float = 1,
        counts: Array | None = None,
    ) -> None:
        searched = sorted(set(lags))
        self.last = max(searched, default=0)
        self._places = {lag: place for place, lag in enumerate([*searched, *beyond])}
        plain = np.maximum(np.arange(1.0, len(self._places) + 1), SHORT_LAG) ** -LAG_DECAY
        short, long = plain[:SHORT_LAG].sum(), plain[SHORT_LAG : len(searched)].sum()
        if long * (1 - far) > short * far:
            plain[SHORT_LAG:] *= short * far / (long * (1 - far))
        plain /= plain[: len(searched)].sum()
        learnt = plain.copy()
        if counts is not None and (total := counts.sum()):
            share = min(total / (total + PLAIN_LINKS), 1 - UNFORESEEN)
            learnt[: len(searched)] += share * (counts / total - plain[: len(searched)])
        self._own: Hashable = _NOBODY
        self._table = np.array([learnt, plain])
        self._weights = self._table.tolist()

    def into(self, target: Hashable) -> LagPrior:
        """Return the same for one target, whose own lags do not follow the `counts`."""
        other = copy.copy(self)
        other._own = target
        return other

    def of(self, variables: Variables) -> list[float]:
        return [self._weights[v.name == self._own][self._places[v.lag]] for v in variables]

    def table(self, pool: Pool, lags: Sequence[int]) -> Array:
        """Return the weights as `[source, lag]`."""
        others, own = self._table.take([self._places[lag] for lag in lags], axis=1)
        table: Array = others[None].repeat(len(pool), axis=0)
        if self._own in pool.places:
            table[pool.places[self._own]] = own
        return table


def count_links(series: Sequence[Series], lags: Sequence[int]) -> Array:
    """Return, for each lag, the pairs whose innovations correlate plainly, and most at that lag."""
    series = series[:: math.ceil(len(series) / _MOST_COUNTED)]
    count, length = len(series), len(series[0].values)
    require_memory("the innovations of the series", length, count, 3)
    table = unit_rows(np.array([s.innovations for s in series]))
    table.clip(-CLIP, CLIP, out=table)
    sums = np.array([table[:, : length - lag] @ table[:, lag:].T for lag in lags])
    scores = sums**2 / max(len(s.rows) for s in series) * ~np.eye(count, dtype=bool)
    plain = scores.max(axis=0) > 2 * (math.log(scores.size) + MARGIN)
    return np.bincount(scores.argmax(axis=0)[plain], minlength=len(lags))
