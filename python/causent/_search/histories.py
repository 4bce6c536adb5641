"""The histories and delays that a measure leaves to the data."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .._core import Workers
from .._data.columns import Column
from .._data.embedding import LaggedColumn
from .._independence.base import LaggedVariable, Pool
from .._independence.lag_prior import LagPrior
from .._independence.residual import NetworkTest
from .._model.factors import Factors
from .._model.recording import Recording
from .._model.tuning import MOST_OWN_LAGS, PREDICTED, SHORT_LAG, UNFORESEEN
from .candidates import Problem
from .lags import Lags, reach
from .selection import Selection

_ALPHA = 0.01  # a lag too many costs an estimate a dimension, and a faint one adds little to it


class Past(NamedTuple):
    """So many lags, `step` apart, from the `first`. What is None is left to the data."""

    length: int | None = 1
    first: int | None = 0
    step: int = 1

    @property
    def is_open(self) -> bool:
        return self.length is None or self.first is None

    @property
    def lags(self) -> range:
        first = 1 if self.first is None else self.first
        return range(first, first + (self.length or 1) * self.step, self.step)


def chosen(
    past: Past,
    source: Sequence[Column],
    target: Sequence[Column],
    given: Sequence[LaggedColumn],
    recording: Recording,
    linear: bool,
    workers: Workers,
) -> tuple[Past, float]:
    """Return the shortest past that holds the lags which tell of the target, or else the least.

    With it comes the log p-value of the source's whole past, which allows for the choice.
    """
    timeline, first = recording.timeline, past.lags[0]
    last = max(reach(timeline), first)
    every = list(range(1, last + 1) if past.first is None else range(first, last + 1, past.step))
    every = every if past.first is None else every[:MOST_OWN_LAGS]
    own = list(source) == list(target)
    aim = LaggedVariable("target", 0, tuple(target))
    one = aim if own else LaggedVariable("source", 0, tuple(c for c in source if not c.constant))
    if not one.columns or all(column.constant for column in target):
        return past._replace(length=past.length or 1, first=first), 0.0
    # Where time leaves next to nothing of a series, its cycle is all the memory that it has.
    if own and all(recording[column].anomaly.var() < math.sqrt(PREDICTED) for column in target):
        recording = Recording(target, timeline, 1, timed=False)
    plan = Lags(every, every[:SHORT_LAG], max(first, 1), auto=True)
    rows = timeline.rows([plan.depth, *(lag for _, lag in given)])
    problem = Problem(aim, Pool([one]), plan, frozenset(), [], list(given), rows, len(rows))
    test = NetworkTest(recording, rows, linear, LagPrior(every, far=UNFORESEEN), workers)
    test.prepare([aim], given, Factors([], 0.0), 0, own_past=False)
    selection = Selection(test, problem, _ALPHA).run()
    log_p = min([0, *(evidence.log_p for evidence in selection.evidence.values())])
    lags = sorted(parent.lag for parent in selection.parents) or [first]
    if past.first is None:
        span = ((past.length or MOST_OWN_LAGS) - 1) * past.step
        best = min(lags, key=lambda lag: selection.log_p.get(one.at(lag), 0))
        first = min(lag for lag in lags if lag >= best - span and (best - lag) % past.step == 0)
        lags = [lag for lag in lags if lag <= first + span]
    length = past.length or math.ceil((lags[-1] - first) / past.step) + 1
    return past._replace(length=length, first=first), log_p
