"""CPU time of one simulated step, against a plain numpy loop."""

import time
import timeit
from typing import Any

import numpy as np
import scipy.sparse

from causent.simulate import oscillators


def numpy_loop(adjacency: Any, epsilon: float, steps: int) -> np.ndarray:
    totals = adjacency.sum(axis=0)
    driven = (totals > 0).astype(float)
    c = scipy.sparse.diags(1 / np.where(totals, totals, 1)) @ adjacency.T
    x = np.random.default_rng(0).random(len(totals))
    states = np.empty((steps, len(x)))
    for t in range(steps):
        states[t] = x
        f = 4 * x * (1 - x)
        x = f + epsilon * (c @ f - driven * f)
    return states


def compare(name: str, adjacency: Any, steps: int) -> None:
    slow, fast = (
        min(timeit.repeat(run, timer=time.process_time, number=1, repeat=5)) / steps * 1e6
        for run in (
            lambda: numpy_loop(adjacency, 0.3, steps),
            lambda: oscillators(adjacency, 0.3, steps, discard=0, rng=0),
        )
    )
    print(f"{name}: numpy {slow:.1f} us, causent {fast:.3f} us, {slow / fast:.1f}x")


if __name__ == "__main__":
    compare("chain of 3", np.eye(3, k=1), 100_000)
    for degree in (2, 5, 10):
        edges = np.random.default_rng(0).random((1000, 1000)) < degree / 1000
        compare(f"1,000 nodes, degree {degree}", scipy.sparse.csr_array(edges * 1.0), 10_000)
