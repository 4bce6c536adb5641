"""How often the default test rejects at 5%, on single links that are absent or weak."""

from collections.abc import Callable

import numpy as np

import cases
import causent as ce
from runs import repeat


def rejects(case: Callable[..., cases.Case], seed: int) -> bool:
    source, dest, cond = case(np.random.default_rng(seed))
    estimate = ce.transfer_entropy(source, dest, cond=cond, workers=1)
    return estimate.statistical_test(rng=seed).p_value <= 0.05


if __name__ == "__main__":
    for case, results in repeat(__doc__, rejects, cases.UNLINKED + cases.LINKED, 400):
        truth = "linked" if case in cases.LINKED else "unlinked"
        print(f"{case.__name__:22}{truth:10}{results.mean():7.1%}", flush=True)
