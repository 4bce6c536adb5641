"""The steps after the search of the lags: what is new in each variable, and what acts at once."""

import math
from collections.abc import Sequence
from dataclasses import replace

from .._core import Workers
from .._independence.base import LaggedVariable, columns_of
from .._independence.lag_prior import LagPrior
from .._independence.sharing import Shocks, shocks_of
from .._model.tuning import SAME_TIME_SHARE
from .._results.network import Link
from .._search.equations import Node
from .._search.ordering import Tie
from .._search.same_time import Group, ties_of
from .job import Found, Job, Lagged
from .lag_step import search
from .sizing import Size


def shocks(job: Job, place: int, found: Found | None, workers: Workers) -> Shocks | None:
    """Return what is new in a variable. One that was not searched has only its own past."""
    if found is not None and place in job.shocks:
        return job.shocks.pop(place)
    problem = job.problems.get(place) or next(iter(job.problems.values()))
    if job.names[place] not in problem.pool.places:
        return None
    own = problem.pool[job.names[place]]
    parents = [] if found is None else job.parents(place, found)
    fit = job.model(replace(problem, target=own), workers).fit([own], parents)
    return shocks_of(fit)


def order(job: Job, group: Group, found: Lagged, workers: Workers) -> list[Tie]:
    """Find a group's same-time links. Only variables of one continuous column get an order."""
    nodes = {}
    for place in group.members:
        problem, parents = job.problems[place], job.parents(place, found[place])
        model, (column, *more) = job.model(problem, workers), problem.target.columns
        fit = model.fit([problem.target], parents)
        if fit is not None and not more and not job.recording[column].discrete:
            nodes[place] = Node(problem.target, parents, model.drivers, fit.rows)
    return ties_of(group, job.recording, nodes, job.required, job.forbidden, job.linear)


def finish(job: Job, place: int, ties: Sequence[Tie], found: Lagged, workers: Workers) -> Found:
    """Search again beside a target's same-time parents, and then test each of its ties."""
    problem, result = job.problems[place], found[place]
    sources = {tie: job.problems[tie.source].target for tie in ties}
    if causes := [sources[tie] for tie in ties if tie.causal]:
        result = search(job, place, workers, columns_of(causes))
    given = job.parents(place, result)
    for tie in (tie for tie in ties if not tie.causal):
        given += _past(job, tie.source, found)
    deepest = max([1, *(lag for _, lag in columns_of(given) + problem.known)])
    problem, links = job.at([deepest], problem), []
    test = job.test(problem, workers, LagPrior([0]))
    sizer = job.sizer(problem, workers, test)
    among = max(len(job.problems) - 1, 1) / SAME_TIME_SHARE
    for tie, source in sources.items():
        others = [v for v in dict.fromkeys([*given, *sources.values()]) if v != source]
        (evidence,) = test.condition([problem.target], others, [source]).score([(source,)])
        log_p = test.adjusted(evidence, among)
        if log_p <= math.log(job.alpha) or tie[:2] in job.required:
            size = sizer.whole(source, others, others) if job.sized else Size()
            links.append(replace(job.link(problem, source, size, log_p), directed=tie.directed))
    return result._replace(links=result.links + links)


def mirrored(job: Job, link: Link, found: Lagged) -> Link:
    """Return an undirected link the other way round, with the effect that it has so."""
    source, target = job.names.index(link.source), job.names.index(link.target)
    cause, fit = job.problems[target].target, None
    if job.sized:
        given = job.parents(source, found[source]) + _past(job, target, found)
        sizer = job.sizer(job.problems[source], Workers(1))
        fit = sizer.fit(cause, list(dict.fromkeys(given)))
    effect = fit.effect if fit else None
    size = (effect.value, effect.interval()) if effect else (None, None)
    link = replace(link, source=link.target, target=link.source)
    return replace(link, effect=size[0], effect_interval=size[1])


def _past(job: Job, place: int, found: Lagged) -> list[LaggedVariable]:
    """Return the conditions that leave only a variable's shock."""
    return [job.problems[place].own_lag, *job.parents(place, found[place])]
