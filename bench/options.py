"""What each option costs, on one thread: none may fall off a cliff."""

import subprocess
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

import causent as ce
from causent._independence.single import METHODS
from timing import duration, header, row, run_sections, timed


def _series(rows: int) -> np.ndarray:
    data = np.random.default_rng(rows).normal(size=(6, rows))
    data[1, 1:] += 0.5 * data[0, :-1]
    return data


def _variants(rows: int) -> dict[str, Callable[[], ce.Estimate]]:
    x, y, *others = _series(rows)
    holes = np.where(others[0] > 2, np.nan, x)

    def te(source: Any = x, dest: Any = y, **options: Any) -> Callable[[], ce.Estimate]:
        return lambda: ce.transfer_entropy(source, dest, dest_hist_len=2, workers=1, **options)

    return {
        "Default": te(),
        "ksg_id=2": te(estimator=ce.KSG(ksg_id=2)),
        "k=24": te(estimator=ce.KSG(24)),
        "theiler=50": te(estimator=ce.KSG(theiler=50)),
        **{f"minkowski_p={p}": te(estimator=ce.KSG(minkowski_p=p)) for p in (1, 2, 3)},
        "Source of 3 columns": te(np.column_stack([x, *others[:2]])),
        "Rounded to whole numbers, KSG": te(x.round(), y.round(), estimator="ksg"),
        "Heavy tails": te(x / others[0], y / others[1]),
        "Trials of 20 rows": te(trials=np.arange(rows) // 20),
        "2% missing": te(holes, nan_policy="omit"),
        "Binned(4)": te(estimator=ce.Binned(4)),
        "Discrete": te(x > 0, y > 0),
        "Ordinal": te(estimator="ordinal"),
        "Gaussian": te(estimator="gaussian"),
    }


def estimates() -> None:
    sizes = (700, 70_000)
    header("Transfer entropy, dest_hist_len=2", *(f"{n:,} rows" for n in sizes))
    variants = [_variants(n) for n in sizes]
    for name in variants[0]:
        row(name, *(duration(timed(calls[name])[0]) for calls in variants))


def tests() -> None:
    methods = ("auto", "permutation_test")
    header("Test, 3,000 rows, 199 surrogates", *methods)
    for name, call in _variants(3000).items():
        row(name, *(duration(timed(call().statistical_test, method=m, rng=0)[0]) for m in methods))
    header("Method, 3,000 rows in 30 trials", "Time")
    estimate = ce.transfer_entropy(*_series(3000)[:2], trials=np.arange(3000) // 100, workers=1)
    for method in METHODS:
        row(method, duration(timed(estimate.statistical_test, method=method, rng=0)[0]))


def tables() -> None:
    header("6 variables, 2,000 rows", "Time")
    data = _series(2000).T
    for name, (call, options) in {
        "pairwise": (ce.pairwise, {}),
        "pairwise, n_tests=199": (ce.pairwise, {"n_tests": 199}),
        "discover": (ce.discover, {}),
        "discover, threshold": (ce.discover, {"threshold": 0.05}),
        "discover, method='local'": (ce.discover, {"method": "local"}),
        "discover, alpha=0.001": (ce.discover, {"alpha": 0.001}),
        "discover, trials of 20": (ce.discover, {"trials": np.arange(2000) // 20}),
        "discover, Gaussian": (ce.discover, {"estimator": "gaussian"}),
    }.items():
        row(name, duration(timed(call, data, rng=0, workers=1, **options)[0]))
    row("discover, Discrete", duration(timed(ce.discover, data.round(), rng=0, workers=1)[0]))
    network, halves = ce.discover(data), np.arange(2000) < 1000
    for name, call in {
        "compare": lambda: ce.compare(network, data, halves, workers=1),
        "track, window=200": lambda: ce.track(network, data, 200, workers=1),
        "stability, 100 resamples": lambda: ce.stability(network, data, rng=0, workers=1),
        "response": lambda: ce.response(network, data, 0, 1),
    }.items():
        row(name, duration(timed(call)[0]))
    for name in ("numpy", "causent"):
        row(
            f"import {name}",
            duration(timed(subprocess.run, [sys.executable, "-c", f"import {name}"])[0]),
        )


if __name__ == "__main__":
    run_sections(__doc__, [estimates, tests, tables])
