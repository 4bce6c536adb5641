"""A network's links in each of several groups of rows."""

import math
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from .._core import Workers
from .._data.cells import joint, plain
from .._data.dataset import RowOptions
from .._data.frames import Field
from .._independence.contrast import log_p_of_same
from .._independence.kind import kind_of
from .._model.tuning import KEPT_ROWS
from .._resampling.p_values import q_values
from .._results.answers import Comparison, size_row
from .._results.network import Network
from .._support.arrays import Array
from .._support.errors import InputError, Option, warn
from .inquiry import Ends, Inquiry

_MOST_GROUPS = 200


def compare(
    network: Network,
    data: Any,
    by: Any,
    *,
    links: Iterable[tuple[Any, ...]] | None = None,
    cond: Any = None,
    time: Any = None,
    trials: Any = None,
    where: Any = None,
    nan_policy: str | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Measure each link in each group, and test whether it is the same in all.

    The test is of the link's slope, or of its curve, in the data's units. So groups may differ in
    level and in noise. Where a group has four trials or more, those are its units.

    Parameters
    ----------
    network : Network
        Gives the links, each target's other parents, and the settings.
    data : array_like or data frame
        Has the network's variables.
    by : name, list of names or array_like
        Each row's group. A row with no label is in none.
    links : list of (source, target) or (source, target, lag), optional
        By default, the network's. With its lag, a link need not be in the network.
    cond, time, trials, where, nan_policy : optional
        As in `discover`. By default, as they were given there.
    workers, progress : optional
        As in `discover`.

    Examples
    --------
    >>> x, e = np.random.default_rng(0).normal(size=(2, 1000))
    >>> wet = np.arange(1000) >= 500
    >>> data = {"x": x, "y": np.where(wet, 2, 1) * np.roll(x, 1) + e}
    >>> rows = ce.compare(ce.discover(data), data, wet).rows
    >>> [(row["group"], round(row["effect"])) for row in rows], rows[0]["p_value"] < 1e-6
    ([(False, 1), (True, 2)], True)
    """
    inquiry = Inquiry(network, data, RowOptions(time, trials, where, nan_policy), cond)
    chosen, (labels, groups) = inquiry.links(links), _groups(inquiry, by)

    def measure(link: Ends, each: Workers) -> tuple[list[dict[str, Any]], float]:
        source, others, sizer, rows = inquiry.subject(link, each)
        rows = _inside(rows, groups, max(1, *(one.lag for one in [source, *others])))
        parts = [sizer.at(rows[groups[rows] == group]) for group in range(len(labels))]
        fits = [part.fit(source, others) for part in parts]
        table = [
            size_row(link, *part.size(fit, source, others)[:5]) | {"group": label}
            for label, part, fit in zip(labels, parts, fits, strict=True)
        ]
        whole, shown = sizer.fit(source, others), [fit for fit in fits if fit is not None]
        return table, math.exp(log_p_of_same(shown, kind_of(whole))) if whole else math.nan

    found = inquiry.each(measure, chosen, "link", workers, progress)
    p_values = np.array([p_value for _, p_value in found], float)
    rows = [
        row | {"p_value": p_value, "q_value": q_value}
        for (table, p_value), q_value in zip(found, q_values(p_values).tolist(), strict=True)
        for row in table
    ]
    if few := list(dict.fromkeys(row["group"] for row in rows if not row["n_samples"])):
        warn(
            f"the group {few[0]!r} has too few usable rows for a link, and is left out of its test"
        )
    return Comparison(rows, network.unit)


def _groups(inquiry: Inquiry, by: Any) -> tuple[list[Hashable], Array]:
    """Return the labels in order, and each row's place among them; -1 for none."""
    dataset = inquiry.dataset
    if by is None:
        raise InputError(Option("by"), " must be a label for each row, or the name of their column")
    fields = [field for field in dataset.axes.fields("by", by) for _ in field.components]
    cells = [one for field in dict.fromkeys(fields) for one in field.components]
    rows = dataset.recorded
    if dataset.timeline.targets is not None:
        rows = rows[dataset.timeline.targets[rows]]
    for missing in (one.missing for one in cells if one.missing is not None):
        rows = rows[~missing[dataset.timeline.numbers(rows)]]
    values = [one.values[dataset.timeline.numbers(rows)] for one in cells]
    firsts, codes = np.unique(joint(values), return_index=True, return_inverse=True)[1:]
    if not 2 <= len(firsts) <= _MOST_GROUPS:
        text = f" gives {len(firsts)} groups, but a comparison takes from 2 to {_MOST_GROUPS}"
        raise InputError(Option("by"), text, "; put numbers into a few bins" * (len(firsts) > 2))
    labels = list(zip(*(plain(one[firsts]) for one in values), strict=True))
    ranks = [list(map(Field.rank, fields, label, strict=True)) for label in labels]
    order = sorted(range(len(labels)), key=ranks.__getitem__)
    groups = np.full(dataset.timeline.length, -1)
    groups[rows] = np.argsort(order)[codes]
    return [labels[i] if len(fields) > 1 else labels[i][0] for i in order], groups


def _inside(rows: Array, groups: Array, depth: int) -> Array:
    """Drop the rows whose past lies in another group, as at the joint of two recordings.

    Groups that take turns within a few rows are no recordings, and keep them.
    """
    rows = rows[groups[rows] >= 0]
    runs = np.cumsum(np.diff(groups, prepend=groups[0]) != 0)
    inside = runs[rows] == runs[np.maximum(rows - depth, 0)]
    return rows[inside] if np.count_nonzero(inside) >= KEPT_ROWS * len(rows) else rows
