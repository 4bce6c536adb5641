"""From what a search found to the network that a user gets."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from .._results.network import Network
from .._support.arrays import Array
from .._support.checks import unit_name
from .._support.errors import Option, warn
from .job import Found, Job


class Outcome(NamedTuple):
    """Each target's links, and the pairs of places that move together beyond them."""

    found: dict[int, Found]
    shared: Array | None


def network_of(
    job: Job, outcome: Outcome, wanted: set[Hashable], same_time: bool, used: int, given: int
) -> Network:
    """Return the links into the `wanted` targets. `used` and `given` count rows."""
    names, none = job.names, Found([], np.full(len(job.names), np.nan))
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
    lags = job.lags.every
    if job.lags.auto:
        lags = lags[: max([1, *(link.lag for link in links)])]
    chosen = {
        "lags": sorted({*[0] * same_time, *lags}),
        "max_lag": max([0, *lags]),
        "lag_limit": job.lags.every[-1] if job.lags.auto else None,
        "same_time": same_time,
        "alpha": job.alpha if job.threshold is None else None,
        "threshold": job.threshold,
        "method": job.method,
        "estimator": repr(job.estimator)
        if job.estimator_named or not job.by_default_test
        else None,
    }
    shared = None
    if outcome.shared is not None:
        shared = [(names[a], names[b]) for a, b in outcome.shared if {names[a], names[b]} & wanted]
    scores = np.column_stack([result.scores for result in results])
    return Network(names, links, unit_name(job.nats), job.seed, used, given, scores, shared, chosen)
