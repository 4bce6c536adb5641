"""How time and memory grow with rows, variables and workers."""

import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np

import causent as ce
import systems
from runs import cross_links
from timing import duration, header, row, run_sections, sample, timed


def _estimate(rows: int, conditions: int, workers: int = 1) -> Callable[[], Any]:
    x, y, z = sample(rows, conditions)
    return lambda: ce.mutual_information(x, y, cond=z if conditions else None, workers=workers)


def _test(rows: int, conditions: int, workers: int = 1, method: str = "auto") -> Callable[[], Any]:
    estimate = _estimate(rows, conditions, workers)()
    return lambda: estimate.statistical_test(method=method, rng=0)


def _search(rows: int, variables: int, workers: int = 1) -> Callable[[], Any]:
    data = systems.nonlinear(np.random.default_rng(rows), variables, rows)[0]
    return lambda: ce.discover(data, max_lag=2, rng=0, workers=workers)


def _measure(make: Callable[..., Callable[[], Any]], *arguments: Any) -> tuple[float, float]:
    return timed(make(*arguments))[0], _peak()


def _peak() -> float:
    """Return this process's most megabytes so far."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def _alone(call: Callable[..., Any], *arguments: Any) -> Any:
    """Make a call in a process that does nothing else. A spawned one would inherit our peak."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(call, *arguments).result()


def rows() -> None:
    header(
        "Work, on one thread", "Rows", "Time", "Ten times the rows", "Growth", "Peak memory then"
    )
    jobs = [(f"Estimate, {d} in Z", _estimate, 100_000, d) for d in (0, 1, 2, 4)]
    jobs += [(f"Default test, {d} in Z", _test, 10_000, d) for d in (1, 4)]
    for title, make, count, size in [*jobs, ("discover, 5 variables", _search, 10_000, 5)]:
        (small, _), (large, peak) = (_alone(_measure, make, n, size) for n in (count, 10 * count))
        row(
            title,
            f"{count:,}",
            duration(small),
            duration(large),
            f"{large / small:.3g}x",
            f"{peak:.0f} MB",
        )


def _network(count: int, rows: int) -> tuple[float, float, float]:
    data, true, lag = systems.nonlinear(np.random.default_rng(2027), count, rows)
    seconds, network = timed(ce.discover, data, max_lag=lag, workers=2)
    return seconds, _peak(), systems.f1(cross_links(network), true)


def networks() -> None:
    header("Variables x rows", "Time on two threads", "Peak memory", "F1")
    for count, rows in (10, 1000), (100, 1000), (1000, 1000), (10, 100_000), (10, 1_000_000):
        seconds, peak, f1 = _alone(_network, count, rows)
        row(f"{count:,} x {rows:,}", duration(seconds), f"{peak / 1000:.1f} GB", f"{f1:.3f}")


def workers() -> None:
    header("Work", "One worker", "Two", "Ratio")
    for title, make in {
        "Estimate, 200,000 rows, 4 in Z": lambda n: _estimate(200_000, 4, n),
        "Estimate, 1,000,000 rows, 1 in Z": lambda n: _estimate(1_000_000, 1, n),
        "Permutation test, 20,000 rows, 2 in Z": lambda n: _test(20_000, 2, n, "permutation_test"),
        "Default test, 100,000 rows, 2 in Z": lambda n: _test(100_000, 2, n),
        "discover, 20 variables, 3,000 rows": lambda n: _search(3000, 20, n),
    }.items():
        one, two = (timed(make(n))[0] for n in (1, 2))
        row(title, duration(one), duration(two), f"{one / two:.3g}x")


if __name__ == "__main__":
    run_sections(__doc__, [rows, networks, workers])
