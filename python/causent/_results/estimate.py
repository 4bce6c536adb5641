"""What a measure returns."""

import math
from typing import Any, NamedTuple

import numpy as np

from .._core import Workers
from .._data.timeline import listed
from .._independence.residual import warn_of_short_trials, warn_of_time_alone
from .._independence.single import METHODS, run_test
from .._model.recording import Recording
from .._resampling.halves import by_halves
from .._resampling.units import Interval
from .._support.arrays import Array
from .._support.checks import choice, real, seed_of, unit_name, whole
from .._support.limits import MOST_TESTS
from .._support.threads import count_workers
from ..estimators import Estimator
from ..estimators.sample import Sample
from . import tables
from .significance import StatisticalTest

_SPLITS = 40  # the width of an interval then varies by a ninth with `rng`


class Choice(NamedTuple):
    """The histories and the delay; if the source's were chosen, the log p of its whole past."""

    settings: dict[str, int]
    log_p: float | None


class Estimate:
    """An information measure's value, from which local values and tests follow.

    Attributes
    ----------
    value : float
        In units of the measure's `base`. Never clipped at zero.
    unit : str
    n_samples : int
        The usable rows.
    estimator : Estimator
    settings : dict
        The history lengths and the delay, as given or as chosen, by the names of their options.

    Examples
    --------
    >>> x, e = np.random.default_rng(0).normal(size=(2, 1000))
    >>> estimate = ce.transfer_entropy(x, np.roll(x, 1) + e)
    >>> f"{estimate:.1f}", estimate.statistical_test().p_value < 1e-20
    ('0.3', True)
    """

    def __init__(
        self,
        measure: str,
        value: float,
        local: Array | None,
        sample: Sample,
        nats: float,
        workers: int | None,
        chosen: Choice,
        *,
        testable: bool = True,
    ) -> None:
        self.measure = measure
        self.value = value / nats
        self.unit = unit_name(nats)
        self.n_samples = len(sample.rows)
        self.estimator: Estimator = sample.estimator
        self._local, self._sample, self._nats, self._workers = local, sample, nats, workers
        self.settings, self._log_p, self._testable = chosen.settings, chosen.log_p, testable

    def local_vals(self) -> Array:
        """The local value of each usable row, in time order. Their mean is `value`."""
        if self._local is None:
            self._local = self._sample.information(Workers(1))
        return self._local / self._nats

    @property
    def rows(self) -> Array:
        """The number of the input's row for each of `local_vals`: that of the target's value."""
        return self._sample.encoded.timeline.numbers(listed(self._sample.rows))

    def interval(self, confidence_level: float = 0.95, rng: Any = None) -> Interval:
        """An error bar for the value, from its spread over halves of the trials or of the record.

        It always holds the value. It allows for the bias of counts while most states have several
        rows, but not for that of `KSG`.
        """
        if not 0 < real("confidence_level", confidence_level) < 1:
            raise ValueError(f"confidence_level must lie between 0 and 1, not {confidence_level}")
        workers = Workers(count_workers(self._workers, self.n_samples))

        def estimate(part: Sample) -> float:
            nats = part.value(workers)[0] if self._testable else part.entropy(workers).mean()
            return float(nats) / self._nats

        generator = np.random.default_rng(seed_of(rng))
        found = by_halves(self._sample, self.value, estimate, _SPLITS, confidence_level, generator)
        if found is None:
            raise ValueError(
                f"half of these {self.n_samples} rows give no finite {self.measure}, so it has no "
                "interval; give more rows"
            )
        return found

    def effective_val(self, n_tests: int = 20, rng: Any = None) -> float:
        """The value, less its mean over `n_tests` shuffles of the source: a correction of bias."""
        null = self.statistical_test(n_tests, "permutation_test", rng).null_distribution
        return self.value - float(null.mean())

    def statistical_test(
        self, n_tests: int = 199, method: str = "auto", rng: Any = None
    ) -> StatisticalTest:
        """Test whether the source tells anything of the target, given the conditioning set.

        Parameters
        ----------
        n_tests : int
            Surrogates, with which the smallest p-value is ``1 / (n_tests + 1)``. Under ``"auto"``
            it is only the length of `null_distribution`.
        method : str
            ``"auto"`` is the calibrated default. The others compare the estimate itself with
            sources that are shuffled (``"permutation_test"``), drawn with replacement
            (``"bootstrap"``), shuffled among neighbours in the conditioning set (``"local"``),
            rotated in time (``"shift"``), shuffled in blocks (``"block"``) or swapped between
            trials (``"trials"``).
        rng : optional
            Anything `numpy.random.default_rng` takes.
        """
        if not self._testable:
            raise TypeError(f"{self.measure} has no source to shuffle; test a mutual information")
        count, sample = whole("n_tests", n_tests, 1, MOST_TESTS), self._sample
        choice("method", method, METHODS)
        seed = seed_of(rng)
        generator = np.random.default_rng(seed)
        workers = Workers(count_workers(self._workers, self.n_samples * count // 50))
        columns = [column for column, _ in [*sample.source, *sample.target, *sample.given]]
        span = max((lag for _, lag in sample.source), default=0)
        recording = Recording(columns, sample.encoded.timeline, span)
        statistic, null = run_test(sample, method, count, generator, workers, recording)
        if method == "auto":
            warn_of_time_alone(recording, sample.source)
            warn_of_short_trials(recording, sample.target)
            if self._log_p is not None and sample.source:
                statistic = abs(self._log_p) / math.log(10)
            return StatisticalTest(statistic, null, method, "unitless score", seed)
        least = 0 if self._log_p is None else math.exp(self._log_p)
        return StatisticalTest(self.value, null / self._nats, method, self.unit, seed, least)

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else repr(self)

    def _repr_html_(self) -> str:
        return tables.of_estimate(self, unit_name(self._nats))

    def __repr__(self) -> str:
        kind = type(self.estimator).__name__
        return f"{self.measure} = {self.value:.4g} {self.unit} ({kind}, {self.n_samples} samples)"
