"""A network's links in a window that moves through time."""

import datetime
import zoneinfo
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._core import Workers
from .._data.cells import plain
from .._data.dataset import Dataset, RowOptions
from .._results.answers import Track, size_row
from .._results.network import Network
from .._support.arrays import Array
from .._support.checks import whole
from .._support.errors import InputError, Option
from .inquiry import Ends, Inquiry


def track(
    network: Network,
    data: Any,
    window: int,
    *,
    step: int | None = None,
    links: Iterable[tuple[Any, ...]] | None = None,
    cond: Any = None,
    time: Any = None,
    trials: Any = None,
    where: Any = None,
    nan_policy: str | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Track:
    """Measure each link in a moving window, whose middle is its time.

    With trials, time runs inside the trial, and the trials are pooled.

    Parameters
    ----------
    network, data, links, cond, time, trials, where, nan_policy, workers, progress
        As in `compare`.
    window : int
        Its length, in steps of time.
    step : int, optional
        From one window to the next. By default, half a window.

    Examples
    --------
    >>> x, e = np.random.default_rng(0).normal(size=(2, 1200))
    >>> data = {"x": x, "y": (np.arange(1200) >= 600) * np.roll(x, 1) + e}
    >>> rows = ce.track(ce.discover(data), data, 300, step=300).rows
    >>> [(row["time"], round(row["effect"])) for row in rows]
    [(150, 0), (450, 0), (750, 1), (1050, 1)]
    """
    inquiry = Inquiry(network, data, RowOptions(time, trials, where, nan_policy), cond)
    elapsed, chosen = inquiry.job.timeline.elapsed, inquiry.links(links)
    length = int(elapsed.max()) + 1
    if whole("window", window, 1) > length:
        what = "the longest trial" if len(inquiry.job.timeline.starts) > 1 else "the record"
        raise InputError(Option("window", window), f" is longer than {what}, of {length} steps")
    step = max(window // 2, 1) if step is None else whole("step", step, 1)
    starts = _starts(np.unique(elapsed), window, step)
    times = _times(inquiry.dataset, starts + window // 2)

    def measure(link: Ends, each: Workers) -> list[dict[str, Any]]:
        source, others, sizer, rows = inquiry.subject(link, each)
        rows, table = rows[np.argsort(elapsed[rows], kind="stable")], []
        spans = np.searchsorted(elapsed[rows], [starts, starts + window]).T
        for middle, (first, last) in zip(times, spans, strict=True):
            part = sizer.at(np.sort(rows[first:last]), condensed=True)
            size = part.size(part.fit(source, others), source, others)
            table.append(size_row(link, *size[:5]) | {"time": middle})
        return table

    rows = [r for table in inquiry.each(measure, chosen, "link", workers, progress) for r in table]
    if rows and not any(row["n_samples"] for row in rows):
        raise InputError(Option("window", window), " holds too few usable rows; lengthen it")
    return Track(rows, network.unit, window)


def _starts(steps: Array, window: int, step: int) -> Array:
    """Return the windows' first steps. A long gap has none.

    A last window ends with the record, unless it would be nearly the one before.
    """
    last = steps[-1] + 1 - window
    last -= last % step * (2 * (last % step) < step)
    return np.unique(np.minimum(np.r_[steps // step, steps // step + 1] * step, last))


def _times(dataset: Dataset, steps: Array) -> list[Any]:
    """Return the times of some steps. They stay steps unless all trials have the same clock."""
    clock, rows, timeline = dataset.axes.clock, dataset.recorded, dataset.timeline
    if clock is None:
        return plain(steps)
    times = clock.times[timeline.numbers(rows)]
    known, firsts, codes = np.unique(timeline.elapsed[rows], return_index=True, return_inverse=True)
    if not np.array_equal(times[firsts][codes], times):
        return plain(steps)
    # A step in a gap has no time of its own, so it takes its share of the gap's.
    after = np.minimum(np.searchsorted(known, steps), len(known) - 1)
    before = np.maximum(after - 1, 0)
    share = (known[after] - steps) / np.maximum(known[after] - known[before], 1)
    late, early = times[firsts][after], times[firsts][before]
    found = plain(late - ((late - early) * share).astype((late - early).dtype))
    if (name := clock.fields[0].zone) is None:
        return found
    try:
        zone: datetime.tzinfo = zoneinfo.ZoneInfo(name)
    except zoneinfo.ZoneInfoNotFoundError, ValueError:  # a fixed offset has no such name
        zone = datetime.UTC
    return [time.replace(tzinfo=datetime.UTC).astimezone(zone) for time in found]
