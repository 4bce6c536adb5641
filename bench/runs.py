"""What the accuracy and calibration commands share."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import causent as ce
from systems import Pairs


@dataclass
class Named:
    """A case by its name, which can travel to another process."""

    __name__: str


def cross_links(network: ce.Network) -> Pairs:
    return {(link.source, link.target) for link in network.links if link.source != link.target}


def repeat(
    description: str, run: Callable[..., Any], makers: Sequence[Callable[..., Any]], runs: int
) -> Iterator[tuple[Any, np.ndarray]]:
    """Parse the command line; yield each chosen maker with run(maker, seed) for all its seeds."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", help=", ".join(maker.__name__ for maker in makers))
    parser.add_argument("--runs", type=int, default=runs)
    parser.add_argument("--seed", type=int, default=1_000_000, help="the first run's seed")
    options = parser.parse_args()
    if unknown := set(options.names) - {maker.__name__ for maker in makers}:
        parser.error(f"no such name: {', '.join(unknown)}")
    seeds = range(options.seed, options.seed + options.runs)
    with ProcessPoolExecutor() as pool:
        for maker in makers:
            if maker.__name__ in options.names or not options.names:
                yield maker, np.array(list(pool.map(partial(run, maker), seeds)))
