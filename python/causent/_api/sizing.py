"""How large a link is, how sure that is, and of what kind."""

from typing import NamedTuple

import numpy as np

from .. import _core
from .._core import Workers
from .._independence.base import LaggedVariable, Variables, columns_of
from .._independence.estimates import Estimates
from .._independence.kind import kind_of
from .._independence.residual import NetworkTest
from .._model.link import LinkFit
from .._resampling.halves import by_halves
from .._resampling.units import Interval, Measured, units_of
from .._support.arrays import Array
from ..estimators import Gaussian
from ..estimators.sample import Sample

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
        """Return the same on some of the rows. For `condensed`, see `Aim`."""
        estimates = self.estimates and self.estimates.at(rows)
        return self._replace(model=self.model.at(rows, condensed), estimates=estimates)

    def fit(self, source: LaggedVariable, others: Variables) -> LinkFit | None:
        return self.model.link([self.target], source, others)

    def ranked(self, sources: Variables, parents: Variables) -> dict[LaggedVariable, Size]:
        """Return the whole sizes of some of the parents, the most dominant first."""
        others = {source: [one for one in parents if one != source] for source in sources}
        if self.estimates is None:
            sizes = {source: self.whole(source, rest, rest) for source, rest in others.items()}
            return dict(sorted(sizes.items(), key=lambda item: -item[1].value))
        values = self._estimated(self.estimates, sources, [p for p in parents if p not in others])
        return {s: _whole(self.fit(s, others[s]), self._in_units(v)) for s, v in values.items()}

    def whole(self, source: LaggedVariable, others: Variables, given: Variables) -> Size:
        """Return all of a link's size. An estimator's value is `given` just these parents."""
        fit = self.fit(source, others)
        return _whole(fit, self._value(fit, source, given))

    def size(self, fit: LinkFit | None, source: LaggedVariable, given: Variables) -> Size:
        """Return all but the kind."""
        return _with_effect(fit, self._value(fit, source, given))

    def _value(self, fit: LinkFit | None, source: LaggedVariable, given: Variables) -> Size:
        if self.estimates is not None:
            return self._in_units(self._estimated(self.estimates, [source], given)[source])
        return self._in_units(_of_mean(fit.value(), len(fit.rows))) if fit else Size()

    def _in_units(self, size: Size) -> Size:
        ends = size.interval and (size.interval[0] / self.nats, size.interval[1] / self.nats)
        return Size(size.value / self.nats, size.n_samples, ends)

    def _estimated(
        self, estimates: Estimates, sources: Variables, given: Variables
    ) -> dict[LaggedVariable, Size]:
        """Return each source's nats, given also the others. The most dominant comes first."""
        target, workers = [self.target], estimates.workers
        if sources and isinstance(estimates.encoded.estimator, Gaussian):
            return _by_lines(estimates.sample(target, sources, given), sources)
        return {
            source: _by_halves(
                estimates.sample(target, [source], [*(s for s in sources if s != source), *given]),
                workers,
            )
            for source in estimates.ranked(target, sources)
        }


def _of_mean(measured: Measured, rows: int) -> Size:
    return Size(measured.value, rows, measured.interval_of_nats(rows))


def _by_lines(sample: Sample | None, sources: Variables) -> dict[LaggedVariable, Size]:
    """One fit serves all sources, and its local values are independent."""
    if sample is None:
        return dict.fromkeys(sources, Size())
    timeline, kept = sample.encoded.timeline, set(sample.source)
    units = units_of(timeline, timeline.listed(sample.rows))
    widths = [len(kept.intersection(columns_of([source]))) for source in sources]
    local, order = _core.gaussian_informations(sample.x, widths, sample.y, sample.z)
    return {sources[i]: _of_mean(Measured.of_mean(local[i], units), units.rows) for i in order}


def _by_halves(sample: Sample | None, workers: Workers) -> Size:
    if sample is None:
        return Size()
    value, rng = sample.value(workers)[0], np.random.default_rng(0)
    interval = by_halves(sample, value, lambda part: part.value(workers)[0], _SPLITS, 0.95, rng)
    return Size(value, len(sample.rows), interval)


def _with_effect(fit: LinkFit | None, size: Size) -> Size:
    effect = fit and fit.effect
    return Size(*size[:3], effect.value, effect.interval()) if effect else size


def _whole(fit: LinkFit | None, size: Size) -> Size:
    return Size(*_with_effect(fit, size)[:-1], kind_of(fit)) if fit else size
