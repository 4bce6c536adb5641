"""The step that finds one target's lagged parents, and measures their links."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from .._core import Workers
from .._data.embedding import LaggedColumn
from .._independence.base import LaggedVariable, Variables, columns_of
from .._independence.sharing import shocks_of
from .._model.tuning import UNFORESEEN
from .._search.candidates import Driver
from .._search.selection import Selection, plainly_beyond
from .._support.arrays import Array
from .job import Found, Job
from .sizing import Size, Sizer


def search(job: Job, place: int, workers: Workers, known: Sequence[LaggedColumn] = ()) -> Found:
    """The `known` are further conditions."""
    problem = replace(job.problems[place], known=[*known, *job.problems[place].known])
    taken = list[LaggedVariable]()
    if job.lags.auto and not job.by_default_test:
        # Surrogates for every lag would take too long, so the default test chooses the lags.
        model = job.model(problem, workers)
        chosen = Selection(model, problem, job.alpha * UNFORESEEN).run().parents
        taken = [parent for parent in chosen if isinstance(parent.name, Driver)]
        problem = replace(problem, known=problem.known + columns_of(taken))
        problem = job.at({1, *(p.lag for p in chosen if p not in taken)}, problem)
    test = job.test(problem, workers)
    selection = Selection(test, problem, job.alpha).run(backward=job.threshold is None)
    parents, sizer = selection.parents, job.sizer(problem, workers, test)
    beyond = plainly_beyond(sizer.model, problem, parents) if job.lags.beyond else ()
    sizes = {parent: Size() for parent in parents if not isinstance(parent.name, Driver)}
    if job.sized:
        sizes = _sizes(job, sizer, list(sizes), parents)
    found = Found(
        [job.link(problem, p, size, selection.log_p.get(p)) for p, size in sizes.items()],
        _scores(job, selection.log_p_by_source()),
        [(p.name.place, p.lag) for p in taken + parents if isinstance(p.name, Driver)],
        [
            (~v.name.place if isinstance(v.name, Driver) else job.names.index(v.name), v.lag)
            for v in beyond
        ],
    )
    if job.by_default_test and job.sized and not known:  # the test then has the fit at hand
        job.shocks[place] = shocks_of(sizer.model.fit([problem.target], job.parents(place, found)))
    return found


def _sizes(
    job: Job, sizer: Sizer, sources: Variables, parents: Variables
) -> dict[LaggedVariable, Size]:
    """Return the sizes of some of the parents, the most dominant first."""
    if job.threshold is None:
        return sizer.ranked(sources, parents)
    return {
        one: sizer.whole(one, [p for p in parents if p != one], parents[: parents.index(one)])
        for one in sources
    }


def _scores(job: Job, log_p: dict[Hashable, float]) -> Array:
    return np.abs([log_p.get(name, math.nan) for name in job.names]) / math.log(10)
