"""The default search and test on pairs with trends, seasons, spikes and the like."""

from collections.abc import Callable

import numpy as np

import awkward
import causent as ce
from runs import cross_links, repeat


def outcomes(case: Callable[..., np.ndarray], seed: int) -> tuple[bool, bool, bool]:
    """Whether the search finds 0 -> 1, whether it finds 1 -> 0, and whether a test finds 0 -> 1."""
    data = case(np.random.default_rng(seed))
    found = cross_links(ce.discover(data, max_lag=2, rng=seed, workers=1))
    test = ce.transfer_entropy(*data.T, workers=1).statistical_test(rng=seed)
    return (0, 1) in found, (1, 0) in found, test.p_value <= 0.05


if __name__ == "__main__":
    print(f"{'case':22}{'':10}{'0 -> 1':>8}{'1 -> 0':>8}{'test':>8}")
    for case, results in repeat(__doc__, outcomes, awkward.UNLINKED + awkward.LINKED, 200):
        truth = "linked" if case in awkward.LINKED else "unlinked"
        rates = "".join(f"{rate:8.1%}" for rate in results.mean(axis=0))
        print(f"{case.__name__:22}{truth:10}{rates}", flush=True)
