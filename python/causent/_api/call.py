"""What the measures share: from a call's arguments to its estimate."""

from typing import Any

from .._core import Workers
from .._data.dataset import Dataset, RowOptions
from .._data.embedding import lagged
from .._data.frames import Frame, read, read_all
from .._data.screening import warn_of_constants
from .._results.estimate import Estimate
from .._support.checks import log_of_base
from .._support.threads import count_workers
from ..estimators import Estimator, default_for, named
from ..estimators.counting import Counting
from ..estimators.sample import Encoded, Sample

Pasts = list[tuple[Frame, range]]  # arguments, each at some lags


class Call:
    """The options that every measure takes, and the arguments read so far."""

    def __init__(self, estimator: Any, base: Any, rows: RowOptions, workers: int | None) -> None:
        self._estimator, self._nats = named(estimator), log_of_base(base)
        self._rows, self._workers = rows, workers
        self._frames: list[Frame] = []

    def read(self, name: str, data: Any) -> Frame:
        self._frames.append(read(name, data, self._rows.time, self._rows.trials))
        return self._frames[-1]

    def read_all(self, cond: Any) -> list[Frame]:
        frames = read_all("cond", cond, self._frames[0].rows, self._rows.time, self._rows.trials)
        self._frames += frames
        return frames

    def information(self, measure: str, source: Pasts, target: Pasts, given: Pasts) -> Estimate:
        """Estimate I(target; source | given)."""
        sample, workers = self._sample(source, target, given)
        return Estimate(measure, *sample.value(workers), sample, self._nats, self._workers)

    def entropy(self, measure: str, target: Pasts, given: Pasts) -> Estimate:
        """Estimate H(target | given)."""
        sample, workers = self._sample([], target, given)
        estimator = sample.estimator
        if not all(sample.telling) and not isinstance(estimator, Counting):
            raise ValueError(
                f"{sample.target[sample.telling.index(False)].column.name} is constant, or among "
                "the conditions, so its differential entropy is minus infinity; drop it, or use "
                "Discrete"
            )
        local = estimator.entropy(sample.y, sample.z, sample.times, workers)
        local += sum(estimator.log_unit(column) for column, _ in sample.target)
        return Estimate(
            measure, float(local.mean()), local, sample, self._nats, self._workers, testable=False
        )

    def _sample(self, *parts: Pasts) -> tuple[Sample, Workers]:
        ends = [end for part in parts for _, lags in part for end in (lags[0], lags[-1])]
        dataset = dataset_for(self._frames, self._rows, max(ends) - min(ends), self._estimator)
        estimator = self._estimator or default_for(dataset.columns, for_entropy=not parts[0])
        tables = dict(zip(self._frames, dataset.tables, strict=True))
        source, target, given = (
            [term for frame, lags in part for term in lagged(tables[frame].columns, *lags)]
            for part in parts
        )
        sample = Sample(
            Encoded(dataset.columns, dataset.timeline, estimator), source, target, given
        )
        warn_of_constants(dataset.columns)
        dataset.warn_of_lost_rows(len(sample.rows), "this estimate")
        sample.advise()
        return sample, Workers(count_workers(self._workers, dataset.rows))


def dataset_for(
    frames: list[Frame], rows: RowOptions, span: int, estimator: Estimator | None
) -> Dataset:
    """Return the dataset of a call whose lags reach over `span` steps, under a named estimator."""
    if estimator is None:
        return Dataset(frames, rows, span)
    return Dataset(frames, rows, span + estimator.lookback, estimator.needs_order)
