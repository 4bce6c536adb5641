"""Which lags a search tries, and how hard."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._data.timeline import Timeline
from .._model.tuning import SHORT_LAG
from .._support.checks import is_auto, whole
from .._support.errors import InputError, Option, warn
from .._support.limits import AUTO_LAGS, MOST_LAGS


@dataclass(frozen=True)
class Lags:
    """A source is tested at all the `near` lags, and at the others where a survey points."""

    every: list[int]
    near: list[int]
    depth: int  # the past that every row of the search has
    auto: bool = False
    beyond: range = range(0)  # looked at only for a warning

    @staticmethod
    def alike(lags: list[int], beyond: range = range(0)) -> Lags:
        """Return lags that are all near, on the same rows."""
        return Lags(lags, lags, max([1, *lags]), beyond=beyond)


def asked_lags(max_lag: Any, lags: Any, rows: int) -> list[int] | None:
    """Return the lags that the options name, or None for those that the data will show."""
    if lags is not None:
        if not is_auto("max_lag", max_lag) and whole("max_lag", max_lag, 1, MOST_LAGS) != 1:
            raise ValueError("lags replaces max_lag; give only one of them")
        return sorted(lags_of(lags, rows))
    if is_auto("max_lag", max_lag):
        return None
    if whole("max_lag", max_lag, 1, MOST_LAGS) >= rows:
        text = f" reaches past all {rows} rows; choose a shorter one"
        raise InputError(Option("max_lag", max_lag), text)
    return list(range(1, int(max_lag) + 1))


def lags_of(lags: Any, rows: int) -> list[int]:
    """Return the option `lags`, one number or several, as a list without repeats."""
    several = isinstance(lags, Iterable) and not isinstance(lags, str)
    given = itertools.islice(lags, MOST_LAGS + 1) if several else [lags]
    listed = [whole("lags", lag, 0) for lag in given]
    if not 0 < len(listed) <= MOST_LAGS:
        raise ValueError(f"lags must hold from 1 to {MOST_LAGS} lags")
    if max(listed) >= rows:
        raise ValueError(
            f"a lag of {max(listed)} reaches past all {rows} rows; choose a shorter one"
        )
    return list(dict.fromkeys(listed))


def affordable(timeline: Timeline, lost: float) -> int:
    """Return the longest lag that costs no more than this share of the rows."""
    rows = timeline.listed(timeline.rows([1]))
    if not len(rows):
        return 1
    place = int(lost * (len(rows) - 1))
    return int(np.partition(rows - timeline.starts[timeline.trial[rows]], place)[place])


def reach(timeline: Timeline) -> int:
    """Return the longest lag that is looked at unasked."""
    return min(affordable(timeline, 1 / 4), AUTO_LAGS)


def planned(asked: list[int] | None, timeline: Timeline, open_ended: bool, by_survey: bool) -> Lags:
    """Return the lags of a test. If `open_ended`, those beyond them get a look too."""
    every = list(range(1, reach(timeline) + 1)) if asked is None else asked
    beyond = range(every[-1] + 1, reach(timeline) + 1) if open_ended else range(0)
    if asked is not None and (len(every) <= SHORT_LAG or not by_survey):
        return Lags.alike(every, beyond=beyond)
    # A parent takes the rows that lack it from all the others.
    if every[-1] > (longest := max(affordable(timeline, 3 / 4), every[0])):
        every = [lag for lag in every if lag <= longest]
        warn(
            f"lags over {longest} reach past the start of the series, or of its trials, in most "
            f"rows, and are not searched; to try up to {SHORT_LAG} such lags, list only those in ",
            Option("lags"),
        )
    return Lags(every, every[:SHORT_LAG], max(every[0], 1), asked is None, beyond)
