"""From what a search found to the network that a user gets, and from that back to the request."""

import math
import zlib
from collections.abc import Hashable
from typing import Any

import numpy as np

from .._core import __version__
from .._data.cells import numbered
from .._data.dataset import RowOptions
from .._data.frames import Frame
from .._results.network import Link, Network
from .._support.checks import log_of_unit, unit_name
from .._support.errors import InputError, Option, warn
from ..estimators import from_repr
from .job import Found
from .search import Request, Search
from .stages import Outcome

_BY_ROW = ("time", "trials", "where", "cond")  # the options that may hold a value for each row


def network_of(search: Search, outcome: Outcome) -> Network:
    """Return the links into the wanted targets."""
    job, names, wanted = search.job, search.names, set(search.wanted)
    none = Found([], np.full(len(names), np.nan))
    results = [
        outcome.found.get(i, none) if name in wanted else none for i, name in enumerate(names)
    ]
    links = [link for result in results for link in result.links]
    beyond = [(lag, source, i) for i, one in enumerate(results) for source, lag in one.beyond]
    if beyond:
        lag, source, target = max(beyond)
        title = repr(names[source]) if source >= 0 else job.drivers[~source].name
        warn(
            f"{title} tells of {names[target]!r} at lag {lag}, beyond ",
            Option("max_lag", job.lags.every[-1]),
            ", so links may be missing and others stand in for them; raise it, or leave it out",
        )
    shared = None
    if outcome.shared is not None:
        shared = [(names[a], names[b]) for a, b in outcome.shared if {names[a], names[b]} & wanted]
    settings = _of_search(search, links) | _of_data(search)
    given = search.request.rows._asdict() | {"cond": search.request.cond}
    by_row = {option: given[option] for option in _BY_ROW if settings[option] is True}
    return Network(
        names,
        links,
        unit_name(job.nats),
        job.seed,
        search.n_samples,
        search.dataset.rows,
        np.column_stack([result.scores for result in results]),
        shared,
        settings,
        by_row and by_row | {"data": _digest(search.dataset.frames[0], names)},
    )


def _of_search(search: Search, links: list[Link]) -> dict[str, Any]:
    job, request = search.job, search.request
    lags = job.lags.every
    if job.lags.auto:
        lags = lags[: max([1, *(link.lag for link in links)])]
    return {
        "release": __version__,
        "lags": sorted({*[0] * search.same_time, *lags}),
        "max_lag": max([0, *lags]),
        "lag_limit": job.lags.every[-1] if job.lags.auto else None,
        "same_time": search.same_time,
        "alpha": job.alpha if job.threshold is None else None,
        "threshold": job.threshold,
        "method": job.method,
        "estimator": None if job.values_from_model else repr(job.estimator),
        "targets": None if request.targets is None else search.wanted,
        "require": list(map(tuple, request.require)),
        "forbid": list(map(tuple, request.forbid)),
    }


def _of_data(search: Search) -> dict[str, Any]:
    """An option that held a value for each row is only True here."""
    job, dataset, rows = search.job, search.dataset, search.request.rows
    step, unit = dataset.step or (None, None)
    modelled = {
        name: [job.recording[column] for column in columns if column in job.recording]
        for name, columns in dataset.tables[0].variables.items()
    }
    terms = {n: [t for s in some for t in s.time_terms.names] for n, some in modelled.items()}
    scales = {n: [s.scale for s in some if s.scale] for n, some in modelled.items()}
    return {
        "rows_used": search.n_samples,
        "n_trials": len(job.timeline.starts),
        "time_step": step,
        "time_unit": unit,
        "time_terms": {name: list(dict.fromkeys(some)) for name, some in terms.items() if some},
        "scales": {name: some[0] for name, some in scales.items() if some},
        **{
            option: dataset.axes.names.get(option, getattr(rows, option) is not None or None)
            for option in _BY_ROW[:-1]
        },
        "cond": bool(job.drivers) or None,
        "nan_policy": rows.nan_policy,
    }


def request_of(network: Network, frame: Frame, rows: RowOptions, cond: Any) -> Request:
    """Return the request that found a network, for this frame. The options overrule it."""
    settings = network.settings or {"lags": sorted({1, *(link.lag for link in network.links)})}
    given = rows._asdict() | {"cond": cond}
    for option in (option for option in given if given[option] is None):
        given[option] = settings.get(option)
        if given[option] is True:
            if not network._by_row or network._by_row["data"] != _digest(frame, network.names):
                text = ", which it does not hold for these data; pass that again"
                raise InputError("the network was found with ", Option(option, ...), text)
            given[option] = network._by_row[option]
    cond, auto = given.pop("cond"), bool(settings.get("lag_limit"))
    return Request(
        RowOptions(**given | {"nan_policy": given["nan_policy"] or "raise"}),
        cond,
        lags=None if auto else settings["lags"],
        same_time=settings.get("same_time", False),
        estimator=settings.get("estimator") and from_repr(settings["estimator"]),
        alpha=settings.get("alpha") or 0.05,
        threshold=settings.get("threshold"),
        base=math.exp(log_of_unit(network.unit)),
        method=settings.get("method", "auto"),
        targets=settings.get("targets"),
        require=settings.get("require", ()),
        forbid=settings.get("forbid", ()),
    )


def _digest(frame: Frame, names: list[Hashable]) -> list[int]:
    """Return what tells these variables' values, in the order of their rows, from any others."""
    fields = {field.key: field for field in frame.fields}
    series = (cells.values for name in names for cells in fields[name].components)
    return [zlib.crc32((numbered(v) if v.dtype.kind == "O" else v).tobytes()) for v in series]
