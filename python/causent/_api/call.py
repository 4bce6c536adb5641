"""What the measures share: from a call's arguments to its estimate."""

from collections.abc import Sequence
from typing import Any

from .._core import Workers
from .._data.dataset import Dataset, RowOptions
from .._data.embedding import LaggedColumn, lagged
from .._data.frames import Frame, read, read_all
from .._data.screening import warn_of_constants
from .._model.recording import Recording
from .._model.tuning import SHORT_LAG
from .._results.estimate import Choice, Estimate
from .._search.histories import Past, chosen
from .._support.checks import is_auto, log_of_base, whole
from .._support.limits import AUTO_LAGS, MOST_LAGS
from .._support.threads import count_workers, serial_blas
from ..estimators import Estimator, Gaussian, default_for, named
from ..estimators.counting import Counting
from ..estimators.sample import Encoded, Sample

Pasts = list[tuple[Frame, Past]]  # arguments, each at some lags


class Call:
    """The options that every measure takes, and the arguments read so far."""

    def __init__(self, estimator: Any, base: Any, rows: RowOptions, workers: int | None) -> None:
        self._estimator, self._nats = named(estimator), log_of_base(base)
        self._rows, self._workers = rows, workers
        self._frames: list[Frame] = []
        self._named: list[tuple[Past, str, str]] = []

    def read(self, name: str, data: Any) -> Frame:
        self._frames.append(read(name, data, self._rows.time, self._rows.trials))
        return self._frames[-1]

    def read_all(self, cond: Any) -> list[Frame]:
        frames = read_all("cond", cond, self._frames[0].rows, self._rows.time, self._rows.trials)
        self._frames += frames
        return frames

    def past(
        self, name: str, length: Any, step: Any = 1, delay_name: str = "", delay: Any = 0
    ) -> Past:
        """Return a history from the options that give it. `settings` will hold them."""
        past = Past(
            None if is_auto(name, length) else whole(name, length, 1, MOST_LAGS),
            None if is_auto(delay_name, delay) else 1 + whole(delay_name, delay),
            whole("step_size", step, 1),
        )
        if past.is_open and past.lags[0] < 0:
            raise ValueError(f'{name}="auto" needs a {delay_name} of at least -1, not {delay}')
        self._named.append((past, name, delay_name))
        return past

    def information(self, measure: str, source: Pasts, target: Pasts, given: Pasts) -> Estimate:
        """Estimate I(target; source | given)."""
        sample, workers = self._sample(source, target, given)
        value, local = sample.value(workers)
        return Estimate(measure, value, local, sample, self._nats, self._workers, self._choice)

    def entropy(self, measure: str, target: Pasts, given: Pasts) -> Estimate:
        """Estimate H(target | given)."""
        sample, workers = self._sample([], target, given)
        if not all(sample.telling) and not isinstance(sample.estimator, Counting):
            raise ValueError(
                f"{sample.target[sample.telling.index(False)][0].name} is constant, or among "
                "the conditions, so its differential entropy is minus infinity; drop it, or use "
                "Discrete"
            )
        local = sample.entropy(workers)
        return Estimate(
            measure,
            float(local.mean()),
            local,
            sample,
            self._nats,
            self._workers,
            self._choice,
            testable=False,
        )

    def _sample(self, *parts: Pasts) -> tuple[Sample, Workers]:
        span = _span(parts)
        if any(past.is_open for part in parts for _, past in part):
            span += AUTO_LAGS
        dataset = dataset_for(self._frames, self._rows, span, self._estimator)
        estimator = self._estimator or default_for(dataset.columns, for_entropy=not parts[0])
        columns = {f: table.columns for f, table in zip(self._frames, dataset.tables, strict=True)}
        workers = Workers(count_workers(self._workers, dataset.rows))

        def terms(part: Pasts) -> list[LaggedColumn]:
            return [term for frame, past in part for term in lagged(columns[frame], *past.lags)]

        # The target's own history is chosen by itself, and then the source's beside it.
        recording, log_p = Recording(dataset.columns, dataset.timeline, SHORT_LAG), None
        target, linear = columns[parts[1][0][0]], isinstance(estimator, Gaussian)
        for part in parts[2], parts[0]:
            for i, (frame, past) in enumerate(part):
                if past.is_open:
                    given = terms(parts[2]) if part is parts[0] else []
                    with serial_blas():
                        found, log = chosen(
                            past, columns[frame], target, given, recording, linear, workers
                        )
                    part[i], log_p = (frame, found), log if part is parts[0] else None
                    self._named = [(found if p is past else p, a, b) for p, a, b in self._named]
        settings = {name: len(past.lags) for past, name, _ in self._named}
        settings |= {name: past.lags[0] - 1 for past, _, name in self._named if name}
        self._choice = Choice(settings, log_p)

        source, aim, given = map(terms, parts)
        sample = Sample(Encoded(dataset.columns, dataset.timeline, estimator), source, aim, given)
        warn_of_constants(dataset.columns)
        dataset.warn_of_lost_rows(len(sample.rows), "this estimate", _span(parts))
        sample.advise()
        return sample, workers


def _span(parts: Sequence[Pasts]) -> int:
    lags = [past.lags for part in parts for _, past in part]
    return max([some[-1] for some in lags]) - min([some[0] for some in lags])


def dataset_for(
    frames: list[Frame], rows: RowOptions, span: int, estimator: Estimator | None
) -> Dataset:
    """Return the dataset of a call whose lags reach over `span` steps, under a named estimator."""
    if estimator is None:
        return Dataset(frames, rows, span)
    return Dataset(frames, rows, span + estimator.lookback, estimator.needs_order)
