"""Small tables with one known link, for the tests of input."""

import numpy as np
import pandas as pd

import causent as ce


def pair(rows=300, seed=0):
    """x drives y one row later, with a transfer entropy of log(2) / 2."""
    x, y = np.random.default_rng(seed).normal(size=(2, rows))
    y[1:] += x[:-1]
    return pd.DataFrame({"x": x, "y": y})


def panel(firms=12, years=25):
    """One such pair for each firm, a firm after another."""
    blocks = [
        pair(years, seed).assign(firm=f"f{seed:02}", year=range(1990, 1990 + years))
        for seed in range(firms)
    ]
    return pd.concat(blocks, ignore_index=True)[["firm", "year", "x", "y"]]


def network(data, **options):
    """A quick search, as its names and links."""
    found = ce.discover(data, estimator="gaussian", rng=0, **options)
    return found.names, found.links
