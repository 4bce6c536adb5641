"""A network beside its data again: what `compare`, `track`, `stability` and `response` share."""

import dataclasses
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from .._core import Workers
from .._data.dataset import RowOptions
from .._data.frames import Frame, read
from .._data.step import differ
from .._data.timeline import listed
from .._independence.base import LaggedVariable, Variables
from .._results.network import Link, Network
from .._results.tables import time_step
from .._search.candidates import chosen_names
from .._support.arrays import Array
from .._support.checks import whole
from .._support.errors import InputError, Option
from .._support.progress import progress_bar
from .._support.threads import spread
from .outcome import request_of
from .search import Search
from .sizing import Sizer

Ends = tuple[Hashable, Hashable, int]


class Subject(NamedTuple):
    """One link, the parents beside it, and the rows on which it can be measured."""

    source: LaggedVariable
    others: Variables
    sizer: Sizer
    rows: Array


class Inquiry:
    """The search that found the network, posed again. With `as_searched`, only for its targets."""

    def __init__(
        self, network: Network, data: Any, rows: RowOptions, cond: Any, as_searched: bool = False
    ) -> None:
        if not isinstance(network, Network):
            raise TypeError(
                f"network must be the result of discover, not {type(network).__name__}; it comes "
                "first, and then the data"
            )
        named = {key: (network.settings or {}).get(key) for key in ("time", "trials")}
        time, trials = (
            named[key] if given is None and named[key] is not True else given
            for key, given in zip(named, rows[:2], strict=True)
        )
        self.network, self.frame = network, _of_variables(read("data", data, time, trials), network)
        request = request_of(network, self.frame, rows, cond)
        if not as_searched:
            request = request._replace(targets=None)
        self.search = Search(self.frame, request, network.seed)
        self.job, self.dataset = self.search.job, self.search.dataset
        for name in (name for name in network.names if name not in self.search.names):
            text = f"{name!r} is a variable of the network, but here it labels the rows; see "
            raise InputError(text, Option("time"), " and ", Option("trials"))
        before, now = time_step(network), self.dataset.step
        if now and differ(before, now):
            raise ValueError(
                "the network's rows were {:g} {} apart, but these are {:g} {}, so its lags would "
                "mean other times; resample them, or search again".format(*before, *now)
            )

    def links(self, links: Any) -> list[Ends]:
        """Return the links that the option names; by default, the network's."""
        own = [(link.source, link.target, link.lag) for link in self.network.links]
        if links is None:
            return own
        chosen: list[Ends] = []
        for link in links:
            link = (link.source, link.target, link.lag) if isinstance(link, Link) else link
            if not isinstance(link, tuple | list) or len(link) not in (2, 3):
                raise TypeError(
                    "links must be a list of (source, target) or (source, target, lag), but holds "
                    f"{link!r}"
                )
            chosen += self.lags_of(*link)
        return list(dict.fromkeys(chosen))

    def lags_of(self, source: Hashable, target: Hashable, lag: Any = None) -> list[Ends]:
        """Return a pair at one lag, or else at the network's lags of it."""
        for option, name in ("source", source), ("target", target):
            chosen_names(option, [name], self.network.names)
        if lag is not None:
            least, most = int(source == target), self.frame.rows - 1
            return [(source, target, whole("a link's lag", lag, least, most))]
        if found := [link for link in self.links(None) if link[:2] == (source, target)]:
            return sorted(found, key=lambda link: link[2])
        raise ValueError(
            f"the network has no link from {source!r} to {target!r}; to measure one anyway, give "
            "its lag"
        )

    def subject(self, link: Ends, workers: Workers) -> Subject:
        """Return a link as the search saw it, beside the network's other links into its target."""
        job, (source, target, lag) = self.job, link
        problem = job.problems.get(job.names.index(target))
        if problem is None or source not in problem.pool.places:
            raise ValueError(
                f"{source if problem else target!r} is constant here, or has too few usable rows, "
                "so its links cannot be measured; give the data that the network was found on"
            )
        parents = self.network.parents(target)
        given = [(k.source, k.lag) for k in parents if k.directed]
        if not lag and (source, 0) not in given:  # what is left of each tie's source is its shock
            for tie in dict.fromkeys([source, *(k.source for k in parents if not k.directed)]):
                given += [(tie, 0), (tie, 1)]
                given += [(k.source, k.lag) for k in self.network.parents(tie) if k.lag]
        others = [
            problem.pool[name].at(k)
            for name, k in dict.fromkeys(given)
            if (name, k) != (source, lag) and name in problem.pool.places
        ]
        sizer = job.sizer(problem, workers)
        return Subject(problem.pool[source].at(lag), others, sizer, listed(problem.rows))

    def each[Item, Result](
        self,
        task: Callable[[Item, Workers], Result],
        items: Sequence[Item],
        unit: str,
        workers: int | None,
        progress: bool | None,
    ) -> list[Result]:
        """Return task(item, workers) for each item, in order."""
        done: dict[int, Result] = {}
        threads = self.job.threads(workers)
        self.job.derive(threads)
        with progress_bar(progress, len(items), 0, unit) as advance:
            spread(
                lambda i, each: task(items[i], each),
                range(len(items)),
                len(items),
                threads,
                lambda i, result: (done.update({i: result}), advance()),
            )
        return [done[i] for i in range(len(items))]


def _of_variables(frame: Frame, network: Network) -> Frame:
    """Return the frame with the network's variables in their order, and no others."""
    fields = {field.key: field for field in frame.fields}
    if missing := [name for name in network.names if name not in fields]:
        raise ValueError(
            f"{frame.name} has no column {missing[0]!r}, which the network has; its columns are "
            f"{list(fields)}"
        )
    variables = [dataclasses.replace(fields.pop(name), role="variable") for name in network.names]
    rest = [dataclasses.replace(field, wanted=False) for field in fields.values()]
    return Frame(frame.name, [*variables, *rest], frame.index)
