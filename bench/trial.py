"""The default search on ordinary situations: those that shaped it, and the blind trials."""

import warnings
from collections.abc import Callable

import numpy as np

import blind_1
import blind_2
import blind_3
import blind_4
import causent as ce
import harder
import situations
from runs import cross_links, repeat


def outcomes(situation: Callable[..., situations.Situation], seed: int) -> list[float]:
    """Return the share of the true pairs found, and whether each target gains a false source."""
    data, true, options = situation(np.random.default_rng(seed))
    with warnings.catch_warnings(action="ignore", category=ce.CausentWarning):
        network = ce.discover(data, workers=1, **options)
    found = cross_links(network)
    false = {target for _, target in found - true}
    return [
        len(found & true) / len(true) if true else 1,
        *(name in false for name in network.names),
    ]


if __name__ == "__main__":
    print(f"{'situation':42}{'found':>7}{'false':>7}")
    every = [*situations.FALSE_LINKS, *situations.MISSED_LINKS]
    every += harder.FALSE_LINKS + harder.MISSED_LINKS + harder.OFTEN_MISSED
    every += [
        case for one in (blind_1, blind_2, blind_3, blind_4) for case in one.UNLINKED + one.LINKED
    ]
    for situation, results in repeat(__doc__, outcomes, every, 200):
        found, *false = results.mean(axis=0)
        verdict = (
            ""
            if found >= situations.MISSED_LINKS.get(situation, 0.9) and max(false) <= 0.08
            else "  fails"
        )
        print(f"{situation.__name__:42}{found:7.0%}{max(false):7.0%}{verdict}", flush=True)
