"""How often `Estimate.interval` holds the truth, on 1,000 rows."""

from typing import Any

import numpy as np

import causent as ce
from links import CASES
from runs import Named, repeat
from timing import header, row

ESTIMATES: dict[str, tuple[str, Any]] = {
    "ksg_line": ("line", "ksg"),
    "ksg_wave": ("wave", "ksg"),
    "ksg_spread": ("spread", "ksg"),
    "ksg_trials": ("trials", "ksg"),
    "gaussian_line": ("line", "gaussian"),
    "gaussian_slow_source": ("slow_source", "gaussian"),
    "discrete_spikes": ("spikes", "discrete"),
    "discrete_small_counts": ("small_counts", "discrete"),
}


def outcomes(case: Named, seed: int) -> list[float]:
    name, estimator = ESTIMATES[case.__name__]
    data, options = CASES[name].data(np.random.default_rng(seed))
    truth, own = CASES[name].truth[0], [data[:, 1]] if CASES[name].memory else None
    estimate = ce.causation_entropy(*data.T, cond=own, estimator=estimator, workers=1, **options)
    low, high = estimate.interval(rng=seed)
    return [low <= truth <= high, estimate.value / truth]


if __name__ == "__main__":
    header("Estimate", "Held", "Mean value over the truth")
    for case, results in repeat(__doc__, outcomes, list(map(Named, ESTIMATES)), 400):
        row(f"`{case.__name__}`", f"{results[:, 0].mean():.0%}", f"{results[:, 1].mean():.2f}")
