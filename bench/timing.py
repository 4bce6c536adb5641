"""What the speed commands share."""

import argparse
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from systems import Array


def timed(call: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    """Return the least wall time of as many calls as fit in two seconds, up to 30, and a result."""
    times: list[float] = []
    while sum(times) < 2 and len(times) < 30:
        start = time.perf_counter()
        result = call(*arguments, **options)
        times.append(time.perf_counter() - start)
    return min(times), result


def sample(rows: int, conditions: int) -> tuple[Array, Array, Array]:
    """Return Gaussian x, y and z, where z drives both and x drives y."""
    rng = np.random.default_rng([rows, conditions])
    z = rng.normal(size=(rows, conditions))
    common = z.sum(axis=1) / np.sqrt(max(conditions, 1))
    x = 0.5 * common + rng.normal(size=rows)
    return x, 0.5 * x + 0.5 * common + rng.normal(size=rows), z


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def row(*cells: Any) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|" + "---|" * len(cells))


def run_sections(description: str, sections: Sequence[Callable[[], None]]) -> None:
    named = {section.__name__: section for section in sections}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", help=", ".join(named))
    names = parser.parse_args().names
    if unknown := set(names) - set(named):
        parser.error(f"no such name: {', '.join(unknown)}")
    for name in names or named:
        named[name]()
