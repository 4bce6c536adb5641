"""What it costs not to know the lags: F1 at the true `max_lag`, under "auto" and at 20."""

import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

import causent as ce
import other_systems
import systems
from runs import cross_links, repeat


def costs(data: np.ndarray, true: systems.Pairs, max_lag: int, **options: Any) -> list[float]:
    """Return the three F1, and then the three times in seconds."""
    scores, seconds = [], []
    for one in max_lag, "auto", 20:
        start = time.process_time()
        with warnings.catch_warnings(action="ignore", category=ce.CausentWarning):
            network = ce.discover(data, max_lag=one, workers=1, **options)
        seconds.append(time.process_time() - start)
        scores.append(systems.f1(cross_links(network), true))
    return scores + seconds


def run(family: Callable[..., systems.System], seed: int) -> list[float]:
    return costs(*family(np.random.default_rng(seed)))


if __name__ == "__main__":
    print(f"{'system':16}{'true':>7}{'auto':>7}{'20':>7}{'time':>7}")
    table = []
    for family, results in repeat(__doc__, run, systems.FAMILIES + other_systems.FAMILIES, 2):
        *scores, told, untold, _ = results.mean(axis=0)
        table.append([*scores, untold / told])
        print(f"{family.__name__:16}", *(f"{x:6.3f}" for x in table[-1]), flush=True)
    print(f"{'mean':16}", *(f"{x:6.3f}" for x in np.mean(table, axis=0)))
