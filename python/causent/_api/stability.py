"""How often a search of a part of the record finds each pair."""

from typing import Any

import numpy as np

from .._core import Workers
from .._data.dataset import RowOptions
from .._resampling.units import units_of
from .._results.answers import Stability
from .._results.network import Network
from .._support.arrays import Array
from .._support.checks import seed_of, whole
from .._support.limits import MOST_TESTS
from . import lag_step
from .checkpoint import Steps
from .inquiry import Inquiry
from .stages import Stages

# Of the units: about as many as a bootstrap holds. A unit that was drawn twice would count twice in
# every test, and give false links.
_SHARE = 2 / 3


def stability(
    network: Network,
    data: Any,
    *,
    n_resamples: int = 100,
    cond: Any = None,
    time: Any = None,
    trials: Any = None,
    where: Any = None,
    nan_policy: str | None = None,
    rng: Any = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Stability:
    """Repeat the network's search on resamples, and count how often each pair has a link.

    A resample holds two thirds of the trials or, with under four, of the record's blocks.

    Parameters
    ----------
    network, data, cond, time, trials, where, nan_policy, workers, progress
        As in `compare`.
    n_resamples : int
        Each takes about two thirds as long as the search did.
    rng : optional
        Anything `numpy.random.default_rng` takes.

    Examples
    --------
    >>> x, e = np.random.default_rng(0).normal(size=(2, 500))
    >>> data = {"x": x, "y": np.roll(x, 1) + e}
    >>> ce.stability(ce.discover(data), data, n_resamples=10, rng=0).shares.round().tolist()
    [[0.0, 1.0], [0.0, 0.0]]
    """
    count, seed = whole("n_resamples", n_resamples, 1, MOST_TESTS), seed_of(rng)
    rows = RowOptions(time, trials, where, nan_policy)
    inquiry = Inquiry(network, data, rows, cond, as_searched=True)
    job, search = inquiry.job, inquiry.search
    usable = np.intersect1d(job.timeline.rows([0]), inquiry.dataset.recorded)
    codes = units_of(job.timeline, usable).codes
    place = {name: i for i, name in enumerate(job.names)}

    def resample(number: int, each: Workers) -> Array:
        drawn = np.random.default_rng([seed, number]).permutation(codes.max() + 1)
        part = job.only(usable[(drawn < round(_SHARE * len(drawn)))[codes]])
        stages, found = Stages(part, Steps(), 1, None, False), np.zeros((len(place),) * 2, bool)
        if search.staged:
            results = list(stages.with_same_time().found.values())
        else:
            results = [lag_step.search(part, target, each) for target in part.problems]
        for link in (link for result in results for link in result.links):
            found[place[link.source], place[link.target]] = True
        return found

    shares = np.mean(inquiry.each(resample, range(count), "resample", workers, progress), axis=0)
    shares[:, [name not in search.wanted or place[name] not in job.problems for name in place]] = (
        np.nan
    )
    return Stability(network.names, shares, network.adjacency(), count, seed)
