"""How often a link's 95% intervals hold the truth, and how often its kind is right."""

import warnings

import numpy as np

import causent as ce
from links import CASES
from runs import Named, repeat
from timing import header, row


def outcomes(case: Named, seed: int) -> list[float]:
    """Whether the intervals of the value, the effect and the self link's effect hold; whether the
    kind is right; and the value over the truth."""
    known = CASES[case.__name__]
    data, options = known.data(np.random.default_rng(seed))
    with warnings.catch_warnings(action="ignore", category=ce.CausentWarning):
        both = [(0, 1), (1, 1)]
        network = ce.discover(data, lags=1, targets=1, require=both, workers=1, **options)
    link, own = sorted(network.links, key=lambda one: one.source)
    value, effect = known.truth
    held = [
        (link.interval, value),
        (link.effect_interval, effect),
        (own.effect_interval, known.memory),
    ]
    found = [float(ends is not None and ends[0] <= truth <= ends[1]) for ends, truth in held]
    return [*found, link.kind == known.kind, link.value / value]


if __name__ == "__main__":
    header("Link", "Value", "Effect", "Self link's effect", "Kind", "Mean value over the truth")
    for case, results in repeat(__doc__, outcomes, list(map(Named, CASES)), 400):
        *shares, ratio = results.mean(axis=0)
        row(f"`{case.__name__}`", *(f"{share:.0%}" for share in shares), f"{ratio:.2f}")
