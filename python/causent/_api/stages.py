"""A search from first to last: the lags of each target, and then what acts within one step."""

import math
from collections.abc import Mapping, MutableMapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy

from .._independence.sharing import dependence
from .._independence.statistic import joined
from .._results.network import Link
from .._search.same_time import groups_of
from .._support.arrays import Array
from .._support.executor import distribute
from .._support.progress import progress_bar
from .._support.threads import serial_blas, spread
from . import same_time_steps as same_time
from .checkpoint import Steps
from .job import Found, Job, Lagged
from .lag_step import search


class Outcome(NamedTuple):
    """Each target's links, and the pairs of places that move together beyond them."""

    found: dict[int, Found]
    shared: Array | None


@dataclass
class Stages:
    """Runs the steps that `kept` lacks, on the executor or else on threads."""

    job: Job
    kept: Steps
    threads: int
    executor: Executor | None
    progress: bool | None

    def lagged(self) -> Outcome:
        found = self._search(self.kept.finished)
        if self.job.threshold is not None:
            return Outcome(found, None)
        return Outcome(found, np.argwhere(self._shared(self._dependence(found)[0])))

    def with_same_time(self) -> Outcome:
        job, lagged = self.job, self._search(self.kept.lagged)
        alone, direct = self._dependence(lagged)
        unsearched = [k for k in range(len(direct)) if k not in lagged]
        direct[unsearched] = direct[:, unsearched] = np.nan
        steps = {
            group.members[0]: (same_time.order, group, {k: lagged[k] for k in group.members})
            for group in groups_of(direct, job.alpha, job.required, job.forbidden)
        }
        into: dict[int, list[Any]] = {}
        for tie in (t for ties in self._run(steps, self.kept.ties, "group").values() for t in ties):
            into.setdefault(tie.target, []).append(tie)
        last = {
            place: (same_time.finish, place, ties, {k: lagged[k] for tie in ties for k in tie[:2]})
            for place, ties in into.items()
        }
        self._run(last, self.kept.finished, "target")
        found = lagged | dict(self.kept.finished)

        place, arrows = {name: i for i, name in enumerate(job.names)}, np.zeros(alone.shape, bool)
        links = {k: list(one.links) for k, one in found.items()}
        for link in (link for one in found.values() for link in one.links if link.lag == 0):
            source, target = place[link.source], place[link.target]
            arrows[source, target] = link.directed
            listed = any((k.source, k.lag) == (link.target, 0) for k in links[source])
            if not link.directed and not listed:
                with serial_blas():
                    links[source].append(same_time.mirrored(job, link, found))
        untested = arrows.T & ~arrows
        for pair in job.forbidden:
            untested[pair] = True
        now = np.where(untested, np.nan, direct)
        found = {
            k: one._replace(links=self._ranked(links[k]), scores=_joined(one.scores, now[:, k]))
            for k, one in found.items()
        }
        # Two variables move together through arrows if they have an ancestor in common.
        reaches = np.isfinite(scipy.sparse.csgraph.shortest_path(arrows, unweighted=True))
        return Outcome(found, np.argwhere(self._shared(alone) & ~(reaches.T @ reaches)))

    def _ranked(self, links: list[Link]) -> list[Link]:
        return sorted(links, key=lambda k: -k.value) if any(k.lag == 0 for k in links) else links

    def _search(self, done: MutableMapping[int, Found]) -> dict[int, Found]:
        return self._run({place: (search, place) for place in self.job.problems}, done, "target")

    def _dependence(self, found: Lagged) -> tuple[Array, Array]:
        """Return `dependence` for all places, with NaN unless a pair has models, and a target."""
        job, shocks = self.job, dict[int, Any]()
        count = len(job.names)
        steps = [(same_time.shocks, k, found.get(k)) for k in range(count) if found and count > 1]
        spread(job, steps, len(steps), self.threads, lambda s, one: shocks.update({s[1]: one}))
        places = sorted(k for k, one in shocks.items() if one is not None and len(one.values))
        tables = np.full((2, count, count), np.nan)
        if len(places) > 1:
            with serial_blas():
                tables[np.ix_([0, 1], places, places)] = dependence([shocks[k] for k in places])
            tables[:, places, places] = np.nan
            others = [k for k in places if k not in found]
            tables[np.ix_([0, 1], others, others)] = np.nan
        return tables[0], tables[1]

    def _shared(self, log_p: Array) -> Array:
        """All pairs share `alpha`, so that a network seldom has a note by chance."""
        pairs = max(np.count_nonzero(~np.isnan(log_p)) / 2, 1)
        return np.triu(log_p <= math.log(self.job.alpha / pairs), 1)

    def _run(
        self, steps: Mapping[int, tuple[Any, ...]], done: MutableMapping[int, Any], unit: str
    ) -> dict[int, Any]:
        keys = {id(step): key for key, step in steps.items()}
        left = [step for key, step in steps.items() if key not in done]
        with progress_bar(self.progress, len(steps), len(steps) - len(left), unit) as advance:

            def keep(step: tuple[Any, ...], result: Any) -> None:
                done[keys[id(step)]] = result
                self.kept.write()
                advance()

            if self.executor is None:
                spread(self.job, left, len(left), self.threads, keep)
            else:
                distribute(self.executor, self.job, left, self.threads, keep)
        return {key: done[key] for key in steps}


def _joined(scores: Array, log_p: Array) -> Array:
    """Join each source's score over its lags with its p-value at the same time."""
    both = np.c_[-scores * math.log(10), log_p]
    total = -joined(np.nan_to_num(both), 1.0 * ~np.isnan(both)) / math.log(10)
    return np.asarray(np.where(np.isnan(both).all(axis=1), np.nan, np.abs(total)))
