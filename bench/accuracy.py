"""F1 of the default search on systems whose links are known."""

from collections.abc import Callable

import numpy as np

import causent as ce
import other_systems
import systems
from runs import cross_links, repeat


def score(family: Callable[..., systems.System], seed: int) -> tuple[float, int, int]:
    """Return the F1, and the numbers of false and of missed links."""
    data, true, max_lag = family(np.random.default_rng(seed))
    found = cross_links(ce.discover(data, max_lag=max_lag, rng=seed, workers=1))
    return systems.f1(found, true) if true else np.nan, len(found - true), len(true - found)


if __name__ == "__main__":
    print(f"{'system':16}{'F1':>7}{'false':>7}{'missed':>7}")
    families = [*systems.FAMILIES, systems.unlinked, *other_systems.FAMILIES]
    for family, results in repeat(__doc__, score, families, 20):
        f1, false, missed = results.mean(axis=0)
        print(f"{family.__name__:16}{f1:7.3f}{false:7.2f}{missed:7.2f}", flush=True)
