"""How large a link is, how sure that is, and of what kind."""

from typing import NamedTuple

import numpy as np

from .._data.timeline import listed
from .._independence.base import LaggedVariable, Variables
from .._independence.estimates import Estimates
from .._independence.kind import kind_of
from .._independence.residual import NetworkTest
from .._model.link import LinkFit
from .._resampling.halves import by_halves
from .._resampling.units import Interval, Measured, units_of
from .._support.arrays import Array
from ..estimators import Gaussian

_SPLITS = 10  # fewer than for one estimate, since a network has many


class Size(NamedTuple):
    """The fields of a `Link` that are measured."""

    value: float = 0.0
    n_samples: int = 0
    interval: Interval | None = None
    effect: float | None = None
    effect_interval: Interval | None = None
    kind: str | None = None


class Sizer(NamedTuple):
    """Measures the links into one target. Values are the model's, unless there are `estimates`."""

    target: LaggedVariable
    model: NetworkTest
    estimates: Estimates | None
    nats: float

    def at(self, rows: Array, condensed: bool = False) -> Sizer:
        """Return the same on some of the rows. For `condensed`, see `Fit`."""
        estimates = self.estimates and self.estimates.at(rows)
        return self._replace(model=self.model.at(rows, condensed), estimates=estimates)

    def fit(self, source: LaggedVariable, others: Variables) -> LinkFit | None:
        return self.model.link([self.target], source, others)

    def whole(self, source: LaggedVariable, others: Variables, given: Variables) -> Size:
        """Return all of a link's size. An estimator's value is `given` just these parents."""
        fit = self.fit(source, others)
        return self.size(fit, source, given)._replace(kind=kind_of(fit) if fit else None)

    def size(self, fit: LinkFit | None, source: LaggedVariable, given: Variables) -> Size:
        """Return all but the kind."""
        size = Size()
        if self.estimates is not None:
            size = self._estimated(self.estimates, source, given)
        elif fit is not None:
            value = fit.value()
            size = Size(value.value, len(fit.rows), value.interval_of_nats(len(fit.rows)))
        ends = size.interval and (size.interval[0] / self.nats, size.interval[1] / self.nats)
        size = size._replace(value=size.value / self.nats, interval=ends)
        if fit is None or fit.effect is None:
            return size
        return size._replace(effect=fit.effect.value, effect_interval=fit.effect.interval())

    def _estimated(self, estimates: Estimates, source: LaggedVariable, given: Variables) -> Size:
        sample, workers = estimates.sample([self.target], [source], given), estimates.workers
        if sample is None:
            return Size()
        if isinstance(sample.estimator, Gaussian):  # its local values are independent
            units = units_of(sample.encoded.timeline, listed(sample.rows))
            measured = Measured.of_mean(sample.information(workers), units)
            return Size(measured.value, units.rows, measured.interval_of_nats(units.rows))
        value, rng = sample.value(workers)[0], np.random.default_rng(0)
        interval = by_halves(sample, value, lambda part: part.value(workers)[0], _SPLITS, 0.95, rng)
        return Size(value, len(sample.rows), interval)
