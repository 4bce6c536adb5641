"""Seeded calls of the neighbour kernels, which every instruction set must answer alike.

Run as a script, it saves its answers to the file named.
"""

import itertools
import math
import sys
from dataclasses import dataclass

import numpy as np

from causent import _core

ALGORITHMS = {"one": (1, False), "two": (2, False), "shared": (2, True)}
NORMS = (1, 2, 3.5, math.inf)


@dataclass(frozen=True)
class Case:
    rows: int
    widths: tuple[int, int, int]
    k: int = 4
    algorithm: str = "one"
    p: float = math.inf
    theiler: int = 0
    tied: bool = False
    sources: int = 1
    noise: float = 0.0

    def __str__(self):
        return "-".join(f"{name}={value}" for name, value in vars(self).items()).replace(" ", "")

    @property
    def options(self):
        return _core.KsgOptions(
            self.k, *ALGORITHMS[self.algorithm], self.p, self.noise, self.theiler
        )

    def tables(self):
        """X, Y, Z and times that skip some steps."""
        rng = np.random.default_rng([self.rows, self.k, *self.widths])
        x_width, y_width, z_width = self.widths
        edges = np.cumsum([x_width * self.sources, y_width])
        table = rng.normal(size=(self.rows, edges[1] + z_width))
        table += 0.5 * rng.normal(size=(self.rows, 1))
        if self.tied:  # a grid on which distances tie everywhere, yet few rows are equal
            table = np.rint(table * 2 * self.rows ** (1 / sum(self.widths)))
        times = np.cumsum(rng.choice([1.0, 1.0, 1.0, 3.0], self.rows))
        return *np.split(table, edges, axis=1), times

    def information(self, workers):
        return _core.ksg_mutual_information(*self.tables(), self.options, _core.Workers(workers))

    def entropy(self, workers):
        x, _, z, times = self.tables()
        return _core.ksg_entropy(x, z, times, self.options, _core.Workers(workers))

    def batch(self, workers):
        xs, *rest = self.tables()
        return _core.ksg_mutual_information_batch(
            xs, self.widths[0], *rest, self.options, _core.Workers(workers)
        )

    def tree(self, workers):
        """The distances to the nearest points, and the counts within the last of them."""
        points = np.hstack(self.tables()[:3])
        tree, queries, threads = _core.KdTree(points), points[::2] + 1, _core.Workers(workers)
        distances, _ = tree.nearest(queries, self.k, threads)
        return np.column_stack([distances, tree.count_within(queries, distances[:, -1], threads)])


def grid(shapes, algorithms, **fixed):
    return [
        Case(rows, widths, k, algorithm, p, theiler, **fixed)
        for (rows, widths, k, theiler), algorithm, p in itertools.product(shapes, algorithms, NORMS)
    ]


# Rows, widths, k and Theiler window. Sizes lie on both sides of a vector's and a leaf's.
SHAPES = [
    (2, (1, 1, 0), 1, 0),
    (5, (2, 1, 2), 4, 0),
    (17, (1, 2, 0), 3, 2),
    (25, (1, 1, 1), 24, 0),
    (64, (3, 2, 1), 1, 5),
    (131, (1, 1, 4), 7, 0),
    (200, (2, 3, 2), 4, 40),
]
TIED_SHAPES = [(150, (1, 1, 0), 6, 0), (150, (2, 1, 0), 4, 3), (150, (1, 2, 2), 4, 2)]

# With many neighbours in Z, the counts use a tree for each space; with few, one pass.
CROWDED = [
    Case(1000, (2, 2, 1), 8),
    Case(1000, (2, 2, 1), 8, "two", 2, theiler=7),
    Case(700, (2, 2, 1), 12, "shared", 3.5),
    Case(1000, (2, 2, 1), 8, "two", 1, tied=True),
    Case(1000, (3, 3, 2), 30, "one", 2, theiler=3),
    Case(2500, (1, 1, 1), 12, theiler=20, tied=True),
]
SPARSE = [Case(2100, (1, 1, 2)), Case(1000, (1, 1, 3), 2, "two", 2)]

INFORMATION = [
    *grid(SHAPES, ALGORITHMS),
    *grid(TIED_SHAPES, ALGORITHMS, tied=True),
    *CROWDED,
    *SPARSE,
    Case(2100, (1, 1, 0), 4, "two", theiler=2),
    Case(2100, (2, 2, 0), 9, tied=True),
]
ENTROPY = [*grid(SHAPES, ["one"]), *grid([(150, (2, 1, 0), 6, 1)], ["one"], tied=True)]

# Vector lanes take at least 8 sources. With at most one column in Z, the counts go by ranks.
ON_LANES = [
    Case(5, (1, 1, 1), sources=8),
    Case(300, (1, 1, 1), sources=19),
    Case(300, (1, 1, 1), p=2, sources=8),
    Case(257, (1, 1, 4), 24, sources=33),
    Case(129, (3, 2, 2), 1, sources=9),
    Case(300, (1, 1, 2), theiler=30, sources=16),
    Case(30, (2, 1, 1), 9, theiler=10, sources=11),
    Case(300, (1, 1, 1), tied=True, sources=10),
    Case(300, (2, 1, 2), 6, theiler=2, tied=True, sources=10),
    Case(300, (2, 1, 1), tied=True, sources=10, noise=1e-8),
    Case(1500, (1, 1, 2), sources=17, noise=1e-8),
    *grid([(150, (1, 2, 2), 4, 0), (150, (1, 1, 3), 5, 3)], ALGORITHMS, sources=9),
    *grid([(150, (1, 1, 1), 6, 0), (150, (1, 2, 0), 4, 0)], ALGORITHMS, sources=9, tied=True),
    Case(2100, (1, 1, 1), sources=9),
    Case(2100, (1, 1, 1), 9, "shared", tied=True, sources=8),
]
IN_A_LOOP = [
    Case(200, (1, 1, 1), sources=1),
    Case(200, (1, 1, 1), theiler=4, sources=7),
    Case(200, (2, 1, 0), 6, sources=9),
    Case(200, (1, 1, 0), 3, "two", sources=9),
    Case(200, (1, 1, 2), p=3.5, sources=9),
    Case(200, (2, 1, 2), p=2, sources=9, tied=True, noise=1e-8),
    Case(900, (1, 1, 1), sources=8),
]
TREES = [
    Case(1, (1, 0, 0), 1),
    Case(9, (2, 0, 0), 9),
    Case(300, (1, 0, 0), 5, tied=True),
    Case(300, (3, 0, 0), 40, tied=True),
    Case(1500, (6, 0, 0), 3),
]


def answers(workers):
    calls = {
        Case.information: INFORMATION,
        Case.entropy: ENTROPY,
        Case.batch: ON_LANES + IN_A_LOOP,
        Case.tree: TREES,
    }
    return {
        f"{call.__name__}-{case}": call(case, workers)
        for call, cases in calls.items()
        for case in cases
    }


if __name__ == "__main__":
    results = {f"{n}-{name}": value for n in (1, 2, 5) for name, value in answers(n).items()}
    np.savez(sys.argv[1], instruction_set=_core.instruction_set(), **results)
